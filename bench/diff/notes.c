/* What a reader should know about a comparison, besides its changes. */
#include "common/memory.h"
#include "diff/matching.h"

static const run_record *side_of(const void *pair, int side) {
    return ((const seed_pair *)pair)->of[side];
}

static bool is_solve(const void *pair) {
    return record_is_solve(side_of(pair, OLD));
}

static bool both_finished(const void *pair) {
    return record_finished(side_of(pair, OLD)) && record_finished(side_of(pair, NEW));
}

static bool uncalibrated(const void *pair) {
    return !is_solve(pair) && both_finished(pair) && !pair_on_unlike_machines(pair) &&
           !pair_calibrated(pair);
}

static bool refitted(const void *pair) {
    return pair_refit(pair) != 0;
}

static bool differs_in(const void *pair, size_t text) {
    return both_finished(pair) &&
           !same_text(list_text(side_of(pair, OLD), text), list_text(side_of(pair, NEW), text));
}

static bool built_otherwise(const void *pair) {
    return !pair_on_unlike_machines(pair) &&
           (differs_in(pair, RECORD_AT(machine.compiler)) ||
            differs_in(pair, RECORD_AT(machine.flags)) || differs_in(pair, RECORD_AT(isa)));
}

static bool scene_changed(const void *pair) {
    return differs_in(pair, RECORD_AT(scene_hash));
}

static bool failed_twice(const void *pair) {
    return !record_finished(side_of(pair, OLD)) && !record_finished(side_of(pair, NEW));
}

static const struct {
    list_test *holds;
    const char *text;
} remarks[] = {
    {pair_on_unlike_machines, "the machines are unlike, so accuracy is compared and times are not"},
    {uncalibrated, "there is no calibration, so only a change in speed of about a factor of two "
                   "shows; `suite` calibrates"},
    {refitted, "the budget was fitted to other work, and only what that cannot explain counts; a "
               "slowdown shows in runs without a budget"},
    {built_otherwise, "the compiler, its flags or the instruction set differ"},
    {scene_changed, "the scene itself differs"},
    {pair_differs, "the results are not the same bit for bit"},
    {failed_twice, "a run failed in both sets, and has no figures to compare"},
    {is_solve, "the problem is frozen, so convergence is compared and times are not"},
};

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
static plain_text own_parts(const seed_pair *pair, int side) {
    const char *other = pair->of[SIDES - 1 - side]->solver;
    const plain_text fitted = plain_format("%s=", pair->of[side]->fit.parameter);
    plain_text parts = {""};
    for (const char *at = pair->of[side]->solver; *at; at += strspn(at, ":,")) {
        const size_t size = strcspn(at, ":,");
        if (!has_part(other, at, size) && strncmp(at, fitted.text, strlen(fitted.text)) != 0)
            parts = plain_format("%s%s%.*s", parts.text, parts.text[0] ? "," : "", (int)size, at);
        at += size;
    }
    return parts;
}

static void note_specs(list *notes, list cases) {
    list changes = {.memory = cases.memory};
    FOR_EACH(const diff_case, each, cases) {
        const plain_text before = own_parts(each->pairs.items[0], OLD),
                         after = own_parts(each->pairs.items[0], NEW);
        if (before.text[0] || after.text[0])
            *LIST_NEW(&changes, const char *) =
                arena_format(cases.memory, "%s",
                             plain_line(plain_format("The spec of '%s' had '%s' and now has '%s'.",
                                                     each->keys.label, before.text, after.text)
                                            .text)
                                 .text);
    }
    FOR_EACH(const void, change, list_firsts(list_group(changes, list_hash_text, 0)))
        list_add(notes, list_text(change, 0));
}

list notes_create(const results sets[SIDES], list cases) {
    list notes = {.memory = cases.memory};
    for (int side = 0; side < SIDES; side++)
        if (sets[side].missing > 0)
            list_add(&notes, arena_format(cases.memory, "The %s set lacks %zu of its study's runs.",
                                          side == OLD ? "old" : "new", sets[side].missing));
    for (size_t i = 0; i < CLAB_COUNT_OF(remarks); i++) {
        size_t count = 0;
        FOR_EACH(const diff_case, each, cases)
            count += list_find(each->pairs, remarks[i].holds) != NULL;
        if (count > 0)
            list_add(&notes, arena_format(cases.memory, "In %zu of %zu cases %s.", count,
                                          cases.count, remarks[i].text));
    }
    note_specs(&notes, cases);
    return notes;
}
