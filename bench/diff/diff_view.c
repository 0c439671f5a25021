#include "diff/diff_view.h"

#include "base/fields.h"

enum { DIFF_FORMAT = 1, INDENT = 2 };

/* Beyond this, a factor is easier to read. */
static const double LARGEST_PERCENT = 200;

static bool has_passed(const diff_outcome *self) {
    return self->changes.count + self->matched.unmatched[OLD].count == 0;
}

static double percent_of(const diff_change *change) {
    return 100 * (change->values[NEW] / change->values[OLD] - 1);
}

static void start_row(text_table *table, const run_keys *keys, key_set varied) {
    table_row(table);
    table_text(
        table, "solver",
        plain_format("%s%s%s", keys->label, keys->budget[0] ? " in " : "", keys->budget).text);
    table_text(table, "scene", keys->problem[0] ? keys->problem : keys->scene);
    FOR_EACH_KEY(key, varied)
        table_text(table, key_name(key), key_value(keys, key).text);
}

static void show_table(view *out, const char *title, text_table *table) {
    table->indent = INDENT;
    if (table->rows.count > 0)
        view_say(out, VIEW_HEADING, "%s", title);
    view_table(out, table, SIZE_MAX);
}

static void show_changes(view *out, list changes, key_set varied) {
    text_table table = table_start(&out->memory);
    FOR_EACH(const diff_change, change, changes) {
        const double percent = percent_of(change);
        start_row(&table, &change->subject->keys, varied);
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
}

static void show_unmatched(view *out, const char *title, list cases, int side, key_set varied) {
    text_table table = table_start(&out->memory);
    FOR_EACH(const diff_case, each, cases) {
        plain_text seeds = {""};
        FOR_EACH(const run_keys, record, each->lone[side])
            seeds = plain_format("%s%s%s", seeds.text, seeds.text[0] ? "," : "",
                                 key_value(record, KEY_SEED).text);
        start_row(&table, &each->keys, varied);
        table_text(&table, "seeds", seeds.text);
    }
    show_table(out, title, &table);
}

void diff_show(view *out, const diff_outcome *self) {
    const matching *matched = &self->matched;
    const key_set varied = keys_varied(matched->all, CASE_CONDITIONS);
    show_changes(out, self->changes, varied);
    show_unmatched(out, "Vanished: only in the old set", matched->unmatched[OLD], OLD, varied);
    show_unmatched(out, "Added: only in the new set", matched->unmatched[NEW], NEW, varied);
    view_gap(out);
    FOR_EACH(const char, note, self->notes)
        view_say(out, VIEW_LINE, "%s", note);
    if (isfinite(self->resolution_percent))
        view_say(out, VIEW_LINE,
                 "With this noise, a change in speed below about %.0f%% may go unseen.",
                 self->resolution_percent);
    view_say(out, VIEW_LINE, "%s Cases compared: %zu; changes: %zu; vanished: %zu; added: %zu.",
             has_passed(self) ? "No change beyond the noise." : "CHANGED.", matched->cases.count,
             self->changes.count, matched->unmatched[OLD].count, matched->unmatched[NEW].count);
}

static json_t *describe_side(const diff_change *change, int side) {
    return change->states[side] ? json_string(change->states[side])
                                : field_from_number(change->values[side]);
}

static json_t *describe_changes(list changes) {
    json_t *rows = json_array();
    FOR_EACH(const diff_change, change, changes) {
        json_t *row = keys_describe(&change->subject->keys, CASE_KEYS);
        json_object_update_new(row, json_pack("{ss so so so ss sb}", "figure", change->figure,
                                              "old", describe_side(change, OLD), "new",
                                              describe_side(change, NEW), "percent",
                                              field_from_number(percent_of(change)), "verdict",
                                              change->verdict, "pooled", change->pooled));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *describe_unmatched(list cases, int side) {
    json_t *rows = json_array();
    FOR_EACH(const diff_case, each, cases) {
        json_t *row = keys_describe(&each->keys, CASE_KEYS), *seeds = json_array();
        FOR_EACH(const run_keys, record, each->lone[side])
            json_array_append_new(seeds, field_from_whole(record->seed));
        json_object_set_new(row, "seeds", seeds);
        json_array_append_new(rows, row);
    }
    return rows;
}

json_t *diff_describe(const diff_outcome *self) {
    const matching *matched = &self->matched;
    json_t *varied = json_array(), *notes = json_array();
    const key_set conditions = keys_varied(matched->all, CASE_CONDITIONS);
    FOR_EACH_KEY(key, conditions)
        json_array_append_new(varied, json_string(key_name(key)));
    FOR_EACH(const char, note, self->notes)
        json_array_append_new(notes, json_string(note));
    return json_pack("{si ss sb sf so sI so so so so so}", "format", DIFF_FORMAT, "version",
                     clab_version(), "passed", has_passed(self), "threshold_percent",
                     self->threshold_percent, "resolution_percent",
                     field_from_number(self->resolution_percent), "cases",
                     (json_int_t)matched->cases.count, "varied", varied, "changes",
                     describe_changes(self->changes), "vanished",
                     describe_unmatched(matched->unmatched[OLD], OLD), "added",
                     describe_unmatched(matched->unmatched[NEW], NEW), "notes", notes);
}
