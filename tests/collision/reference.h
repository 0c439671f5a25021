/* Contact by brute force in long double. It shares nothing with the narrowphases, and reads only
 * the shapes' vertices and rounding, and the circles' centres. */
#ifndef CLAB_TESTS_COLLISION_REFERENCE_H
#define CLAB_TESTS_COLLISION_REFERENCE_H

#include <contactlab/narrowphase.h>

typedef struct reference_contact {
    double depth;      /* the least move that parts the shapes, or minus their distance */
    clab_vec2 normal;  /* the direction of that move of b; zero if the shapes just touch */
    double off_corner; /* how far the nearest features are from being two polygons' corners */
} reference_contact;

reference_contact reference_collide(const clab_shape_pair *pair);

/* NULL if the manifold is right to within `tolerance` metres, or else what is wrong with it. */
const char *manifold_fault(const clab_shape_pair *pair, const reference_contact *expected,
                           const clab_manifold *manifold, double margin, double tolerance);

static inline clab_shape_pair reversed_pair(clab_shape_pair pair) {
    return (clab_shape_pair){pair.b, pair.a, pair.pose_b, pair.pose_a};
}

#endif
