#include "cli/problems.h"

#include "base/interruption.h"
#include "common/memory.h"
#include "instrumentation.h"
#include "run/record.h"

clab_status freezing_open(freezing *self, invocation *call, flag_id history, const char *scene,
                          clab_error *error) {
    named_solver solver;
    CLAB_TRY(settings_solver(call, history, 0, 0, &solver, error));
    CLAB_TRY(clab_refuse_engine(&solver.config, "step up to a frozen problem", error));
    CLAB_TRY(settings_request(call, 0, &self->request, error));
    self->history_label = solver.label;
    self->request.solver = solver.config;
    self->request.steps = (long)arguments_number(call->arguments, FLAG_AT);
    CLAB_TRY(settings_open_scene(call, scene, self->request.options.seed, error));
    return settings_require_scene(call, &solver.config, error);
}

clab_status freezing_run(const freezing *self, invocation *call, clab_error *error) {
    progress_next_task(&call->progress, "stepping up to the problem", (double)self->request.steps);
    return frozen_step_up(&self->request, arguments_given(call->arguments, FLAG_PUSH_OUT),
                          &call->problem, error);
}

json_t *freezing_describe(const freezing *self, const invocation *call) {
    const run_request *request = &self->request;
    return json_pack("{ss sI sf so ss ss sb}", "scene", plain_line(call->scene.name).text, "at",
                     (json_int_t)request->steps, "dt", request->dt, "history_solver",
                     record_solver(&request->solver), "history_label",
                     plain_line(self->history_label).text, "narrowphase",
                     request->options.narrowphase->name, "push_out",
                     arguments_given(call->arguments, FLAG_PUSH_OUT));
}

static bool show_progress(void *context, const clab_iterate *seen) {
    invocation *call = context;
    return progress_update(&call->progress, seen->iteration,
                           (long)arguments_number(call->arguments, FLAG_MAX_ITERATIONS));
}

clab_status solving_options(invocation *call, clab_solve_options *options, clab_error *error) {
    *options = (clab_solve_options)CLAB_SOLVE_DEFAULTS;
    options->seed = (uint64_t)arguments_number(call->arguments, FLAG_SEED);
    options->tolerance = arguments_number(call->arguments, FLAG_TOLERANCE);
    options->max_iterations = (int)arguments_number(call->arguments, FLAG_MAX_ITERATIONS);
    options->observer = show_progress;
    options->context = call;
    return settings_execution(call, &options->execution, error);
}

clab_status solving_run(invocation *call, const named_solver *solver,
                        const clab_solve_options *options, frozen_history history, json_t **figures,
                        clab_error *error) {
    json_t *measured = NULL;
    CLAB_TRY(CLAB_RESERVE(call->impulses, 2 * clab_problem_point_count(call->problem), error));
    CLAB_TRY(frozen_solve(call->problem, &solver->config, options, history, call->impulses,
                          &measured, error));
    *figures = json_pack("{so ss}", "solver", record_solver(&solver->config), "label",
                         plain_line(solver->label).text);
    json_object_update_new(*figures, measured);
    if (interruption_signal())
        json_object_set_new(*figures, "status", json_string("interrupted"));
    return CLAB_OK;
}

void solving_describe(json_t *document, const clab_solve_options *options) {
    settings_describe_execution(document, &options->execution, options->seed);
    json_object_update_new(document, json_pack("{sf si}", "tolerance", options->tolerance,
                                               "max_iterations", options->max_iterations));
}
