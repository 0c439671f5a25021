/* The entries as they are, and by narrowphase. */
#include "base/phase_names.h"
#include "report/cells.h"
#include "report/views.h"

#include <math.h>

static void start_row(text_table *table, const solver_entry *entry) {
    table_row(table);
    table_text(table, "scene", entry->keys.scene)->traits = COLUMN_NAME;
    cell_solver(table, &entry->keys);
    cells_of_keys(table, &entry->keys, KEY_BUDGET | KEYS_OF_EXECUTION | KEY_DT | KEY_MACHINE);
}

void show_entries(view *out, const report_source *source) {
    text_table table = table_start(&out->memory);
    FOR_EACH(const solver_entry, entry, source->entries) {
        start_row(&table, entry);
        table_whole(&table, "bodies", entry->record->bodies);
        cell_share(&table, "stood", entry->stood, entry->samples);
        table_number(&table, "step (ms)", entry->step_ms.value);
        table_number(&table, "p99 (ms)", entry->step_ms_p99);
        table_number(&table, "memory (MB)", entry->peak_memory_mb);
        for (size_t i = 0; figure_at(i); i++)
            if (figure_at(i)->traits & FIGURE_ERROR)
                cell_figure(&table, figure_at(i)->key, entry->figures[i]);
    }
    view_table(out, &table, 0);
}

typedef struct narrowphase_ratio {
    run_keys keys;
    const char *against;
    double ratio;
} narrowphase_ratio;

static void tell_ratios(view *out, list ratios) {
    FOR_EACH(list, alike, keys_group(ratios, KEY_NARROWPHASE)) {
        list_sort(*alike, offsetof(narrowphase_ratio, ratio));
        const narrowphase_ratio *least = alike->items[0], *most = alike->items[alike->count - 1];
        const plain_text low = wording_digits(least->ratio, 2),
                         high = wording_digits(most->ratio, 2);
        const bool one = same_text(low.text, high.text);
        view_tell(out, plain_format("The narrowphase %s", least->keys.narrowphase).text,
                  plain_format("It takes %s%s%s times as long as %s.", low.text, one ? "" : " to ",
                               one ? "" : high.text, least->against)
                      .text);
    }
}

static void add_phases(text_table *table, const solver_entry *entry, double ratio) {
    start_row(table, entry);
    table_number(table, "its time (ms)", entry->phase_ms[CLAB_PHASE_NARROWPHASE]);
    table_number(table, "ratio", ratio);
    table_number(table, "whole step (ms)", entry->step_ms.value);
    table_number(table, "error", entry->error.value)->meaning =
        "the figure that the scene is ranked by";
    cell_share(table, "stood", entry->stood, entry->samples);
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        if (phase != CLAB_PHASE_NARROWPHASE)
            table_number(table, plain_format("%s (ms)", phase_name(phase)).text,
                         entry->phase_ms[phase]);
}

void show_narrowphases(view *out, const report_source *source) {
    text_table table = table_start(&out->memory);
    list ratios = {.memory = &out->memory};
    FOR_EACH(list, alike, keys_group(source->entries, KEYS_OF_ENTRY & ~KEY_NARROWPHASE)) {
        const solver_entry *first = alike->items[0];
        FOR_EACH(const solver_entry, entry, alike->count > 1 ? *alike : (list){0}) {
            const double ratio =
                entry->phase_ms[CLAB_PHASE_NARROWPHASE] / first->phase_ms[CLAB_PHASE_NARROWPHASE];
            add_phases(&table, entry, ratio);
            if (entry != first && isfinite(ratio))
                *LIST_NEW(&ratios, narrowphase_ratio) =
                    (narrowphase_ratio){entry->keys, first->keys.narrowphase, ratio};
        }
    }
    tell_ratios(out, ratios);
    view_table(out, &table, 0);
}
