#include "ranking/ranking.h"

#include <math.h>

/* Errors with a ratio nearer to 1 are equal: solvers that stop at one slop differ by rounding. */
static const double ALIKE = 1.01;

/* Another search may find a tuned solver an error that is lower by this factor. */
static const double SEARCH_LUCK = 2;

enum { MOST_LIMITS = 6 };

static bool deserves_place(const void *item) {
    const standing *self = item;
    return isfinite(self->error) && self->timing != TIMING_WELL_OVER;
}

static double least_error(const standing *self) {
    return self->entry->error.low / (isnan(self->entry->record->fit.tuned_for) ? 1 : SEARCH_LUCK);
}

/* The medians give the place. Overlap is not transitive, so ties form no groups: each entry gets
 * the range of places that it might have, given those whose intervals lie clear of its own. */
static void give_places(list placed) {
    FOR_EACH(standing, self, placed) {
        self->place = self->place_low = 1;
        self->place_high = 0;
        FOR_EACH(const standing, other, placed) {
            self->place += other->error < self->error / ALIKE;
            self->place_low += other->entry->error.high < least_error(self) / ALIKE;
            self->place_high += least_error(other) <= self->entry->error.high * ALIKE;
        }
    }
}

static bool has_time_and_error(const void *item) {
    const standing *self = item;
    return isfinite(self->error) && self->step_ms > 0;
}

static list best_within(list offers, double limit) {
    list within = {.memory = offers.memory};
    FOR_EACH(const standing, offer, offers)
        if (offer->step_ms <= limit)
            list_add(&within, offer);
    return list_firsts(keys_group(within, KEY_FAMILY));
}

/* Up to two significant digits. */
static double round_up(double time) {
    const double scale = pow(10, 1 - floor(log10(time)));
    return fmax(ceil(time * scale) / scale, time);
}

/* The offers are in the order of their errors. */
static void add_limits(ranking *self, list offers) {
    double least = INFINITY, greatest = 0;
    FOR_EACH(const standing, offer, offers) {
        least = fmin(least, offer->step_ms);
        greatest = fmax(greatest, offer->step_ms);
    }
    list previous = {0};
    for (int i = 0; offers.count > 1 && i < MOST_LIMITS; i++) {
        const double along = (double)i / (MOST_LIMITS - 1);
        const double limit = round_up(pow(least, 1 - along) * pow(greatest, along));
        const list best = best_within(offers, limit);
        if (isfinite(limit) && (best.count != previous.count ||
                                memcmp((void *)list_items(best), (void *)list_items(previous),
                                       best.count * sizeof(void *)) != 0))
            *LIST_NEW(&self->limits, time_limit) = (time_limit){limit, best};
        previous = best;
    }
}

static void add_standing(ranking *self, const solver_entry *entry) {
    *LIST_NEW(&self->standings, standing) = (standing){.keys = entry->keys,
                                                       .entry = entry,
                                                       .error = entry->error.value,
                                                       .step_ms = entry->step_ms.value,
                                                       .failed_cases = (double)entry->failed_cases,
                                                       .place = NAN,
                                                       .place_low = NAN,
                                                       .place_high = NAN};
}

/* An engine runs once, whatever the narrowphase and precision, and perhaps on fewer threads than
 * asked. It meets our solvers with the most threads that it has, up to theirs. */
static void add_engine(ranking *self, list by_threads) {
    const solver_entry *best = NULL;
    FOR_EACH(const solver_entry, entry, by_threads)
        if (!(entry->keys.threads > self->keys.threads) &&
            (!best || entry->keys.threads > best->keys.threads))
            best = entry;
    if (best)
        add_standing(self, best);
}

static void rank(ranking *self, list entries, list engines, const char *budget) {
    const solver_entry *first = entries.items[0];
    *self = (ranking){.keys = first->keys, .is_set = first->record->is_set};
    self->keys.budget = budget;
    self->standings = self->limits = (list){.memory = entries.memory};
    FOR_EACH(const solver_entry, entry, entries)
        add_standing(self, entry);
    FOR_EACH(list, by_threads, engines)
        add_engine(self, *by_threads);
    ranking_judge_times(self);
    list_sort(self->standings, offsetof(standing, step_ms));
    list_sort(self->standings, offsetof(standing, error));
    if (!budget[0])
        add_limits(self, list_where(self->standings, has_time_and_error));
    give_places(list_where(self->standings, deserves_place));
    list_sort(self->standings, offsetof(standing, failed_cases));
    list_sort(self->standings, offsetof(standing, place));
}

static void rank_scene(list *rankings, list entries) {
    const char *budget = ((const solver_entry *)entries.items[0])->keys.budget;
    const list ours = list_without(entries, keys_of_engine);
    const list engines = list_where(entries, keys_of_engine);
    FOR_EACH(list, alike, keys_group(ours, KEYS_OF_EXECUTION))
        rank(LIST_NEW(rankings, ranking), *alike, keys_group(engines, KEY_LABEL), budget);
    FOR_EACH(list, alike, keys_group(ours.count == 0 ? engines : (list){0}, KEY_THREADS))
        rank(LIST_NEW(rankings, ranking), *alike, (list){0}, budget);
}

/* A solver that is not fitted is entered under each budget, with the time that it takes. */
list ranking_of_entries(list entries) {
    list rankings = {.memory = entries.memory};
    FOR_EACH(list, scene, keys_group(entries, KEY_MACHINE | KEY_SCENE | KEY_DT | KEY_STEPS)) {
        const list fixed = list_without(*scene, keys_have_budget);
        FOR_EACH(list, fitted, keys_group(list_where(*scene, keys_have_budget), KEY_BUDGET)) {
            list_extend(fitted, fixed);
            rank_scene(&rankings, *fitted);
        }
        if (fixed.count == scene->count)
            rank_scene(&rankings, fixed);
    }
    return rankings;
}
