/* The one table of the figures of accuracy. Records, CSV, the tables of `run` and `compare`,
 * `rank_by`, `tune`, the page, `diff` and `list figures` all follow from it. */
#ifndef CLAB_METRICS_FIGURES_H
#define CLAB_METRICS_FIGURES_H

#include "metrics/metrics.h"

enum { FIGURE_MOST = 32 };

enum {
    FIGURE_ERROR = 1 << 0,    /* a smaller size is better, so solvers can be ranked by it */
    FIGURE_IN_BRIEF = 1 << 1, /* it has a column where there is room for only a few */
    FIGURE_RISES =
        1 << 2, /* it never falls as a run goes on, so a search can stop a bad one early */
    FIGURE_WHOLE = 1 << 3,    /* a size_t in the summary, where the others are doubles */
    FIGURE_OF_JOINTS = 1 << 4 /* it is shown only if some run has joints */
};

/* `diff` compares log(size + floor), so that changes far below the floor vanish. The spread is the
 * one that a change of rounding alone gives that logarithm, from measurement. */
typedef struct figure_noise {
    double floor, spread;
} figure_noise;

typedef struct figure {
    const char *key, *unit, *heading, *meaning;
    size_t offset; /* in metrics_summary */
    unsigned traits;
    double floor;                    /* differences under this are of no interest */
    figure_noise at_rest, in_motion; /* zeros if `diff` does not judge it */
} figure;

/* The figures in the record's order, then NULL. */
const figure *figure_at(size_t index);

/* NULL if there is none. */
const figure *figure_named(const char *key);

/* Of a figure that there is. */
size_t figure_index(const char *key);

/* A figure that solvers can be ranked by. The error suggests the nearest. */
clab_status figure_find_error(const char *key, const figure **found, clab_error *error);

/* What a scene is ranked by unless the user says. Drift is an error only where nothing should move.
 */
const figure *figure_suited(bool stands, bool has_answer, bool has_joints);

double figure_value(const figure *self, const metrics_summary *summary);

#endif
