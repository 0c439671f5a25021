/* A scenario is a scene together with what the harness must know to run and judge it. */
#ifndef CLAB_SCENES_SCENARIO_H
#define CLAB_SCENES_SCENARIO_H

#include "base/arena.h"

#include <contactlab/world.h>

/* A force and a torque on one body, in every step that starts within [from, until) seconds. */
typedef struct scenario_load {
    size_t body;
    clab_vec2 force;
    double torque;
    double from, until;
} scenario_load;

/* A figure that has a formula, beside what the run gave. */
typedef struct scenario_answer {
    const char *quantity, *unit; /* constant text */
    double expected, measured;   /* measured is NaN if the run did not get far enough */
} scenario_answer;

typedef struct scenario {
    arena memory;
    const char *name; /* as the user gave it */
    const char *path; /* of its file; NULL for a built-in scene */
    clab_scene *scene;
    bool stands; /* meant to stay as built, so collapse is judged */
    scenario_load *loads;
    size_t load_count;
    const struct builtin_scene *builtin; /* NULL for a file */
    double values[CLAB_MAX_PARAMETERS];  /* the built-in scene's parameters */
} scenario;

/* `spec` is a file, or a built-in name with parameters. Seed 1 is the scene as written; any other
 * adds a random velocity of up to 1 mm/s to each dynamic body. */
clab_status scenario_open(const char *spec, uint64_t seed, scenario *opened, clab_error *error);

/* The same, for a spec whose path is relative to `folder`, which is empty or ends with a slash. */
clab_status scenario_open_in(const char *folder, const char *spec, uint64_t seed, scenario *opened,
                             clab_error *error);
void scenario_close(scenario *opened);

/* As a scene file has them, by clab_joint_type; then NULL. */
extern const char *const joint_type_names[];

/* A folder does not count, so that results kept in pyramid/ do not hide the scene `pyramid`. */
bool scenario_is_file(const char *path);

/* Applies the loads of the world's next step. Call it before every step. */
clab_status scenario_apply_loads(const scenario *self, clab_world *world, double dt,
                                 clab_error *error);

/* How far each body reaches from its centre. Pass the array to clab_free. */
clab_status scenario_body_radii(const scenario *self, double **radii, clab_error *error);

/* Follows one run of a scene that has a known answer. Start as zeros. */
typedef struct scenario_watch {
    double memory[8];
    scenario_answer answer; /* quantity is NULL if the scene has none */
} scenario_watch;

/* Call it with the starting state, and after every step. */
void scenario_observe(const scenario *self, const clab_bodies *bodies, double time,
                      scenario_watch *watch);

/* What `list` shows of a built-in scene. */
typedef struct scene_description {
    const char *name, *summary, *probes;
    clab_parameter parameters[CLAB_MAX_PARAMETERS]; /* `shift` among them */
    size_t parameter_count;
} scene_description;

/* False past the last scene. */
bool scenario_describe(size_t index, scene_description *description);

#endif
