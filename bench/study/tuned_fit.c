/* The fit of a solver that is tuned: one setting for all the study's scenes that it takes, within a
 * budget. */
#include "base/fields.h"
#include "run/record.h"
#include "study/tasks.h"
#include "tune/tuning.h"

bool tuned_fit_apply(const json_t *fit, clab_solver_config *solver) {
    clab_solver_config read;
    if (clab_solver_configure(solver->solver, space_parameters_of(field_text(fit, "solver")), &read,
                              NULL) != CLAB_OK)
        return false;
    memcpy(solver->values, read.values, sizeof read.values);
    return true;
}

static json_t *describe(const planned_run *run, const tuning *found, size_t scene_count) {
    const tune_space *space = &run->solver->space;
    const tuned *winner = &found->winner;
    const int work = space->work.parameter;
    json_t *fit = json_pack("{sn sn so ss so so sI so si si}", "parameter", "value", "share",
                            field_from_number(winner->fit.share), "outcome", winner->fit.outcome,
                            "budget_ms", field_from_number(winner->fit.budget_ms), "solver",
                            record_solver(&winner->setting), "tuned_for", (json_int_t)scene_count,
                            "edges", tuning_edges(space, &winner->setting), "trials", found->trials,
                            "bad_trials", found->bad_trials);
    if (work != CLAB_NO_PARAMETER)
        json_object_update_new(fit, json_pack("{ss sI}", "parameter",
                                              space->start.solver->parameters[work].name, "value",
                                              (json_int_t)winner->setting.values[work]));
    return fit;
}

/* The names of those that the solver takes, and the one that sets its budget too. */
static list scenes_taken(const planned_run *run, clab_error *refusal) {
    const clab_solver_config *reference = &run->budget->time.reference;
    list names = {.memory = run->study->memory};
    FOR_EACH(const study_scene, scene, run->study->scenes)
        if (clab_solver_require(&run->solver->config, scene->demands, refusal) == CLAB_OK &&
            (!reference->solver ||
             clab_solver_require(reference, scene->demands, refusal) == CLAB_OK))
            list_add(&names, scene->name);
    return names;
}

/* The winner of the budget before leads the search. */
clab_status tuned_fit_make(const runner *self, const planned_run *run, json_t **fit,
                           clab_error *error) {
    const study *source = run->study;
    clab_error refusal = {0};
    const list scenes = scenes_taken(run, &refusal);
    if (scenes.count == 0) {
        *fit =
            json_pack("{ss ss}", "status", "refused", "failure", plain_line(refusal.message).text);
        return CLAB_OK;
    }
    const size_t stride = plan_budget_stride(source);
    json_t *earlier = NULL;
    if (run->fit >= stride)
        CLAB_TRY(store_read(self->store, store_name("fits", run->fit - stride + 1, "json").text,
                            &earlier, error));
    clab_solver_config lead = run->solver->config;
    const tuning_goal goal = {.budget = &run->budget->time,
                              .trials = (int)source->trials,
                              .seed = (uint64_t)source->search_seed * source->budgets.count +
                                      run->fit / stride,
                              .lead = earlier && tuned_fit_apply(earlier, &lead) ? &lead : NULL};
    json_decref(earlier);
    trials lab = {source->folder,    (const char *const *)scenes.items,
                  scenes.count,      source->rank_by,
                  plan_request(run), .limits = self->limits};
    FOR_EACH(const study_scene, scene, source->scenes)
        lab.demands |= scene->demands;
    const plain_text path =
        store_path(self->store, store_name("fits", run->fit + 1, "trials").text);
    tuning found;
    CLAB_TRY(tuning_find(&lab, path.text, &run->solver->space, &goal, &found, error));
    *fit = describe(run, &found, scenes.count);
    return CLAB_OK;
}
