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
