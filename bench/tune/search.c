/* Dynamically dimensioned search (Tolson and Shoemaker 2007), which is made for few trials, and
 * minds neither plateaus nor choices. It only asks whether a setting beats the best, so most bad
 * ones can be given up after a few steps. */
#include "tune/search.h"

#include "common/memory.h"

#include <math.h>
#include <string.h>

/* Costs are logarithms of errors, so these lie beyond those of any setting that holds. Breaking a
 * law is worse than falling down. */
static const double FALLEN_COST = 1e3, LAWLESS_COST = 2e3;
/* Of the mean error over the scenes, beside the worst: a gain on any scene then counts for a
 * little. */
static const double TYPICAL_WEIGHT = 0.25;
/* Times within this factor are the same, as far as one run can tell. A setting that still takes
 * longer has its error multiplied by this power of the excess, which is more than time usually
 * buys. */
static const double SAME_TIME = 1.07, DEARER_POWER = 3;
/* The most by which one correction changes the work. */
static const double MOST_CORRECTION = 2;
/* A setting whose worst error is past this multiple of the best's cannot make up for it elsewhere.
 */
static const double HOPELESS = 1.1;
/* Of a cost: what a setting must gain to replace the best, and may lose for being simpler. */
static const double LEAST_GAIN = 0.02, PRICE_OF_SIMPLICITY = 0.02;
/* Of a dimension's length. */
static const double STRIDES[] = {0.04, 0.1, 0.2, 0.4};

enum { MOST_REDRAWS = 50 };

static double cost_of(const search *self, const trial *seen) {
    const double excess = fmax(log(seen->pace / self->allowed_pace / SAME_TIME), 0);
    if (!isfinite(seen->worst))
        return FALLEN_COST + 1 - seen->stood + excess;
    return log(fmax(seen->worst, seen->typical)) + TYPICAL_WEIGHT * log(seen->typical) +
           DEARER_POWER * excess;
}

/* The one on which the best setting did worst comes first, since others are likeliest to fail
 * there. */
static int seed_in_turn(const search *self, int turn) {
    return (self->best.worst_seed + turn) % SEARCH_SEEDS;
}

/* The second seed and the cases are tried only on a setting that is still under `to_beat`. The time
 * is the quicker seed's, since noise only ever adds to it. */
static void assess(search *self, candidate *who, double bound, double to_beat) {
    who->cost = -INFINITY;
    double pace = NAN;
    for (int i = 0; i < SEARCH_SEEDS && who->cost < to_beat; i++) {
        const trial seen = trials_run(self->lab, &who->setting, seed_in_turn(self, i), bound);
        pace = fmin(pace, seen.pace);
        who->trial.pace = seen.pace;
        if (i == 0 || cost_of(self, &seen) > cost_of(self, &who->trial)) {
            who->trial = seen;
            who->worst_seed = seed_in_turn(self, i);
        }
        who->trial.pace = pace;
        who->cost = cost_of(self, &who->trial);
    }
    const bool promising = who->cost < to_beat && who->trial.stood > 0;
    const json_t *failed = promising ? trials_check(self->lab, &who->setting) : NULL;
    if (json_array_size(failed) > 0)
        who->cost = LAWLESS_COST + (double)json_array_size(failed);
    else if (who->trial.stood == 0)
        who->cost = 2 * LAWLESS_COST;
}

static void crown(search *self, const candidate *who) {
    if (self->best.setting.solver && self->best.cost < FALLEN_COST) {
        memmove(self->former + 1, self->former, sizeof self->former - sizeof self->former[0]);
        self->former[0] = self->best;
        self->former_count = clab_min_size(self->former_count + 1, SEARCH_REMEMBERED);
    }
    self->best = *who;
}

void search_restart(search *self, const clab_solver_config *setting, double share) {
    candidate start = {.setting = *setting};
    self->allowed_pace = NAN;
    self->lab->expected_ms = 0;
    assess(self, &start, INFINITY, INFINITY);
    const trial preview = trials_preview(self->lab, setting, self->best.worst_seed);
    self->allowed_pace = start.trial.pace / share;
    self->allowed_preview_pace = preview.pace / share;
    self->lab->expected_ms = fmax(start.trial.step_ms / fmin(share, 1), 0);
    if (start.cost < LAWLESS_COST)
        start.cost = cost_of(self, &start.trial);
    crown(self, &start);
}

/* Time has a part that no work changes, so a correction falls short, and is made again. */
static void preview_at_equal_time(search *self, candidate *who) {
    enum { CORRECTIONS = 2 };
    const dimension *work = &self->space->work;
    for (int made = 0;; made++) {
        who->trial = trials_preview(self->lab, &who->setting, self->best.worst_seed);
        const double room = self->allowed_preview_pace / who->trial.pace;
        if (work->parameter == CLAB_NO_PARAMETER || self->space->work_is_cap ||
            made == CORRECTIONS || !(fabs(log(room)) > log(SAME_TIME)))
            return;
        double *value = &who->setting.values[work->parameter];
        const double old = *value;
        *value = floor(old * fmin(fmax(room, 1 / MOST_CORRECTION), MOST_CORRECTION));
        *value = fmin(fmax(*value, work->low), work->high);
        if (*value == old)
            return;
    }
}

/* Whether the whole run is sure to be no better. */
static bool is_ruled_out(const search *self, trial preview, double to_beat) {
    if (preview.stood < 1)
        return preview.stood == 0 || to_beat < FALLEN_COST;
    preview.pace = NAN;
    return preview.rises && !preview.fault[0] && cost_of(self, &preview) >= to_beat;
}

static void challenge(search *self, const clab_solver_config *setting, double to_beat) {
    const bool holds = self->best.cost < FALLEN_COST;
    const double lateness = fmax(self->best.trial.pace / self->allowed_pace / SAME_TIME, 1);
    const double bound = HOPELESS * pow(lateness, DEARER_POWER) * self->best.trial.worst;
    candidate who = {.setting = *setting, .cost = INFINITY};
    preview_at_equal_time(self, &who);
    if (!is_ruled_out(self, who.trial, to_beat))
        assess(self, &who, holds ? bound : INFINITY, to_beat);
    if (who.cost < to_beat)
        crown(self, &who);
    self->done++;
    self->bad += who.trial.fault[0] || (who.cost >= LAWLESS_COST && isfinite(who.cost));
    if (self->goal->listener && self->lab->failure.status == CLAB_OK)
        self->goal->listener(self->goal->context, self->done,
                             self->best.cost < FALLEN_COST ? self->best.trial.worst : INFINITY);
}

void search_try(search *self, const clab_solver_config *setting) {
    challenge(self, setting, self->best.cost - LEAST_GAIN);
}

static bool goes_on(const search *self, int until) {
    return self->space->count > 0 && self->done < until && self->lab->failure.status == CLAB_OK;
}

static double uniform(search *self) {
    return clab_random_uniform(&self->random, 0, 1);
}

/* Roberts's additive sequence, from a random start, leaves no large hole in any number of
 * dimensions. Its steps are the powers of 1/x, where x^(d + 1) = x + 1. */
void search_explore(search *self, int until) {
    enum { ROOT_ITERATIONS = 30 };
    const tune_space *space = self->space;
    double root = 2, places[CLAB_MAX_PARAMETERS];
    for (int i = 0; i < ROOT_ITERATIONS; i++)
        root = pow(1 + root, 1 / ((double)space->count + 1));
    for (size_t i = 0; i < space->count; i++)
        places[i] = uniform(self);
    while (goes_on(self, until)) {
        clab_solver_config setting =
            space->work_is_cap && self->goal->budget ? space->start : self->best.setting;
        for (size_t i = 0; i < space->count; i++) {
            const dimension *along = &space->dimensions[i];
            places[i] = fmod(places[i] + pow(root, -(double)i - 1), 1);
            setting.values[along->parameter] = space_value(space, along, places[i]);
        }
        search_try(self, &setting);
    }
}

/* `way` is 1 or -1. */
static void nudge(search *self, const dimension *along, double way, clab_solver_config *setting) {
    double *value = &setting->values[along->parameter];
    const double stride = STRIDES[clab_random_below(&self->random, CLAB_COUNT_OF(STRIDES))];
    const double place = space_is_nominal(self->space, along)
                             ? uniform(self)
                             : space_place(along, *value) + way * stride * (0.5 + uniform(self));
    *value = space_value(self->space, along, place);
}

/* The parameters take turns to go up and down, so that none is left untried by chance. Each other
 * one changes too, with a chance that falls as the trials run out. */
static clab_solver_config neighbour(search *self) {
    const tune_space *space = self->space;
    const double chance = 1 - log(self->done + 1) / log(self->goal->trials + 1);
    const size_t turn = self->turns++;
    clab_solver_config setting = self->best.setting;
    for (size_t i = 0; i < space->count; i++)
        if (i == turn % space->count)
            nudge(self, &space->dimensions[i], turn / space->count % 2 ? -1 : 1, &setting);
        else if (uniform(self) < chance)
            nudge(self, &space->dimensions[i], uniform(self) < 0.5 ? -1 : 1, &setting);
    return setting;
}

void search_climb(search *self, int until) {
    while (goes_on(self, until)) {
        clab_solver_config setting = neighbour(self);
        for (int i = 0; i < MOST_REDRAWS && space_same(&setting, &self->best.setting); i++)
            setting = neighbour(self);
        search_try(self, &setting);
    }
}

/* Noise in its time must not keep a parameter that does nothing from its default. */
static void adopt_if_same(search *self, const clab_solver_config *setting) {
    const int seed = self->best.worst_seed;
    const trial ours = trials_preview(self->lab, &self->best.setting, seed);
    const trial theirs = trials_preview(self->lab, setting, seed);
    if (!isfinite(ours.typical) || ours.typical != theirs.typical)
        return;
    candidate who = {.setting = *setting};
    assess(self, &who, HOPELESS * self->best.trial.worst, LAWLESS_COST);
    if (who.cost < FALLEN_COST && who.trial.typical == self->best.trial.typical)
        self->best.setting = *setting;
}

void search_simplify(search *self) {
    if (self->best.cost >= FALLEN_COST)
        return;
    const double to_beat = self->best.cost + PRICE_OF_SIMPLICITY;
    for (size_t i = 0; i < self->space->count && self->done < self->goal->trials; i++) {
        const int parameter = self->space->dimensions[i].parameter;
        clab_solver_config setting = self->best.setting;
        setting.values[parameter] = self->space->start.values[parameter];
        if (!space_same(&setting, &self->best.setting))
            adopt_if_same(self, &setting);
        if (!space_same(&setting, &self->best.setting))
            challenge(self, &setting, fmin(to_beat, self->best.cost + PRICE_OF_SIMPLICITY));
    }
}
