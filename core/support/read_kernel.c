#include "support/read_kernel.h"

#include <contactlab/kit/lanes.h>

/* Enough independent sums that the loads set the pace, and not the latency of an addition. */
enum { SUMS = 8 };

static double sum(const void *memory, size_t bytes, size_t passes) {
    const lanes *first = memory;
    const lanes *end = first + bytes / sizeof(lanes);
    lanes sums[SUMS] = {0};
    for (size_t pass = 0; pass < passes; pass++)
        for (const lanes *next = first; next < end; next += SUMS)
#pragma GCC unroll 8
            for (int i = 0; i < SUMS; i++)
                sums[i] += next[i];
    const lanes all =
        ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
    double total = 0;
    for (int lane = 0; lane < LANES; lane++)
        total += LANE(all, lane);
    return total;
}

const read_kernel CLAB_KERNEL(clab_read) = {sum};
