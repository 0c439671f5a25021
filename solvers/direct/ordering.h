/* An order of elimination for a sparse symmetric matrix, and the pattern of its factor. */
#ifndef CLAB_DIRECT_ORDERING_H
#define CLAB_DIRECT_ORDERING_H

#include "common/memory.h"

#include <stdint.h>

/* Start as zeros, with the limits set. One ordering takes any number of graphs in turn, and appends
 * their factors' columns to `rows`. A column lists its own node, and then later ones in order. */
typedef struct clab_ordering {
    double most_blocks, most_products; /* of all factors together */
    double products;                   /* of two blocks, in one factorisation */
    int32_t *rows;
    size_t row_count;

    struct clab_vertex *vertices;
    int32_t *pool, *first_of_degree;
    size_t vertex_count, pool_count;
    int64_t stamp;
} clab_ordering;

/* Begins a graph without edges. */
clab_status clab_ordering_start(clab_ordering *self, size_t vertex_count, clab_error *error);

/* An edge may be given more than once. */
clab_status clab_ordering_join(clab_ordering *self, int32_t a, int32_t b, clab_error *error);

/* `nodes` gets each vertex's place in the order, and `starts` where each node's column begins in
 * `rows`, and where the last ends. It stops with CLAB_LIMIT as soon as a limit is passed. */
clab_status clab_ordering_finish(clab_ordering *self, int32_t *nodes, int32_t *starts,
                                 clab_error *error);

void clab_ordering_destroy(clab_ordering *self);

#endif
