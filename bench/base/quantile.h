/* Quantiles, for the record and for the plots alike. */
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

/* Sorts the values, of which there is at least one. */
static inline double quantile_of(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, quantile_order);
    return quantile(values, count, sizeof *values, share);
}

#endif
