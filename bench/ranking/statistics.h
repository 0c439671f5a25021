/* Estimates that assume nothing about the distribution of their samples. */
#ifndef CLAB_RANKING_STATISTICS_H
#define CLAB_RANKING_STATISTICS_H

#include "base/list.h"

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

/* Of the doubles at an offset in the items, but for NaN. */
estimate statistics_median_at(list items, size_t offset);

/* With Wilson's score interval. */
estimate statistics_share(size_t successes, size_t count);

#endif
