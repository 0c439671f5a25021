/* The pieces of work that the runner puts a run or a fit together from. */
#ifndef CLAB_STUDY_TASKS_H
#define CLAB_STUDY_TASKS_H

#include "study/runner.h"

typedef struct study_task {
    const planned_run *run;
    run_request request; /* without its scenario */
} study_task;

/* What a process of its own does with a study_task. They give a record, the figures of a solve with
 * its history, a fit, and a replay. */
isolated_work task_step, task_solve, task_fit, task_replay;

/* Sets the record's `failed_cases`. Each setting is checked once, and that is stored. */
clab_status scrutiny_check(const runner *self, const study_task *task, json_t *record,
                           clab_error *error);

/* Sets the record's `neighbours`: the same run with a little less work, and a little more. */
clab_status scrutiny_try_neighbours(const runner *self, const study_task *task, json_t *record,
                                    clab_error *error);

/* The new document has the keys of any fit, and `solver`, `tuned_for` and `edges`. Its trials are
 * kept beside the fits, so that it can go on. */
clab_status tuned_fit_make(const runner *self, const planned_run *run, json_t **fit,
                           clab_error *error);

/* Gives the solver the values of the document's `solver`. False if that is no valid spec. */
bool tuned_fit_apply(const json_t *fit, clab_solver_config *solver);

#endif
