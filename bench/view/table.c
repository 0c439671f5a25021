#include "view/table.h"

#include <math.h>

text_table table_start(arena *memory) {
    return (text_table){.rows.memory = memory, .digits = USUAL_DIGITS};
}

table_line *table_row(text_table *self) {
    table_line *row = LIST_NEW(&self->rows, table_line);
    row->cells.memory = self->rows.memory;
    return row;
}

static const char *keep(const text_table *self, const char *text) {
    return text[0] ? arena_format(self->rows.memory, "%s", plain_line(text).text) : "";
}

static list *last_cells(const text_table *self) {
    return &((table_line *)self->rows.items[self->rows.count - 1])->cells;
}

table_cell *table_text(text_table *self, const char *heading, const char *text) {
    const table_line *first = self->rows.items[0];
    const table_cell *above = list_at(first->cells, last_cells(self)->count);
    table_cell *added = LIST_NEW(last_cells(self), table_cell);
    *added = (table_cell){.heading = above ? above->heading : keep(self, heading),
                          .text = keep(self, text),
                          .detail = "",
                          .value = NAN};
    return added;
}

static table_cell *add_number(text_table *self, const char *heading, double value,
                              const char *text) {
    table_cell *added = table_text(self, heading, isfinite(value) ? text : "");
    added->value = isfinite(value) ? value : NAN;
    added->traits = COLUMN_NUMERIC;
    return added;
}

table_cell *table_number(text_table *self, const char *heading, double value) {
    return add_number(self, heading, value, wording_digits(value, self->digits).text);
}

table_cell *table_whole(text_table *self, const char *heading, double value) {
    return add_number(self, heading, value, plain_format("%.0f", value).text);
}

table_cell *table_json(text_table *self, const char *heading, const json_t *value) {
    if (json_is_integer(value))
        return table_whole(self, heading, json_number_value(value));
    if (json_is_real(value) || json_is_null(value))
        return table_number(self, heading, json_is_real(value) ? json_real_value(value) : NAN);
    if (json_is_boolean(value))
        return table_text(self, heading, json_is_true(value) ? "yes" : "no");
    return table_text(self, heading, json_is_string(value) ? json_string_value(value) : "");
}

table_cell *table_detail(text_table *self, const char *detail) {
    table_cell *last = last_cells(self)->items[last_cells(self)->count - 1];
    last->detail = keep(self, detail);
    return last;
}

list table_columns(const text_table *self) {
    list shown = {.memory = self->rows.memory};
    const table_line *top = list_at(self->rows, 0);
    for (size_t i = 0; top && i < top->cells.count; i++) {
        table_column column = {.index = i, .first = top->cells.items[i]};
        const char *text = "";
        bool varies = false;
        FOR_EACH(const table_line, row, self->rows) {
            const table_cell *cell = list_at(row->cells, i);
            if (!cell)
                continue;
            column.traits |= cell->traits;
            column.has_details |= cell->detail[0] != '\0';
            text = text[0] ? text : cell->text;
            varies |= cell->text[0] && !same_text(text, cell->text);
        }
        if (column.traits & COLUMN_IF_VARIED ? varies : text[0] != '\0')
            *LIST_NEW(&shown, table_column) = column;
    }
    return shown;
}

table_cell table_cell_at(const table_line *row, const table_column *column) {
    const table_cell *found = list_at(row->cells, column->index);
    table_cell cell = found ? *found : (table_cell){.text = "", .detail = "", .value = NAN};
    if (!cell.text[0] && (cell.traits & COLUMN_NUMERIC))
        cell.text = "-";
    return cell;
}
