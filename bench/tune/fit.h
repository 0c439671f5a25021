/* Fitting a solver's work parameter to a time for each step. */
#ifndef CLAB_TUNE_FIT_H
#define CLAB_TUNE_FIT_H

#include "run/run.h"
#include "tune/space.h"

/* The time that a solver is given for a step. */
typedef struct step_budget {
    double ms; /* 0 if it is as long as a step of `reference` */
    clab_solver_config reference;
} step_budget;

/* Reads a time in ms, with or without the unit, or the spec of a solver. */
clab_status budget_read(const char *text, clab_registry *registry, step_budget *budget,
                        clab_error *error);

enum { FIT_MOST_TRIALS = 7 };

/* Of the budget, either way. Two timings of one run differ by about this much. */
#define FIT_SLACK 0.05

typedef struct fit_order {
    dimension work; /* the parameter, and the range of its values */
    const step_budget *budget;
    const scenario *reference_scene; /* on which the solver that sets the budget is timed */
    bool strict;                     /* the slack lies wholly under the budget */
} fit_order;

/* Finds the largest value of the parameter whose mean step, over the request's steps, keeps to the
 * budget. It starts from the request's value. The new document has `parameter`, `value`, `share`,
 * `outcome`, `budget_ms` and the `trials`. */
clab_status fit_to_budget(const run_request *request, const fit_order *order, json_t **fit,
                          clab_error *error);

/* The search alone. `cost` gives a value's time as a share of the budget. */

typedef clab_status fit_cost(void *context, double value, double *share, clab_error *error);

typedef struct fit_range {
    double least, most, start;
    bool saturates; /* past some value, more takes no longer and does no good */
} fit_range;

typedef struct fit_trial {
    double value, share;
} fit_trial;

typedef struct fit_search {
    fit_trial trials[FIT_MOST_TRIALS];
    int count, chosen;
    const char *outcome; /* within; over, if no value is quick enough; under, if none fills it */
} fit_search;

clab_status fit_find(const fit_range *range, fit_cost *cost, void *context, fit_search *search,
                     clab_error *error);

#endif
