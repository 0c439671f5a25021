/* Reads back the per-step figures that a run wrote. */
#ifndef CLAB_REPORT_SERIES_READER_H
#define CLAB_REPORT_SERIES_READER_H

#include "plot/plot.h"

/* One point for each row; an empty cell is NaN. Start as zeros. */
typedef struct series_columns {
    plot_point *points; /* for clab_free, after a failure too */
    size_t count;
} series_columns;

clab_status series_read(const char *path, const char *x_column, const char *y_column,
                        series_columns *columns, clab_error *error);

#endif
