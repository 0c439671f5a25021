/* Stepping up to frozen problems, and one measured solve of a problem. */
#ifndef CLAB_RUN_FROZEN_H
#define CLAB_RUN_FROZEN_H

#include "run/run.h"

#include <contactlab/problem.h>

/* A simulation whose steps are frozen one after another. Start as zeros, and destroy its world. */
typedef struct frozen_simulation {
    clab_world *world;
    long steps_done;
} frozen_simulation;

/* Goes on to the last of the request's steps and freezes that. It uses none of the request's files.
 * The problem may be empty. */
clab_status frozen_step_up(frozen_simulation *self, const run_request *request, bool push_out,
                           clab_problem **problem, clab_error *error);

/* Fails if a step has neither contacts nor joints. */
clab_status frozen_refuse_empty(const run_request *request, const clab_problem *problem,
                                clab_error *error);

typedef enum frozen_history {
    HISTORY_NONE,
    HISTORY_WHOLE,  /* but under a limit in time, thinned after some thousand iterations */
    HISTORY_THINNED /* to what looks whole on a logarithmic axis */
} frozen_history;

/* By clab_measure. */
#define FROZEN_MEASURES "residual|fclib_error"

enum { FROZEN_MOST_REPEATS = 100 };

typedef struct frozen_order {
    clab_solve_options options;
    frozen_history history;
    size_t repeats; /* 0 for a few, if the solve is short */
} frozen_order;

/* Leaves the last iterate in `impulses`, and its figures in a new object. Each iteration counts
 * with its median time over the repeats. The observer sees the first solve, and then its last
 * iterate over and over, so that it can stop the repeats too. It sees no impulses. */
clab_status frozen_solve(const clab_problem *problem, const clab_solver_config *solver,
                         const frozen_order *order, double *impulses, json_t **figures,
                         clab_error *error);

/* The figures of a solver that did not take the problem. */
json_t *frozen_describe_refusal(const char *reason);

/* Sets "dimension", "contacts" and "joint_rows". */
void frozen_describe_size(json_t *document, const clab_problem *problem);

/* Sets "condition", which takes some hundred products with W. */
void frozen_describe_condition(json_t *document, const clab_problem *problem);

/* Sets "tolerance", "max_iterations", "measure" and "seconds". */
void frozen_describe_goal(json_t *document, const clab_solve_options *options);

#endif
