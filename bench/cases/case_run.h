/* One case being stepped. The first failure is kept and ends the run, so that a measure reads as a
 * plain loop. */
#ifndef CLAB_CASES_CASE_RUN_H
#define CLAB_CASES_CASE_RUN_H

#include "cases/cases.h"

#define CASE_DT (1.0 / 60) /* s */

/* A solver on a case, and what came of it. */
struct case_trial {
    physics_case which;
    clab_solver_config solver;
    const clab_world_options *options;
    double dt;
    double measured; /* NaN if the run diverged */
    double margin;   /* m; that the solver asked for */
};

/* Runs the trial, and fills in `measured` and `margin`. */
clab_status case_try(case_trial *trial, clab_error *error);
bool case_is_met(const case_trial *trial);

struct case_run {
    scenario opened;
    scenario_watch watch;
    clab_world *world;
    const clab_bodies *bodies;
    double dt;
    long steps_done, steps;
    clab_status status;
    clab_error error;
};

/* Takes a step. False, without one, after the case's last step or a failure. */
bool case_step(case_run *run);

/* Steps until this share of the case's time has passed. */
void case_advance(case_run *run, double share);

/* The last step's contacts; none after a failure. */
const clab_contacts *case_contacts(case_run *run);

#endif
