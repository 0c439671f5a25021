/* A tuning takes turns between the work and the other parameters, since each moves the best value
 * of the other. */
#include "tune/tuning.h"

#include "common/memory.h"
#include "tune/finals.h"
#include "tune/work.h"

#include <math.h>
#include <string.h>

/* Shares of the trials: those that explore, and the end of each round. A target needs more rounds,
 * since the work has farther to go. */
static const double EXPLORING = 0.2;
static const double BUDGET_ROUNDS[] = {0.2, 0.55, 1};
static const double TARGET_ROUNDS[] = {0.3, 0.45, 0.6, 0.8, 1};

/* Under a target, the work is left alone once more of it has bought less than this factor. */
static const double WORTH_THE_WORK = 1.1;

typedef struct rounds {
    search search;
    tuned met;           /* the last setting that met the target, if any has */
    double error_before; /* when the last round began */
} rounds;

static clab_status fit_best(search *self, const clab_solver_config *setting, size_t slowest,
                            clab_error *error) {
    tuned who = {.setting = *setting, .slowest = slowest};
    CLAB_TRY(work_fit(self, false, &who, error));
    const bool fills =
        self->space->work.parameter != CLAB_NO_PARAMETER && strcmp(who.fit.outcome, "within") == 0;
    return search_restart(self, &who.setting, fills || isnan(who.fit.share) ? 1 : who.fit.share,
                          error);
}

/* A solver that sets its own budget starts with that work. On a set, a first trial finds the scene
 * that the work is fitted on. */
static clab_status begin_with_budget(search *self, clab_error *error) {
    const tuning_goal *goal = self->goal;
    const dimension *work = &self->space->work;
    clab_solver_config start = goal->lead ? *goal->lead : self->space->start;
    if (work->parameter != CLAB_NO_PARAMETER && goal->budget->reference.solver == start.solver)
        start.values[work->parameter] =
            fmin(fmax(goal->budget->reference.values[work->parameter], work->low), work->high);
    work_reset_cap(self->space, &start);
    trial first = {0};
    if (self->lab->scene_count > 1)
        CLAB_TRY(
            trials_run(self->lab, &start, search_scene_seed(goal, 0), INFINITY, &first, error));
    CLAB_TRY(fit_best(self, &start, first.slowest, error));
    if (!goal->lead)
        return CLAB_OK;
    clab_solver_config usual = self->space->start;
    if (work->parameter != CLAB_NO_PARAMETER)
        usual.values[work->parameter] = self->best.setting.values[work->parameter];
    work_reset_cap(self->space, &usual);
    return search_try(self, &usual, error);
}

static clab_status move_towards_target(rounds *self, clab_error *error) {
    search *from = &self->search;
    tuned who = {.setting = from->best.setting};
    const double now = from->best.trial.worst;
    if (now > from->goal->target && now * WORTH_THE_WORK > self->error_before)
        return CLAB_OK;
    self->error_before = now;
    from->lab->expected_ms = 0;
    CLAB_TRY(work_meet_target(from, SEARCH_SEEDS, &who, error));
    if (who.worst <= from->goal->target)
        self->met = who;
    return search_restart(from, &who.setting, 1, error);
}

static clab_status take_rounds(rounds *self, clab_error *error) {
    search *from = &self->search;
    const tuning_goal *goal = from->goal;
    const double *ends = goal->budget ? BUDGET_ROUNDS : TARGET_ROUNDS;
    const int free_trials =
        goal->trials - (int)clab_min_size(from->space->count, (size_t)goal->trials / 4);
    CLAB_TRY(goal->budget ? begin_with_budget(from, error)
                          : search_restart(from, &from->space->start, 1, error));
    CLAB_TRY(search_explore(from, (int)ceil(EXPLORING * free_trials), error));
    for (; *ends < 1; ends++) {
        CLAB_TRY(search_climb(from, (int)ceil(*ends * free_trials), error));
        if (!goal->budget)
            CLAB_TRY(move_towards_target(self, error));
        else if (from->space->count > 0)
            CLAB_TRY(fit_best(from, &from->best.setting, from->best.trial.slowest, error));
    }
    CLAB_TRY(search_climb(from, free_trials, error));
    CLAB_TRY(search_simplify(from, error));
    return search_climb(from, goal->trials, error);
}

clab_status tuning_find(trials *lab, const tune_space *space, const tuning_goal *goal,
                        tuning *result, clab_error *error) {
    rounds self = {.search = {lab, space, goal, .random = {clab_hash_word(0, goal->seed)}},
                   .error_before = INFINITY};
    CLAB_TRY(take_rounds(&self, error));
    *result = (tuning){.trials = self.search.done, .bad_trials = self.search.bad};
    return finals_hold(&self.search, self.met.setting.solver ? &self.met : NULL, result, error);
}

json_t *tuning_edges(const tune_space *space, const clab_solver_config *setting) {
    json_t *names = json_array();
    for (size_t i = 0; i <= space->count; i++) {
        const dimension *along = i < space->count ? &space->dimensions[i] : &space->work;
        if (space_on_edge(space, along, setting))
            json_array_append_new(names,
                                  json_string(setting->solver->parameters[along->parameter].name));
    }
    return names;
}
