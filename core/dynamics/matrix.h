/* The memory behind a clab_matrix, and the two ways to fill it. */
#ifndef CLAB_DYNAMICS_MATRIX_H
#define CLAB_DYNAMICS_MATRIX_H

#include "instrumentation.h"

/* Start as zeros. */
typedef struct clab_matrix_store {
    clab_matrix view;
    size_t *first_block;
    int32_t *columns;
    double *blocks; /* and one more number, so that a row of three can be read as a vector */
} clab_matrix_store;

void clab_matrix_store_destroy(clab_matrix_store *store);

/* Checks the matrix, and copies it. The rows after those of the cones are equalities. */
clab_status clab_matrix_copy(clab_matrix_store *store, const clab_matrix *matrix, size_t dimension,
                             size_t cone_count, clab_error *error);

/* The problem's own matrix, or else J M^-1 J^T, assembled into the store unless it is there. */
clab_status clab_problem_matrix(const clab_problem *problem, clab_matrix_store *store,
                                const clab_matrix **matrix, clab_error *error);

clab_matrix_row clab_matrix_row_of(const clab_matrix *matrix, size_t dimension, size_t point);

/* product = W vector. */
void clab_matrix_multiply(const clab_matrix *matrix, size_t dimension, const double *vector,
                          double *product);

#endif
