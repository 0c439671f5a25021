/* One case being stepped. The first failure is kept and ends the run, so that a measure reads as a
 * plain loop. */
#ifndef CLAB_CASES_CASE_RUN_H
#define CLAB_CASES_CASE_RUN_H

#include "cases/cases.h"

#define CASE_DT (1.0 / 60) /* s */

struct case_run {
    const clab_solver_config *solver;
    const clab_world_options *options; /* may be NULL */
    scenario opened;
    scenario_watch watch;
    clab_world *world;
    const clab_bodies *bodies;
    bool engine; /* whether the solver is one */
    double dt;
    long steps_done, steps;
    clab_status status;
    clab_error error;
};

/* Takes a step. False, without one, after the case's last step or a failure. */
bool case_step(case_run *run);

/* Steps until this share of the case's time has passed. */
void case_advance(case_run *run, double share);

/* The cases from those of joints on, and from those of `solve` on; then NULL. */
const physics_case *joint_case_at(size_t index);
const physics_case *problem_case_at(size_t index);

/* Fills a scenario that is zeros, but perhaps for its name. */
clab_status case_open_scene(const physics_case *self, uint64_t seed, scenario *opened,
                            clab_error *error);

#define NEAR_MISS_CLEARANCE 0.0005 /* m */
#define WIDEST_MARGIN 0.05         /* m; that excuses anything */

/* The eased scenes: a ball that is found less deep, and balls with WIDEST_MARGIN to spare. */
void build_shallow_dead_ball(scene_builder *builder);
void build_wide_miss(scene_builder *builder);

/* It passes with much more work, or with that and much shorter steps. */
const char *excuse_little_work(const case_trial *failed);

/* As that, or it passes with more work still. */
const char *excuse_late_impulses(const case_trial *failed);

/* It passes with a wheel so large that a step, or a kept manifold, covers little of a swing. */
const char *excuse_fixed_arms(const case_trial *failed);

/* It passes when the overlap is shallow, or with much more work. */
const char *excuse_push_out(const case_trial *failed);

/* It has a margin, of at most WIDEST_MARGIN. At the seam, passing with much more work will do too.
 */
const char *excuse_margin_at_corner(const case_trial *failed);
const char *excuse_margin_at_seam(const case_trial *failed);

#endif
