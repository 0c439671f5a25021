#include "diff/notes.h"

#include "base/fields.h"
#include "common/memory.h"

#include <string.h>

static bool is_step(const json_t *pair) {
    return strcmp(field_text(pair_record(pair, OLD), "kind"), "step") == 0;
}

static bool both_finished(const json_t *pair) {
    return results_finished(pair_record(pair, OLD)) && results_finished(pair_record(pair, NEW));
}

static bool on_unlike_machines(const json_t *pair) {
    return !pair_on_one_machine(pair);
}

static bool uncalibrated(const json_t *pair) {
    return is_step(pair) && both_finished(pair) && pair_on_one_machine(pair) &&
           !pair_calibrated(pair);
}

static bool refitted(const json_t *pair) {
    return pair_refit(pair) != 0;
}

static bool built_otherwise(const json_t *pair) {
    return pair_on_one_machine(pair) && both_finished(pair) &&
           !(pair_agrees(pair, "machine") && pair_agrees(pair, "isa"));
}

static bool scene_changed(const json_t *pair) {
    return both_finished(pair) && !pair_agrees(pair, "scene_hash");
}

static bool ended_otherwise(const json_t *pair) {
    return !pair_identical(pair);
}

static bool failed_twice(const json_t *pair) {
    return !results_finished(pair_record(pair, OLD)) && !results_finished(pair_record(pair, NEW));
}

static bool is_solve(const json_t *pair) {
    return !is_step(pair);
}

static const struct {
    bool (*holds)(const json_t *pair);
    const char *text;
} remarks[] = {
    {on_unlike_machines, "the machines are unlike, so accuracy is compared and times are not"},
    {uncalibrated, "there is no calibration, so only a change in speed of about a factor of two "
                   "shows; `suite` calibrates"},
    {refitted, "the budget was fitted to other work, and only what that cannot explain counts; a "
               "slowdown shows in runs without a budget"},
    {built_otherwise, "the compiler, its flags or the instruction set differ"},
    {scene_changed, "the scene itself differs"},
    {ended_otherwise, "the results are not the same bit for bit"},
    {failed_twice, "a run failed in both sets, and has no figures to compare"},
    {is_solve, "the problem is frozen, so convergence is compared and times are not"},
};

static size_t count_cases(const json_t *cases, bool (*holds)(const json_t *pair)) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *pairs = case_pairs(json_array_get(cases, i));
        bool any = false;
        for (size_t k = 0; k < json_array_size(pairs) && !any; k++)
            any = holds(json_array_get(pairs, k));
        count += any;
    }
    return count;
}

static bool has_part(const char *spec, const char *part, size_t length) {
    for (const char *at = spec; *at; at += strspn(at, ":,")) {
        const size_t size = strcspn(at, ":,");
        if (size == length && strncmp(at, part, length) == 0)
            return true;
        at += size;
    }
    return false;
}

/* The name and the settings of one side's spec that the other's lacks, but for a fitted one. */
static plain_text own_parts(const json_t *pair, int side) {
    const json_t *record = pair_record(pair, side);
    const char *other = field_text(pair_record(pair, SIDES - 1 - side), "solver");
    const plain_text fitted =
        plain_format("%s=", field_text(json_object_get(record, "fit"), "parameter"));
    plain_text parts = {""};
    for (const char *at = field_text(record, "solver"); *at; at += strspn(at, ":,")) {
        const size_t size = strcspn(at, ":,");
        if (!has_part(other, at, size) && strncmp(at, fitted.text, strlen(fitted.text)) != 0)
            parts = plain_format("%s%s%.*s", parts.text, parts.text[0] ? "," : "", (int)size, at);
        at += size;
    }
    return parts;
}

static void note_specs(json_t *notes, const json_t *cases) {
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *subject = json_array_get(cases, i);
        const json_t *pair = json_array_get(case_pairs(subject), 0);
        const plain_text before = own_parts(pair, OLD);
        const plain_text after = own_parts(pair, NEW);
        const plain_text note =
            plain_line(plain_format("The spec of '%s' had '%s' and now has '%s'.",
                                    field_text(subject, "label"), before.text, after.text)
                           .text);
        if ((before.text[0] || after.text[0]) && !json_object_get(seen, note.text)) {
            json_object_set(seen, note.text, json_true());
            json_array_append_new(notes, json_string(note.text));
        }
    }
    json_decref(seen);
}

json_t *notes_create(const results sets[SIDES], const json_t *cases) {
    json_t *notes = json_array();
    for (int side = 0; side < SIDES; side++)
        if (sets[side].missing > 0)
            json_array_append_new(notes, json_sprintf("The %s set lacks %zu of its study's runs.",
                                                      side_names[side], sets[side].missing));
    for (size_t i = 0; i < CLAB_COUNT_OF(remarks); i++) {
        const size_t count = count_cases(cases, remarks[i].holds);
        if (count > 0)
            json_array_append_new(notes, json_sprintf("In %zu of %zu cases %s.", count,
                                                      json_array_size(cases), remarks[i].text));
    }
    note_specs(notes, cases);
    return notes;
}
