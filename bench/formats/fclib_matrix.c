#include "formats/fclib_matrix.h"

#include "base/plain_text.h"

#include <inttypes.h>
#include <string.h>

/* The values of `nz`; any other counts triplets. */
enum { COMPRESSED_COLUMNS = -1, COMPRESSED_ROWS = -2 };

#define MEMBER(group, name) plain_format("%s/%s", group, name).text

/* A matrix as the file has it, under FCLIB's names. */
typedef struct stored {
    const char *group;
    int64_t m, n, nz, nzmax;
    const int64_t *p, *i;
    const double *x;
    int64_t count; /* of entries */
} stored;

static clab_status read_sizes(hdf5_input *file, stored *self, size_t rows, size_t columns) {
    self->m = hdf5_read_integer(file, MEMBER(self->group, "m"));
    self->n = hdf5_read_integer(file, MEMBER(self->group, "n"));
    self->nz = hdf5_read_integer(file, MEMBER(self->group, "nz"));
    self->nzmax = hdf5_read_integer(file, MEMBER(self->group, "nzmax"));
    CLAB_TRY(file->status);
    if (self->m != (int64_t)rows || self->n != (int64_t)columns)
        return CLAB_FAIL(file->error, CLAB_INVALID,
                         "%s is %" PRId64 " by %" PRId64 ", but the vectors need %zu by %zu",
                         self->group, self->m, self->n, rows, columns);
    if (self->nz < COMPRESSED_ROWS)
        return CLAB_FAIL(file->error, CLAB_INVALID, "%s/nz is %" PRId64 ", which names no storage",
                         self->group, self->nz);
    return CLAB_OK;
}

static clab_status read_starts(hdf5_input *file, stored *self) {
    const size_t lines = (size_t)(self->nz == COMPRESSED_COLUMNS ? self->n : self->m);
    self->p = hdf5_read_integers(file, MEMBER(self->group, "p"), hdf5_vector(lines + 1));
    CLAB_TRY(file->status);
    for (size_t k = 0; k <= lines; k++)
        if (k == 0 ? self->p[0] != 0 : self->p[k] < self->p[k - 1])
            return CLAB_FAIL(file->error, CLAB_INVALID, "%s/p must start at 0 and never fall",
                             self->group);
    self->count = self->p[lines];
    return CLAB_OK;
}

static clab_status read_entries(hdf5_input *file, stored *self) {
    self->count = self->nz;
    if (self->nz < 0)
        CLAB_TRY(read_starts(file, self));
    if (self->count > self->nzmax)
        return CLAB_FAIL(file->error, CLAB_INVALID,
                         "%s has %" PRId64 " entries, but nzmax is %" PRId64, self->group,
                         self->count, self->nzmax);
    const hdf5_shape shape = {(size_t)self->count, 1, true};
    if (self->nz >= 0)
        self->p = hdf5_read_integers(file, MEMBER(self->group, "p"), shape);
    self->i = hdf5_read_integers(file, MEMBER(self->group, "i"), shape);
    self->x = hdf5_read_reals(file, MEMBER(self->group, "x"), shape);
    return file->status;
}

static clab_status check_indices(const stored *self, const int64_t *indices, int64_t end,
                                 clab_error *error) {
    for (int64_t k = 0; k < self->count; k++)
        if (indices[k] < 0 || indices[k] >= end)
            return CLAB_FAIL(error, CLAB_INVALID,
                             "entry %" PRId64 " of %s has the index %" PRId64
                             ", outside 0 to %" PRId64,
                             k, self->group, indices[k], end - 1);
    return CLAB_OK;
}

static bool fits(const stored *self, const int64_t *rows, const int64_t *columns) {
    return check_indices(self, rows, self->m, NULL) == CLAB_OK &&
           check_indices(self, columns, self->n, NULL) == CLAB_OK;
}

/* Whether `i` holds the rows. In triplets it does for CSparse and Siconos, and not for FCLIB's
 * header, whose order is taken if only that one fits. */
static clab_status find_orientation(const stored *self, bool *i_is_row, clab_error *error) {
    *i_is_row = self->nz != COMPRESSED_ROWS;
    if (self->nz < 0)
        return check_indices(self, self->i, *i_is_row ? self->m : self->n, error);
    if (!fits(self, self->i, self->p) && fits(self, self->p, self->i)) {
        *i_is_row = false;
        return CLAB_OK;
    }
    CLAB_TRY(check_indices(self, self->i, self->m, error));
    return check_indices(self, self->p, self->n, error);
}

static void list_entries(const stored *self, bool i_is_row, cs_dl *triplets) {
    int64_t line = 0;
    for (int64_t k = 0; k < self->count; k++) {
        while (self->nz < 0 && k >= self->p[line + 1])
            line++;
        const int64_t other = self->nz < 0 ? line : self->p[k];
        cs_dl_entry(triplets, i_is_row ? self->i[k] : other, i_is_row ? other : self->i[k],
                    self->x[k]);
    }
}

clab_status fclib_matrix_read(hdf5_input *file, const char *group, size_t rows, size_t columns,
                              cs_dl **matrix) {
    stored self = {.group = group};
    bool i_is_row = true;
    CLAB_TRY(read_sizes(file, &self, rows, columns));
    CLAB_TRY(read_entries(file, &self));
    CLAB_TRY(find_orientation(&self, &i_is_row, file->error));
    cs_dl *triplets = cs_dl_spalloc(self.m, self.n, self.count, true, true);
    CLAB_TRY(fclib_matrix_made(triplets, file->error));
    list_entries(&self, i_is_row, triplets);
    *matrix = cs_dl_compress(triplets);
    cs_dl_spfree(triplets);
    if (!cs_dl_dupl(*matrix))
        *matrix = cs_dl_spfree(*matrix);
    return fclib_matrix_made(*matrix, file->error);
}

const double *fclib_vector_read(hdf5_input *file, const char *of_contacts,
                                const char *of_equalities, clab_mixed_size size) {
    const size_t rows = size.dimension * size.contacts;
    const double *first = hdf5_read_reals(file, of_contacts, hdf5_vector(rows));
    if (size.equalities == 0)
        return first;
    const double *second = hdf5_read_reals(file, of_equalities, hdf5_vector(size.equalities));
    double *both = hdf5_take(file, clab_mixed_rows(size));
    if (file->status != CLAB_OK)
        return NULL;
    memcpy(both, first, rows * sizeof *both);
    memcpy(both + rows, second, size.equalities * sizeof *both);
    return both;
}

void fclib_vector_write(hdf5_output *file, const char *of_contacts, const char *of_equalities,
                        clab_mixed_size size, const double *values) {
    const size_t rows = size.dimension * size.contacts;
    hdf5_write_reals(file, of_contacts, hdf5_vector(rows), values);
    if (size.equalities > 0)
        hdf5_write_reals(file, of_equalities, hdf5_vector(size.equalities), values + rows);
}

static void list_part(const fclib_part *part, cs_dl *triplets) {
    const cs_dl *matrix = part->matrix;
    for (cs_long_t j = 0; j < matrix->n; j++)
        for (cs_long_t k = matrix->p[j]; k < matrix->p[j + 1]; k++)
            cs_dl_entry(triplets, (cs_long_t)part->row + (part->transposed ? j : matrix->i[k]),
                        (cs_long_t)part->column + (part->transposed ? matrix->i[k] : j),
                        matrix->x[k]);
}

clab_status fclib_matrix_join(const fclib_part *parts, size_t count, size_t rows, size_t columns,
                              cs_dl **matrix, clab_error *error) {
    cs_long_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries += parts[i].matrix->p[parts[i].matrix->n];
    cs_dl *triplets = cs_dl_spalloc((cs_long_t)rows, (cs_long_t)columns, entries, true, true);
    CLAB_TRY(fclib_matrix_made(triplets, error));
    for (size_t i = 0; i < count; i++)
        list_part(&parts[i], triplets);
    *matrix = cs_dl_compress(triplets);
    cs_dl_spfree(triplets);
    return fclib_matrix_made(*matrix, error);
}

static clab_status count_entries(void *context, const clab_matrix_row *row, clab_error *error) {
    size_t *left = context;
    const size_t count = row->dimension * row->dimension * row->count;
    if (count > *left)
        return CLAB_FAIL(error, CLAB_LIMIT, "W has more than %d entries, the limit in a file",
                         HDF5_MAX_NUMBERS);
    *left -= count;
    return CLAB_OK;
}

clab_status fclib_matrix_count(const clab_problem *problem, size_t most, size_t *count,
                               clab_error *error) {
    size_t left = most;
    CLAB_TRY(clab_problem_visit_rows(problem, count_entries, &left, error));
    *count = most - left;
    return CLAB_OK;
}

/* The rows of a matrix are the columns of its transpose. */
static clab_status list_row(void *context, const clab_matrix_row *row, clab_error *error) {
    (void)error;
    cs_dl *transpose = context;
    const size_t n = row->dimension;
    cs_long_t next = transpose->p[n * row->point];
    for (size_t axis = 0; axis < n; axis++) {
        for (size_t entry = 0; entry < n * row->count; entry++, next++) {
            transpose->i[next] = (cs_long_t)(n * (size_t)row->columns[entry / n] + entry % n);
            transpose->x[next] = row->blocks[n * (n * (entry / n) + axis) + entry % n];
        }
        transpose->p[n * row->point + axis + 1] = next;
    }
    return CLAB_OK;
}

void fclib_matrix_write_columns(hdf5_output *file, const char *group, const cs_dl *matrix) {
    _Static_assert(sizeof(cs_long_t) == sizeof(int64_t), "indices are written as they are");
    const hdf5_shape entries = hdf5_vector((size_t)matrix->p[matrix->n]);
    hdf5_write_integer(file, MEMBER(group, "m"), matrix->m);
    hdf5_write_integer(file, MEMBER(group, "n"), matrix->n);
    hdf5_write_integer(file, MEMBER(group, "nz"), COMPRESSED_COLUMNS);
    hdf5_write_integer(file, MEMBER(group, "nzmax"), (int64_t)entries.rows);
    hdf5_write_integers(file, MEMBER(group, "p"), hdf5_vector((size_t)matrix->n + 1),
                        (const int64_t *)matrix->p);
    hdf5_write_integers(file, MEMBER(group, "i"), entries, (const int64_t *)matrix->i);
    hdf5_write_reals(file, MEMBER(group, "x"), entries, matrix->x);
}

/* Rows or columns, from `begin` to before `end`. */
typedef struct range {
    cs_long_t begin, end;
} range;

static clab_status write_part(hdf5_output *file, const char *group, const cs_dl *whole, range rows,
                              range columns, clab_error *error) {
    cs_dl *part = cs_dl_spalloc(rows.end - rows.begin, columns.end - columns.begin,
                                whole->p[columns.end] - whole->p[columns.begin], true, false);
    CLAB_TRY(fclib_matrix_made(part, error));
    cs_long_t next = part->p[0] = 0;
    for (cs_long_t j = columns.begin; j < columns.end; j++) {
        for (cs_long_t k = whole->p[j]; k < whole->p[j + 1]; k++) {
            if (whole->i[k] < rows.begin || whole->i[k] >= rows.end)
                continue;
            part->i[next] = whole->i[k] - rows.begin;
            part->x[next++] = whole->x[k];
        }
        part->p[j - columns.begin + 1] = next;
    }
    fclib_matrix_write_columns(file, group, part);
    cs_dl_spfree(part);
    return CLAB_OK;
}

static clab_status write_parts(hdf5_output *file, const char *group, const cs_dl *whole,
                               clab_mixed_size size, clab_error *error) {
    const range contacts = {0, (cs_long_t)(size.dimension * size.contacts)};
    const range equalities = {contacts.end, (cs_long_t)clab_mixed_rows(size)};
    CLAB_TRY(write_part(file, MEMBER(group, "W"), whole, contacts, contacts, error));
    if (size.equalities == 0)
        return CLAB_OK;
    CLAB_TRY(write_part(file, MEMBER(group, "V"), whole, contacts, equalities, error));
    return write_part(file, MEMBER(group, "R"), whole, equalities, equalities, error);
}

clab_status fclib_matrix_write(hdf5_output *file, const char *group, const clab_problem *problem,
                               clab_error *error) {
    const cs_long_t size = (cs_long_t)clab_vector_length(problem);
    size_t count = 0;
    CLAB_TRY(fclib_matrix_count(problem, HDF5_MAX_NUMBERS, &count, error));
    cs_dl *transpose = cs_dl_spalloc(size, size, (cs_long_t)count, true, false);
    CLAB_TRY(fclib_matrix_made(transpose, error));
    transpose->p[0] = 0;
    clab_status status = clab_problem_visit_rows(problem, list_row, transpose, error);
    cs_dl *columns = status == CLAB_OK ? cs_dl_transpose(transpose, true) : NULL;
    cs_dl_spfree(transpose);
    CLAB_TRY(status);
    CLAB_TRY(fclib_matrix_made(columns, error));
    status = write_parts(file, group, columns, clab_problem_mixed_size(problem), error);
    cs_dl_spfree(columns);
    return status;
}

/* Moves next[point] on for each block in that point's row, and fills the blocks unless they are
 * NULL. Going by columns leaves each row in order. */
static void place_blocks(hdf5_input *file, const cs_dl *matrix, cs_long_t n, size_t *next,
                         int32_t *columns, double *blocks) {
    /* Past each row's last block. */
    cs_long_t *reached = hdf5_take(file, (size_t)(matrix->m / n + 1));
    for (cs_long_t j = 0; reached && j < matrix->n; j++) {
        for (cs_long_t k = matrix->p[j]; k < matrix->p[j + 1]; k++) {
            const cs_long_t point = matrix->i[k] / n;
            next[point] += reached[point] <= j / n;
            reached[point] = j / n + 1;
            if (!blocks)
                continue;
            columns[next[point] - 1] = (int32_t)(j / n);
            double *block = blocks + (size_t)(n * n) * (next[point] - 1);
            block[n * (matrix->i[k] % n) + j % n] = matrix->x[k];
            for (cs_long_t row = j % n; matrix->i[k] == j && j == matrix->n - 1 && row < n; row++)
                block[(n + 1) * row] = matrix->x[k];
        }
    }
}

clab_status fclib_matrix_to_blocks(hdf5_input *file, const cs_dl *matrix, size_t dimension,
                                   clab_matrix *result) {
    const size_t points = ((size_t)matrix->n + dimension - 1) / dimension;
    size_t *first = hdf5_take(file, points + 2);
    CLAB_TRY(file->status);
    /* Counted two places on, and summed, a row's start lies where filling makes it the next's. */
    place_blocks(file, matrix, (cs_long_t)dimension, first + 2, NULL, NULL);
    for (size_t point = 0; point < points; point++)
        first[point + 2] += first[point + 1];
    int32_t *columns = hdf5_take(file, first[points + 1]);
    double *blocks = hdf5_take(file, dimension * dimension * first[points + 1]);
    place_blocks(file, matrix, (cs_long_t)dimension, first + 1, columns, blocks);
    *result = (clab_matrix){points, first, columns, blocks};
    return file->status;
}
