/* With the sparse Cholesky factorisation P M P^T = L L^T and Y = L^-1 P H, W = Y^T Y and
 * q = Y^T L^-1 P f + w. A block-diagonal M needs no case of its own: its factor stays so. */
#include "common/memory.h"
#include "formats/fclib_matrix.h"

#include <math.h>
#include <string.h>

/* Multiplications in each of the three stages: some tens of seconds. */
static const double MAX_WORK = 2e10;

/* Of |Mij - Mji| / sqrt(Mii Mjj). It lets the rounding of single precision pass. */
static const double SYMMETRY_TOLERANCE = 1e-6;

enum { MINIMUM_DEGREE_ORDER = 1 };

typedef struct reduction {
    clab_error *error;
    size_t size; /* of M */
    cs_dl *mass, *jacobian;
    cs_dls *symbolic;
    cs_dln *numeric;
    cs_dl *scaled, *scaled_transpose; /* Y and Y^T */
    double *column;                   /* scratch of M's size */
    cs_long_t *pattern;               /* and of twice that */
} reduction;

static clab_status check_cost(double entries, double work, clab_error *error) {
    if (entries > HDF5_MAX_NUMBERS || work > MAX_WORK)
        return CLAB_FAIL(error, CLAB_LIMIT,
                         "forming H^T M^-1 H would pass the limit of %d entries or %g "
                         "multiplications; store the problem in the local form",
                         HDF5_MAX_NUMBERS, MAX_WORK);
    return CLAB_OK;
}

static clab_status check_symmetry(const reduction *self) {
    cs_dl *transpose = cs_dl_transpose(self->mass, true);
    cs_dl *skew = cs_dl_add(self->mass, transpose, 1, -1);
    cs_dl_spfree(transpose);
    CLAB_TRY(fclib_matrix_made(skew, self->error));
    double *roots = self->column;
    for (cs_long_t j = 0; j < self->mass->n; j++)
        for (cs_long_t k = self->mass->p[j]; k < self->mass->p[j + 1]; k++)
            if (self->mass->i[k] == j)
                roots[j] = sqrt(fabs(self->mass->x[k]));
    bool symmetric = true;
    for (cs_long_t j = 0; j < skew->n; j++)
        for (cs_long_t k = skew->p[j]; k < skew->p[j + 1]; k++)
            symmetric &= fabs(skew->x[k]) <= SYMMETRY_TOLERANCE * roots[j] * roots[skew->i[k]];
    cs_dl_spfree(skew);
    return symmetric ? CLAB_OK
                     : CLAB_FAIL(self->error, CLAB_INVALID, "/fclib_global/M is not symmetric");
}

static double sum_of_squared_lengths(const cs_long_t *starts, size_t count) {
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += (double)(starts[j + 1] - starts[j]) * (double)(starts[j + 1] - starts[j]);
    return sum;
}

static clab_status factorise(reduction *self) {
    self->symbolic = cs_dl_schol(MINIMUM_DEGREE_ORDER, self->mass);
    CLAB_TRY(fclib_matrix_made(self->symbolic, self->error));
    CLAB_TRY(check_cost(self->symbolic->lnz, sum_of_squared_lengths(self->symbolic->cp, self->size),
                        self->error));
    self->numeric = cs_dl_chol(self->mass, self->symbolic);
    if (!self->numeric)
        return CLAB_FAIL(self->error, CLAB_INVALID, "/fclib_global/M is not positive definite");
    return CLAB_OK;
}

/* Appends column j of Y, and adds to the work done. */
static clab_status scale_column(const reduction *self, cs_long_t j, double *work) {
    cs_dl *factor = self->numeric->L;
    cs_dl *scaled = self->scaled;
    const cs_long_t top =
        cs_dl_spsolve(factor, self->jacobian, j, self->pattern, self->column, NULL, true);
    cs_long_t next = scaled->p[j];
    const cs_long_t end = next + factor->n - top;
    CLAB_TRY(check_cost((double)end, *work, self->error));
    if (end > scaled->nzmax && !cs_dl_sprealloc(scaled, 2 * end))
        return fclib_matrix_made(NULL, self->error);
    for (const cs_long_t *row = self->pattern + top; next < end; row++, next++) {
        scaled->i[next] = *row;
        scaled->x[next] = self->column[*row];
        *work += (double)(factor->p[*row + 1] - factor->p[*row]);
    }
    scaled->p[j + 1] = end;
    return CLAB_OK;
}

static clab_status scale_jacobian(reduction *self) {
    cs_dl *jacobian = self->jacobian;
    const cs_long_t entries = jacobian->p[jacobian->n];
    for (cs_long_t k = 0; k < entries; k++)
        jacobian->i[k] = self->symbolic->pinv[jacobian->i[k]];
    self->scaled = cs_dl_spalloc(jacobian->m, jacobian->n, entries, true, false);
    CLAB_TRY(fclib_matrix_made(self->scaled, self->error));
    self->scaled->p[0] = 0;
    double work = 0;
    for (cs_long_t j = 0; j < jacobian->n; j++)
        CLAB_TRY(scale_column(self, j, &work));
    self->scaled_transpose = cs_dl_transpose(self->scaled, true);
    return fclib_matrix_made(self->scaled_transpose, self->error);
}

static clab_status multiply(const reduction *self, cs_dl **delassus) {
    const double work = sum_of_squared_lengths(self->scaled_transpose->p, self->size);
    const double rows = (double)self->scaled->n;
    CLAB_TRY(check_cost(fmin(work, rows * rows), work, self->error));
    *delassus = cs_dl_multiply(self->scaled_transpose, self->scaled);
    return fclib_matrix_made(*delassus, self->error);
}

static clab_status read_jacobian(reduction *self, hdf5_input *file, clab_mixed_size size) {
    const size_t columns = size.dimension * size.contacts;
    if (size.equalities == 0)
        return fclib_matrix_read(file, "/fclib_global/H", self->size, columns, &self->jacobian);
    cs_dl *h = NULL, *g = NULL;
    clab_status status = fclib_matrix_read(file, "/fclib_global/H", self->size, columns, &h);
    if (status == CLAB_OK)
        status = fclib_matrix_read(file, "/fclib_global/G", self->size, size.equalities, &g);
    const fclib_part parts[] = {{h, 0, 0, false}, {g, 0, columns, false}};
    if (status == CLAB_OK)
        status = fclib_matrix_join(parts, CLAB_COUNT_OF(parts), self->size, clab_mixed_rows(size),
                                   &self->jacobian, self->error);
    cs_dl_spfree(h);
    cs_dl_spfree(g);
    return status;
}

static clab_status reduce(reduction *self, hdf5_input *file, clab_mixed_size size, double *q) {
    self->size = hdf5_count_rows(file, "/fclib_global/vectors/f", 1);
    CLAB_TRY(file->status);
    if (self->size == 0)
        return CLAB_FAIL(self->error, CLAB_INVALID, "/fclib_global/vectors/f is empty");
    const double *f = hdf5_read_reals(file, "/fclib_global/vectors/f", hdf5_vector(self->size));
    const double *w =
        fclib_vector_read(file, "/fclib_global/vectors/w", "/fclib_global/vectors/b", size);
    self->column = hdf5_take(file, self->size);
    self->pattern = hdf5_take(file, 2 * self->size);
    CLAB_TRY(fclib_matrix_read(file, "/fclib_global/M", self->size, self->size, &self->mass));
    CLAB_TRY(read_jacobian(self, file, size));
    CLAB_TRY(check_symmetry(self));
    CLAB_TRY(factorise(self));
    CLAB_TRY(scale_jacobian(self));
    cs_dl_ipvec(self->symbolic->pinv, f, self->column, (cs_long_t)self->size);
    cs_dl_lsolve(self->numeric->L, self->column);
    memcpy(q, w, clab_mixed_rows(size) * sizeof *q);
    cs_dl_gaxpy(self->scaled_transpose, self->column, q);
    return CLAB_OK;
}

clab_status fclib_global_reduce(hdf5_input *file, clab_mixed_size size, cs_dl **delassus,
                                const double **q) {
    reduction self = {.error = file->error};
    double *reduced = hdf5_take(file, clab_mixed_rows(size));
    *q = reduced;
    clab_status status = reduce(&self, file, size, reduced);
    if (status == CLAB_OK)
        status = multiply(&self, delassus);
    cs_dl_spfree(self.mass);
    cs_dl_spfree(self.jacobian);
    cs_dl_spfree(self.scaled);
    cs_dl_spfree(self.scaled_transpose);
    cs_dl_sfree(self.symbolic);
    cs_dl_nfree(self.numeric);
    return status;
}

/* Columns of the form's H, which has those of G too. */
static void write_jacobian(hdf5_output *file, const char *group, const clab_global_form *form,
                           size_t first, size_t count, cs_long_t *starts) {
    const int64_t skipped = form->starts[first];
    for (size_t j = 0; j <= count; j++)
        starts[j] = form->starts[first + j] - skipped;
    const cs_dl part = {.m = (cs_long_t)form->size,
                        .n = (cs_long_t)count,
                        .p = starts,
                        .i = (cs_long_t *)form->freedoms + skipped,
                        .x = form->entries + skipped};
    fclib_matrix_write_columns(file, group, &part);
}

/* Turns f into the velocities. */
static void write_velocities(hdf5_output *file, const clab_global_form *form, size_t rows,
                             const double *impulses) {
    for (size_t row = 0; row < rows; row++)
        for (int64_t k = form->starts[row]; k < form->starts[row + 1]; k++)
            form->f[form->freedoms[k]] += form->entries[k] * impulses[row];
    for (size_t i = 0; i < form->size; i++)
        form->f[i] /= form->masses[i];
    hdf5_write_reals(file, "/solution/v", hdf5_vector(form->size), form->f);
}

static void write_form(hdf5_output *file, const clab_global_form *form, clab_mixed_size size,
                       cs_long_t *indices) {
    const size_t first = size.dimension * size.contacts;
    const cs_long_t count = (cs_long_t)form->size;
    for (cs_long_t i = 0; i <= count; i++)
        indices[i] = i;
    fclib_matrix_write_columns(
        file, "/fclib_global/M",
        &(cs_dl){.m = count, .n = count, .p = indices, .i = indices, .x = form->masses});
    write_jacobian(file, "/fclib_global/H", form, 0, first, indices);
    if (size.equalities > 0)
        write_jacobian(file, "/fclib_global/G", form, first, size.equalities, indices);
    hdf5_write_reals(file, "/fclib_global/vectors/f", hdf5_vector(form->size), form->f);
    fclib_vector_write(file, "/fclib_global/vectors/w", "/fclib_global/vectors/b", size, form->w);
}

clab_status fclib_global_write(hdf5_output *file, const clab_problem *problem,
                               const double *impulses, clab_error *error) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    clab_global_form form;
    cs_long_t *indices = NULL;
    clab_status status = clab_problem_global_form(problem, &form, error);
    if (status == CLAB_OK)
        status = CLAB_ALLOCATE(indices, form.size + clab_mixed_rows(size) + 1, error);
    if (status == CLAB_OK)
        write_form(file, &form, size, indices);
    if (status == CLAB_OK && impulses)
        write_velocities(file, &form, clab_mixed_rows(size), impulses);
    clab_free(indices);
    clab_free(form.memory);
    return status;
}
