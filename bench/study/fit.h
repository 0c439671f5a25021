/* Fitting a solver's work parameter to a time for each step. */
#ifndef CLAB_STUDY_FIT_H
#define CLAB_STUDY_FIT_H

#include "run/run.h"
#include "study/study.h"

enum { FIT_MOST_TRIALS = 7 };

/* Finds the largest value of the parameter whose mean step, over the request's steps, keeps to the
 * budget. The new document has `parameter`, `value`, `share`, `outcome`, `budget_ms` and the
 * `trials`. */
clab_status fit_to_budget(const run_request *request, int parameter, const study_budget *budget,
                          json_t **fit, clab_error *error);

/* The search alone. `cost` gives a value's time as a share of the budget. */
typedef clab_status fit_cost(void *context, double value, double *share, clab_error *error);

typedef struct fit_trial {
    double value, share;
} fit_trial;

typedef struct fit_search {
    fit_trial trials[FIT_MOST_TRIALS];
    int count, chosen;
    const char *outcome; /* within; over, if no value is quick enough; under, if none fills it */
} fit_search;

clab_status fit_find(const clab_parameter *parameter, double start, fit_cost *cost, void *context,
                     fit_search *search, clab_error *error);

#endif
