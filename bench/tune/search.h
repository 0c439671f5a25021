/* The search over everything but the work. It compares settings by their errors, which repeat
 * exactly. A setting that clearly takes another time than is allowed first gets less work, or more.
 */
#ifndef CLAB_TUNE_SEARCH_H
#define CLAB_TUNE_SEARCH_H

#include "common/random.h"
#include "tune/tuning.h"

/* The seeds of a tuning's scenes, in this order. None is among those that people type. */
enum { SEARCH_SEEDS = 2, SELECTION_SEEDS = 2, FRESH_SEEDS = 3 };
uint64_t search_scene_seed(const tuning_goal *goal, int index);

enum { SEARCH_REMEMBERED = 4 };

typedef struct candidate {
    clab_solver_config setting;
    int worst_seed; /* of the search's */
    trial trial;    /* of that seed */
    double cost;    /* lower is better */
} candidate;

typedef struct search {
    trials *lab;
    const tune_space *space;
    const tuning_goal *goal;
    clab_random random;
    int done, bad;
    size_t turns; /* of the parameters, to be changed */
    double allowed_pace,
        allowed_preview_pace; /* of a whole trial and of its start; NaN if unknown */
    candidate best;
    candidate former[SEARCH_REMEMBERED]; /* the bests before it, the latest first */
    size_t former_count;
} search;

/* Makes this the best so far, however it does. It takes `share` of the time that is allowed. */
clab_status search_restart(search *self, const clab_solver_config *setting, double share,
                           clab_error *error);

/* One trial, which becomes the best if it is better. */
clab_status search_try(search *self, const clab_solver_config *setting, clab_error *error);

/* These go on until `until` trials are done. The first spreads them over the whole space, and the
 * second changes the best setting, in ever fewer parameters at once. */
clab_status search_explore(search *self, int until, clab_error *error);
clab_status search_climb(search *self, int until, clab_error *error);

/* Puts each parameter back to its default, if that costs next to nothing. */
clab_status search_simplify(search *self, clab_error *error);

#endif
