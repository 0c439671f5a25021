#include "formats/run_files.h"

#include "common/memory.h"
#include "common/text.h"
#include "formats/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void csv_append_numbers(FILE *stream, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char text[CLAB_NUMBER_SIZE];
        (void)fputc(',', stream);
        if (!isnan(values[i]))
            (void)fputs(clab_format_number(values[i], text), stream);
    }
}

void trace_write_header(FILE *stream) {
    (void)fputs("step,body,x,y,angle,vx,vy,omega\n", stream);
}

/* 17 digits always read back as the same double, and a trace is too long to look for fewer. */
void trace_write_step(FILE *stream, uint64_t step, const clab_bodies *bodies) {
    for (size_t i = 0; i < bodies->count; i++)
        (void)fprintf(stream, "%" PRIu64 ",%zu,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g\n", step, i,
                      bodies->x[i], bodies->y[i], bodies->angle[i], bodies->vx[i], bodies->vy[i],
                      bodies->omega[i]);
}

static void write_point(FILE *stream, const contact_point *point, double residual) {
    const double numbers[] = {point->position.x,      point->position.y, point->normal.x,
                              point->normal.y,        point->depth,      point->normal_impulse,
                              point->tangent_impulse, point->friction};
    (void)fprintf(stream, "%d,%d,%d,%d,%d", point->body_a, point->body_b, point->shape_a,
                  point->shape_b, point->feature);
    csv_append_numbers(stream, numbers, CLAB_COUNT_OF(numbers));
    (void)fprintf(stream, ",%s", point_state_name(point->state));
    csv_append_numbers(stream, &residual, 1);
    (void)fputc('\n', stream);
}

void contacts_write_header(FILE *stream, bool with_steps) {
    (void)fprintf(stream,
                  "%sbody_a,body_b,shape_a,shape_b,feature,x,y,normal_x,normal_y,depth,"
                  "normal_impulse,tangent_impulse,friction,state,residual\n",
                  with_steps ? "step," : "");
}

void contacts_write(FILE *stream, uint64_t step, const clab_bodies *bodies,
                    const clab_contacts *contacts, const double *residuals) {
    for (size_t i = 0; i < contacts->count; i++) {
        for (int32_t p = contacts->first_point[i]; p < contacts->first_point[i + 1]; p++) {
            const contact_point point = contact_point_at(bodies, contacts, i, p);
            if (step > 0)
                (void)fprintf(stream, "%" PRIu64 ",", step);
            write_point(stream, &point, residuals ? residuals[p] : NAN);
        }
    }
}

/* A series' columns after `step`. Each is a double in the row. */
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

clab_status series_check(const char *path, double steps, clab_error *error) {
    FILE *stream = fopen(path, "r");
    if (!stream)
        return file_cannot_read(path, error);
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
        return file_cannot_read(path, error);
    char line[LINE_MAX];
    const char *header = fgets(line, sizeof line, stream);
    const size_t x = find_column(header, x_column), y = find_column(header, y_column);
    clab_status status = CLAB_OK;
    while (status == CLAB_OK && fgets(line, sizeof line, stream))
        status = take(context, number_in(cell_at(line, x)), number_in(cell_at(line, y)), error);
    (void)fclose(stream);
    return status;
}

clab_status state_write(FILE *stream, const clab_world *world, clab_error *error) {
    const size_t size = clab_world_save_size(world);
    unsigned char *bytes = NULL;
    CLAB_TRY(CLAB_ALLOCATE(bytes, size, error));
    const clab_status status = clab_world_save(world, bytes, size, error);
    if (status == CLAB_OK)
        (void)fwrite(bytes, 1, size, stream);
    clab_free(bytes);
    return status;
}

/* The file is mapped, so that a huge wrong one is refused without being read. */
static clab_status restore_from(int descriptor, clab_world *world, clab_error *error) {
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return CLAB_FAIL(error, CLAB_IO, "%s", strerror(errno));
    if (!S_ISREG(file.st_mode))
        return CLAB_FAIL(error, CLAB_INVALID, "it is not a regular file");
    const size_t size = (size_t)file.st_size;
    if (size == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "the file is empty");
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return CLAB_FAIL(error, CLAB_IO, "%s", strerror(errno));
    const clab_status status = clab_world_restore(world, bytes, size, error);
    (void)munmap(bytes, size);
    return status;
}

clab_status state_restore(const char *path, clab_world *world, clab_error *error) {
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const clab_status status = restore_from(descriptor, world, error);
    if (descriptor >= 0)
        (void)close(descriptor);
    if (status != CLAB_OK)
        clab_error_prefix(error, "cannot restore the state in '%s'", path);
    return status;
}
