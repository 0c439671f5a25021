/* Setting the work of a setting: the most that a budget allows, or the least that meets a target.
 */
#ifndef CLAB_TUNE_WORK_H
#define CLAB_TUNE_WORK_H

#include "tune/search.h"

/* Runs `count` seeds from the tuning's `first`, and then the cases. It gives up at a fault, or at
 * an error past `bound`. */
clab_status work_judge(const search *self, int first, int count, double bound, tuned *who,
                       clab_error *error);

/* Gives a solver that stops at a tolerance its default cap again, which is where it is at its best.
 */
void work_reset_cap(const tune_space *space, clab_solver_config *setting);

/* Fits the work to the goal's budget, or with `as_it_is` only measures the share that it takes. */
clab_status work_fit(const search *self, bool as_it_is, tuned *who, clab_error *error);

/* Lowers the work for as long as the first `seeds` meet the goal's target. If they do not meet it,
 * it tries a few times as much. `who` is left judged on those seeds. */
clab_status work_meet_target(const search *self, int seeds, tuned *who, clab_error *error);

/* Multiplies the work, by one unit at least and within its range. False if it stays as it is. */
bool work_scale(const search *self, double factor, clab_solver_config *setting);

#endif
