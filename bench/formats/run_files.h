/* The files of a run: its trace, contacts and series, as CSV, and its saved state. */
#ifndef CLAB_FORMATS_RUN_FILES_H
#define CLAB_FORMATS_RUN_FILES_H

#include "metrics/contact_points.h"
#include "metrics/metrics.h"

#include <contactlab/world.h>
#include <stdio.h>

/* Writes a comma and then a number, which reads back as the same double, for each value. A NaN
 * does not apply, and leaves its field empty. */
void csv_append_numbers(FILE *stream, const double *values, size_t count);

/* A trace: the state of every body at chosen steps, in full precision. */
void trace_write_header(FILE *stream);
void trace_write_step(FILE *stream, uint64_t step, const clab_bodies *bodies);

/* The contact points of chosen steps. `step` is 0 in a file without that column. `residuals` has
 * one for each point, or is NULL if the solver has none. */
void contacts_write_header(FILE *stream, bool with_steps);
void contacts_write(FILE *stream, uint64_t step, const clab_bodies *bodies,
                    const clab_contacts *contacts, const double *residuals);

/* A series: the figures of each step. */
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

/* A saved state is the bytes of clab_world_save, which carry their own version and checksum.
 * A failure to write is left on the stream. */
clab_status state_write(FILE *stream, const clab_world *world, clab_error *error);

/* The error names the file. */
clab_status state_restore(const char *path, clab_world *world, clab_error *error);

#endif
