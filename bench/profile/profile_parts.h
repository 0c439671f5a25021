/* What a profile has measured, and the parts that sum it up and write it. */
#ifndef CLAB_PROFILE_PROFILE_PARTS_H
#define CLAB_PROFILE_PROFILE_PARTS_H

#include "base/list.h"
#include "instrumentation.h"
#include "profile/profile.h"
#include "system/system.h"

/* Medians are taken in batches, which bounds the memory and follows a scene that changes. */
enum { MEDIAN_BATCH = 250 };

/* In seconds, as a probe has them. */
typedef struct thread_times {
    double sections[CLAB_SECTION_COUNT], waited_in[CLAB_SECTION_COUNT], waits[CLAB_WAIT_COUNT];
} thread_times;

typedef struct step_times {
    double seconds, phase_seconds[CLAB_PHASE_COUNT];
    thread_times *threads;
} step_times;

/* Of one thread. */
typedef struct read_rate {
    size_t bytes;
    double rate; /* bytes per second */
} read_rate;

/* A profiled run, and sums over its measured steps. */
typedef struct profile {
    const profile_request *request;
    double steps;
    clab_world *world;
    bool engine, busy;
    arena batch_memory;
    list batch;         /* of step_times, not yet added to the times */
    step_times times;   /* each step as the median one of its kind */
    double all_seconds; /* each step as it was */

    int threads;
    clab_probe *probes; /* of each thread */
    counters counters;

    clab_interval *intervals;      /* of the timeline; the probes share them */
    size_t kept[CLAB_MAX_THREADS]; /* of each probe's intervals */
    long timeline_steps;           /* that it holds whole */

    clab_sweep_tally swept; /* by all threads */
    read_rate working_set, memory;
    clab_layout_census layout;
    long layouts_made;
} profile;

/* Adds a batch, a list of step_times, to the times. */
void median_steps_add(profile *self, list batch);

/* Gives the probes their room. */
clab_status timeline_start(profile *self, clab_error *error);

/* Recording ends at the first step that does not fit. That step is dropped, unless it is the only
 * one. */
void timeline_end_step(profile *self, long number, double begin, double end);

void timeline_write(const profile *self, FILE *stream);

/* docs/profiling.md lists its keys. */
json_t *profile_record_create(const profile *from);

#endif
