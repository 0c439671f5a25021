#include "tune/finals.h"

#include "common/memory.h"
#include "tune/race.h"
#include "tune/work.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    KNOWN_SEEDS = SEARCH_SEEDS + SELECTION_SEEDS,
    MOST_FINALISTS = 3 + SEARCH_REMEMBERED,
    MOST_ATTEMPTS = 3 /* on fresh seeds, each with its own */
};

/* The front has the winner with these multiples of its work. */
static const double RUNGS[] = {0.125, 0.25, 0.5, 2};
/* For a winner that misses its target on fresh seeds. */
static const double MORE_WORK = 1.2;

typedef struct finals {
    const search *search;
    tuned finalists[MOST_FINALISTS];
    size_t count;
    int fresh; /* the first of the seeds that the winner was judged on */
} finals;

static bool meets(const tuning_goal *goal, const tuned *who) {
    if (!goal->budget)
        return who->worst <= goal->target;
    return isfinite(who->worst) && strcmp(who->fit.outcome, "over") != 0;
}

static bool is_listed(const tuned *list, size_t count, const clab_solver_config *setting) {
    for (size_t i = 0; i < count; i++)
        if (space_same(&list[i].setting, setting))
            return true;
    return false;
}

static double error_to_beat(const finals *self) {
    double least = INFINITY;
    for (size_t i = 0; i < self->count; i++)
        if (meets(self->search->goal, &self->finalists[i]))
            least = fmin(least, self->finalists[i].worst);
    return least;
}

static clab_status enter(finals *self, const clab_solver_config *setting, size_t slowest,
                         clab_error *error) {
    const search *from = self->search;
    tuned who = {.setting = *setting, .slowest = slowest};
    if (from->goal->budget) {
        CLAB_TRY(work_fit(from, false, &who, error));
        CLAB_TRY(work_judge(from, 0, KNOWN_SEEDS, error_to_beat(self), &who, error));
    } else {
        CLAB_TRY(work_meet_target(from, KNOWN_SEEDS, &who, error));
    }
    if (!is_listed(self->finalists, self->count, &who.setting))
        self->finalists[self->count++] = who;
    return CLAB_OK;
}

/* More work does not always do better, so the winner of a smaller budget competes as it is. */
static clab_status enter_lead(finals *self, clab_error *error) {
    tuned who = {.setting = *self->search->goal->lead};
    CLAB_TRY(work_judge(self->search, 0, KNOWN_SEEDS, error_to_beat(self), &who, error));
    if (!isfinite(who.worst))
        return CLAB_OK;
    CLAB_TRY(work_fit(self->search, true, &who, error));
    self->finalists[self->count++] = who;
    return CLAB_OK;
}

static size_t count_meeting(const finals *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++)
        count += meets(self->search->goal, &self->finalists[i]);
    return count;
}

static clab_status time_in_turns(const search *from, tuned *all, size_t count, clab_error *error) {
    entrant entrants[RACE_MOST_RACERS];
    for (size_t i = 0; i < count; i++)
        entrants[i] = (entrant){all[i].setting, all[i].slowest, 0};
    CLAB_TRY(trials_race(from->lab, search_scene_seed(from->goal, 0), entrants, count, error));
    for (size_t i = 0; i < count; i++)
        all[i].step_ms = entrants[i].step_ms;
    return CLAB_OK;
}

/* Of two that miss the goal, the more accurate came nearer. */
static bool is_better(const tuning_goal *goal, const tuned *a, const tuned *b) {
    if (meets(goal, a) != meets(goal, b))
        return meets(goal, a);
    return !goal->budget && meets(goal, a) ? a->step_ms < b->step_ms : a->worst < b->worst;
}

static tuned take_best(finals *self) {
    size_t best = 0;
    for (size_t i = 1; i < self->count; i++)
        if (is_better(self->search->goal, &self->finalists[i], &self->finalists[best]))
            best = i;
    const tuned taken = self->finalists[best];
    self->finalists[best] = self->finalists[--self->count];
    return taken;
}

/* A winner that fails gives way to the next finalist, or under a target gets more work. */
static clab_status judge_afresh(finals *self, tuned *winner, clab_error *error) {
    const tuning_goal *goal = self->search->goal;
    const bool promising = meets(goal, winner);
    for (int attempt = 0; isfinite(winner->worst) || attempt > 0; attempt++) {
        self->fresh = KNOWN_SEEDS + attempt * FRESH_SEEDS;
        CLAB_TRY(work_judge(self->search, self->fresh, FRESH_SEEDS, INFINITY, winner, error));
        if (meets(goal, winner) || !promising || attempt + 1 == MOST_ATTEMPTS)
            break;
        if (!goal->budget && work_scale(self->search, MORE_WORK, &winner->setting))
            continue;
        if (count_meeting(self) == 0)
            break;
        *winner = take_best(self);
    }
    return CLAB_OK;
}

/* One that takes longer than the winner is of interest only if it is better. */
static clab_status add_point(const finals *self, const clab_solver_config *setting, bool dearer,
                             tuning *result, clab_error *error) {
    tuned who = {.setting = *setting};
    if (is_listed(result->front, result->front_count, setting))
        return CLAB_OK;
    CLAB_TRY(work_judge(self->search, self->fresh, FRESH_SEEDS,
                        dearer ? result->winner.worst : INFINITY, &who, error));
    if (isfinite(who.worst))
        result->front[result->front_count++] = who;
    return CLAB_OK;
}

static int by_time(const void *left, const void *right) {
    const tuned *a = left, *b = right;
    return (a->step_ms > b->step_ms) - (a->step_ms < b->step_ms);
}

/* The work of a winner under a budget was fitted, and a point may well be quicker and no worse. */
static void keep_undominated(tuning *result) {
    qsort(result->front, result->front_count, sizeof *result->front, by_time);
    size_t kept = 0;
    for (size_t i = 0; i < result->front_count; i++) {
        const tuned point = result->front[i];
        if (kept == 0 || point.worst < result->front[kept - 1].worst)
            result->front[kept++] = point;
        else if (space_same(&point.setting, &result->winner.setting))
            result->winner = result->front[kept - 1];
    }
    result->front_count = kept;
}

/* Under a budget all times are scaled to the winner's fit, so that they agree with the budget's. */
static clab_status draw_front(const finals *self, tuning *result, clab_error *error) {
    const search *from = self->search;
    tuned *winner = &result->winner;
    result->front[result->front_count++] = *winner;
    for (size_t i = 0; i < CLAB_COUNT_OF(RUNGS); i++) {
        clab_solver_config setting = winner->setting;
        if (work_scale(from, RUNGS[i], &setting))
            CLAB_TRY(add_point(self, &setting, RUNGS[i] > 1, result, error));
    }
    CLAB_TRY(time_in_turns(from, result->front, result->front_count, error));
    const double scale = from->goal->budget ? winner->step_ms / result->front[0].step_ms : 1;
    for (size_t i = 0; i < result->front_count; i++) {
        tuned *point = &result->front[i];
        point->step_ms *= scale;
        point->fit = winner->fit;
        point->fit.share = point->step_ms / winner->fit.budget_ms;
    }
    *winner = result->front[0];
    keep_undominated(result);
    return CLAB_OK;
}

clab_status finals_hold(const search *from, const tuned *earlier, tuning *result,
                        clab_error *error) {
    finals self = {.search = from};
    CLAB_TRY(enter(&self, &from->best.setting, from->best.trial.slowest, error));
    if (earlier)
        CLAB_TRY(enter(&self, &earlier->setting, earlier->slowest, error));
    for (size_t i = 0; i < from->former_count && (i == 0 || count_meeting(&self) == 0); i++)
        CLAB_TRY(enter(&self, &from->former[i].setting, from->former[i].trial.slowest, error));
    if (from->goal->lead)
        CLAB_TRY(enter_lead(&self, error));
    if (!from->goal->budget && count_meeting(&self) > 1)
        CLAB_TRY(time_in_turns(from, self.finalists, self.count, error));
    result->winner = take_best(&self);
    if (from->goal->judged)
        CLAB_TRY(judge_afresh(&self, &result->winner, error));
    if (from->goal->judged && isfinite(result->winner.worst))
        CLAB_TRY(draw_front(&self, result, error));
    result->met = meets(from->goal, &result->winner);
    return CLAB_OK;
}
