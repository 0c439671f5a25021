#include "diff/matching.h"

#include <math.h>

typedef struct sided {
    run_keys keys;
    const run_record *record;
    int side;
} sided;

static void match_seed(diff_case *self, list records) {
    seed_pair pair = {.repeats = {{.memory = records.memory}, {.memory = records.memory}}};
    FOR_EACH(const sided, each, records) {
        const run_record **standing = &pair.of[each->side];
        list_add(&pair.repeats[each->side], each->record);
        if (!*standing || (record_finished(*standing) && !record_finished(each->record)))
            *standing = each->record;
    }
    if (pair.of[OLD] && pair.of[NEW])
        *LIST_NEW(&self->pairs, seed_pair) = pair;
    else
        list_add(&self->lone[pair.of[OLD] ? OLD : NEW], pair.of[pair.of[OLD] ? OLD : NEW]);
}

matching matching_create(const results sets[SIDES], arena *memory) {
    const list empty = {.memory = memory};
    matching self = {empty, empty, {empty, empty}};
    list records = empty;
    for (int side = 0; side < SIDES; side++)
        FOR_EACH(const run_record, record, sets[side].records)
            *LIST_NEW(&records, sided) = (sided){record->keys, record, side};
    FOR_EACH(list, alike, keys_group(records, CASE_KEYS)) {
        diff_case *added = LIST_NEW(&self.all, diff_case);
        *added = (diff_case){*(run_keys *)alike->items[0], empty, {empty, empty}};
        FOR_EACH(list, seed, keys_group(*alike, KEY_SEED))
            match_seed(added, *seed);
        if (added->pairs.count > 0)
            list_add(&self.cases, added);
        for (int side = 0; side < SIDES; side++)
            if (added->lone[side].count > 0)
                list_add(&self.unmatched[side], added);
    }
    return self;
}

bool pair_same_status(const void *pair) {
    const seed_pair *self = pair;
    return same_text(self->of[OLD]->status, self->of[NEW]->status);
}

static bool same_number(double first, double second) {
    return first == second || (isnan(first) && isnan(second));
}

bool pair_differs(const void *pair) {
    const run_record *before = ((const seed_pair *)pair)->of[OLD],
                     *after = ((const seed_pair *)pair)->of[NEW];
    if (!pair_same_status(pair))
        return true;
    if (before->state_hash[0])
        return !same_text(before->state_hash, after->state_hash);
    return !same_number(before->iterations, after->iterations) ||
           before->converged != after->converged ||
           !same_number(record_figure(before, "residual"), record_figure(after, "residual"));
}

/* The compiler and its flags belong to the build, whose effect is what users ask about. */
bool pair_on_unlike_machines(const void *pair) {
    const seed_pair *self = pair;
    const machine_facts *first = &self->of[OLD]->machine;
    for (int side = 0; side < SIDES; side++)
        FOR_EACH(const run_record, record, self->repeats[side])
            if (!same_text(record->machine.cpu, first->cpu) ||
                !same_number(record->machine.cores, first->cores))
                return true;
    return false;
}

static bool lacks_calibration(const void *item) {
    const run_record *record = item;
    return !(record->step_ms_ratio > 0 && record->calibration_ms > 0 &&
             record->calibration_ms_ratio > 0);
}

bool pair_calibrated(const void *pair) {
    const seed_pair *self = pair;
    return !list_find(self->repeats[OLD], lacks_calibration) &&
           !list_find(self->repeats[NEW], lacks_calibration);
}

double pair_refit(const seed_pair *pair) {
    const double before = pair->of[OLD]->fit.value, after = pair->of[NEW]->fit.value;
    return before > 0 && after > 0 ? log(after) - log(before) : 0;
}
