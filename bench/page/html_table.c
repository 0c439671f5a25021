#include "page/html_table.h"

#include "common/memory.h"
#include "formats/html_text.h"
#include "page/rows.h"
#include "page/wording.h"
#include "plot/plot_palette.h"

#include <stdint.h>

typedef struct cell {
    plain_text text, detail;
} cell;

/* A row may explain a value under the key KEY_detail. */
static cell value_cell(const json_t *row, const char *key) {
    return (cell){wording_value(json_object_get(row, key)),
                  plain_line(field_text(row, plain_format("%s_detail", key).text))};
}

static cell estimate_cell(const json_t *row, const char *key) {
    return (cell){wording_value(json_object_get(row, key)), wording_interval(row, key)};
}

static cell stood_cell(const json_t *row, const char *key) {
    (void)key;
    cell made = {
        plain_format("%.0f of %.0f", field_number(row, "stood"), field_number(row, "samples")),
        {""}};
    if (row_has(row, "stood_share") && field_number(row, "samples") > 1)
        made.detail = plain_format("%.0f to %.0f%%", 100 * field_number(row, "stood_share_low"),
                                   100 * field_number(row, "stood_share_high"));
    return made;
}

static cell place_cell(const json_t *row, const char *key) {
    return (cell){row_has(row, key) ? wording_value(json_object_get(row, key)) : plain_line("-"),
                  wording_tie(row)};
}

/* The parameters of a tuned setting, with room to break the line. */
static plain_text describe_tuned(const json_t *row, const json_t *edges) {
    plain_text text = {""};
    for (const char *rest = strchr(field_text(row, "solver"), ':'); rest;
         rest = strchr(rest + 1, ','))
        text = wording_join(text.text,
                            plain_format("%.*s", (int)strcspn(rest + 1, ","), rest + 1).text);
    for (size_t i = 0; i < json_array_size(edges); i++)
        text = plain_format("%s%s%s", text.text, i == 0 ? "; at an end of its range: " : ", ",
                            wording_value(json_array_get(edges, i)).text);
    return plain_line(text.text);
}

static cell fit_cell(const json_t *row, const char *key) {
    const json_t *fit = json_object_get(row, key);
    cell made = {{""}, {""}};
    if (row_has(fit, "tuned_for"))
        made.text = plain_line("tuned");
    if (row_has(fit, "parameter"))
        made.text = plain_format("%s=%s", field_text(fit, "parameter"),
                                 wording_value(json_object_get(fit, "value")).text);
    if (row_says(fit, "outcome", "over") || row_says(fit, "outcome", "under"))
        made.detail = plain_line(row_says(fit, "outcome", "over") ? "its least" : "its most");
    if (row_has(fit, "tuned_for"))
        made.detail = describe_tuned(row, json_object_get(fit, "edges"));
    return made;
}

static cell remarks_cell(const json_t *row, const char *key) {
    (void)key;
    return (cell){wording_remarks(row), {""}};
}

static cell (*const CELLS[])(const json_t *row, const char *key) = {
    [CELL_VALUE] = value_cell,       [CELL_IF_VARIED] = value_cell, [CELL_SOLVER] = value_cell,
    [CELL_ESTIMATE] = estimate_cell, [CELL_STOOD] = stood_cell,     [CELL_PLACE] = place_cell,
    [CELL_FIT] = fit_cell,           [CELL_REMARKS] = remarks_cell};

static bool is_shown(const html_column *column, const json_t *rows, size_t count) {
    if (column->kind == CELL_IF_VARIED)
        return rows_differ(rows, column->key);
    for (size_t i = 0; i < count; i++)
        if (CELLS[column->kind](json_array_get(rows, i), column->key).text.text[0])
            return true;
    return false;
}

static bool is_numeric(const html_column *column, const json_t *rows) {
    return column->kind == CELL_PLACE ||
           json_is_number(json_object_get(rows_first_with(rows, column->key), column->key));
}

static void write_cell(const sheet *page, const html_column *column, bool numeric,
                       const json_t *row) {
    FILE *stream = page->stream;
    const cell made = CELLS[column->kind](row, column->key);
    const double value = field_number(row, column->key);
    fputs(numeric                        ? "<td class=n"
          : column->kind == CELL_REMARKS ? "<td class=remark"
                                         : "<td",
          stream);
    if (!isnan(value))
        fprintf(stream, " data-value=%.6g", value);
    fputc('>', stream);
    if (column->kind == CELL_SOLVER)
        fprintf(stream, "<i style=\"background:%s\"></i>", plot_color(sheet_family(page, row)));
    html_write_text(stream, made.text.text[0] || !numeric ? made.text.text : "-");
    if (made.detail.text[0])
        sheet_element(page, "small", made.detail.text);
    fputs("</td>", stream);
}

void html_table_write(const sheet *page, const html_column *columns, const json_t *rows,
                      size_t most_rows) {
    const size_t count = clab_min_size(json_array_size(rows), most_rows);
    if (count == 0)
        return;
    uint64_t shown = 0, numeric = 0; /* a bit for each column */
    fputs("<div class=\"table\"><table class=\"sortable\">\n<thead><tr>", page->stream);
    for (size_t i = 0; columns[i].key; i++) {
        shown |= (uint64_t)is_shown(&columns[i], rows, count) << i;
        numeric |= (uint64_t)is_numeric(&columns[i], rows) << i;
        if (shown >> i & 1)
            sheet_element(page, numeric >> i & 1 ? "th scope=col class=n" : "th scope=col",
                          columns[i].heading);
    }
    fputs("</tr></thead><tbody>\n", page->stream);
    for (size_t k = 0; k < count; k++) {
        const json_t *row = json_array_get(rows, k);
        fputs(field_number(row, "place") == 1 ? "<tr class=first>" : "<tr>", page->stream);
        for (size_t i = 0; columns[i].key; i++)
            if (shown >> i & 1)
                write_cell(page, &columns[i], numeric >> i & 1, row);
        fputs("</tr>\n", page->stream);
    }
    fputs("</tbody></table></div>\n", page->stream);
    sheet_left_out(page, json_array_size(rows) - count, "more rows");
}
