#include "study/tuned_fit.h"

#include "base/fields.h"
#include "common/memory.h"
#include "run/record.h"
#include "tune/tuning.h"

#include <string.h>

/* Progress goes by the trials, and not by the steps of each. */
typedef struct trial_count {
    const isolation *limits;
    int done, all;
} trial_count;

static void count_trial(void *context, int done, double lowest) {
    (void)lowest;
    ((trial_count *)context)->done = done;
}

static bool show_trials(void *context, long done, long total) {
    (void)done, (void)total;
    const trial_count *self = context;
    return self->limits->progress(self->limits->progress_context, self->done, self->all);
}

clab_status tuned_fit_apply(const json_t *fit, clab_solver_config *solver, clab_error *error) {
    const char *parameters = strchr(field_text(fit, "solver"), ':');
    clab_solver_config read;
    CLAB_TRY(
        clab_solver_configure(solver->solver, parameters ? parameters + 1 : NULL, &read, error));
    memcpy(solver->values, read.values, sizeof read.values);
    return CLAB_OK;
}

static json_t *describe(const tune_space *space, const tuning *found, size_t scene_count) {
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

static clab_status tune(trials *lab, const study *source, const planned_run *run,
                        const json_t *earlier, json_t **fit, clab_error *error) {
    const isolation limits = lab->limits;
    trial_count count = {&limits, 0, (int)source->trials};
    lab->limits.progress = show_trials;
    lab->limits.progress_context = &count;
    clab_solver_config lead = run->solver->config;
    const bool has_lead = earlier && tuned_fit_apply(earlier, &lead, NULL) == CLAB_OK;
    const tuning_goal goal = {.budget = &run->budget->time,
                              .trials = count.all,
                              .seed = (uint64_t)source->search_seed * source->budgets.count +
                                      (uint64_t)(run->budget - source->budgets.items),
                              .lead = has_lead ? &lead : NULL,
                              .listener = count_trial,
                              .context = &count};
    tuning found;
    const clab_status status = tuning_find(lab, &run->solver->space, &goal, &found, error);
    lab->limits = limits;
    CLAB_TRY(journal_close(&lab->journal, status == CLAB_OK ? error : NULL));
    CLAB_TRY(status);
    *fit = describe(&run->solver->space, &found, lab->scene_count);
    return CLAB_OK;
}

clab_status tuned_fit_make(const plan *whole, const planned_run *run, const store *folder,
                           const isolation *limits, const json_t *earlier, json_t **fit,
                           clab_error *error) {
    const study *source = whole->study;
    const char **scenes = NULL;
    CLAB_TRY(clab_allocate((void *)&scenes, source->scenes.count, sizeof(char *), error));
    for (size_t i = 0; i < source->scenes.count; i++)
        scenes[i] = source->scenes.items[i].name;
    trials lab = {source->folder,           scenes,           source->scenes.count, source->rank_by,
                  plan_request(whole, run), .limits = *limits};
    clab_status status = journal_open(
        &lab.journal, store_path(folder, store_name("fits", run->fit + 1, "trials").text).text,
        error);
    if (status == CLAB_OK)
        status = tune(&lab, source, run, earlier, fit, error);
    clab_free((void *)scenes);
    return status;
}
