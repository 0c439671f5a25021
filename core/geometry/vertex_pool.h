/* Storage for the vertices and normals of a scene's polygons. It grows by chunks, so that nothing
 * in it ever moves. All zeros is an empty pool. */
#ifndef CLAB_GEOMETRY_VERTEX_POOL_H
#define CLAB_GEOMETRY_VERTEX_POOL_H

#include "geometry/outline.h"

typedef struct clab_vertex_pool {
    struct clab_vertex_chunk *newest;
    const clab_vec2 *last; /* the vertices of the polygon stored last */
    int32_t last_count;
} clab_vertex_pool;

/* Sets the shape's vertices, normals and vertex count. A polygon equal to the one before it shares
 * that one's storage, which halves the size of a scene of equal boxes. */
clab_status clab_vertex_pool_store(clab_vertex_pool *pool, const clab_outline *outline,
                                   clab_shape *shape, clab_error *error);

clab_status clab_vertex_pool_store_neighbours(clab_vertex_pool *pool, clab_vec2 before,
                                              clab_vec2 after, clab_shape *shape,
                                              clab_error *error);

void clab_vertex_pool_release(clab_vertex_pool *pool);

#endif
