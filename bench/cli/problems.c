#include "cli/problems.h"

#include "base/interruption.h"
#include "common/memory.h"
#include "instrumentation.h"
#include "run/conditions.h"
#include "run/record.h"

#include <math.h>

clab_status freezing_open(freezing *self, invocation *call, flag_id history, const char *scene,
                          clab_error *error) {
    named_solver solver;
    CLAB_TRY(settings_solver(call, history, 0, 0, &solver, error));
    CLAB_TRY(clab_refuse_engine(&solver.config, "step up to a frozen problem", error));
    CLAB_TRY(settings_request(call, 0, &self->request, error));
    self->history_label = solver.label;
    self->request.solver = solver.config;
    self->request.steps = 0;
    CLAB_TRY(
        step_range_parse("--at", arguments_text(call->arguments, FLAG_AT, 0), &self->at, error));
    clab_world_destroy(call->simulation.world);
    call->simulation = (frozen_simulation){0};
    CLAB_TRY(settings_open_scene(call, scene, self->request.options.seed, error));
    return settings_require_scene(call, &solver.config, error);
}

clab_status freezing_next(freezing *self, invocation *call, clab_error *error) {
    run_request *request = &self->request;
    const bool first = request->steps == 0;
    for (long step = first ? self->at.first : request->steps + self->at.stride;;
         step += self->at.stride) {
        clab_problem_destroy(call->problem);
        call->problem = NULL;
        if (step > self->at.last)
            return CLAB_OK;
        progress_next_task(&call->progress, "stepping up to the problem",
                           (double)(step - request->steps));
        request->steps = step;
        CLAB_TRY(frozen_step_up(&call->simulation, request,
                                arguments_given(call->arguments, FLAG_PUSH_OUT), &call->problem,
                                error));
        const clab_status status = frozen_refuse_empty(request, call->problem, error);
        if (status == CLAB_OK || !self->at.is_range)
            return status;
        if (first && step + self->at.stride > self->at.last)
            return CLAB_FAIL(error, status,
                             "'%s' has no contacts at any step from %ld to %ld that --at names; "
                             "choose other steps",
                             call->scene.name, self->at.first, self->at.last);
        progress_clear(&call->progress);
        fprintf(stderr, "contactlab: step %ld has no contacts, and is left out\n", step);
    }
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
    enum { TICKS = 1000 };
    invocation *call = context;
    if (arguments_given(call->arguments, FLAG_SECONDS)) {
        const double share = seen->seconds / arguments_number(call->arguments, FLAG_SECONDS);
        return progress_update(&call->progress, (long)(TICKS * fmin(share, 1)), TICKS);
    }
    return progress_update(&call->progress, seen->iteration,
                           (long)arguments_number(call->arguments, FLAG_MAX_ITERATIONS));
}

clab_status solving_order(invocation *call, frozen_history history, frozen_order *order,
                          clab_error *error) {
    const arguments *given = call->arguments;
    *order =
        (frozen_order){CLAB_SOLVE_DEFAULTS, history, (size_t)arguments_number(given, FLAG_REPEATS)};
    clab_solve_options *options = &order->options;
    options->seed = (uint64_t)arguments_number(given, FLAG_SEED);
    options->tolerance = arguments_number(given, FLAG_TOLERANCE);
    options->measure = (clab_measure)arguments_number(given, FLAG_MEASURE);
    options->seconds = arguments_number(given, FLAG_SECONDS);
    const bool endless = options->seconds > 0 && !arguments_given(given, FLAG_MAX_ITERATIONS);
    options->max_iterations =
        (int)(endless ? ENDLESS_ITERATIONS : arguments_number(given, FLAG_MAX_ITERATIONS));
    options->observer = show_progress;
    options->context = call;
    return settings_execution(call, &options->execution, error);
}

json_t *solving_name(const named_solver *solver, json_t *figures) {
    json_t *named = json_pack("{so ss}", "solver", record_solver(&solver->config), "label",
                              plain_line(solver->label).text);
    json_object_update_new(named, figures);
    return named;
}

clab_status solving_run(invocation *call, const named_solver *solver, const frozen_order *order,
                        json_t **figures, clab_error *error) {
    json_t *measured = NULL;
    CLAB_TRY(CLAB_RESERVE(call->impulses, clab_vector_length(call->problem), error));
    CLAB_TRY(frozen_solve(call->problem, &solver->config, order, call->impulses, &measured, error));
    *figures = solving_name(solver, measured);
    if (interruption_signal())
        json_object_set_new(*figures, "status", json_string("interrupted"));
    return CLAB_OK;
}

void solving_describe(json_t *document, const clab_solve_options *options) {
    settings_describe_execution(document, &options->execution, options->seed);
    frozen_describe_goal(document, options);
}
