/* The vector path of a narrowphase: it reads and writes the world's own tables of reals. */
#ifndef CLAB_COLLISION_COLLIDE_KERNELS_H
#define CLAB_COLLISION_COLLIDE_KERNELS_H

#include "collision/pairs.h"

/* A body's frame. The position is split into its rounded value and the rest, so that the
 * difference of two positions is as precise in f32 far from the origin as near it. */
enum {
    CLAB_FRAME_HIGH = 0,
    CLAB_FRAME_LOW = 2,
    CLAB_FRAME_ROTATION = 4,
    CLAB_FRAME_ANGLE = 6, /* within a half turn */
    CLAB_FRAME_SIZE = 8
};

/* A corner is a vertex, and the normal of the edge that starts there. The row before a shape's
 * first corner holds their number. */
enum { CLAB_CORNER_SIZE = 4 };

/* Of a box or a circle. */
static inline clab_vec2 clab_shape_half_size(const clab_shape *shape) {
    if (shape->kind != CLAB_SHAPE_BOX)
        return (clab_vec2){shape->radius, shape->radius};
    return (clab_vec2){0.5 * (shape->vertices[2].x - shape->vertices[0].x),
                       0.5 * (shape->vertices[2].y - shape->vertices[0].y)};
}

/* A shape in a scene with round ones. If its core is a box, that has axes of its own, in which a
 * segment lies along x and has no height. */
typedef struct clab_core {
    clab_vec2 center, half; /* in its own axes */
    clab_vec2 axis;         /* its x axis, in its body's axes */
    double rounding;
} clab_core;

/* A core's row in its table. That of a link starts with the two limits of its normal instead. */
enum { CLAB_CORE_EXTENT = 0, CLAB_CORE_AXIS = 4, CLAB_CORE_SIZE = 8 };

clab_core clab_core_of(const clab_shape *shape);

/* How far a link's normal may turn at its start, which is end 0, or at its end: to its neighbour's
 * normal at a convex joint, not at all at any other, and by a right angle at an open end. */
clab_vec2 clab_link_limit(const clab_shape *link, int end);

typedef struct clab_collide_tables {
    const struct clab_frames *poses;
    void *frames;  /* of each body */
    void *extents; /* of each shape: its centre and its half size */
    void *cores;   /* of each shape, if any is round */
    void *corners;
    int32_t *first_corners; /* of each shape, in reals */
    double margin, keep;
    bool keep_faces;
} clab_collide_tables;

/* CLAB_BATCH pairs of one kind, and what a narrowphase finds of them. A pair may come twice. */
typedef struct clab_batch {
    clab_pair_kind kind;
    const clab_pair *pairs;
    const int32_t *slots;
    uint32_t features[CLAB_BATCH];
} clab_batch;

/* Updates the rows of a batch, but for the material and the impulses. The row of a pair without
 * points may be left as it was. */
typedef struct clab_collide_kernel {
    void (*collide)(const clab_collide_tables *tables, clab_batch *batch, void *rows);
} clab_collide_kernel;

/* Returns a bit for each pair of a batch that keeps its manifold, and updates that one's depths.
 * For a pair that is apart, the bit and the origin mean nothing. */
typedef struct clab_keep_kernel {
    unsigned (*keep)(const clab_collide_tables *tables, clab_pair_kind kind, const clab_pair *pairs,
                     void *rows, void *origins);
} clab_keep_kernel;

struct clab_collide_kernels {
    const clab_collide_kernel *variants[CLAB_VARIANT_COUNT];

    /* Only the variants in f64 run. They read `poses` and not `frames`, and write doubles. */
    bool in_double;
    bool box_corners; /* they read the corners of a box that is off its body's centre */
};

#endif
