/* The repeats of one solver on one frozen problem, summed up. */
#ifndef CLAB_REPORT_SOLVES_H
#define CLAB_REPORT_SOLVES_H

#include "ranking/statistics.h"
#include "results/run_record.h"
#include "view/view.h"

typedef struct solve_entry {
    run_keys keys;
    const run_record *record; /* the first */
    size_t runs, converged;
    bool solved; /* it converged in most runs */
    estimate ms;
    double iterations, residual, fclib_error; /* medians */
} solve_entry;

/* The error that a solve's tolerance is for. */
typedef struct solve_measure {
    const char *key, *label, *unit;
    size_t in_entry, in_iterate;
    double floor;
} solve_measure;

solve_measure solve_measure_of(const run_record *record);

extern const plot_axis SOLVE_TIME_AXIS;

/* Each solver's time on each problem, its error over the whole set as time goes on, and its time
 * against the problems' size and condition. */
void show_problem_set(view *out, list entries, list all);

/* How the solvers compare over a set of problems, in a table and as the performance profiles of
 * Dolan and Moré, "Benchmarking optimization software with performance profiles", Mathematical
 * Programming 91, 2002. */
void show_performance_profiles(view *out, list entries, list all);

#endif
