/* What the process of a run does. Each is an isolated_work whose task is a study_task. */
#ifndef CLAB_STUDY_TASKS_H
#define CLAB_STUDY_TASKS_H

#include "run/isolate.h"
#include "study/plan.h"

typedef struct study_task {
    const plan *plan;
    const planned_run *run;
    run_request request; /* without its scenario */
} study_task;

/* They give a record, the figures of a solve with its history, a fit, and a replay. */
isolated_work task_step, task_solve, task_fit, task_replay;

#endif
