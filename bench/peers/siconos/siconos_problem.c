#include "siconos_problem.h"

#include <stdlib.h>
#include <string.h>

static bool allocate(siconos_problem *self, size_t points, size_t blocks, bool dense) {
    SparseBlockStructuredMatrix *sparse = &self->blocks;
    const size_t n = (size_t)self->contact.dimension;
    void **next = self->arrays;
#define TAKE(array, count) ((array) = *next++ = calloc((count) + 1, sizeof *(array)))
    return TAKE(sparse->block, blocks) && TAKE(sparse->blocksize0, points) &&
           TAKE(sparse->index1_data, points) && TAKE(sparse->index2_data, blocks) &&
           TAKE(sparse->diagonal_blocks, points) && TAKE(self->entries, n * n * blocks) &&
           TAKE(self->dense, dense ? n * n * points * points : 0) &&
           TAKE(self->velocities, n * points) && TAKE(self->contact.q, n * points) &&
           TAKE(self->contact.mu, points);
}

/* Siconos stores a block and a dense matrix by columns, and the sizes of blocks as running sums.
 * Its own SBM_to_dense takes a second for some hundred points. */
static void copy_row(siconos_problem *self, const clab_matrix *matrix, size_t point, bool dense) {
    SparseBlockStructuredMatrix *sparse = &self->blocks;
    const size_t n = (size_t)self->contact.dimension;
    sparse->blocksize0[point] = (unsigned)(n * (point + 1));
    sparse->index1_data[point + 1] = matrix->first_block[point + 1];
    for (size_t k = matrix->first_block[point]; k < matrix->first_block[point + 1]; k++) {
        sparse->index2_data[k] = (size_t)matrix->columns[k];
        sparse->block[k] = self->entries + n * n * k;
        for (size_t i = 0; i < n * n; i++) {
            sparse->block[k][i] = matrix->blocks[n * (n * k + i % n) + i / n];
            const size_t column = n * sparse->index2_data[k] + i / n;
            if (dense)
                self->dense[n * (column * matrix->point_count + point) + i % n] =
                    sparse->block[k][i];
        }
        if (sparse->index2_data[k] == point)
            sparse->diagonal_blocks[point] = (unsigned)k;
    }
}

static void copy_matrix(siconos_problem *self, const clab_matrix *matrix, bool dense) {
    const size_t points = matrix->point_count;
    SparseBlockStructuredMatrix *sparse = &self->blocks;
    sparse->blocknumber0 = sparse->blocknumber1 = (unsigned)points;
    sparse->blocksize1 = sparse->blocksize0;
    sparse->filled1 = points + 1;
    sparse->filled2 = matrix->first_block[points];
    sparse->nbblocks = (unsigned)sparse->filled2;
    for (size_t point = 0; point < points; point++)
        copy_row(self, matrix, point, dense);
    const int size = self->contact.dimension * (int)points;
    if (dense)
        NM_fill(&self->matrix, NM_DENSE, size, size, self->dense);
    else
        NM_fill(&self->matrix, NM_SPARSE_BLOCK, size, size, sparse);
}

clab_status siconos_problem_fill(siconos_problem *self, const clab_problem *problem,
                                 const clab_matrix *matrix, bool dense, clab_error *error) {
    const size_t points = matrix->point_count, n = (size_t)clab_problem_dimension(problem);
    *self = (siconos_problem){
        .contact = {.dimension = (int)n, .numberOfContacts = (int)points, .M = &self->matrix}};
    if (!allocate(self, points, matrix->first_block[points], dense))
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory: could not copy W for Siconos");
    memcpy(self->contact.q, clab_problem_q(problem), n * points * sizeof *self->contact.q);
    memcpy(self->contact.mu, clab_problem_friction(problem), points * sizeof *self->contact.mu);
    copy_matrix(self, matrix, dense);
    return CLAB_OK;
}

/* Its 3D solvers leave other forms of the matrix in it. */
void siconos_problem_release(siconos_problem *self) {
    self->matrix.matrix0 = NULL;
    self->matrix.matrix1 = NULL;
    NM_clear(&self->matrix);
    for (void **array = self->arrays; *array; array++)
        free(*array);
}
