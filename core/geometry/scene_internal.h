/* The inside of a scene, shared by the files that implement scene.h. */
#ifndef CLAB_GEOMETRY_SCENE_INTERNAL_H
#define CLAB_GEOMETRY_SCENE_INTERNAL_H

#include "geometry/vertex_pool.h"
#include "support/key_set.h"

#include <contactlab/scene.h>

struct clab_scene {
    clab_vec2 gravity;
    clab_body *bodies;
    clab_shape *shapes;
    clab_joint *joints;
    size_t body_count, shape_count, joint_count;
    clab_vertex_pool vertices;
    uint64_t demands;
    bool states_masses; /* whether a body has another mass than its shapes give */

    /* Up to the last body or shape that was given any, so that a scene without pays nothing. */
    clab_body_traits *traits;
    clab_filter *filters;
    size_t traits_count, filter_count;

    clab_key_set joined; /* the pairs of bodies that a joint keeps from colliding */
};

static inline uint64_t clab_bodies_key(int32_t a, int32_t b) {
    return (uint64_t)(a < b ? a : b) << 32 | (uint64_t)(a < b ? b : a);
}

/* Checks all of a joint but its bodies. */
clab_status clab_joint_check(const clab_joint *joint, clab_error *error);

#endif
