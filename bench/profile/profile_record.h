/* The record of a profile, as JSON. docs/profiling.md lists its keys. */
#ifndef CLAB_PROFILE_PROFILE_RECORD_H
#define CLAB_PROFILE_PROFILE_RECORD_H

#include "profile/median_steps.h"
#include "profile/profile.h"
#include "system/system.h"

/* Of one thread. */
typedef struct read_rate {
    size_t bytes;
    double rate; /* bytes per second */
} read_rate;

/* Sums over the measured steps. */
typedef struct profile_totals {
    bool engine;
    step_times times;   /* each step as the median one of its kind */
    double all_seconds; /* each step as it was */
    bool busy;

    int threads;
    clab_probe *probes; /* of each thread */

    clab_sweep_tally swept; /* by all threads */
    read_rate working_set, memory;
    clab_layout_census layout;
    long layouts_made;

    double counts[COUNTER_COUNT];
    int counter_refusal;

    long timeline_steps;
    size_t contacts; /* in the last step */
    uint64_t state_hash;
} profile_totals;

clab_status profile_record_create(const profile_request *request, const profile_totals *totals,
                                  json_t **record, clab_error *error);

#endif
