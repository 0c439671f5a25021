/* Counting sweeps for a worker that has a probe. */
#ifndef CLAB_SUPPORT_PROBE_H
#define CLAB_SUPPORT_PROBE_H

#include "support/team.h"

/* For one sweep over a group of this size, by one thread of `threads`. */
static inline void clab_probe_count_sweep(clab_probe *probe, int threads, int32_t contacts,
                                          int32_t blocks, size_t bytes) {
    const double own_bytes = (double)bytes / threads;
    probe->swept.contacts += (double)contacts / threads;
    probe->swept.blocks += (double)blocks / threads;
    probe->swept.bytes += own_bytes;
    probe->swept.squared_bytes += own_bytes * own_bytes;
}

#endif
