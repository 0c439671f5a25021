/* The views of a set of results. Each is defined once; a command chooses which it shows. */
#ifndef CLAB_REPORT_REPORT_H
#define CLAB_REPORT_REPORT_H

#include "results/results.h"
#include "view/view.h"

#include <contactlab/registry.h>

typedef enum report_kind {
    REPORT_RUN = 1 << 0,
    REPORT_COMPARISON = 1 << 1,
    REPORT_CONVERGENCE = 1 << 2,
    REPORT_STUDY = 1 << 3
} report_kind;

typedef struct report_source {
    report_kind kind;
    const results *set;
    clab_registry *registry; /* says what each solver is; may be NULL */
    list entries, rankings, overall;
} report_source;

/* Sums up and ranks a completed set, in the set's memory. */
report_source report_prepare(report_kind kind, const results *set, clab_registry *registry);

void report_show(view *out, const report_source *source);

/* `profile` has a document of its own for each solver, and no records. */
void report_show_profiles(view *out, list documents);

#endif
