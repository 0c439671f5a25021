/* The Minkowski difference A - B of two convex point sets, known through its support points. The
 * sets overlap if and only if it holds the origin. Its outward normal nearest to the origin is the
 * contact normal from A to B, and its height along that normal is the depth. */
#ifndef CLAB_COLLISION_MINKOWSKI_H
#define CLAB_COLLISION_MINKOWSKI_H

#include "common/vec2.h"

typedef struct clab_point_set {
    const clab_vec2 *points;
    int32_t count;
} clab_point_set;

/* Both sets are in the same axes, each from an origin of its own. */
typedef struct clab_minkowski {
    clab_point_set a, b;
    clab_vec2 shift;  /* from b's origin to a's */
    double tolerance; /* m; the rounding error of a point of the difference */
} clab_minkowski;

/* A point of the difference, and the two that make it. */
typedef struct clab_support {
    clab_vec2 point;
    int32_t a, b;
} clab_support;

/* The start of EPA: a segment or a counter-clockwise triangle that holds the origin. */
typedef struct clab_simplex {
    int32_t count;
    clab_support corners[3];
} clab_simplex;

typedef struct clab_penetration {
    clab_vec2 normal; /* unit, from a to b */
    double depth;     /* negative across a gap */
} clab_penetration;

typedef enum clab_gjk_outcome {
    CLAB_GJK_FAR,    /* the sets are more than `reach` apart */
    CLAB_GJK_NEAR,   /* `gap` is filled */
    CLAB_GJK_OVERLAP /* they touch or overlap, and `simplex` is filled */
} clab_gjk_outcome;

/* `guess` is a unit vector that points roughly from a to b. A must not be a single point. */
clab_gjk_outcome clab_gjk(const clab_minkowski *difference, clab_vec2 guess, double reach,
                          clab_penetration *gap, clab_simplex *simplex);

clab_penetration clab_epa(const clab_minkowski *difference, const clab_simplex *simplex);

static inline int32_t clab_farthest_point(clab_point_set set, clab_vec2 direction) {
    int32_t farthest = 0;
    double greatest = vec2_dot(set.points[0], direction);
    for (int32_t i = 1; i < set.count; i++) {
        const double height = vec2_dot(set.points[i], direction);
        farthest = height > greatest ? i : farthest;
        greatest = height > greatest ? height : greatest;
    }
    return farthest;
}

static inline clab_support clab_support_along(const clab_minkowski *difference,
                                              clab_vec2 direction) {
    const int32_t a = clab_farthest_point(difference->a, direction);
    const int32_t b = clab_farthest_point(difference->b, vec2_scale(-1, direction));
    const clab_vec2 on_a = vec2_add(difference->a.points[a], difference->shift);
    return (clab_support){vec2_sub(on_a, difference->b.points[b]), a, b};
}

/* Subtracts within each set, so that a small shape's edge keeps its direction beside a huge one. */
static inline clab_vec2 clab_support_edge(const clab_minkowski *difference, clab_support from,
                                          clab_support to) {
    const clab_vec2 *a = difference->a.points;
    const clab_vec2 *b = difference->b.points;
    return vec2_sub(vec2_sub(a[to.a], a[from.a]), vec2_sub(b[to.b], b[from.b]));
}

/* Divides, which keeps a vector along an axis exact. Zero has no direction, and gives "up". */
static inline clab_vec2 clab_direction_of(clab_vec2 vector) {
    const double length = vec2_length(vector);
    return length > 0 ? (clab_vec2){vector.x / length, vector.y / length} : (clab_vec2){0, 1};
}

/* Outward, for a counter-clockwise edge. */
static inline clab_vec2 clab_edge_normal(clab_vec2 along) {
    return clab_direction_of((clab_vec2){along.y, -along.x});
}

#endif
