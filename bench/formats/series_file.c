#include "formats/series_file.h"

#include "common/memory.h"
#include "formats/csv_numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The columns after `step`. Each is a double in the row. */
static const struct {
    const char *name;
    size_t offset;
} columns[] = {
    {"time", offsetof(series_row, time)},
    {"step_ms", offsetof(series_row, step_ms)},
    {"contacts", offsetof(series_row, contacts)},
    {"drift_max", offsetof(series_row, figures.drift.max)},
    {"drift_sag", offsetof(series_row, figures.drift.sag)},
    {"drift_lateral", offsetof(series_row, figures.drift.lateral)},
    {"drift_tilt", offsetof(series_row, figures.drift.tilt)},
    {"jitter_linear", offsetof(series_row, figures.jitter.linear)},
    {"jitter_angular", offsetof(series_row, figures.jitter.angular)},
    {"energy", offsetof(series_row, figures.energy)},
};

void series_write_header(FILE *stream) {
    (void)fputs("step", stream);
    for (size_t i = 0; i < CLAB_COUNT_OF(columns); i++)
        (void)fprintf(stream, ",%s", columns[i].name);
    (void)fputc('\n', stream);
}

void series_write_row(FILE *stream, const series_row *row) {
    (void)fprintf(stream, "%" PRIu64, row->step);
    for (size_t i = 0; i < CLAB_COUNT_OF(columns); i++)
        csv_append_numbers(stream, (const double *)((const char *)row + columns[i].offset), 1);
    (void)fputc('\n', stream);
}

static clab_status cannot_read(const char *path, clab_error *error) {
    return CLAB_FAIL(error, CLAB_IO, "cannot read '%s': %s", path, strerror(errno));
}

clab_status series_check(const char *path, double steps, clab_error *error) {
    FILE *stream = fopen(path, "r");
    if (!stream)
        return cannot_read(path, error);
    char line[LINE_MAX];
    double rows = -1;
    while (fgets(line, sizeof line, stream) && strchr(line, '\n'))
        rows++;
    (void)fclose(stream);
    if (rows == steps || (isnan(steps) && rows >= 0))
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_INVALID, "'%s' is damaged: it has %.0f whole rows for %.0f steps",
                     path, fmax(rows, 0), steps);
}

/* NULL past the last. Cells hold names and numbers only, so none is quoted. */
static const char *cell_at(const char *row, size_t column) {
    for (; row && column > 0; column--)
        row = strchr(row, ',') ? strchr(row, ',') + 1 : NULL;
    return row;
}

/* Past the last, if there is no such column. */
static size_t find_column(const char *header, const char *name) {
    size_t column = 0;
    for (const char *cell; (cell = cell_at(header, column)); column++)
        if (strcspn(cell, ",\r\n") == strlen(name) && strncmp(cell, name, strlen(name)) == 0)
            break;
    return column;
}

static double number_in(const char *cell) {
    char *end = NULL;
    const double value = cell ? strtod(cell, &end) : NAN;
    return end != cell ? value : NAN;
}

clab_status series_read(const char *path, const char *x_column, const char *y_column,
                        series_taker *take, void *context, clab_error *error) {
    FILE *stream = fopen(path, "r");
    if (!stream)
        return cannot_read(path, error);
    char line[LINE_MAX];
    const char *header = fgets(line, sizeof line, stream);
    const size_t x = find_column(header, x_column), y = find_column(header, y_column);
    clab_status status = CLAB_OK;
    while (status == CLAB_OK && fgets(line, sizeof line, stream))
        status = take(context, number_in(cell_at(line, x)), number_in(cell_at(line, y)), error);
    (void)fclose(stream);
    return status;
}
