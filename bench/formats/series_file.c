#include "formats/series_file.h"

#include "common/memory.h"
#include "formats/csv_numbers.h"

#include <inttypes.h>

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
