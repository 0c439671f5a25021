#include "cli/solving.h"

#include "base/interruption.h"
#include "cli/settings.h"
#include "instrumentation.h"
#include "run/record.h"

clab_status solving_find(solving *self, const invocation *call, size_t index, clab_error *error) {
    self->label = arguments_text(call->arguments, FLAG_SOLVER, index);
    CLAB_TRY(settings_solver(call, FLAG_SOLVER, index, &self->solver, error));
    return clab_solver_require(&self->solver, CLAB_SOLVES_PROBLEMS, error);
}

clab_status solving_options(const invocation *call, clab_solve_options *options,
                            clab_error *error) {
    *options = (clab_solve_options)CLAB_SOLVE_DEFAULTS;
    options->seed = (uint64_t)arguments_number(call->arguments, FLAG_SEED);
    options->tolerance = arguments_number(call->arguments, FLAG_TOLERANCE);
    options->max_iterations = (int)arguments_number(call->arguments, FLAG_MAX_ITERATIONS);
    return settings_execution(call, &options->execution, error);
}

clab_status solving_run(const solving *self, const clab_problem *problem,
                        const clab_solve_options *options, frozen_history history, double *impulses,
                        json_t **figures, clab_error *error) {
    json_t *measured = NULL;
    CLAB_TRY(frozen_solve(problem, &self->solver, options, history, impulses, &measured, error));
    *figures = json_pack("{so ss}", "solver", record_solver(&self->solver), "label",
                         plain_line(self->label).text);
    json_object_update_new(*figures, measured);
    if (interruption_signal())
        json_object_set_new(*figures, "status", json_string("interrupted"));
    return CLAB_OK;
}

json_t *solving_describe(const clab_solve_options *options) {
    json_t *fields = settings_describe_execution(&options->execution, options->seed);
    json_object_update_new(fields, json_pack("{sf si}", "tolerance", options->tolerance,
                                             "max_iterations", options->max_iterations));
    return fields;
}
