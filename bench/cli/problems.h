/* Freezing the invocation's problem and solving it, for `freeze`, `solve` and `converge`. */
#ifndef CLAB_CLI_PROBLEMS_H
#define CLAB_CLI_PROBLEMS_H

#include "cli/settings.h"
#include "run/frozen.h"

typedef struct freezing {
    const char *history_label;
    run_request request; /* of the steps up to --at */
} freezing;

/* Checks the flags and opens the scene. `history` is the flag that names the stepping solver. */
clab_status freezing_open(freezing *self, invocation *call, flag_id history, const char *scene,
                          clab_error *error);

/* One task, whose weight is its steps. */
clab_status freezing_run(const freezing *self, invocation *call, clab_error *error);

/* The fields that say where the problem comes from. */
json_t *freezing_describe(const freezing *self, const invocation *call);

clab_status solving_options(invocation *call, clab_solve_options *options, clab_error *error);

/* frozen_solve, with the solver named. A solve that was interrupted has that as its status. */
clab_status solving_run(invocation *call, const named_solver *solver,
                        const clab_solve_options *options, frozen_history history, json_t **figures,
                        clab_error *error);

/* Adds the fields that say how problems were solved. */
void solving_describe(json_t *document, const clab_solve_options *options);

#endif
