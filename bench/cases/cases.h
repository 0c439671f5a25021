/* The conformance cases: small scenes with known answers, for any solver. Each steps at 1/60 s
 * under a gravity of 10 m/s^2, and its tolerance does not depend on the solver. */
#ifndef CLAB_CASES_CASES_H
#define CLAB_CASES_CASES_H

#include "scenes/builder.h"

typedef struct case_run case_run;
typedef struct case_trial case_trial;

typedef struct physics_case {
    const char *name, *shows, *unit;
    const char *(*excuse)(const case_trial *failed); /* NULL if nothing excuses */
    double expected, tolerance;

    const char *scene, *parameters;        /* a built-in scene, or NULL */
    void (*build)(scene_builder *builder); /* in place of a built-in scene */
    double seconds;
    double (*measure)(case_run *run);
    bool needs_impulses; /* which an engine does not show */
    uint64_t demands;    /* of its scene; or CLAB_SOLVES_PROBLEMS, for a case of `solve` */
} physics_case;

typedef enum case_verdict {
    CASE_PASSED,
    CASE_EXCUSED, /* failed, by a limit that honest methods have */
    CASE_FAILED,
    CASE_NOT_APPLICABLE
} case_verdict;

typedef struct case_result {
    double expected, tolerance;
    double measured; /* NaN if the run diverged, or what was to be measured never happened */
    case_verdict verdict;
    const char *reason; /* NULL for a pass, and for a failure with no known reason */
} case_result;

/* All that the scene of any case demands. */
enum { CASE_DEMANDS = CLAB_TAKES_JOINTS | CLAB_TAKES_ROUND_SHAPES };

/* The cases in turn, then NULL. */
const physics_case *case_at(size_t index);

clab_status case_find(const char *name, const physics_case **found, clab_error *error);

/* The NAME of a spec that reads case:NAME, or else NULL. */
const char *case_named_by(const char *spec);

/* scenario_open_in, which also takes the scene of a case. */
clab_status any_scene_open(const char *folder, const char *spec, uint64_t seed, scenario *opened,
                           clab_error *error);

/* How many steps of 1/60 s it takes; 0 for a case of `solve`. */
long case_steps(const physics_case *self);

/* A wrong answer or a divergence is a verdict, not an error. `options` may be NULL. */
clab_status case_check(const physics_case *self, const clab_solver_config *solver,
                       const clab_world_options *options, case_result *result, clab_error *error);

#endif
