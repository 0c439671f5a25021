/* The entries as they are, and by narrowphase. */
#include "common/memory.h"
#include "metrics/figures.h"
#include "page/html_table.h"
#include "page/rows.h"
#include "page/sections.h"

enum { MOST_ROWS = 400 };

#define CONDITION_COLUMNS                                                                          \
    {"scene", "scene", CELL_VALUE}, {"label", "solver", CELL_SOLVER},                              \
        {"budget", "budget", CELL_IF_VARIED}, {"machine", "machine", CELL_IF_VARIED},              \
        {"precision", "precision", CELL_IF_VARIED}, {"threads", "threads", CELL_IF_VARIED},        \
        {"dt", "dt (s)", CELL_IF_VARIED}, {                                                        \
        "narrowphase", "narrowphase", CELL_IF_VARIED                                               \
    }

static const html_column ENTRY_COLUMNS[] = {CONDITION_COLUMNS,
                                            {"bodies", "bodies", CELL_VALUE},
                                            {"stood_share", "stood", CELL_STOOD},
                                            {"step_ms", "step (ms)", CELL_VALUE},
                                            {"step_ms_p99", "p99 (ms)", CELL_VALUE},
                                            {"peak_memory_mb", "memory (MB)", CELL_VALUE}};

static const html_column PHASE_COLUMNS[] = {CONDITION_COLUMNS,
                                            {"narrowphase_ms", "its time", CELL_VALUE},
                                            {"ratio", "ratio", CELL_VALUE},
                                            {"step_ms", "whole step", CELL_VALUE},
                                            {"error", "error", CELL_VALUE},
                                            {"stood_share", "stood", CELL_STOOD},
                                            {"broadphase_ms", "broadphase", CELL_VALUE},
                                            {"prepare_ms", "prepare", CELL_VALUE},
                                            {"solve_ms", "solve", CELL_VALUE},
                                            {"integrate_ms", "integrate", CELL_VALUE},
                                            {0}};

void section_entries(sheet *page) {
    html_column columns[CLAB_COUNT_OF(ENTRY_COLUMNS) + FIGURE_MOST + 1] = {0};
    json_t *headings = json_array();
    memcpy(columns, ENTRY_COLUMNS, sizeof ENTRY_COLUMNS);
    html_column *next = columns + CLAB_COUNT_OF(ENTRY_COLUMNS);
    for (size_t i = 0; figure_at(i); i++) {
        const figure *shown = figure_at(i);
        json_t *heading =
            json_sprintf(shown->unit[0] ? "%s (%s)" : "%s%s", shown->heading, shown->unit);
        if (json_array_append_new(headings, heading) == 0 && (shown->traits & FIGURE_ERROR))
            *next++ = (html_column){shown->key, json_string_value(heading), CELL_VALUE};
    }
    html_table_write(page, columns, page->entries, MOST_ROWS);
    json_decref(headings);
}

void section_narrowphases(sheet *page) {
    json_t *groups = results_group(page->entries, KEYS("scene", "label", "budget", "machine",
                                                       "precision", "threads", "dt", "steps"));
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        const double first = field_number(json_array_get(group, 0), "narrowphase_ms");
        for (size_t k = 0; json_array_size(group) > 1 && k < json_array_size(group); k++) {
            json_t *row = json_copy(json_array_get(group, k));
            json_object_set_new(row, "ratio",
                                field_from_number(field_number(row, "narrowphase_ms") / first));
            json_array_append_new(rows, row);
        }
    }
    html_table_write(page, PHASE_COLUMNS, rows, MOST_ROWS);
    json_decref(rows);
    json_decref(groups);
}
