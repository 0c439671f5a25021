/* The keys of a record that say which run of a study it is. */
#include "instrumentation.h"
#include "run/record.h"
#include "study/plan.h"

static json_t *describe_step(const planned_run *run) {
    return json_pack(
        "{ss ss sO ss? sI sf ss?}", "scene", run->scene->name, "scene_family", run->scene->family,
        "scene_parameters", run->scene->parameters, "narrowphase",
        clab_solver_engine(run->solver->config.solver) ? NULL : run->options.narrowphase->name,
        "steps", (json_int_t)run->steps, "dt", run->dt, "budget",
        run->budget ? run->budget->name : NULL);
}

static json_t *describe_solve(const study_convergence *convergence, const planned_run *run) {
    json_t *keys =
        json_pack("{ss sf sI}", "problem", run->scene->name, "tolerance", convergence->tolerance,
                  "max_iterations", (json_int_t)convergence->max_iterations);
    if (!run->scene->is_problem)
        json_object_update_new(
            keys, json_pack("{so so ss sf}", "problem",
                            json_sprintf("%s at %ld", run->scene->name, run->steps),
                            "history_solver", record_solver(&convergence->history), "narrowphase",
                            run->options.narrowphase->name, "dt", run->dt));
    return keys;
}

json_t *plan_describe(const plan *self, const planned_run *run) {
    const clab_solver_config *solver = &run->solver->config;
    const clab_execution execution = clab_solver_execution(solver->solver, run->options.execution);
    json_t *keys =
        json_pack("{sI ss ss ss so si ss ss? sI sI}", "run", (json_int_t)run->number, "kind",
                  run->is_solve ? "solve" : "step", "label", run->solver->label, "family",
                  run->solver->family, "solver", record_solver(solver), "threads",
                  execution.threads, "precision", execution.precision == CLAB_F32 ? "f32" : "f64",
                  "isa", clab_solver_engine(solver->solver) ? NULL : clab_isa_name(execution.isa),
                  "seed", (json_int_t)run->options.seed, "repeat", (json_int_t)run->repeat);
    json_object_update_new(keys, run->is_solve ? describe_solve(&self->study->convergence, run)
                                               : describe_step(run));
    return keys;
}
