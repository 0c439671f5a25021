/* Takes the runs of a study, one at a time, and stores each. */
#ifndef CLAB_STUDY_RUNNER_H
#define CLAB_STUDY_RUNNER_H

#include "study/store.h"

typedef struct runner {
    const plan *plan;
    const store *store;
    bool retry; /* a stored failure does not count as done */
    run_progress *progress;
    void *progress_context;
} runner;

typedef struct runner_need {
    bool due;
    clab_error damage; /* if that is why */
} runner_need;

/* Whether the run's fit, or the run, has still to be made. */
clab_status runner_fit_is_due(const runner *self, const planned_run *run, runner_need *need,
                              clab_error *error);
clab_status runner_run_is_due(const runner *self, const planned_run *run, runner_need *need,
                              clab_error *error);

/* Each makes and stores what is due, unless another process has done so. A fit comes before its
 * runs. A crash, a refusal or a passed limit is stored too, and is no failure of these. A damaged
 * file is kept as NAME.damaged. */
clab_status runner_fit(const runner *self, const planned_run *run, clab_error *error);
clab_status runner_run(const runner *self, const planned_run *run, clab_error *error);

#endif
