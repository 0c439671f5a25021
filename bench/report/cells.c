#include "report/cells.h"

#include "plot/plot.h"

#include "metrics/figures.h"

#include <math.h>

table_cell *cell_solver(text_table *table, const run_keys *row) {
    table_cell *cell = table_text(table, "solver", row->label);
    cell->color = plot_color(row->color);
    cell->traits = COLUMN_NAME;
    return cell;
}

static const char PATH[] = "path";

table_cell *cell_path(text_table *table, const char *path) {
    table_cell *cell = table_text(table, PATH, path);
    cell->meaning = "how the solver ran: in vector lanes, in one lane of the same kernel (scalar), "
                    "in plain C, or as a whole engine";
    return cell;
}

static bool has_path(const text_table *table, const char *path) {
    FOR_EACH(const table_line, row, table->rows)
        FOR_EACH(const table_cell, cell, row->cells)
            if (same_text(cell->heading, PATH) && same_text(cell->text, path))
                return true;
    return false;
}

void warn_of_paths(view *out, const text_table *table) {
    if (has_path(table, "vector") && (has_path(table, "plain") || has_path(table, "scalar")))
        view_say(out, VIEW_TEXT,
                 "The paths differ: vector lanes are several times as fast as plain C or one lane, "
                 "whatever the method. --isa scalar gives every solver one lane.");
}

void cells_of_keys(text_table *table, const run_keys *row, key_set keys) {
    FOR_EACH_KEY(key, keys) {
        table_cell *cell =
            table_text(table, key == KEY_DT ? "dt (s)" : key_name(key), key_value(row, key).text);
        cell->traits = COLUMN_IF_VARIED;
        cell->value = key == KEY_DT ? row->dt : NAN;
    }
}

table_cell *cell_estimate(text_table *table, const char *heading, estimate value) {
    table_number(table, heading, value.value);
    const bool has_interval = isfinite(value.value) && value.low < value.high;
    return table_detail(table, has_interval
                                   ? plain_format("%s to %s", wording_number(value.low).text,
                                                  wording_number(value.high).text)
                                         .text
                                   : "");
}

table_cell *cell_figure(text_table *table, const char *key, double value) {
    const figure *known = figure_named(key);
    table_cell *cell = (known->traits & FIGURE_WHOLE && value == round(value)
                            ? table_whole
                            : table_number)(table, figure_words(key).text, value);
    cell->meaning = known->meaning;
    return cell;
}

table_cell *cell_share(text_table *table, const char *heading, size_t part, size_t whole) {
    table_cell *cell = table_text(table, heading, plain_format("%zu of %zu", part, whole).text);
    cell->value = (double)part / (double)whole;
    cell->traits = COLUMN_NUMERIC;
    return cell;
}

static const char *unit_of(const char *key) {
    return figure_named(key) ? figure_named(key)->unit : "";
}

plain_text figure_words(const char *key) {
    return unit_of(key)[0] ? plain_format("%s (%s)", key, unit_of(key)) : plain_line(key);
}

plain_text figure_amount(const char *key, double value) {
    return plain_format("%s%s%s", wording_number(value).text, unit_of(key)[0] ? " " : "",
                        unit_of(key));
}

plain_text setting_words(const char *spec) {
    plain_text words = {""};
    for (const char *rest = strchr(spec, ':'); rest; rest = strchr(rest + 1, ','))
        words = wording_join(words.text,
                             plain_format("%.*s", (int)strcspn(rest + 1, ","), rest + 1).text);
    return words;
}

double figure_floor(const char *key) {
    static const double USUAL_FLOOR = 1e-9;
    return figure_named(key) ? figure_named(key)->floor : USUAL_FLOOR;
}
