/* Estimates of how far figures moved, and the decision which of them are beyond the noise. */
#ifndef CLAB_DIFF_EVIDENCE_H
#define CLAB_DIFF_EVIDENCE_H

#include "diff/matching.h"

/* Of one figure in one case. Smaller figures are better. */
typedef struct estimate {
    const json_t *subject; /* the case */
    const char *figure;
    bool is_time;
    size_t solver; /* estimates of one solver and figure are pooled */
    double values[SIDES];
    double shift;    /* the logarithm of new over old, less what has a harmless cause */
    double variance; /* of the shift, from noise that is independent between cases */
    double bias;     /* the standard deviation of an error that a solver's cases share */
} estimate;

/* Start as zeros, and set `changes`. */
typedef struct evidence {
    estimate *estimates;
    size_t count;
    size_t solver;   /* the one being examined */
    json_t *changes; /* borrowed */
} evidence;

/* Leaves out an estimate that is not finite. */
clab_status evidence_add(evidence *self, estimate added, clab_error *error);

/* Adds a change that needs no test. Takes the two values. */
void evidence_state(evidence *self, const json_t *subject, const char *figure, json_t *before,
                    json_t *after, const char *verdict);

/* Adds the changes that are beyond both the noise and `least`, a share such as 0.1. Returns the
 * least slowdown of a solver that would have been named, for the noisiest one; NaN without times.
 */
double evidence_judge(evidence *self, double least);

void evidence_release(evidence *self);

#endif
