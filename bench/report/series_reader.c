#include "report/series_reader.h"

#include "common/memory.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* NULL after the last. Cells hold names and numbers only, so none is quoted. */
static const char *next_cell(const char *cell) {
    const char *comma = strchr(cell, ',');
    return comma ? comma + 1 : NULL;
}

static clab_status find_column(const char *header, const char *name, size_t *column,
                               clab_error *error) {
    *column = 0;
    for (const char *cell = header; cell; cell = next_cell(cell), ++*column)
        if (strcspn(cell, ",\r\n") == strlen(name) && strncmp(cell, name, strlen(name)) == 0)
            return CLAB_OK;
    return CLAB_FAIL(error, CLAB_INVALID, "it has no column '%s'", name);
}

static double number_in(const char *row, size_t column) {
    for (; row && column > 0; column--)
        row = next_cell(row);
    if (!row)
        return NAN;
    char *end = NULL;
    const double value = strtod(row, &end);
    return end > row ? value : NAN;
}

static clab_status read_rows(FILE *stream, const char *x_name, const char *y_name,
                             series_columns *columns, clab_error *error) {
    char line[LINE_MAX];
    size_t x = 0;
    size_t y = 0;
    if (!fgets(line, sizeof line, stream))
        return CLAB_FAIL(error, CLAB_INVALID, "it is empty");
    CLAB_TRY(find_column(line, x_name, &x, error));
    CLAB_TRY(find_column(line, y_name, &y, error));
    while (fgets(line, sizeof line, stream)) {
        CLAB_TRY(CLAB_RESERVE(columns->points, columns->count + 1, error));
        columns->points[columns->count++] = (plot_point){number_in(line, x), number_in(line, y)};
    }
    return ferror(stream) ? CLAB_FAIL(error, CLAB_IO, "%s", strerror(errno)) : CLAB_OK;
}

clab_status series_read(const char *path, const char *x_column, const char *y_column,
                        series_columns *columns, clab_error *error) {
    FILE *stream = fopen(path, "re");
    const clab_status status = stream ? read_rows(stream, x_column, y_column, columns, error)
                                      : CLAB_FAIL(error, CLAB_IO, "%s", strerror(errno));
    if (stream)
        (void)fclose(stream);
    if (status != CLAB_OK)
        clab_error_prefix(error, "cannot read '%s'", path);
    return status;
}
