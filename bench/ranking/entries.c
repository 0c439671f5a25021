#include "ranking/entries.h"

#include "base/fields.h"
#include "ranking/sets.h"
#include "run/conformance.h"

typedef struct sample {
    double error;
    const run_record *record;
} sample;

/* Repeats end alike, unless a limit cut one short. */
static const run_record *pick_repeat(list repeats) {
    const run_record *finished = list_find(repeats, record_finished);
    return finished ? finished : repeats.items[0];
}

static uint64_t hash_state(const void *record, size_t unused) {
    (void)unused;
    const bool ended = ((const run_record *)record)->state_hash[0];
    return ended ? list_hash_text(record, RECORD_AT(state_hash))
                 : list_hash_number(record, RECORD_AT(keys.seed));
}

/* One run for each state that the seeds ended in. Seed 1 alone is not disturbed, so a scene may
 * stay in perfect balance under it: it is not of the population, and counts only if there is no
 * other. */
static list distinct_runs(list seeds) {
    list runs = {.memory = seeds.memory};
    FOR_EACH(list, repeats, seeds)
        if (pick_repeat(*repeats)->keys.seed != 1 || seeds.count == 1)
            list_add(&runs, pick_repeat(*repeats));
    return list_firsts(list_group(runs, hash_state, 0));
}

static double error_of(const run_record *record) {
    return record_stood(record) ? record->error : INFINITY;
}

static bool has_series(const void *item) {
    return ((const sample *)item)->record->series[0];
}

static void add_error(solver_entry *self, list records, list runs) {
    list samples = {.memory = runs.memory};
    FOR_EACH(const run_record, run, runs)
        *LIST_NEW(&samples, sample) = (sample){error_of(run), run};
    self->error = statistics_median_at(samples, offsetof(sample, error));
    /* A fit might as well have ended at a neighbouring value of the work. */
    FOR_EACH(const run_record, record, records)
        FOR_EACH(const run_record, neighbour, record->neighbours) {
            self->error.low = fmin(self->error.low, error_of(neighbour));
            self->error.high = fmax(self->error.high, error_of(neighbour));
        }
    const list drawn = list_where(samples, has_series);
    list_sort(drawn, offsetof(sample, error));
    self->typical = drawn.count > 0 ? ((sample *)drawn.items[drawn.count / 2])->record : NULL;
}

static bool fails_check(const void *record) {
    return ((const run_record *)record)->failed_cases.count > 0;
}

static void add_offences(solver_entry *self, list records) {
    const run_record *failing = list_find(records, fails_check);
    self->disqualified = list_find(records, record_lost_bodies) ? "lost bodies" : "";
    if (failing) {
        self->failed_cases = failing->failed_cases.count;
        self->disqualified =
            arena_format(records.memory, "%s",
                         conformance_words(json_object_get(failing->stored, "failed_cases")).text);
    }
    if (self->disqualified[0])
        self->error = (estimate){NAN, NAN, NAN, self->error.confidence};
}

static void add_accuracy(solver_entry *self, list records) {
    const list seeds = keys_group(records, KEY_SEED);
    const list runs = distinct_runs(seeds);
    const list standing = list_where(runs, record_stood);
    const run_record *fallen = list_at(list_without(runs, record_stood), 0);
    self->seeds = seeds.count;
    self->samples = runs.count;
    self->stood = standing.count;
    self->stood_share = statistics_share(standing.count, runs.count);
    self->mishap = !fallen ? "" : same_text(fallen->status, "ok") ? "escaped" : fallen->status;
    add_error(self, records, runs);
    add_offences(self, records);
    for (size_t i = 0; figure_at(i); i++)
        self->figures[i] =
            statistics_median_at(standing, RECORD_AT(figures) + i * sizeof(double)).value;
}

static void add_times(solver_entry *self, list finished) {
    self->step_ms = statistics_median_at(finished, RECORD_AT(step_ms));
    self->step_ms_ratio = statistics_median_at(finished, RECORD_AT(step_ms_ratio)).value;
    self->step_ms_p99 = statistics_median_at(finished, RECORD_AT(step_ms_p99)).value;
    self->peak_memory_mb = statistics_median_at(finished, RECORD_AT(peak_memory_mb)).value;
    for (size_t i = 0; i < CLAB_PHASE_COUNT; i++)
        self->phase_ms[i] =
            statistics_median_at(finished, RECORD_AT(phase_ms) + i * sizeof(double)).value;
}

static void add_machine(list *entries, list records) {
    FOR_EACH(list, alike, keys_group(records, KEYS_OF_ENTRY)) {
        solver_entry *self = LIST_NEW(entries, solver_entry);
        self->record = pick_repeat(*alike);
        self->keys = self->record->keys;
        self->runs = alike->count;
        add_accuracy(self, *alike);
        add_times(self, list_where(*alike, record_finished));
    }
}

list entries_collect(const results *set) {
    list entries = {.memory = set->records.memory};
    FOR_EACH(list, runs, keys_group(set->runs, KEY_MACHINE)) {
        if (json_is_object(json_object_get(set->study, "tune")))
            add_machine(&entries, sets_merge(*runs));
        add_machine(&entries, *runs);
    }
    /* A setting that serves a set meets its budget on the slowest scene. */
    FOR_EACH(list, scenes, keys_group(entries, KEYS_OF_ENTRY & ~KEY_SCENE)) {
        const solver_entry *first = scenes->items[0];
        FOR_EACH(solver_entry, each, *scenes)
            each->budgeted = first->record->is_set ? first : each;
    }
    return entries;
}

bool entry_has_error(const void *entry) {
    return isfinite(((const solver_entry *)entry)->error.value);
}
