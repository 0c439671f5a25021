/* One solver on one frozen problem, for `solve` and `converge`. */
#ifndef CLAB_CLI_SOLVING_H
#define CLAB_CLI_SOLVING_H

#include "cli/arguments.h"

#include <contactlab/problem.h>

typedef struct solving {
    const char *label; /* the spec as it was typed */
    clab_solver_config solver;
} solving;

/* Value `index` of --solver, which must take frozen problems. */
clab_status solving_find(solving *self, const invocation *call, size_t index, clab_error *error);

/* The options that the flags give, without an observer. */
clab_status solving_options(const invocation *call, clab_solve_options *options, clab_error *error);

/* Leaves the last iterate in `impulses`, and its figures in a new object. Only the solve that
 * counts is observed. One that was interrupted has that as its status. */
clab_status solving_run(const solving *self, const clab_problem *problem,
                        const clab_solve_options *options, double *impulses, json_t **figures,
                        clab_error *error);

/* The fields that say how problems were solved. */
json_t *solving_describe(const clab_solve_options *options);

#endif
