/* One solver on one frozen problem, for `solve` and `converge`. */
#ifndef CLAB_CLI_SOLVING_H
#define CLAB_CLI_SOLVING_H

#include "cli/arguments.h"
#include "run/frozen.h"

typedef struct solving {
    const char *label; /* the spec as it was typed */
    clab_solver_config solver;
} solving;

/* Value `index` of --solver, which must take frozen problems. */
clab_status solving_find(solving *self, const invocation *call, size_t index, clab_error *error);

/* The options that the flags give, without an observer. */
clab_status solving_options(const invocation *call, clab_solve_options *options, clab_error *error);

/* frozen_solve, with the solver named. A solve that was interrupted has that as its status. */
clab_status solving_run(const solving *self, const clab_problem *problem,
                        const clab_solve_options *options, frozen_history history, double *impulses,
                        json_t **figures, clab_error *error);

/* The fields that say how problems were solved. */
json_t *solving_describe(const clab_solve_options *options);

#endif
