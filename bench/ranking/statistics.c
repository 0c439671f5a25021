#include "ranking/statistics.h"

#include "base/quantile.h"

#include <math.h>

/* The normal distribution's quantile for a two-sided STATISTICS_CONFIDENCE. */
static const double NORMAL_QUANTILE = 1.959963984540054;

static const estimate UNKNOWN = {NAN, NAN, NAN, NAN};

/* The chance of exactly `heads` in `tosses` of a fair coin; in logarithms, against overflow. */
static double coin_chance(size_t heads, size_t tosses) {
    const double k = (double)heads;
    const double n = (double)tosses;
    return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
}

estimate statistics_median(double *values, size_t count) {
    if (count == 0)
        return UNKNOWN;
    quantile_sort(values, count, sizeof *values);
    /* The median lies under values[k] when at most k of the samples fall under it. */
    size_t trimmed = 0;
    double tail = coin_chance(0, count);
    while (2 * (tail + coin_chance(trimmed + 1, count)) <= 1 - STATISTICS_CONFIDENCE)
        tail += coin_chance(++trimmed, count);
    return (estimate){0.5 * values[(count - 1) / 2] + 0.5 * values[count / 2], values[trimmed],
                      values[count - 1 - trimmed], count == 1 ? 0 : 1 - 2 * tail};
}

estimate statistics_median_at(list items, size_t offset) {
    double *values = arena_take(items.memory, items.count * sizeof *values);
    size_t count = 0;
    FOR_EACH(const void, item, items)
        if (!isnan(list_number(item, offset)))
            values[count++] = list_number(item, offset);
    return statistics_median(values, count);
}

estimate statistics_share(size_t successes, size_t count) {
    if (count == 0)
        return UNKNOWN;
    const double n = (double)count;
    const double share = (double)successes / n;
    const double pull = NORMAL_QUANTILE * NORMAL_QUANTILE / n;
    const double centre = (share + pull / 2) / (1 + pull);
    const double radius = sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull);
    return (estimate){share, successes == 0 ? 0 : centre - radius,
                      successes == count ? 1 : centre + radius, STATISTICS_CONFIDENCE};
}
