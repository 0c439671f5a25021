/* FCLIB's sparse matrices. In memory they are CXSparse's, in compressed columns. */
#ifndef CLAB_FORMATS_FCLIB_MATRIX_H
#define CLAB_FORMATS_FCLIB_MATRIX_H

#include "formats/hdf5_file.h"
#include "instrumentation.h"

#define NCOMPLEX
#include <cs.h>

/* Reads a matrix of this size from a group, in any storage, and sums repeated entries. Free it with
 * cs_dl_spfree. */
clab_status fclib_matrix_read(hdf5_input *file, const char *group, size_t rows, size_t columns,
                              cs_dl **matrix);

/* A matrix, and where its first entry goes in a larger one. */
typedef struct fclib_part {
    const cs_dl *matrix;
    size_t row, column;
    bool transposed;
} fclib_part;

/* Of parts that do not overlap. Free the result with cs_dl_spfree. */
clab_status fclib_matrix_join(const fclib_part *parts, size_t count, size_t rows, size_t columns,
                              cs_dl **matrix, clab_error *error);

/* Writes W, and with equalities V and R, into the group: in compressed columns, with every entry of
 * every block. */
clab_status fclib_matrix_write(hdf5_output *file, const char *group, const clab_problem *problem,
                               clab_error *error);

void fclib_matrix_write_columns(hdf5_output *file, const char *group, const cs_dl *matrix);

/* The entries that W would have in a file. It stops with CLAB_LIMIT beyond `most`. */
clab_status fclib_matrix_count(const clab_problem *problem, size_t most, size_t *count,
                               clab_error *error);

/* Of a square matrix. Blank rows fill its last point, with the diagonal of the row before. The
 * result lasts until the file is closed. */
clab_status fclib_matrix_to_blocks(hdf5_input *file, const cs_dl *matrix, size_t dimension,
                                   clab_matrix *result);

/* Reduces the global form, M v = H r + f and u = H^T v + w, to the local form u = W r + q:
 * W = H^T M^-1 H and q = H^T M^-1 f + w. The columns of G go after those of H, and b after w. */
clab_status fclib_global_reduce(hdf5_input *file, clab_mixed_size size, cs_dl **delassus,
                                const double **q);

/* Writes the global form of a problem with bodies, and with `impulses` its /solution/v. */
clab_status fclib_global_write(hdf5_output *file, const clab_problem *problem,
                               const double *impulses, clab_error *error);

void fclib_vector_write(hdf5_output *file, const char *of_contacts, const char *of_equalities,
                        clab_mixed_size size, const double *values);

/* Two vectors of the file, one after the other. The second is read only if there are equalities. */
const double *fclib_vector_read(hdf5_input *file, const char *of_contacts,
                                const char *of_equalities, clab_mixed_size size);

/* For the result of a CXSparse function that fails only for lack of memory. */
static inline clab_status fclib_matrix_made(const void *result, clab_error *error) {
    return result ? CLAB_OK : CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory for a sparse matrix");
}

#endif
