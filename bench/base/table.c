#include "base/table.h"

#include "base/plain_text.h"

#include <math.h>
#include <stdbool.h>

enum {
    COLUMN_GAP = 2,
    /* Numbers between these powers of ten are easier to read without an exponent. */
    LEAST_PLAIN_EXPONENT = -4,
    GREATEST_PLAIN_EXPONENT = 6
};

typedef struct table_shape {
    const table_layout *layout;
    size_t count;
    int widths[TABLE_MAX_COLUMNS];
    bool numeric[TABLE_MAX_COLUMNS];
} table_shape;

static plain_text real_text(double value, int digits) {
    if (value == 0)
        return plain_format("0");
    const int exponent = (int)floor(log10(fabs(value)));
    if (exponent < LEAST_PLAIN_EXPONENT || exponent > GREATEST_PLAIN_EXPONENT)
        return plain_format("%.*e", digits - 1, value);
    return plain_format("%.*f", exponent < digits ? digits - 1 - exponent : 0, value);
}

static plain_text cell_text(const table_shape *shape, const json_t *row, size_t column) {
    const json_t *value = json_object_get(row, shape->layout->columns[column].key);
    if (json_is_string(value))
        return plain_line(json_string_value(value));
    if (json_is_integer(value))
        return plain_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return real_text(json_real_value(value), shape->layout->digits);
    if (json_is_boolean(value))
        return plain_format("%s", json_is_true(value) ? "yes" : "no");
    return plain_format("%s", value ? "-" : "");
}

static void widen(table_shape *shape, const json_t *row) {
    for (size_t i = 0; i < shape->count; i++) {
        const int width = plain_width(cell_text(shape, row, i).text);
        if (width > shape->widths[i])
            shape->widths[i] = width;
        const json_t *value = json_object_get(row, shape->layout->columns[i].key);
        shape->numeric[i] |= json_is_number(value) || json_is_null(value);
    }
}

/* Spaces are owed until some text follows, so that no line ends in them. */
static void print_row(FILE *stream, const table_shape *shape, const json_t *row) {
    int owed = shape->layout->indent;
    for (size_t i = 0; i < shape->count; i++) {
        const plain_text cell = cell_text(shape, row, i);
        const int slack = shape->widths[i] - plain_width(cell.text);
        const int before = shape->numeric[i] ? slack : 0;
        owed += before;
        if (cell.text[0]) {
            fprintf(stream, "%*s%s", owed, "", cell.text);
            owed = 0;
        }
        owed += slack - before + COLUMN_GAP;
    }
    fputc('\n', stream);
}

/* The headings and the units, as rows like the others. */
static json_t *head_rows(const table_shape *shape) {
    json_t *lines[] = {json_object(), json_object()};
    json_t *rows = json_array();
    for (size_t line = 0; line < 2; line++) {
        for (size_t i = 0; i < shape->count; i++) {
            const table_column *column = &shape->layout->columns[i];
            const char *texts[] = {column->heading ? column->heading : column->key, column->unit};
            if (texts[line] && texts[line][0])
                json_object_set_new(lines[line], column->key, json_string(texts[line]));
        }
        if (json_object_size(lines[line]) > 0)
            json_array_append(rows, lines[line]);
        json_decref(lines[line]);
    }
    return rows;
}

void table_print(FILE *stream, const table_layout *layout, const json_t *rows) {
    table_shape shape = {.layout = layout};
    while (shape.count < TABLE_MAX_COLUMNS && layout->columns[shape.count].key)
        shape.count++;
    json_t *lines = head_rows(&shape);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append(lines, json_array_get(rows, i));
    for (size_t i = 0; i < json_array_size(lines); i++)
        widen(&shape, json_array_get(lines, i));
    for (size_t i = 0; i < json_array_size(lines); i++)
        print_row(stream, &shape, json_array_get(lines, i));
    json_decref(lines);
}

void table_add_column(table_layout *layout, table_column column) {
    for (size_t i = 0; i + 1 < TABLE_MAX_COLUMNS; i++)
        if (!layout->columns[i].key) {
            layout->columns[i] = column;
            return;
        }
}
