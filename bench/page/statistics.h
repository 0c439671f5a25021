/* Estimates that assume nothing about the distribution of their samples. */
#ifndef CLAB_PAGE_STATISTICS_H
#define CLAB_PAGE_STATISTICS_H

#include <stddef.h>

/* NaN where the samples do not give one. */
typedef struct estimate {
    double value, low, high;
    double confidence; /* that the interval holds the true value */
} estimate;

/* The confidence that intervals aim at. */
#define STATISTICS_CONFIDENCE 0.95

/* Sorts the values, which may be infinite but not NaN. The interval is the narrowest pair of order
 * statistics that reaches the confidence. Up to five values cannot reach it: theirs is the whole
 * range, with the confidence that it has. */
estimate statistics_median(double *values, size_t count);

/* With Wilson's score interval. */
estimate statistics_share(size_t successes, size_t count);

#endif
