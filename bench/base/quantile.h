/* Sorting numbers, and their quantiles. */
#ifndef CLAB_BASE_QUANTILE_H
#define CLAB_BASE_QUANTILE_H

#include <math.h>
#include <stdlib.h>

/* Of `count` items of `size` bytes, each starting with a double by which they are sorted.
 * Interpolates between the two nearest ranks, as NumPy and R do by default. */
static inline double quantile(const void *sorted, size_t count, size_t size, double share) {
    const double rank = share * (double)(count - 1);
    const void *lower = (const char *)sorted + (size_t)floor(rank) * size;
    const void *upper = (const char *)sorted + (size_t)ceil(rank) * size;
    const double below = *(const double *)lower;
    return below + (rank - floor(rank)) * (*(const double *)upper - below);
}

static inline int quantile_order(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Puts items as above, or plain doubles, in rising order. */
static inline void quantile_sort(void *items, size_t count, size_t size) {
    qsort(items, count, size, quantile_order);
}

/* Sorts the values, of which there is at least one. */
static inline double quantile_of(double *values, size_t count, double share) {
    quantile_sort(values, count, sizeof *values);
    return quantile(values, count, sizeof *values, share);
}

#endif
