/* A series: the figures of each step, as CSV. */
#ifndef CLAB_FORMATS_SERIES_FILE_H
#define CLAB_FORMATS_SERIES_FILE_H

#include "metrics/metrics.h"

#include <stdio.h>

typedef struct series_row {
    uint64_t step;
    double time; /* s */
    double step_ms;
    double contacts; /* manifolds */
    metrics_instant figures;
} series_row;

void series_write_header(FILE *stream);
void series_write_row(FILE *stream, const series_row *row);

/* Fails unless the file has a whole row for each of so many steps. Any number will do for NaN. */
clab_status series_check(const char *path, double steps, clab_error *error);

/* Gives two columns of each row to `take`. An empty cell is NaN. */
typedef clab_status series_taker(void *context, double x, double y, clab_error *error);
clab_status series_read(const char *path, const char *x_column, const char *y_column,
                        series_taker *take, void *context, clab_error *error);

#endif
