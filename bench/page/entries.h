/* An entry sums up the seeds and repeats of one solver on one scene under one set of conditions. */
#ifndef CLAB_PAGE_ENTRIES_H
#define CLAB_PAGE_ENTRIES_H

#include "results/results.h"

/* A new array of the entries of all machines. Beside its conditions, an entry has
 *   figure, error   the key that its scene is ranked by, and that figure's median over the samples
 *   samples, stood  the seeds that gave different states, and those of them that stood
 *   stood_share, step_ms, and medians of other figures and of the phases' times
 *   disqualified    why it has no error and wins nothing, or null; with the count failed_cases
 *   budgeted_ms     the time that is held against its budget; also budgeted_ratio
 *   record          the run that stands for it in plots over time, if any has a series
 * with intervals as row_set_estimate writes them. A sample that did not stand has an infinite
 * error, so that its small figure never counts for it. */
json_t *entries_collect(const results *set, const json_t *machines);

#endif
