/* One run, with a row for each figure. */
#include "base/fields.h"
#include "base/phase_names.h"
#include "common/memory.h"
#include "report/views.h"

#define TIME(member)                                                                               \
    { #member, RECORD_AT(member) }

static const struct {
    const char *key;
    size_t offset;
} TIMES[] = {TIME(step_ms),     TIME(step_ms_p50),    TIME(step_ms_p99),
             TIME(step_ms_max), TIME(step_jitter_ms), TIME(first_step_ms)};

static text_table *start_line(text_table *table, const char *key) {
    table_row(table);
    table_text(table, "", key)->traits = COLUMN_NAME;
    return table;
}

static void add_number(text_table *table, const char *key, double value, const char *unit,
                       bool whole) {
    (whole ? table_whole : table_number)(start_line(table, key), "", value);
    table_text(table, "", unit);
}

static void show_figures(view *out, const run_record *record) {
    text_table table = table_start(&out->memory);
    table_text(start_line(&table, "status"), "", record->status);
    table_text(&table, "", "");
    add_number(&table, "collapse_time", record->collapse_time, "s", false);
    add_number(&table, "bodies", record->bodies, "", true);
    add_number(&table, "contacts", record->contacts, "", true);
    if (record_has_joints(record))
        add_number(&table, "joints", record->joints, "", true);
    table_row(&table);
    for (size_t i = 0; figure_at(i); i++)
        if (record_has_joints(record) || !(figure_at(i)->traits & FIGURE_OF_JOINTS))
            add_number(&table, figure_at(i)->key, record->figures[i], figure_at(i)->unit,
                       figure_at(i)->traits & FIGURE_WHOLE);
    table_row(&table);
    for (size_t i = 0; i < CLAB_COUNT_OF(TIMES); i++)
        add_number(&table, TIMES[i].key, list_number(record, TIMES[i].offset), "ms", false);
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        add_number(&table, plain_format("phase_ms.%s", phase_name(phase)).text,
                   record->phase_ms[phase], "ms", false);
    add_number(&table, "peak_memory_mb", record->peak_memory_mb, "MB", false);
    table_text(start_line(&table, "state_hash"), "", record->state_hash);
    view_table(out, &table, SIZE_MAX);
}

/* Null if none was found. */
static void show_hint(view *out, const json_t *hint, double steps) {
    if (json_is_null(hint))
        view_say(out, VIEW_TEXT,
                 "It collapsed, and so it does with much sturdier settings: the "
                 "scene may not stand as it is built.");
    if (!json_is_object(hint))
        return;
    view_say(out, VIEW_TEXT,
             "It collapsed. This setting is likely to hold; it stood for %.0f of the %.0f steps "
             "when tried:",
             field_number(hint, "steps"), steps);
    view_say(out, VIEW_LITERAL, "--solver %s", field_text(hint, "solver"));
    view_say(out, VIEW_LINE, "%s", TUNE_NOTE);
}

void show_run(view *out, const report_source *source) {
    FOR_EACH(const run_record, record, source->set->runs) {
        view_say(out, VIEW_HEADING, "%s", record->keys.scene);
        view_say(out, VIEW_LINE, "%s", record->solver);
        view_say(out, VIEW_LINE, "%s; %s",
                 keys_words(&record->keys, KEYS_OF_CONDITIONS | KEY_SEED).text,
                 wording_join(record->isa, record->machine.cpu).text);
        show_figures(out, record);
        show_remarks(out, source->set->runs);
        show_hint(out, json_object_get(record->stored, "hint"), record->keys.steps);
    }
}
