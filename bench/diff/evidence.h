/* Estimates of how far figures moved, and the decision which of them are beyond the noise. */
#ifndef CLAB_DIFF_EVIDENCE_H
#define CLAB_DIFF_EVIDENCE_H

#include "diff/matching.h"

/* Of one figure in one case. Smaller figures are better. */
typedef struct shift_estimate {
    const diff_case *subject;
    const char *figure;
    bool is_time;
    size_t solver; /* estimates of one solver and figure are pooled */
    double values[SIDES];
    double shift;    /* the logarithm of new over old, less what has a harmless cause */
    double variance; /* of the shift, from noise that is independent between cases */
    double bias;     /* the standard deviation of an error that a solver's cases share */
} shift_estimate;

typedef struct diff_change {
    const diff_case *subject;
    const char *figure, *verdict;
    double values[SIDES];
    const char *states[SIDES]; /* in the place of the values, for the status */
    bool pooled;
} diff_change;

typedef struct evidence {
    list estimates, changes;
    size_t solver; /* the one being examined */
} evidence;

/* Leaves out an estimate that is not finite. */
void evidence_add(evidence *self, shift_estimate added);

/* Adds an estimate for each of the solver's cases whose times can be compared. */
void speed_examine(list cases, evidence *found);

/* Adds how far the outcome and the figures of accuracy of one case moved. */
void accuracy_examine(const diff_case *subject, evidence *found);

/* Adds the changes that are beyond both the noise and `least`, a share such as 0.1. Returns the
 * least slowdown of a solver that would have been named, for the noisiest one; NaN without times.
 */
double evidence_judge(evidence *self, double least);

#endif
