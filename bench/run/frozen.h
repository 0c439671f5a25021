/* Stepping up to a frozen problem, and one measured solve of it. */
#ifndef CLAB_RUN_FROZEN_H
#define CLAB_RUN_FROZEN_H

#include "run/run.h"

#include <contactlab/problem.h>

/* Freezes the last of the request's steps, and uses none of its files. A step without contacts is
 * an error. Destroy the problem after a failure too. */
clab_status frozen_step_up(const run_request *request, bool push_out, clab_problem **problem,
                           clab_error *error);

/* Leaves the last iterate in `impulses`, and its figures in a new object. Only the solve that
 * counts is observed. */
clab_status frozen_solve(const clab_problem *problem, const clab_solver_config *solver,
                         const clab_solve_options *options, double *impulses, json_t **figures,
                         clab_error *error);

/* A new entry of a solve's `history`. */
json_t *frozen_describe_iterate(const clab_iterate *iterate);

#endif
