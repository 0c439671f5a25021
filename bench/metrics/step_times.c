#include "metrics/step_times.h"

#include "base/quantile.h"

#include <math.h>

static double mean(const double *times, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += times[i];
    return sum / (double)count;
}

static double deviation(const double *times, size_t count) {
    const double center = mean(times, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (times[i] - center) * (times[i] - center);
    return sqrt(sum / (double)count);
}

step_time_figures step_times_summarise(double *times, size_t count) {
    if (count < 2)
        return (step_time_figures){count ? times[0] : NAN, NAN, NAN, NAN, NAN, NAN};
    double *later = times + 1;
    const size_t later_count = count - 1;
    quantile_sort(later, later_count, sizeof *later);
    return (step_time_figures){
        .first = times[0],
        .mean = mean(later, later_count),
        .median = quantile(later, later_count, sizeof *later, 0.5),
        .p99 = quantile(later, later_count, sizeof *later, 0.99),
        .max = later[later_count - 1],
        .deviation = deviation(later, later_count),
    };
}
