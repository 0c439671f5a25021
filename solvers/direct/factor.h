/* A sparse symmetric matrix of 2x2 or 3x3 blocks, and in its place its factors L D L^T.
 * There is no pivoting: the matrix is positive definite, or quasi-definite (Vanderbei, 1995). */
#ifndef CLAB_DIRECT_FACTOR_H
#define CLAB_DIRECT_FACTOR_H

#include <stddef.h>
#include <stdint.h>

typedef struct clab_factor {
    int32_t size; /* of a block */
    int32_t node_count;

    /* The lower triangle, with the fill, as in ordering.h. */
    const int32_t *starts, *rows;
    double *blocks; /* each row by row */

    /* For each row of each node: the pivot's sign, and the least size that it may have. Rounding
     * can take the pivot of a redundant row to zero, or past it. */
    double *least_pivots;
} clab_factor;

/* The block of two nodes, which the pattern must have. `row` is the later one. */
int32_t clab_factor_find(const clab_factor *self, int32_t row, int32_t column);

void clab_factor_compute(const clab_factor *self);

/* Replaces `size` values of each node by the matrix's inverse times them. */
void clab_factor_solve(const clab_factor *self, double *values);

#endif
