/* The process ends with its task, so nothing here is freed. */
#include "study/tasks.h"

#include "cases/cases.h"
#include "common/memory.h"
#include "formats/problem_file.h"
#include "instrumentation.h"
#include "replay/replay.h"
#include "run/frozen.h"

/* Its records would carry the hash of a study that they do not belong to. */
static clab_status refuse_changed(const study_scene *scene, clab_error *error) {
    char hash[FILE_HASH_SIZE] = "";
    if (scene->path)
        CLAB_TRY(file_hash(scene->path, hash, error));
    if (!same_text(hash, scene->file_hash))
        return CLAB_FAIL(error, CLAB_IO, "'%s' has changed since the study began", scene->path);
    return CLAB_OK;
}

typedef struct prepared {
    scenario scene;
    run_request request;
} prepared;

static clab_status prepare(prepared *self, const study_task *task, run_progress *progress,
                           void *context, clab_error *error) {
    self->request = task->request;
    self->request.scenario = &self->scene;
    self->request.progress = progress;
    self->request.progress_context = context;
    CLAB_TRY(refuse_changed(task->run->scene, error));
    if (task->run->scene->is_problem)
        return CLAB_OK;
    return any_scene_open(task->run->study->folder, task->run->scene->name,
                          task->request.options.seed, &self->scene, error);
}

clab_status task_step(const void *task, run_progress *progress, void *context, json_t **result,
                      clab_error *error) {
    prepared self;
    CLAB_TRY(prepare(&self, task, progress, context, error));
    self.request.calibrate = true;
    return run_measure(&self.request, result, error);
}

clab_status task_replay(const void *task, run_progress *progress, void *context, json_t **result,
                        clab_error *error) {
    prepared self;
    CLAB_TRY(prepare(&self, task, progress, context, error));
    return replay_capture(&self.request, (replay_plan){0}, result, error);
}

clab_status task_fit(const void *task, run_progress *progress, void *context, json_t **result,
                     clab_error *error) {
    const planned_run *run = ((const study_task *)task)->run;
    prepared self;
    CLAB_TRY(prepare(&self, task, progress, context, error));
    const step_budget *budget = &run->budget->time;
    const clab_parameter *work = &self.request.solver.solver->parameters[run->solver->fitted];
    const fit_order order = {{run->solver->fitted, work->minimum, work->maximum, CLAB_SCALE_LINEAR},
                             budget,
                             &self.scene,
                             false};
    if (budget->reference.solver == self.request.solver.solver)
        self.request.solver.values[run->solver->fitted] =
            budget->reference.values[run->solver->fitted];
    return fit_to_budget(&self.request, &order, result, error);
}

clab_status task_solve(const void *task, run_progress *progress, void *context, json_t **result,
                       clab_error *error) {
    const study_task *given = task;
    const study_convergence *convergence = &given->run->study->convergence;
    prepared self;
    frozen_simulation simulation = {0};
    clab_problem *problem = NULL;
    CLAB_TRY(prepare(&self, task, progress, context, error));
    CLAB_TRY(given->run->scene->is_problem
                 ? problem_file_read(given->run->scene->path, &problem, error)
                 : frozen_step_up(&simulation, &self.request, convergence->push_out != 0, &problem,
                                  error));
    CLAB_TRY(frozen_refuse_empty(&self.request, problem, error));
    frozen_order order = {CLAB_SOLVE_DEFAULTS, HISTORY_THINNED, 0};
    order.options.execution = self.request.options.execution;
    order.options.seed = self.request.options.seed;
    order.options.tolerance = convergence->tolerance;
    order.options.max_iterations = (int)convergence->max_iterations;
    order.options.seconds = convergence->seconds;
    order.options.measure = (clab_measure)convergence->measure;
    double *impulses = NULL;
    CLAB_TRY(CLAB_ALLOCATE(impulses, clab_vector_length(problem), error));
    CLAB_TRY(frozen_solve(problem, &given->run->solver->config, &order, impulses, result, error));
    frozen_describe_size(*result, problem);
    frozen_describe_condition(*result, problem);
    return CLAB_OK;
}
