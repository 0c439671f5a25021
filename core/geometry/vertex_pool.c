#include "geometry/vertex_pool.h"

#include "common/memory.h"

enum { CHUNK_VECTORS = 2048 };

/* Each polygon takes its vertices and then its normals. */
typedef struct clab_vertex_chunk {
    clab_vec2 vectors[CHUNK_VECTORS];
    int32_t used;
    struct clab_vertex_chunk *older;
} clab_vertex_chunk;

static bool repeats_last(const clab_vertex_pool *pool, const clab_outline *outline) {
    if (outline->count != pool->last_count)
        return false;
    for (int32_t i = 0; i < outline->count; i++)
        if (outline->vertices[i].x != pool->last[i].x || outline->vertices[i].y != pool->last[i].y)
            return false;
    return true;
}

static clab_status make_room(clab_vertex_pool *pool, int32_t vectors, clab_error *error) {
    if (pool->newest && pool->newest->used + vectors <= CHUNK_VECTORS)
        return CLAB_OK;
    clab_vertex_chunk *chunk = NULL;
    CLAB_TRY(CLAB_ALLOCATE(chunk, 1, error));
    chunk->older = pool->newest;
    pool->newest = chunk;
    return CLAB_OK;
}

static clab_status append(clab_vertex_pool *pool, const clab_outline *outline, clab_error *error) {
    CLAB_TRY(make_room(pool, 2 * outline->count, error));
    clab_vec2 *vectors = pool->newest->vectors + pool->newest->used;
    for (int32_t i = 0; i < outline->count; i++) {
        vectors[i] = outline->vertices[i];
        vectors[outline->count + i] = clab_outline_normal(outline, i);
    }
    pool->newest->used += 2 * outline->count;
    pool->last = vectors;
    pool->last_count = outline->count;
    return CLAB_OK;
}

clab_status clab_vertex_pool_store(clab_vertex_pool *pool, const clab_outline *outline,
                                   clab_shape *shape, clab_error *error) {
    if (!repeats_last(pool, outline))
        CLAB_TRY(append(pool, outline, error));
    shape->vertex_count = outline->count;
    shape->vertices = pool->last;
    shape->normals = pool->last + outline->count;
    return CLAB_OK;
}

clab_status clab_vertex_pool_store_neighbours(clab_vertex_pool *pool, clab_vec2 before,
                                              clab_vec2 after, clab_shape *shape,
                                              clab_error *error) {
    CLAB_TRY(make_room(pool, 2, error));
    clab_vec2 *vectors = pool->newest->vectors + pool->newest->used;
    pool->newest->used += 2;
    vectors[0] = before;
    vectors[1] = after;
    shape->neighbours = vectors;
    return CLAB_OK;
}

void clab_vertex_pool_release(clab_vertex_pool *pool) {
    while (pool->newest) {
        clab_vertex_chunk *older = pool->newest->older;
        clab_free(pool->newest);
        pool->newest = older;
    }
    *pool = (clab_vertex_pool){0};
}
