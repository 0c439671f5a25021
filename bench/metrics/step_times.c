#include "metrics/step_times.h"

#include "base/quantile.h"

#include <math.h>

step_time_figures step_times_summarise(double *times, size_t count) {
    if (count < 2)
        return (step_time_figures){count ? times[0] : NAN, NAN, NAN, NAN, NAN, NAN};
    double *later = times + 1;
    const size_t later_count = count - 1;
    quantile_sort(later, later_count, sizeof *later);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < later_count; i++)
        sum += later[i];
    const double mean = sum / (double)later_count;
    for (size_t i = 0; i < later_count; i++)
        squares += (later[i] - mean) * (later[i] - mean);
    return (step_time_figures){
        .first = times[0],
        .mean = mean,
        .median = quantile(later, later_count, sizeof *later, 0.5),
        .p99 = quantile(later, later_count, sizeof *later, 0.99),
        .max = later[later_count - 1],
        .deviation = sqrt(squares / (double)later_count),
    };
}
