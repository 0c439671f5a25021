/* A row for each run. Drift and jitter always stand beside the status, since a collapsed heap lies
 * very still. */
#include "report/cells.h"
#include "report/views.h"
#include "run/conformance.h"

#include <math.h>

const char TUNE_NOTE[] =
    "'contactlab tune SCENE --solver NAME' searches any solver for its best setting.";

static const key_set CONDITIONS =
    KEY_BUDGET | KEYS_OF_CONDITIONS | KEY_SEED | KEY_REPEAT | KEY_MACHINE;

static void start_row(text_table *table, const run_record *record) {
    table_row(table);
    table_text(table, "scene", record->keys.scene)->traits = COLUMN_NAME;
    cell_solver(table, &record->keys);
    cells_of_keys(table, &record->keys, CONDITIONS & ~KEY_SEED);
}

static void add_run(text_table *table, const run_record *record, const results *set, bool one_seed,
                    bool any_escaped) {
    start_row(table, record);
    table_whole(table, "seed", record->keys.seed)->traits |= one_seed ? COLUMN_PAGE_ONLY : 0;
    table_text(table, "status", record->status);
    table_number(table, "collapse (s)", record->collapse_time);
    table_text(table, "command", repeat_command(set, record).text)->traits =
        COLUMN_COMMAND | COLUMN_PAGE_ONLY;
    table_whole(table, "diverged (in step)", record->divergence.step);
    table_whole(table, "at (body)", record->divergence.body);
    cell_figure(table, "escaped", any_escaped ? record_figure(record, "escaped") : NAN);
    for (size_t i = 0; figure_at(i); i++)
        if (figure_at(i)->traits & FIGURE_IN_BRIEF)
            cell_figure(table, figure_at(i)->key, record->figures[i]);
    cell_figure(table, "answer_error", record_figure(record, "answer_error"))->traits |=
        COLUMN_PAGE_ONLY;
    table_number(table, "step (ms)", record->step_ms);
    table_number(table, "p50 (ms)", record->step_ms_p50);
    table_number(table, "p99 (ms)", record->step_ms_p99);
    cell_path(table, record->path)->traits |= COLUMN_IF_VARIED;
    table_text(table, "state_hash", record->state_hash)->traits = COLUMN_LITERAL | COLUMN_PAGE_ONLY;
    table_text(table, "setting", record->solver)->traits = COLUMN_LITERAL | COLUMN_PAGE_ONLY;
}

static void show_answers(view *out, list records) {
    text_table table = table_start(&out->memory);
    table.digits = 2 * USUAL_DIGITS;
    FOR_EACH(const run_record, record, records) {
        if (!record->answer.quantity[0])
            continue;
        start_row(&table, record);
        cells_of_keys(&table, &record->keys, KEY_SEED);
        table_text(&table, "known answer", record->answer.quantity);
        table_number(&table, "expected", record->answer.expected);
        table_number(&table, "measured", record->answer.measured);
        table_number(&table, "error", record->answer.error);
        table_text(&table, "unit", record->answer.unit);
    }
    view_table(out, &table, SIZE_MAX);
}

void show_remarks(view *out, list records) {
    show_answers(out, records);
    FOR_EACH(list, alike, keys_group(records, KEY_LABEL | KEY_NARROWPHASE)) {
        const run_record *first = alike->items[0];
        if (first->failed_cases.count > 0)
            view_say(
                out, VIEW_TEXT, "%s %s.",
                keys_words(&first->keys, KEY_LABEL | keys_varied(records, KEY_NARROWPHASE)).text,
                conformance_words(json_object_get(first->stored, "failed_cases")).text);
    }
    FOR_EACH(const run_record, record, records) {
        const plain_text who = plain_format("%s on %s, seed %.0f,", record->keys.label,
                                            record->keys.scene, record->keys.seed);
        FOR_EACH(const char, warning, record->warnings)
            view_say(out, VIEW_TEXT, "%s has a warning: %s.",
                     records.count > 1 ? who.text : "The run", warning);
    }
}

static bool has_collapsed(const void *record) {
    return same_text(((const run_record *)record)->status, "collapsed");
}

void show_runs(view *out, const report_source *source) {
    const list records = source->set->runs;
    if (records.count == 0)
        return;
    const run_record *typical = list_at(list_without(records, keys_of_engine), 0);
    typical = typical ? typical : records.items[0];
    const key_set varied = keys_varied(records, CONDITIONS);
    const key_set shared = (KEYS_OF_CONDITIONS | KEY_SEED) & ~varied;
    view_say(out, VIEW_LINE, "%s; %s", keys_words(&typical->keys, shared).text,
             varied & KEY_MACHINE ? "several machines"
                                  : wording_join(typical->isa, typical->machine.cpu).text);
    text_table table = table_start(&out->memory);
    const bool any_escaped = list_find(records, record_lost_bodies);
    FOR_EACH(const run_record, record, records)
        add_run(&table, record, source->set, shared & KEY_SEED, any_escaped);
    view_table(out, &table, SIZE_MAX);
    if (source->kind != REPORT_COMPARISON)
        return;
    warn_of_paths(out, &table);
    if (list_find(records, has_collapsed))
        view_say(out, VIEW_TEXT, "Some runs collapsed. %s", TUNE_NOTE);
    if (shared & KEY_SEED)
        view_say(out, VIEW_TEXT,
                 "Stacking is chaotic: small differences need several seeds, as in "
                 "--seed 2 --seed 3 --seed 4.");
    show_remarks(out, records);
}
