/* Freezing the invocation's problem and solving it, for `freeze`, `solve` and `converge`. */
#ifndef CLAB_CLI_PROBLEMS_H
#define CLAB_CLI_PROBLEMS_H

#include "cli/settings.h"
#include "run/step_range.h"

typedef struct freezing {
    const char *history_label;
    step_range at;
    run_request request; /* of the steps up to the last one frozen */
} freezing;

/* Checks the flags and opens the scene. `history` is the flag that names the stepping solver. */
clab_status freezing_open(freezing *self, invocation *call, flag_id history, const char *scene,
                          clab_error *error);

/* Freezes the next step of --at that has anything to solve, in place of the invocation's problem.
 * That is NULL after the last. It fails if there was none at all. Its tasks weigh their steps. */
clab_status freezing_next(freezing *self, invocation *call, clab_error *error);

/* The fields that say where the problem comes from. */
json_t *freezing_describe(const freezing *self, const invocation *call);

clab_status solving_order(invocation *call, frozen_history history, frozen_order *order,
                          clab_error *error);

/* frozen_solve, with the solver named. A solve that was interrupted has that as its status. */
clab_status solving_run(invocation *call, const named_solver *solver, const frozen_order *order,
                        json_t **figures, clab_error *error);

/* Puts the solver's names before its figures, which it takes. */
json_t *solving_name(const named_solver *solver, json_t *figures);

/* Adds the fields that say how problems were solved. */
void solving_describe(json_t *document, const clab_solve_options *options);

#endif
