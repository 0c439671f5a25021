/* Takes the runs of a study, one at a time, and stores each. */
#ifndef CLAB_STUDY_RUNNER_H
#define CLAB_STUDY_RUNNER_H

#include "run/isolate.h"
#include "study/store.h"

typedef struct runner {
    const store *store;
    bool retry; /* a stored failure does not count as done */
    isolation limits;
} runner;

/* A run, or the fit that must come before it. */
typedef struct chore {
    const planned_run *run;
    bool is_fit;
} chore;

typedef struct runner_need {
    bool due;
    clab_error damage; /* if that is why */
} runner_need;

clab_status runner_is_due(const runner *self, chore which, runner_need *need, clab_error *error);

/* Makes and stores it, unless another process has done so. A crash, a refusal or a passed limit is
 * stored too, and is no failure of this. A damaged file is kept as NAME.damaged. */
clab_status runner_do(const runner *self, chore which, clab_error *error);

#endif
