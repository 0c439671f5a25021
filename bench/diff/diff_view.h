/* The outcome of a diff, shown and as JSON. */
#ifndef CLAB_DIFF_DIFF_VIEW_H
#define CLAB_DIFF_DIFF_VIEW_H

#include "diff/evidence.h"
#include "view/view.h"

typedef struct diff_outcome {
    matching matched;
    list changes; /* of diff_change */
    list notes;   /* of texts */
    double threshold_percent, resolution_percent;
} diff_outcome;

void diff_show(view *out, const diff_outcome *self);
json_t *diff_describe(const diff_outcome *self);

#endif
