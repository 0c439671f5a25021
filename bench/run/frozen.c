#include "run/frozen.h"

#include "base/fields.h"
#include "base/units.h"

static clab_status step_and_freeze(const run_request *request, clab_world *world, bool push_out,
                                   clab_problem **problem, clab_error *error) {
    for (long step = 1; step < request->steps; step++) {
        CLAB_TRY(scenario_apply_loads(request->scenario, world, request->dt, error));
        CLAB_TRY(clab_world_step(world, request->dt, error));
        if (request->progress &&
            !request->progress(request->progress_context, step, request->steps))
            return CLAB_FAIL(error, CLAB_IO, "interrupted");
    }
    CLAB_TRY(scenario_apply_loads(request->scenario, world, request->dt, error));
    return clab_world_freeze(world, request->dt, push_out, problem, error);
}

clab_status frozen_step_up(const run_request *request, bool push_out, clab_problem **problem,
                           clab_error *error) {
    clab_world *world = NULL;
    CLAB_TRY(clab_world_create(request->scenario->scene, &request->solver, &request->options,
                               &world, error));
    const clab_status status = step_and_freeze(request, world, push_out, problem, error);
    clab_world_destroy(world);
    if (status == CLAB_DIVERGED) {
        clab_error_prefix(error, "there is no problem to freeze at step %ld", request->steps);
        return CLAB_INVALID;
    }
    if (status == CLAB_OK && clab_problem_point_count(*problem) == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' has no contacts at step %ld, so there is nothing to solve; choose "
                         "another step",
                         request->scenario->name, request->steps);
    return status;
}

/* An unrecorded iteration comes first, or the first solver alone would pay for cold memory. */
clab_status frozen_solve(const clab_problem *problem, const clab_solver_config *solver,
                         const clab_solve_options *options, double *impulses, json_t **figures,
                         clab_error *error) {
    clab_solve_options rehearsal = *options;
    rehearsal.max_iterations = 1;
    rehearsal.observer = NULL;
    clab_solve_result result;
    double fclib_error = NAN;
    CLAB_TRY(clab_problem_solve(problem, solver, &rehearsal, NULL, &result, error));
    CLAB_TRY(clab_problem_solve(problem, solver, options, impulses, &result, error));
    CLAB_TRY(clab_problem_fclib_error(problem, impulses, &fclib_error, error));
    *figures =
        json_pack("{ss si so so sb sf}", "status", isfinite(result.residual) ? "ok" : "diverged",
                  "iterations", result.iterations, "residual", field_from_number(result.residual),
                  "fclib_error", field_from_number(fclib_error), "converged", result.converged,
                  "ms", MS_PER_SECOND * result.seconds);
    return CLAB_OK;
}

json_t *frozen_describe_iterate(const clab_iterate *iterate) {
    return json_pack("{si sf so}", "iteration", iterate->iteration, "ms",
                     MS_PER_SECOND * iterate->seconds, "residual",
                     field_from_number(iterate->residual));
}
