/* What `tune` found. */
#ifndef CLAB_REPORT_TUNING_VIEW_H
#define CLAB_REPORT_TUNING_VIEW_H

#include "tune/tuning.h"
#include "view/view.h"

typedef struct tuned_solver {
    const char *label;
    const tune_space *space;
    tuning found;
    const char *reason; /* why it does not meet the goal, or empty */
    double place;       /* NaN unless it meets the goal */
} tuned_solver;

typedef struct tuning_question {
    const char *figure; /* its key; scenes of several kinds have a list of them */
    const char *budget; /* in words; empty if there is a target */
    double target;
    const char *const *scenes;
    size_t scene_count;
} tuning_question;

/* Of a list of tuned_solver. The plot of their fronts is named "front". */
void show_tuning(view *out, const tuning_question *asked, list solvers);

#endif
