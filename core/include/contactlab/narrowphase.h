/* The narrowphase interface: from two placed shapes to the points where they touch. */
#ifndef CONTACTLAB_NARROWPHASE_H
#define CONTACTLAB_NARROWPHASE_H

#include <contactlab/geometry.h>
#include <contactlab/scene.h>
#include <contactlab/status.h>
#include <stddef.h>

/* Descriptors grow at their end, and `size` says how much of one is there. The version changes
 * only if an existing field must change its meaning. */
#define CLAB_INTERFACE_VERSION 1

typedef struct clab_shape_pair {
    const clab_shape *a, *b;
    clab_pose pose_a, pose_b;
} clab_shape_pair;

typedef struct clab_manifold_point {
    clab_vec2 position; /* midway between the two surfaces, in the frame of the poses */
    double depth;       /* m; positive in overlap, negative across a gap */
    uint16_t feature;   /* below 0xffff; tells the two points apart, and lasts from step to step */
} clab_manifold_point;

typedef struct clab_manifold {
    clab_vec2 normal; /* unit, from a to b */
    int32_t point_count;
    clab_manifold_point points[2];
} clab_manifold;

typedef struct clab_narrowphase {
    uint32_t interface_version; /* CLAB_INTERFACE_VERSION */
    uint32_t size;              /* sizeof(clab_narrowphase) */
    const char *name, *summary;

    /* Fills one manifold for each pair, with the points whose depth is at least -margin. Shapes
     * come in either order of kinds. It is called from several threads at once, and a pair's
     * result must not depend on the rest of the batch. */
    void (*collide)(const clab_shape_pair *pairs, size_t count, double margin,
                    clab_manifold *manifolds);

    const struct clab_collide_kernels *kernels; /* the library's vector path; NULL in a plug-in */

    /* CLAB_TAKES_ROUND_SHAPES, or 0 to be refused a scene that has any. A world never pairs a
     * segment or a link of a chain with another. */
    uintptr_t capabilities;

    /* Zeros. Later fields take their place: a linked program holds copies of the two descriptors
     * below, so this struct cannot grow. */
    const void *reserved[3];
} clab_narrowphase;

CLAB_API const clab_narrowphase clab_narrowphase_sat;
CLAB_API const clab_narrowphase clab_narrowphase_gjk_epa;

#endif
