/* An entry sums up the seeds and repeats of one solver on one scene under one set of conditions. */
#ifndef CLAB_RANKING_ENTRIES_H
#define CLAB_RANKING_ENTRIES_H

#include "ranking/statistics.h"
#include "results/results.h"

typedef struct solver_entry {
    run_keys keys;
    const run_record *record;  /* the first that finished; it has the setting and the fit */
    const run_record *typical; /* of the median error, among those with a series; may be NULL */
    size_t runs, seeds;
    size_t samples, stood; /* the seeds that gave different states, and those that stood */
    size_t failed_cases;
    const char *mishap;       /* what became of the first sample that did not stand, or empty */
    const char *disqualified; /* why it wins nothing, however small its errors are, or empty */

    /* A sample that did not stand has an infinite error, so that its small figure never counts for
     * it. Of an entry that is disqualified, only the confidence is known. */
    estimate error, stood_share, step_ms;

    /* Medians: of times over the runs that finished, and of figures over the samples that stood. */
    double step_ms_ratio, step_ms_p99, peak_memory_mb;
    double phase_ms[CLAB_PHASE_COUNT], figures[FIGURE_MOST];

    const struct solver_entry *budgeted; /* whose time is held against the budget */
} solver_entry;

#define ENTRY_AT(member) offsetof(solver_entry, member)

/* The entries of a set's runs. A tuned study's begin with those of all its scenes as one. */
list entries_collect(const results *set);

/* A test for lists: it stood in most samples, and is not disqualified. */
bool entry_has_error(const void *entry);

#endif
