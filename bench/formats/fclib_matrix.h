/* FCLIB's sparse matrices. In memory they are CXSparse's, in compressed columns. */
#ifndef CLAB_FORMATS_FCLIB_MATRIX_H
#define CLAB_FORMATS_FCLIB_MATRIX_H

#include "formats/hdf5_file.h"

#include <contactlab/problem.h>

#define NCOMPLEX
#include <cs.h>

/* Reads a matrix of this size from a group, in any storage, and sums repeated entries. Free it with
 * cs_dl_spfree. */
clab_status fclib_matrix_read(hdf5_input *file, const char *group, size_t rows, size_t columns,
                              cs_dl **matrix);

/* Writes W in compressed columns, with every entry of every block. */
clab_status fclib_matrix_write(hdf5_output *file, const char *group, const clab_problem *problem,
                               clab_error *error);

/* Of a square matrix of even size. The result lasts until the file is closed. */
clab_status fclib_matrix_to_blocks(hdf5_input *file, const cs_dl *matrix, clab_matrix *result);

/* Reduces the global form, M v = H r + f and u = H^T v + w, to the local form u = W r + q:
 * W = H^T M^-1 H, of `rows` rows, and q = H^T M^-1 f + w. */
clab_status fclib_global_reduce(hdf5_input *file, size_t rows, cs_dl **delassus, const double **q);

/* For the result of a CXSparse function that fails only for lack of memory. */
static inline clab_status fclib_matrix_made(const void *result, clab_error *error) {
    return result ? CLAB_OK : CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory for a sparse matrix");
}

#endif
