/* One profiled run: where the time of its steps goes. */
#ifndef CLAB_PROFILE_PROFILE_H
#define CLAB_PROFILE_PROFILE_H

#include "run/run.h"

typedef struct profile_request {
    run_request run;      /* its files are not used */
    long skip;            /* steps before those that are measured */
    const char *timeline; /* a file to write, or NULL */
} profile_request;

/* The requests take turns, a few steps each, so that a machine whose speed varies treats all alike.
 * They have the same numbers of steps. A record of each is added to the array. Event counters miss
 * any thread that was started before the call. */
clab_status profile_measure(const profile_request *requests, size_t count, json_t *records,
                            clab_error *error);

#endif
