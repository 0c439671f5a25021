/* The end of a tuning: the best few settings are timed in turns and tried on further seeds, and the
 * winner is judged on seeds that had no part in choosing it. */
#include "common/memory.h"
#include "tune/search.h"

#include <math.h>
#include <stdlib.h>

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
    return isfinite(who->worst) && !same_text(who->fit.outcome, "over");
}

static bool is_listed(const tuned *all, size_t count, const clab_solver_config *setting) {
    for (size_t i = 0; i < count; i++)
        if (space_same(&all[i].setting, setting))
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

static void enter(finals *self, const clab_solver_config *setting, size_t slowest) {
    const search *from = self->search;
    tuned who = {.setting = *setting, .slowest = slowest};
    if (from->goal->budget) {
        work_fit(from, false, &who);
        work_judge(from, 0, KNOWN_SEEDS, error_to_beat(self), &who);
    } else {
        work_meet_target(from, KNOWN_SEEDS, &who);
    }
    if (!is_listed(self->finalists, self->count, &who.setting))
        self->finalists[self->count++] = who;
}

/* More work does not always do better, so the winner of a smaller budget competes as it is. */
static void enter_lead(finals *self) {
    tuned who = {.setting = *self->search->goal->lead};
    work_judge(self->search, 0, KNOWN_SEEDS, error_to_beat(self), &who);
    if (!isfinite(who.worst))
        return;
    work_fit(self->search, true, &who);
    self->finalists[self->count++] = who;
}

static size_t count_meeting(const finals *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++)
        count += meets(self->search->goal, &self->finalists[i]);
    return count;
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
static void judge_afresh(finals *self, tuned *winner) {
    const tuning_goal *goal = self->search->goal;
    const bool promising = meets(goal, winner);
    for (int attempt = 0; isfinite(winner->worst) || attempt > 0; attempt++) {
        self->fresh = KNOWN_SEEDS + attempt * FRESH_SEEDS;
        work_judge(self->search, self->fresh, FRESH_SEEDS, INFINITY, winner);
        if (meets(goal, winner) || !promising || attempt + 1 == MOST_ATTEMPTS)
            break;
        if (!goal->budget && work_scale(self->search, MORE_WORK, &winner->setting))
            continue;
        if (count_meeting(self) == 0)
            break;
        *winner = take_best(self);
    }
}

/* One that takes longer than the winner is of interest only if it is better. */
static void add_point(const finals *self, const clab_solver_config *setting, bool dearer,
                      tuning *result) {
    tuned who = {.setting = *setting};
    if (is_listed(result->front, result->front_count, setting))
        return;
    work_judge(self->search, self->fresh, FRESH_SEEDS, dearer ? result->winner.worst : INFINITY,
               &who);
    if (isfinite(who.worst))
        result->front[result->front_count++] = who;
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
static void draw_front(const finals *self, tuning *result) {
    const search *from = self->search;
    tuned *winner = &result->winner;
    result->front[result->front_count++] = *winner;
    for (size_t i = 0; i < CLAB_COUNT_OF(RUNGS); i++) {
        clab_solver_config setting = winner->setting;
        if (work_scale(from, RUNGS[i], &setting))
            add_point(self, &setting, RUNGS[i] > 1, result);
    }
    trials_race(from->lab, result->front, result->front_count);
    const double scale = from->goal->budget ? winner->step_ms / result->front[0].step_ms : 1;
    for (size_t i = 0; i < result->front_count; i++) {
        tuned *point = &result->front[i];
        point->step_ms *= scale;
        point->fit = winner->fit;
        point->fit.share = point->step_ms / winner->fit.budget_ms;
    }
    *winner = result->front[0];
    keep_undominated(result);
}

void finals_hold(const search *from, const tuned *earlier, tuning *result) {
    finals self = {.search = from};
    enter(&self, &from->best.setting, from->best.trial.slowest);
    if (earlier)
        enter(&self, &earlier->setting, earlier->slowest);
    for (size_t i = 0; i < from->former_count && (i == 0 || count_meeting(&self) == 0); i++)
        enter(&self, &from->former[i].setting, from->former[i].trial.slowest);
    if (from->goal->lead)
        enter_lead(&self);
    if (!from->goal->budget && count_meeting(&self) > 1)
        trials_race(from->lab, self.finalists, self.count);
    result->winner = take_best(&self);
    if (from->goal->judged)
        judge_afresh(&self, &result->winner);
    if (from->goal->judged && isfinite(result->winner.worst))
        draw_front(&self, result);
    result->met = meets(from->goal, &result->winner);
}
