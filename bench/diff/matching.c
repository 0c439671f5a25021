#include "diff/matching.h"

#include "base/fields.h"

const char *const side_names[SIDES] = {"old", "new"};

const char *const case_keys[] = {"kind",        "scene",          "problem", "label",   "budget",
                                 "narrowphase", "steps",          "dt",      "threads", "precision",
                                 "tolerance",   "max_iterations", NULL};

json_t *case_describe(const json_t *source) {
    json_t *described = json_object();
    for (const char *const *key = case_keys; *key; key++) {
        json_t *value = json_object_get(source, *key);
        json_object_set(described, *key, value ? value : json_null());
    }
    return described;
}

static void add_records(json_t *all, const json_t *records, int side) {
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *copy = json_copy(json_array_get(records, i));
        json_object_set_new(copy, "side", json_string(side_names[side]));
        json_array_append_new(all, copy);
    }
}

static json_t *pair_create(const json_t *records) {
    json_t *pair = json_pack("{s[] s[]}", side_names[OLD], side_names[NEW]);
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        json_array_append(json_object_get(pair, field_text(record, "side")), record);
    }
    return pair;
}

/* Takes the items, and leaves out a case that has none. */
static void add_case(json_t *list, const json_t *record, const char *key, json_t *items) {
    if (json_array_size(items) > 0) {
        json_t *added = case_describe(record);
        json_object_set(added, key, items);
        json_array_append_new(list, added);
    }
    json_decref(items);
}

static void match_seeds(matching *self, const json_t *records) {
    json_t *seeds = results_group(records, (const char *const[]){"seed", NULL});
    json_t *pairs = json_array();
    json_t *lone[SIDES] = {json_array(), json_array()};
    for (size_t i = 0; i < json_array_size(seeds); i++) {
        json_t *seed = json_object_get(json_array_get(json_array_get(seeds, i), 0), "seed");
        json_t *pair = pair_create(json_array_get(seeds, i));
        if (pair_record(pair, OLD) && pair_record(pair, NEW))
            json_array_append(pairs, pair);
        else
            json_array_append(lone[pair_record(pair, OLD) ? OLD : NEW], seed ? seed : json_null());
        json_decref(pair);
    }
    add_case(self->cases, json_array_get(records, 0), "pairs", pairs);
    for (int side = 0; side < SIDES; side++)
        add_case(self->unmatched[side], json_array_get(records, 0), "seeds", lone[side]);
    json_decref(seeds);
}

matching matching_create(const results sets[SIDES]) {
    matching self = {json_array(), {json_array(), json_array()}};
    json_t *all = json_array();
    for (int side = 0; side < SIDES; side++) {
        add_records(all, sets[side].runs, side);
        add_records(all, sets[side].solves, side);
    }
    json_t *groups = results_group(all, case_keys);
    for (size_t i = 0; i < json_array_size(groups); i++)
        match_seeds(&self, json_array_get(groups, i));
    json_decref(groups);
    json_decref(all);
    return self;
}

void matching_release(matching *self) {
    json_decref(self->cases);
    for (int side = 0; side < SIDES; side++)
        json_decref(self->unmatched[side]);
}

const json_t *pair_record(const json_t *pair, int side) {
    const json_t *repeats = pair_repeats(pair, side);
    for (size_t i = 0; i < json_array_size(repeats); i++)
        if (!results_finished(json_array_get(repeats, i)))
            return json_array_get(repeats, i);
    return json_array_get(repeats, 0);
}

static bool agree(const json_t *first, const json_t *second, const char *key) {
    const json_t *a = json_object_get(first, key);
    const json_t *b = json_object_get(second, key);
    return a == b || json_equal(a, b);
}

bool pair_agrees(const json_t *pair, const char *key) {
    return agree(pair_record(pair, OLD), pair_record(pair, NEW), key);
}

bool pair_identical(const json_t *pair) {
    if (!pair_agrees(pair, "status"))
        return false;
    if (field_text(pair_record(pair, OLD), "state_hash")[0])
        return pair_agrees(pair, "state_hash");
    return pair_agrees(pair, "iterations") && pair_agrees(pair, "residual") &&
           pair_agrees(pair, "converged");
}

typedef bool record_test(const json_t *record, const json_t *first);

static bool all_repeats(const json_t *pair, record_test *passes) {
    const json_t *first = json_array_get(pair_repeats(pair, OLD), 0);
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < json_array_size(pair_repeats(pair, side)); i++)
            if (!passes(json_array_get(pair_repeats(pair, side), i), first))
                return false;
    return true;
}

/* The compiler and its flags belong to the build, whose effect is what users ask about. */
static bool has_like_machine(const json_t *record, const json_t *first) {
    const json_t *a = json_object_get(record, "machine");
    const json_t *b = json_object_get(first, "machine");
    return agree(a, b, "cpu") && agree(a, b, "cores");
}

bool pair_on_one_machine(const json_t *pair) {
    return all_repeats(pair, has_like_machine);
}

static bool is_calibrated(const json_t *record, const json_t *first) {
    (void)first;
    return field_number(record, "step_ms_ratio") > 0 &&
           field_number(record, "calibration_ms") > 0 &&
           field_number(record, "calibration_ms_ratio") > 0;
}

bool pair_calibrated(const json_t *pair) {
    return all_repeats(pair, is_calibrated);
}

double pair_refit(const json_t *pair) {
    const double before = field_number(json_object_get(pair_record(pair, OLD), "fit"), "value");
    const double after = field_number(json_object_get(pair_record(pair, NEW), "fit"), "value");
    return before > 0 && after > 0 ? log(after) - log(before) : 0;
}
