/* The threads of one world or one solve, and their clocks. */
#ifndef CLAB_SUPPORT_TEAM_H
#define CLAB_SUPPORT_TEAM_H

#include "common/memory.h"
#include "instrumentation.h"
#include "support/ledger.h"

#include <contactlab/execution.h>
#include <stdatomic.h>
#include <stdint.h>

typedef struct clab_worker {
    /* Other workers write these two, so they have a cache line to themselves. */
    _Alignas(CLAB_CACHE_LINE) atomic_size_t next_range;
    size_t end_range;

    _Alignas(CLAB_CACHE_LINE) atomic_uint arrivals; /* at barriers, in the running region */

    _Alignas(CLAB_CACHE_LINE) struct clab_team *team;
    int rank, size; /* in the running region */
    bool vote;
    struct clab_probe *probe; /* NULL unless profiling */
    clab_section section;
    double since;
    double lost; /* s without a processor, in the last region */
    double seconds[CLAB_SECTION_COUNT];
    clab_error error; /* of the work that failed on this thread */
} clab_worker;

typedef struct clab_team {
    int threads;
    clab_worker *workers; /* worker 0 is the calling thread */
    bool adapts;          /* to a busy machine, by the ledger */
    clab_ledger ledger;
    uint64_t regions, regions_alone;
} clab_team;

clab_status clab_team_create(clab_team *team, int threads, clab_error *error);
void clab_team_destroy(clab_team *team);

/* Work that fails fills its worker's error. It must still reach every barrier that the others do.
 */
typedef clab_status clab_team_work(void *context, clab_worker *worker);
typedef clab_status clab_range_work(void *context, clab_worker *worker, size_t begin, size_t end);

/* Runs the work once on each thread of an OpenMP region, which may have fewer than were asked for,
 * or on the calling thread alone, as it does while the machine is busy. */
clab_status clab_team_run(clab_team *team, bool parallel, clab_team_work *work, void *context,
                          clab_error *error);

/* Covers [0, count) in ranges of `grain` items. A thread starts on its own share, the same in
 * every step so that it finds it in its cache, and then helps with the others'. A loop of fewer
 * than two whole ranges is not worth waking a thread for. */
clab_status clab_team_for(clab_team *team, size_t count, size_t grain, clab_range_work *work,
                          void *context, clab_error *error);

/* For all the workers of a region together. */
void clab_worker_barrier(clab_worker *worker);
bool clab_worker_any(clab_worker *worker, bool vote);

/* Counts the worker's time from now on towards a section. */
void clab_worker_mark(clab_worker *worker, clab_section section);

static inline void clab_team_mark(clab_team *team, clab_section section) {
    clab_worker_mark(team->workers, section);
}

/* Clears the clocks, and sums the calling thread's by phase. */
void clab_team_start_clocks(clab_team *team, clab_section section);
void clab_team_stop_clocks(clab_team *team, double phase_seconds[CLAB_PHASE_COUNT]);

/* Makes this thread flush denormal numbers to zero, whatever the host program chose: they are
 * slow, and every thread must round alike. Returns the mode to restore. */
uint64_t clab_float_mode_enter(void);
void clab_float_mode_leave(uint64_t mode);

#endif
