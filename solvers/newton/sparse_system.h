/* A square sparse system of equations, gathered entry by entry and solved by SuiteSparse's KLU.
 * SuiteSparse allocates with malloc, not through common/memory.h. */
#ifndef CLAB_NEWTON_SPARSE_SYSTEM_H
#define CLAB_NEWTON_SPARSE_SYSTEM_H

#include <contactlab/status.h>
#include <stddef.h>

/* Start as zeros. */
typedef struct clab_sparse_system {
    int size, entry_count;
    int *rows, *columns;
    double *values;
    double *vector; /* the right-hand side, and then the solution */
} clab_sparse_system;

/* Makes the matrix and the vector zero, with room for so many calls of clab_sparse_add. */
clab_status clab_sparse_begin(clab_sparse_system *system, size_t size, size_t most_entries,
                              clab_error *error);

/* Entries in the same place add up. */
static inline void clab_sparse_add(clab_sparse_system *system, size_t row, size_t column,
                                   double value) {
    system->rows[system->entry_count] = (int)row;
    system->columns[system->entry_count] = (int)column;
    system->values[system->entry_count++] = value;
}

/* The solution of a singular system is NaN, which is no failure. */
clab_status clab_sparse_solve(clab_sparse_system *system, clab_error *error);
void clab_sparse_destroy(clab_sparse_system *system);

#endif
