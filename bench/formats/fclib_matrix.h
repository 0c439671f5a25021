/* FCLIB's sparse matrices. In memory they are CXSparse's, in compressed columns. */
#ifndef CLAB_FORMATS_FCLIB_MATRIX_H
#define CLAB_FORMATS_FCLIB_MATRIX_H

#include "formats/hdf5_output.h"

#include <contactlab/problem.h>

#define NCOMPLEX
#include <cs.h>

/* Reads a matrix of this size from a group, in any storage, and sums repeated entries. Free it with
 * cs_dl_spfree. */
clab_status fclib_matrix_read(hdf5_input *file, const char *group, size_t rows, size_t columns,
                              cs_dl **matrix, clab_error *error);

/* Writes W in compressed columns, with every entry of every block. */
clab_status fclib_matrix_write(hdf5_output *file, const char *group, const clab_problem *problem,
                               clab_error *error);

/* The arrays of a clab_matrix. Start as zeros. */
typedef struct fclib_blocks {
    size_t *first_block;
    int32_t *columns;
    double *blocks;
} fclib_blocks;

void fclib_blocks_release(fclib_blocks *store);

/* Of a square matrix of even size. Release the store after a failure too. */
clab_status fclib_matrix_to_blocks(const cs_dl *matrix, fclib_blocks *store, clab_error *error);

/* For the result of a CXSparse function that fails only for lack of memory. */
static inline clab_status fclib_matrix_made(const void *result, clab_error *error) {
    return result ? CLAB_OK : CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory for a sparse matrix");
}

#endif
