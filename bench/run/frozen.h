/* Stepping up to a frozen problem, and one measured solve of it. */
#ifndef CLAB_RUN_FROZEN_H
#define CLAB_RUN_FROZEN_H

#include "run/run.h"

#include <contactlab/problem.h>

/* Freezes the last of the request's steps, and uses none of its files. A step with neither
 * contacts nor joints is an error. Destroy the problem after a failure too. */
clab_status frozen_step_up(const run_request *request, bool push_out, clab_problem **problem,
                           clab_error *error);

typedef enum frozen_history {
    HISTORY_NONE,
    HISTORY_WHOLE,
    HISTORY_THINNED /* to what looks whole on a logarithmic axis */
} frozen_history;

/* Leaves the last iterate in `impulses`, and its figures in a new object. A short solve is
 * repeated, and each iteration counts with its median time. The observer sees the first solve, and
 * then its last iterate over and over, so that it can stop the repeats too. It sees no impulses. */
clab_status frozen_solve(const clab_problem *problem, const clab_solver_config *solver,
                         const clab_solve_options *options, frozen_history history,
                         double *impulses, json_t **figures, clab_error *error);

/* Sets "contacts" and "joint_rows". */
void frozen_describe_size(json_t *document, const clab_problem *problem);

#endif
