/* A sparse LU factorisation of blocks of 2x2 or 3x3, without pivoting. The pattern is made
 * symmetric, so one elimination tree serves L and U, and each row is found from the earlier ones
 * (the up-looking method of Davis, "Direct methods for sparse linear systems", 2006). Separate
 * trees are separate islands, and threads take them in parallel.
 *
 * A zero pivot gives numbers that are not finite, which the caller must expect. */
#ifndef CLAB_FROZEN_BLOCK_LU_H
#define CLAB_FROZEN_BLOCK_LU_H

#include "frozen/four.h"
#include "support/team.h"

enum { CLAB_LU_MOST_BLOCKS = 5000000 }; /* of L, at up to 152 bytes each */

typedef struct clab_lu_entry {
    int32_t row, column;
    four of[3];
} clab_lu_entry;

/* A block row and column, at its place in the order of elimination. */
typedef struct clab_lu_node {
    int32_t first_entry, first_earlier; /* its own end where the next node's start */
    int32_t first_link, link_count;     /* its column of L, which is its row of U */
    int32_t parent, mark;
    double pivot[3][3]; /* L under the diagonal and U over it; on it, 1 over that of U */
} clab_lu_node;

/* What is left of L^T and U at an earlier node, in the row that is being found. */
typedef struct clab_lu_remainder {
    four lower[3], upper[3];
} clab_lu_remainder;

/* Start as zeros. It keeps its memory and its order from one matrix to the next. */
typedef struct clab_lu {
    const struct clab_lu_kernel *kernel;
    size_t width, count;
    clab_lu_entry *entries; /* the caller's to fill. Those at one place are summed */
    size_t entry_count;
    four *vector; /* by place. A node without entries keeps its part as it is */
    int32_t *places;

    double work; /* of a factorisation, in products of two blocks; infinite past the limit */
    double ordered_work; /* just after the last ordering; 0 before the first */
    double excess;       /* the work beyond that since then */

    clab_lu_node *nodes;
    int32_t *by_node; /* the entries, each with the later of its two nodes */
    int32_t *earlier; /* each node's row of L, every node of it before its parent */
    int32_t *later;   /* the node of each link */
    double *links;    /* a block of L^T, and one of U */
    int32_t *by_tree, *tree_starts;
    size_t tree_count;
    clab_lu_remainder *remainders;
    int32_t *scratch;
    unsigned char *memory;
} clab_lu;

typedef struct clab_lu_kernel {
    void (*factor)(const clab_lu *self, size_t begin, size_t end); /* a range of `by_tree` */
    void (*solve)(const clab_lu *self);
} clab_lu_kernel;

/* Begins a series of matrices of one size, and forgets the order. */
clab_status clab_lu_open(clab_lu *self, size_t width, size_t count, clab_isa isa,
                         clab_error *error);
void clab_lu_destroy(clab_lu *self);

/* Finds the pattern of the factors, and `work`. Fails with CLAB_LIMIT if they are too large. */
clab_status clab_lu_analyse(clab_lu *self, clab_error *error);
clab_status clab_lu_factor(clab_lu *self, clab_team *team, clab_error *error);

/* After the analysis. The kernel's `solve` turns the right-hand side into the solution. */
static inline double *clab_lu_part(const clab_lu *self, size_t node) {
    return (double *)&self->vector[self->places[node]];
}

#endif
