/* The solvers on frozen problems. */
#include "common/memory.h"
#include "page/figure.h"
#include "page/html_table.h"
#include "page/rows.h"
#include "page/sections.h"
#include "page/wording.h"

enum { MOST_PROBLEMS = FIGURE_MOST_OF_A_KIND / 2, MOST_ROWS = 300 };

static const struct history_kind {
    const char *name, *title, *key;
    plot_axis axis;
} KINDS[] = {{"residual-iterations",
              "Residual against iterations",
              "iteration",
              {"iterations", PLOT_LOG, 0.5, "0"}},
             {"residual-time",
              "Residual against time",
              "ms",
              {"solver time, set-up included (ms)", PLOT_LOG, 1e-5, NULL}}};

static const html_column COLUMNS[] = {
    {"problem", "problem", CELL_VALUE},          {"label", "solver", CELL_SOLVER},
    {"machine", "machine", CELL_IF_VARIED},      {"precision", "precision", CELL_IF_VARIED},
    {"threads", "threads", CELL_IF_VARIED},      {"contacts", "points", CELL_VALUE},
    {"converged", "runs converged", CELL_VALUE}, {"iterations", "iterations", CELL_VALUE},
    {"ms", "time (ms)", CELL_ESTIMATE},          {"residual", "residual (m/s)", CELL_VALUE},
    {"fclib_error", "fclib_error", CELL_VALUE},  {0}};

static bool has_converged(const json_t *record) {
    return json_is_true(json_object_get(record, "converged"));
}

static json_t *sum_up(const json_t *records, const json_t *machine) {
    json_t *first = json_array_get(records, 0);
    json_t *converged = rows_where(records, has_converged);
    json_t *row = json_pack("{s:O}", "record", first);
    row_copy(row, first, KEYS("problem", "label", "family", "precision", "threads"));
    row_copy(row, machine, KEYS("machine"));
    row_copy(row, rows_first_with(records, "contacts"), KEYS("contacts"));
    json_object_set_new(
        row, "converged",
        json_sprintf("%zu of %zu", json_array_size(converged), json_array_size(records)));
    for (const char *const *key = KEYS("iterations", "ms", "residual", "fclib_error"); *key; key++)
        row_set_estimate(row, *key, rows_median(records, *key));
    json_decref(converged);
    return row;
}

static clab_status add_history(sheet *page, plot *figure, const json_t *rows, const char *legend,
                               plot_style style, const void *context) {
    const struct history_kind *kind = context;
    const json_t *record = json_object_get(json_array_get(rows, 0), "record");
    const json_t *history = json_object_get(record, "history");
    const size_t count = json_array_size(history);
    plot_point *points = NULL;
    CLAB_TRY(CLAB_ALLOCATE(points, count + 1, &page->failure));
    for (size_t i = 0; i < count; i++) {
        const json_t *iterate = json_array_get(history, i);
        points[i] =
            (plot_point){field_number(iterate, kind->key), field_number(iterate, "residual")};
    }
    const char *remark =
        row_says(record, "status", "ok") ? "not converged" : field_text(record, "status");
    const plain_text label =
        has_converged(record) ? plain_line(legend) : plain_format("%s (%s)", legend, remark);
    const clab_status status = plot_add(figure, label.text, style, points, count, &page->failure);
    clab_free(points);
    return status;
}

static void show_problem(sheet *page, const json_t *rows, const json_t *all) {
    const char *const *apart = KEYS("label", "precision", "threads");
    const plain_text label = wording_figure("residual");
    json_t *series = results_group(rows, apart);
    for (size_t i = 0; i < CLAB_COUNT_OF(KINDS); i++) {
        const plot figure = {.x = KINDS[i].axis,
                             .y = {label.text, PLOT_LOG, wording_figure_floor("residual"), NULL}};
        const figure_text text = {KINDS[i].name,
                                  KINDS[i].title,
                                  field_text(json_array_get(rows, 0), "problem"),
                                  "Each solver's first run",
                                  KEYS("machine"),
                                  apart};
        figure_show(page, figure, &text, series, all, add_history, &KINDS[i]);
    }
    json_decref(series);
}

void section_convergence(sheet *page) {
    json_t *all = json_array();
    for (size_t i = 0; i < json_array_size(page->machines); i++) {
        const json_t *machine = json_array_get(page->machines, i);
        json_t *groups = results_group(json_object_get(machine, "solves"),
                                       KEYS("problem", "label", "precision", "threads"));
        for (size_t k = 0; k < json_array_size(groups); k++)
            json_array_append_new(all, sum_up(json_array_get(groups, k), machine));
        json_decref(groups);
    }
    json_t *problems = results_group(all, KEYS("problem", "machine"));
    const size_t count = clab_min_size(json_array_size(problems), MOST_PROBLEMS);
    for (size_t i = 0; i < count; i++)
        show_problem(page, json_array_get(problems, i), all);
    sheet_left_out(page, json_array_size(problems) - count, "more such pairs of plots");
    html_table_write(page, COLUMNS, all, MOST_ROWS);
    json_decref(problems);
    json_decref(all);
}
