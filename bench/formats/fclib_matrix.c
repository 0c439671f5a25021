#include "formats/fclib_matrix.h"

#include "instrumentation.h"

#include <inttypes.h>
#include <stdio.h>

/* The values of `nz`; any other counts triplets. */
enum { COMPRESSED_COLUMNS = -1, COMPRESSED_ROWS = -2 };
enum { BLOCK = 4, NAME_SIZE = 64 };

typedef struct member_name {
    char text[NAME_SIZE];
} member_name;

static member_name member(const char *group, const char *name) {
    member_name joined;
    (void)snprintf(joined.text, sizeof joined.text, "%s/%s", group, name);
    return joined;
}

/* A matrix as the file has it, under FCLIB's names. */
typedef struct stored {
    const char *group;
    int64_t m, n, nz, nzmax;
    const int64_t *p, *i;
    const double *x;
    int64_t count; /* of entries */
} stored;

static clab_status read_sizes(hdf5_input *file, stored *self, size_t rows, size_t columns,
                              clab_error *error) {
    CLAB_TRY(hdf5_read_integer(file, member(self->group, "m").text, &self->m, error));
    CLAB_TRY(hdf5_read_integer(file, member(self->group, "n").text, &self->n, error));
    CLAB_TRY(hdf5_read_integer(file, member(self->group, "nz").text, &self->nz, error));
    CLAB_TRY(hdf5_read_integer(file, member(self->group, "nzmax").text, &self->nzmax, error));
    if (self->m != (int64_t)rows || self->n != (int64_t)columns)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "%s is %" PRId64 " by %" PRId64 ", but the vectors need %zu by %zu",
                         self->group, self->m, self->n, rows, columns);
    if (self->nz < COMPRESSED_ROWS)
        return CLAB_FAIL(error, CLAB_INVALID, "%s/nz is %" PRId64 ", which names no storage",
                         self->group, self->nz);
    return CLAB_OK;
}

static clab_status read_starts(hdf5_input *file, stored *self, clab_error *error) {
    const size_t lines = (size_t)(self->nz == COMPRESSED_COLUMNS ? self->n : self->m);
    CLAB_TRY(hdf5_read_integers(file, member(self->group, "p").text, hdf5_vector(lines + 1),
                                &self->p, error));
    for (size_t k = 0; k <= lines; k++)
        if (k == 0 ? self->p[0] != 0 : self->p[k] < self->p[k - 1])
            return CLAB_FAIL(error, CLAB_INVALID, "%s/p must start at 0 and never fall",
                             self->group);
    self->count = self->p[lines];
    return CLAB_OK;
}

static clab_status read_entries(hdf5_input *file, stored *self, clab_error *error) {
    self->count = self->nz;
    if (self->nz < 0)
        CLAB_TRY(read_starts(file, self, error));
    if (self->count > self->nzmax)
        return CLAB_FAIL(error, CLAB_INVALID, "%s has %" PRId64 " entries, but nzmax is %" PRId64,
                         self->group, self->count, self->nzmax);
    const hdf5_shape shape = {(size_t)self->count, 1, true};
    if (self->nz >= 0)
        CLAB_TRY(hdf5_read_integers(file, member(self->group, "p").text, shape, &self->p, error));
    CLAB_TRY(hdf5_read_integers(file, member(self->group, "i").text, shape, &self->i, error));
    return hdf5_read_reals(file, member(self->group, "x").text, shape, &self->x, error);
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

static clab_status check_triplets(const stored *self, const int64_t *rows, const int64_t *columns,
                                  clab_error *error) {
    CLAB_TRY(check_indices(self, rows, self->m, error));
    return check_indices(self, columns, self->n, error);
}

/* Whether `i` holds the rows. In triplets it does for CSparse and Siconos, and not for FCLIB's
 * header, whose order is taken if only that one fits. */
static clab_status find_orientation(const stored *self, bool *i_is_row, clab_error *error) {
    *i_is_row = self->nz != COMPRESSED_ROWS;
    if (self->nz < 0)
        return check_indices(self, self->i, *i_is_row ? self->m : self->n, error);
    if (check_triplets(self, self->i, self->p, NULL) == CLAB_OK)
        return CLAB_OK;
    *i_is_row = false;
    if (check_triplets(self, self->p, self->i, NULL) == CLAB_OK)
        return CLAB_OK;
    return check_triplets(self, self->i, self->p, error);
}

static void list_entries(const stored *self, bool i_is_row, cs_dl *triplets) {
    int64_t line = 0;
    for (int64_t k = 0; k < self->count; k++) {
        while (self->nz < 0 && k >= self->p[line + 1])
            line++;
        const int64_t other = self->nz < 0 ? line : self->p[k];
        triplets->i[k] = i_is_row ? self->i[k] : other;
        triplets->p[k] = i_is_row ? other : self->i[k];
        triplets->x[k] = self->x[k];
    }
    triplets->nz = self->count;
}

clab_status fclib_matrix_read(hdf5_input *file, const char *group, size_t rows, size_t columns,
                              cs_dl **matrix, clab_error *error) {
    stored self = {.group = group};
    bool i_is_row = true;
    CLAB_TRY(read_sizes(file, &self, rows, columns, error));
    CLAB_TRY(read_entries(file, &self, error));
    CLAB_TRY(find_orientation(&self, &i_is_row, error));
    cs_dl *triplets = cs_dl_spalloc(self.m, self.n, self.count, true, true);
    CLAB_TRY(fclib_matrix_made(triplets, error));
    list_entries(&self, i_is_row, triplets);
    *matrix = cs_dl_compress(triplets);
    cs_dl_spfree(triplets);
    if (!cs_dl_dupl(*matrix))
        *matrix = cs_dl_spfree(*matrix);
    return fclib_matrix_made(*matrix, error);
}

static clab_status count_entries(void *context, const clab_matrix_row *row, clab_error *error) {
    size_t *count = context;
    *count += BLOCK * row->count;
    if (*count > HDF5_MAX_NUMBERS)
        return CLAB_FAIL(error, CLAB_LIMIT, "W has more than %d entries, the limit in a file",
                         HDF5_MAX_NUMBERS);
    return CLAB_OK;
}

/* The rows of a matrix are the columns of its transpose. */
static clab_status list_row(void *context, const clab_matrix_row *row, clab_error *error) {
    (void)error;
    cs_dl *transpose = context;
    cs_long_t next = transpose->p[2 * row->point];
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t entry = 0; entry < 2 * row->count; entry++, next++) {
            transpose->i[next] = 2 * (cs_long_t)row->columns[entry / 2] + (cs_long_t)(entry % 2);
            transpose->x[next] = row->blocks[BLOCK * (entry / 2) + 2 * axis + entry % 2];
        }
        transpose->p[2 * row->point + axis + 1] = next;
    }
    return CLAB_OK;
}

static void write_columns(hdf5_output *file, const char *group, const cs_dl *matrix) {
    _Static_assert(sizeof(cs_long_t) == sizeof(int64_t), "indices are written as they are");
    const hdf5_shape entries = hdf5_vector((size_t)matrix->p[matrix->n]);
    hdf5_write_integer(file, member(group, "m").text, matrix->m);
    hdf5_write_integer(file, member(group, "n").text, matrix->n);
    hdf5_write_integer(file, member(group, "nz").text, COMPRESSED_COLUMNS);
    hdf5_write_integer(file, member(group, "nzmax").text, (int64_t)entries.rows);
    hdf5_write_integers(file, member(group, "p").text, hdf5_vector((size_t)matrix->n + 1),
                        (const int64_t *)matrix->p);
    hdf5_write_integers(file, member(group, "i").text, entries, (const int64_t *)matrix->i);
    hdf5_write_reals(file, member(group, "x").text, entries, matrix->x);
}

clab_status fclib_matrix_write(hdf5_output *file, const char *group, const clab_problem *problem,
                               clab_error *error) {
    const cs_long_t size = 2 * (cs_long_t)clab_problem_point_count(problem);
    size_t count = 0;
    CLAB_TRY(clab_problem_visit_rows(problem, count_entries, &count, error));
    cs_dl *transpose = cs_dl_spalloc(size, size, (cs_long_t)count, true, false);
    CLAB_TRY(fclib_matrix_made(transpose, error));
    transpose->p[0] = 0;
    const clab_status status = clab_problem_visit_rows(problem, list_row, transpose, error);
    cs_dl *columns = status == CLAB_OK ? cs_dl_transpose(transpose, true) : NULL;
    cs_dl_spfree(transpose);
    CLAB_TRY(status);
    CLAB_TRY(fclib_matrix_made(columns, error));
    write_columns(file, group, columns);
    cs_dl_spfree(columns);
    return CLAB_OK;
}

/* Merges a point's two rows, whose columns ascend, into its row of blocks. */
static clab_status merge_rows(const cs_dl *transpose, size_t point, fclib_blocks *store,
                              clab_error *error) {
    const cs_long_t *end = transpose->p + 2 * point + 1;
    cs_long_t at[2] = {end[-1], end[0]};
    const size_t start = store->first_block[point];
    size_t next = start;
    while (at[0] < end[0] || at[1] < end[1]) {
        const bool tangent =
            at[0] == end[0] || (at[1] < end[1] && transpose->i[at[1]] < transpose->i[at[0]]);
        const cs_long_t column = transpose->i[at[tangent]];
        if (next == start || store->columns[next - 1] != column / 2) {
            CLAB_TRY(CLAB_RESERVE(store->columns, next + 1, error));
            CLAB_TRY(CLAB_RESERVE(store->blocks, BLOCK * (next + 1), error));
            for (size_t k = 0; k < BLOCK; k++)
                store->blocks[BLOCK * next + k] = 0;
            store->columns[next++] = (int32_t)(column / 2);
        }
        double *block = store->blocks + BLOCK * (next - 1);
        block[2 * tangent + column % 2] = transpose->x[at[tangent]++];
    }
    store->first_block[point + 1] = next;
    return CLAB_OK;
}

clab_status fclib_matrix_to_blocks(const cs_dl *matrix, fclib_blocks *store, clab_error *error) {
    const size_t points = (size_t)matrix->n / 2;
    CLAB_TRY(CLAB_ALLOCATE(store->first_block, points + 1, error));
    cs_dl *transpose = cs_dl_transpose(matrix, true);
    clab_status status = fclib_matrix_made(transpose, error);
    for (size_t point = 0; status == CLAB_OK && point < points; point++)
        status = merge_rows(transpose, point, store, error);
    cs_dl_spfree(transpose);
    return status;
}

void fclib_blocks_release(fclib_blocks *store) {
    clab_free(store->first_block);
    clab_free(store->columns);
    clab_free(store->blocks);
}
