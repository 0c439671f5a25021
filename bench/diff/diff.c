#include "diff/diff.h"

#include "base/fields.h"
#include "diff/evidence.h"

enum { DIFF_FORMAT = 1, INDENT = 2 };

/* Beyond this, a factor is easier to read. */
static const double LARGEST_PERCENT = 200;

/* Of the table and of the array alike. It returns the array's. */
static json_t *start_row(text_table *table, json_t *rows, const run_keys *keys, key_set varied) {
    table_row(table);
    table_text(
        table, "solver",
        plain_format("%s%s%s", keys->label, keys->budget[0] ? " in " : "", keys->budget).text);
    table_text(table, "scene", keys->problem[0] ? keys->problem : keys->scene);
    FOR_EACH_KEY(key, varied)
        table_text(table, key_name(key), key_value(keys, key).text);
    json_t *row = keys_describe(keys, CASE_KEYS);
    json_array_append_new(rows, row);
    return row;
}

static void show_table(view *out, const char *title, text_table *table) {
    table->indent = INDENT;
    if (table->rows.count > 0)
        view_say(out, VIEW_HEADING, "%s", title);
    view_table(out, table, SIZE_MAX);
}

static json_t *describe_side(const diff_change *change, int side) {
    return change->states[side] ? json_string(change->states[side])
                                : field_from_number(change->values[side]);
}

static json_t *tell_changes(view *out, list changes, key_set varied) {
    text_table table = table_start(&out->memory);
    json_t *rows = json_array();
    FOR_EACH(const diff_change, change, changes) {
        const double percent = 100 * (change->values[NEW] / change->values[OLD] - 1);
        json_object_update_new(start_row(&table, rows, &change->subject->keys, varied),
                               json_pack("{ss so so so ss sb}", "figure", change->figure, "old",
                                         describe_side(change, OLD), "new",
                                         describe_side(change, NEW), "percent",
                                         field_from_number(percent), "verdict", change->verdict,
                                         "pooled", change->pooled));
        table_text(&table, "figure", change->figure);
        for (int side = 0; side < SIDES; side++)
            table_text(&table, side == OLD ? "old" : "new",
                       change->states[side] ? change->states[side]
                                            : wording_number(change->values[side]).text)
                ->traits = COLUMN_NUMERIC;
        table_text(&table, "change",
                   !isfinite(percent)          ? ""
                   : percent > LARGEST_PERCENT ? plain_format("x%.1f", 1 + percent / 100).text
                                               : plain_format("%+.0f%%", percent).text);
        table_text(&table, "verdict",
                   plain_format("%s%s", change->verdict, change->pooled ? " (pooled)" : "").text);
    }
    show_table(out, "Changes beyond the noise", &table);
    return rows;
}

static json_t *tell_unmatched(view *out, const char *title, list cases, int side, key_set varied) {
    text_table table = table_start(&out->memory);
    json_t *rows = json_array();
    FOR_EACH(const diff_case, each, cases) {
        plain_text seeds = {""};
        json_t *numbers = json_array();
        FOR_EACH(const run_keys, record, each->lone[side]) {
            seeds = plain_format("%s%s%s", seeds.text, seeds.text[0] ? "," : "",
                                 key_value(record, KEY_SEED).text);
            json_array_append_new(numbers, field_from_whole(record->seed));
        }
        json_object_set_new(start_row(&table, rows, &each->keys, varied), "seeds", numbers);
        table_text(&table, "seeds", seeds.text);
    }
    show_table(out, title, &table);
    return rows;
}

/* Threads part the pools, since the times of a team are far noisier than those of one thread. */
static evidence examine(list cases) {
    evidence found = {{.memory = cases.memory}, {.memory = cases.memory}, 0};
    FOR_EACH(list, pool, keys_group(cases, KEY_KIND | KEY_LABEL | KEY_BUDGET | KEY_THREADS)) {
        speed_examine(*pool, &found);
        FOR_EACH(const diff_case, each, *pool)
            accuracy_examine(each, &found);
        found.solver++;
    }
    return found;
}

static json_t *compare(view *out, const results sets[SIDES], const matching *matched,
                       double threshold_percent) {
    evidence found = examine(matched->cases);
    const double resolution_percent = 100 * evidence_judge(&found, threshold_percent / 100);
    const key_set varied = keys_varied(matched->all, CASE_CONDITIONS);
    const bool passed = found.changes.count + matched->unmatched[OLD].count == 0;
    json_t *changes = tell_changes(out, found.changes, varied);
    json_t *vanished =
        tell_unmatched(out, "Vanished: only in the old set", matched->unmatched[OLD], OLD, varied);
    json_t *added =
        tell_unmatched(out, "Added: only in the new set", matched->unmatched[NEW], NEW, varied);
    json_t *conditions = json_array(), *notes = json_array();
    FOR_EACH_KEY(key, varied)
        json_array_append_new(conditions, json_string(key_name(key)));
    view_gap(out);
    FOR_EACH(const char, note, notes_create(sets, matched->cases)) {
        view_say(out, VIEW_LINE, "%s", note);
        json_array_append_new(notes, json_string(note));
    }
    if (isfinite(resolution_percent))
        view_say(out, VIEW_LINE,
                 "With this noise, a change in speed below about %.0f%% may go unseen.",
                 resolution_percent);
    view_say(out, VIEW_LINE, "%s Cases compared: %zu; changes: %zu; vanished: %zu; added: %zu.",
             passed ? "No change beyond the noise." : "CHANGED.", matched->cases.count,
             found.changes.count, matched->unmatched[OLD].count, matched->unmatched[NEW].count);
    return json_pack("{si ss sb sf so sI so so so so so}", "format", DIFF_FORMAT, "version",
                     clab_version(), "passed", passed, "threshold_percent", threshold_percent,
                     "resolution_percent", field_from_number(resolution_percent), "cases",
                     (json_int_t)matched->cases.count, "varied", conditions, "changes", changes,
                     "vanished", vanished, "added", added, "notes", notes);
}

static clab_status read_and_compare(results sets[SIDES], const char *const folders[SIDES],
                                    double threshold_percent, view *out, json_t **document,
                                    clab_error *error) {
    for (int side = 0; side < SIDES; side++)
        CLAB_TRY(results_read(&sets[side], &folders[side], 1, error));
    const matching matched = matching_create(sets, &out->memory);
    if (matched.cases.count == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' and '%s' have no run in common: runs match by scene, solver's "
                         "label, budget, seed and conditions such as steps and dt",
                         folders[OLD], folders[NEW]);
    *document = compare(out, sets, &matched, threshold_percent);
    return CLAB_OK;
}

clab_status diff_folders(const char *old_folder, const char *new_folder, double threshold_percent,
                         view *out, json_t **document, clab_error *error) {
    results sets[SIDES];
    for (int side = 0; side < SIDES; side++)
        results_start(&sets[side]);
    const clab_status status = read_and_compare(sets, (const char *const[]){old_folder, new_folder},
                                                threshold_percent, out, document, error);
    for (int side = 0; side < SIDES; side++)
        results_close(&sets[side]);
    return status;
}
