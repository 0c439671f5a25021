/* Processor time, and what it tells of a busy machine. */
#ifndef CLAB_RUN_CPU_TIME_H
#define CLAB_RUN_CPU_TIME_H

#include "common/clock.h"

#include <math.h>
#include <stdbool.h>

/* Of CLOCK_THREAD_CPUTIME_ID or CLOCK_PROCESS_CPUTIME_ID. */
static inline double cpu_seconds(clockid_t clock) {
    struct timespec used;
    return clock_gettime(clock, &used) == 0 ? (double)used.tv_sec + 1e-9 * (double)used.tv_nsec
                                            : NAN;
}

/* Less than these, of the wall time, goes to interrupts on a quiet machine too. */
#define BUSY_LOST_SHARE 0.1
#define BUSY_LOST_SECONDS 1e-3

/* When some work began on this thread. */
typedef struct cpu_watch {
    double wall, used; /* s */
} cpu_watch;

static inline cpu_watch cpu_watch_start(void) {
    return (cpu_watch){clab_now(), cpu_seconds(CLOCK_THREAD_CPUTIME_ID)};
}

/* Whether the thread has since been without a processor for long enough to spoil a timing. */
static inline bool cpu_watch_busy(cpu_watch start) {
    const cpu_watch now = cpu_watch_start();
    const double lost = (now.wall - start.wall) - (now.used - start.used);
    return lost > BUSY_LOST_SECONDS && lost > BUSY_LOST_SHARE * (now.wall - start.wall);
}

#endif
