/* The sizes at which Box2D 3's own counters overflow. A release build of it does not notice: it
 * leaves bodies where they are, or solves contacts that it never prepared. */
#ifndef CLAB_PEERS_BOX2D3_CAPACITY_H
#define CLAB_PEERS_BOX2D3_CAPACITY_H

#include "versions.h"

#include <contactlab/scene.h>

typedef struct capacity {
    int threads;
    size_t most_pairs; /* of shapes whose boxes overlap; 0 if the scene is too small to matter */
    size_t first_pairs;
} capacity;

/* Refuses a scene with too many shapes or moving bodies. */
clab_status capacity_start(capacity *self, const clab_scene *scene, int threads, clab_error *error);

/* Call it for each shape as it is added: it refuses too many pairs for the first step. */
clab_status capacity_add_shape(capacity *self, b2WorldId world, b2ShapeId shape, clab_error *error);

/* Call it after each step, for the pairs that it found. */
clab_status capacity_check_step(const capacity *self, b2WorldId world, clab_error *error);

#endif
