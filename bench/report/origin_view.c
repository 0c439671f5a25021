/* What was run, where, and what is missing. */
#include "base/fields.h"
#include "report/cells.h"
#include "report/views.h"

static void add_fact(text_table *table, const char *name, const char *text) {
    if (!text[0])
        return;
    table_row(table);
    table_text(table, "", name)->traits = COLUMN_NAME;
    table_text(table, "", text);
}

static plain_text add_count(plain_text counts, list records, key_set key, const char *thing) {
    const size_t count = keys_group(records, key).count;
    return count > 0 ? wording_join(counts.text, wording_count(count, thing).text) : counts;
}

static void show_facts(view *out, const results *set) {
    const json_t *first = ((const run_record *)set->records.items[0])->stored;
    const json_t *plugins = json_object_get(first, "plugins");
    plain_text counts = add_count(plain_line(""), set->runs, KEY_SCENE, "scene"), names = {""};
    counts = add_count(counts, set->solves, KEY_PROBLEM, "frozen problem");
    counts = add_count(counts, set->records, KEY_LABEL, "solver");
    counts = add_count(counts, set->records, KEY_SEED, "seed");
    counts = add_count(counts, set->records, KEY_REPEAT, "repeat");
    for (size_t i = 0; i < json_array_size(plugins); i++)
        names = wording_join(names.text,
                             plain_format("%s (%s)", field_text(json_array_get(plugins, i), "file"),
                                          field_text(json_array_get(plugins, i), "hash"))
                                 .text);
    text_table table = table_start(&out->memory);
    add_fact(&table, "Runs", plain_format("%zu: %s", set->records.count, counts.text).text);
    add_fact(&table, "Command", field_text(set->study, "command"));
    add_fact(&table, "Version", field_text(first, "version"));
    add_fact(&table, "Build", field_text(first, "build"));
    add_fact(&table, "Study", field_text(set->study, "study"));
    add_fact(&table, "Plug-ins", names.text);
    view_table(out, &table, 0);
}

static void show_machines(view *out, list machines) {
    text_table table = table_start(&out->memory);
    FOR_EACH(const run_record, record, machines) {
        table_row(&table);
        cells_of_keys(&table, &record->keys, KEY_MACHINE);
        table_text(&table, "processor", record->machine.cpu);
        table_whole(&table, "logical cores", record->machine.cores);
        table_text(&table, "instruction set", record->isa);
        table_text(&table, "compiler", record->machine.compiler);
        table_text(&table, "flags", record->machine.flags);
    }
    view_table(out, &table, 0);
    if (machines.count > 1)
        view_say(out, VIEW_WARNING,
                 "The runs come from %zu unlike machines or instruction sets. Each has its own "
                 "rankings and plots.",
                 machines.count);
}

static void show_skipped(view *out, const json_t *skipped) {
    text_table table = table_start(&out->memory);
    for (size_t i = 0; i < json_array_size(skipped); i++) {
        table_row(&table);
        table_text(&table, "solver left out", field_text(json_array_get(skipped, i), "solver"));
        table_text(&table, "reason", field_text(json_array_get(skipped, i), "reason"));
    }
    view_table(out, &table, 0);
}

static void show_failures(view *out, list failed) {
    text_table table = table_start(&out->memory);
    FOR_EACH(list, cases, keys_group(failed, KEY_SCENE | KEY_PROBLEM | KEY_LABEL))
        FOR_EACH(list, alike, list_group(*cases, list_hash_text, RECORD_AT(failure))) {
            const run_record *first = alike->items[0];
            table_row(&table);
            table_text(&table, "scene", keys_words(&first->keys, KEY_SCENE | KEY_PROBLEM).text)
                ->traits = COLUMN_NAME;
            cell_solver(&table, &first->keys);
            table_text(&table, "status", first->status);
            table_whole(&table, "runs", (double)alike->count);
            table_text(&table, "cause", first->failure);
        }
    if (failed.count > 0)
        view_say(out, VIEW_HEADING, "Runs that did not finish: %zu", failed.count);
    view_table(out, &table, 0);
}

void show_origin(view *out, const report_source *source) {
    const results *set = source->set;
    if (set->records.count == 0)
        return;
    if (set->missing > 0)
        view_say(out, VIEW_WARNING, "This study is incomplete. Runs missing: %zu.", set->missing);
    show_facts(out, set);
    show_machines(out, set->machines);
    show_skipped(out, json_object_get(set->study, "skipped"));
    show_failures(out, list_without(set->records, record_finished));
}
