/* Work in a process of its own, under limits of time and memory. The calling process must never
 * have entered a parallel region, since OpenMP's threads do not survive a fork. */
#ifndef CLAB_RUN_ISOLATE_H
#define CLAB_RUN_ISOLATE_H

#include "run/run.h"

/* Runs in the new process. It reports by `progress` and its context, and makes one document. */
typedef clab_status isolated_work(const void *task, run_progress *progress, void *context,
                                  json_t **result, clab_error *error);

typedef struct isolation {
    double most_seconds, most_memory_mb;
    run_progress *progress; /* called in this process, a few times a second */
    void *progress_context;
} isolation;

/* Most of the machine's: enough is left that the system need kill nothing. */
double isolation_usual_memory_mb(void);

/* `result` gets the work's document, or else {"status", "failure"}: the status is crashed,
 * timeout, out-of-memory or refused. This fails only for a cause that is not the work's own: when
 * `progress` says to stop, or a file or the system fails. */
clab_status isolate(const isolation *limits, isolated_work *work, const void *task, json_t **result,
                    clab_error *error);

#endif
