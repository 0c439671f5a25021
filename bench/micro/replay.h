/* Benchmarks that time a world. Each pass of the loop restores one saved state and repeats the same
 * few steps, so the work does not depend on how long a benchmark runs, and never converges. */
#ifndef CLAB_MICRO_REPLAY_H
#define CLAB_MICRO_REPLAY_H

#include "base/plain_text.h"
#include "scenes/scenario.h"

#include <contactlab/registry.h>

/* The steps to repeat. Each timed step is one iteration. */
typedef struct replay_clip {
    const char *scene;
    int start;   /* steps before the state is saved */
    int untimed; /* the first step after a restore rebuilds the tree and the layout */
    int timed;
} replay_clip;

/* What is counted in each timed step. */
typedef enum replay_item { REPLAY_CONTACT, REPLAY_PAIR, REPLAY_SHAPE } replay_item;

typedef struct replay {
    clab_solver_config solver;
    clab_world_options options;
    replay_clip clip;
    /* NULL for a scene that a command could name. */
    clab_status (*open)(const char *scene, uint64_t seed, scenario *opened, clab_error *error);
    bool collide_only; /* a step only finds the contacts */
    unsigned sections; /* a bit for each clab_section that is timed; none means the whole step */
    replay_item item;
    const char *pass; /* NULL, or the name of a pass that a step makes over the items */
    double passes;
} replay;

/* Whole steps of a built-in scene, with the default options. */
replay replay_of(const clab_solver_config *solver, replay_clip clip);

/* The bits of a phase's sections. */
unsigned replay_sections_of(clab_phase phase);

/* Nothing is built until the benchmark runs. */
void replay_register(const replay *benchmark, plain_text name);

/* Registers NAME/ISA for each instruction set that this machine has. */
void replay_register_each_isa(replay benchmark, plain_text name);

/* Frees the world of the benchmark that ran last. */
void replay_clear_stage(void);

/* A user's scene, which takes the place of all the built-in ones. */
typedef struct own_scene {
    replay_clip clip;
    uint64_t demands;
} own_scene;

/* The families: layout; prepare, sweep, store and step for each solver; narrowphase for each
 * narrowphase, and broadphase. `own` may be NULL. The registry must outlive the run. */
clab_status register_solver_benchmarks(const clab_registry *registry, const own_scene *own,
                                       clab_error *error);
clab_status register_collision_benchmarks(const clab_registry *registry, const own_scene *own,
                                          clab_error *error);

#endif
