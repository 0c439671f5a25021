/* The stages of a tuning, and the state that they share. */
#ifndef CLAB_TUNE_SEARCH_H
#define CLAB_TUNE_SEARCH_H

#include "common/random.h"
#include "tune/tuning.h"

/* The seeds of a tuning's scenes, in this order. */
enum { SEARCH_SEEDS = 2, SELECTION_SEEDS = 2, FRESH_SEEDS = 3 };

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

/* The search over everything but the work. It compares settings by their errors, which repeat
 * exactly. A setting that clearly takes another time than is allowed first gets less work, or more.
 */

/* Makes this the best so far, however it does. It takes `share` of the time that is allowed. */
void search_restart(search *self, const clab_solver_config *setting, double share);

/* One trial, which becomes the best if it is better. */
void search_try(search *self, const clab_solver_config *setting);

/* These go on until `until` trials are done. The first spreads them over the whole space, and the
 * second changes the best setting, in ever fewer parameters at once. */
void search_explore(search *self, int until);
void search_climb(search *self, int until);

/* Puts each parameter back to its default, if that costs next to nothing. */
void search_simplify(search *self);

/* Setting the work: the most that a budget allows, or the least that meets a target. */

/* Runs `count` seeds from the tuning's `first`, and then the cases. It gives up at a fault, or at
 * an error past `bound`. */
void work_judge(const search *self, int first, int count, double bound, tuned *who);

/* Gives a solver that stops at a tolerance its default cap again, which is where it is at its best.
 */
void work_reset_cap(const tune_space *space, clab_solver_config *setting);

/* Fits the work to the goal's budget, or with `as_it_is` only measures the share that it takes. */
void work_fit(const search *self, bool as_it_is, tuned *who);

/* Lowers the work for as long as the first `seeds` meet the goal's target. If they do not meet it,
 * it tries a few times as much. `who` is left judged on those seeds. */
void work_meet_target(const search *self, int seeds, tuned *who);

/* Multiplies the work, by one unit at least and within its range. False if it stays as it is. */
bool work_scale(const search *self, double factor, clab_solver_config *setting);

/* The end. `earlier` is a setting that met the target in an earlier round, or NULL. */
void finals_hold(const search *from, const tuned *earlier, tuning *result);

#endif
