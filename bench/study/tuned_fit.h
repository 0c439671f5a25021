/* The fit of a solver that is tuned: one setting for all the study's scenes, within a budget. */
#ifndef CLAB_STUDY_TUNED_FIT_H
#define CLAB_STUDY_TUNED_FIT_H

#include "run/isolate.h"
#include "study/store.h"

/* `earlier` is the fit for the budget before, or NULL. The new document has the keys of any fit,
 * and `solver`, `tuned_for` and `edges`. Its trials are kept beside the fits, so that it can go on.
 */
clab_status tuned_fit_make(const plan *whole, const planned_run *run, const store *folder,
                           const isolation *limits, const json_t *earlier, json_t **fit,
                           clab_error *error);

/* Gives the solver the values of the document's `solver`. */
clab_status tuned_fit_apply(const json_t *fit, clab_solver_config *solver, clab_error *error);

#endif
