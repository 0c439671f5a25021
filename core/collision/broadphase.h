/* Keeps the contact cache holding exactly the pairs of shapes that may collide and whose boxes
 * overlap. A box has room to spare, and only a shape that leaves its box looks for new pairs. */
#ifndef CLAB_COLLISION_BROADPHASE_H
#define CLAB_COLLISION_BROADPHASE_H

#include "collision/frames.h"
#include "collision/tree.h"

typedef struct clab_broadphase {
    const clab_scene *scene;
    struct clab_outline *outlines; /* of each shape */
    clab_vec2 origin;              /* of the boxes, which are floats: a point in the scene */
    clab_proxies proxies;
    clab_tree tree;
    const clab_search_kernel *search;
    int threads;
    clab_list *found, *lost; /* by each thread: shapes two by two, and slots */

    size_t disorder; /* of the cache, in pairs times steps */

    /* Set it to forget all boxes. The cache may then hold touching pairs, and no others. */
    bool fresh;
} clab_broadphase;

clab_status clab_broadphase_create(clab_broadphase *broadphase, const clab_scene *scene,
                                   double margin, const clab_execution *execution,
                                   clab_error *error);
void clab_broadphase_destroy(clab_broadphase *broadphase);

clab_status clab_broadphase_update(clab_broadphase *broadphase, const clab_frames *frames,
                                   clab_pairs *pairs, clab_team *team, clab_sorter *sorter,
                                   clab_error *error);

#endif
