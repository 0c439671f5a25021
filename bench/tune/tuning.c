/* A tuning takes turns between the work and the other parameters, since each moves the best value
 * of the other. */
#include "tune/tuning.h"

#include "common/memory.h"
#include "tune/search.h"

#include <math.h>

/* Shares of the trials: those that explore, and the end of each round. A target needs more rounds,
 * since the work has farther to go. */
static const double EXPLORING = 0.2;
static const double BUDGET_ROUNDS[] = {0.2, 0.55, 1};
static const double TARGET_ROUNDS[] = {0.3, 0.45, 0.6, 0.8, 1};

/* Under a target, the work is left alone once more of it has bought less than this factor. */
static const double WORTH_THE_WORK = 1.1;

/* For the time left only: the finals take about as long as this share of the trials. */
static const double FINALS_WEIGHT = 0.5;

/* No seed of a tuning's scenes is among those that people type. */
enum { FIRST_SCENE_SEED = 1000000000, SEEDS_OF_A_TUNING = 100, TUNINGS = 10000000 };

typedef struct rounds {
    search search;
    isolation limits;    /* with the progress that the caller gave */
    tuned met;           /* the last setting that met the target, if any has */
    double error_before; /* when the last round began */
} rounds;

static void fit_best(search *self, const clab_solver_config *setting, size_t slowest) {
    tuned who = {.setting = *setting, .slowest = slowest};
    work_fit(self, false, &who);
    const bool fills =
        self->space->work.parameter != CLAB_NO_PARAMETER && same_text(who.fit.outcome, "within");
    search_restart(self, &who.setting, fills || isnan(who.fit.share) ? 1 : who.fit.share);
}

/* A solver that sets its own budget starts with that work. On a set, a first trial finds the scene
 * that the work is fitted on. */
static void begin_with_budget(search *self) {
    const tuning_goal *goal = self->goal;
    const dimension *work = &self->space->work;
    clab_solver_config start = goal->lead ? *goal->lead : self->space->start;
    if (work->parameter != CLAB_NO_PARAMETER && goal->budget->reference.solver == start.solver)
        start.values[work->parameter] =
            fmin(fmax(goal->budget->reference.values[work->parameter], work->low), work->high);
    work_reset_cap(self->space, &start);
    fit_best(self, &start,
             self->lab->scene_count > 1 ? trials_run(self->lab, &start, 0, INFINITY).slowest : 0);
    if (!goal->lead)
        return;
    clab_solver_config usual = self->space->start;
    if (work->parameter != CLAB_NO_PARAMETER)
        usual.values[work->parameter] = self->best.setting.values[work->parameter];
    work_reset_cap(self->space, &usual);
    search_try(self, &usual);
}

static void move_towards_target(rounds *self) {
    search *from = &self->search;
    tuned who = {.setting = from->best.setting};
    const double now = from->best.trial.worst;
    if (now > from->goal->target && now * WORTH_THE_WORK > self->error_before)
        return;
    self->error_before = now;
    from->lab->expected_ms = 0;
    work_meet_target(from, SEARCH_SEEDS, &who);
    if (who.worst <= from->goal->target)
        self->met = who;
    search_restart(from, &who.setting, 1);
}

static void take_rounds(rounds *self) {
    search *from = &self->search;
    const tuning_goal *goal = from->goal;
    const double *ends = goal->budget ? BUDGET_ROUNDS : TARGET_ROUNDS;
    const int free_trials =
        goal->trials - (int)clab_min_size(from->space->count, (size_t)goal->trials / 4);
    if (goal->budget)
        begin_with_budget(from);
    else
        search_restart(from, &from->space->start, 1);
    search_explore(from, (int)ceil(EXPLORING * free_trials));
    for (; *ends < 1; ends++) {
        search_climb(from, (int)ceil(*ends * free_trials));
        if (!goal->budget)
            move_towards_target(self);
        else if (from->space->count > 0)
            fit_best(from, &from->best.setting, from->best.trial.slowest);
    }
    search_climb(from, free_trials);
    search_simplify(from);
    search_climb(from, goal->trials);
}

static bool show_trials(void *context, long done, long total) {
    (void)done, (void)total;
    const rounds *self = context;
    return self->limits.progress(self->limits.progress_context, self->search.done,
                                 lround((1 + FINALS_WEIGHT) * self->search.goal->trials));
}

clab_status tuning_find(trials *lab, const char *journal_path, const tune_space *space,
                        const tuning_goal *goal, tuning *result, clab_error *error) {
    rounds self = {{lab, space, goal, .random = {clab_hash_word(0, goal->seed)}},
                   lab->limits,
                   .error_before = INFINITY};
    CLAB_TRY(journal_open(&lab->journal, journal_path, error));
    lab->first_seed = FIRST_SCENE_SEED + goal->seed % TUNINGS * SEEDS_OF_A_TUNING;
    lab->expected_ms = 0; /* the solver before may have been far quicker */
    lab->limits.progress = show_trials;
    lab->limits.progress_context = &self;
    take_rounds(&self);
    *result = (tuning){.trials = self.search.done, .bad_trials = self.search.bad};
    finals_hold(&self.search, self.met.setting.solver ? &self.met : NULL, result);
    lab->limits = self.limits;
    CLAB_TRY(journal_close(&lab->journal, error));
    return lab->failure.status == CLAB_OK
               ? CLAB_OK
               : CLAB_FAIL(error, lab->failure.status, "%s", lab->failure.message);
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
