#ifndef CLAB_COMMON_CLOCK_H
#define CLAB_COMMON_CLOCK_H

#include <time.h>

/* Seconds on a monotonic clock. */
static inline double clab_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds for which this thread has had a processor. */
static inline double clab_thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
