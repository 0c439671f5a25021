/* The Minkowski difference A - B of two convex polygons, known through its support points. They
 * overlap if and only if it holds the origin. Its outward normal nearest to the origin is the
 * contact normal from A to B, and its height along that normal is the depth. */
#ifndef CLAB_COLLISION_MINKOWSKI_H
#define CLAB_COLLISION_MINKOWSKI_H

#include "collision/outlines.h"

#include <float.h>

/* Share of the largest coordinate that turning, shifting and projecting a point can lose. */
#define ROUNDING (8 * DBL_EPSILON)

/* Both polygons are in body a's axes, each from its own body's centre. */
typedef struct minkowski {
    const polygon *a, *b;
    lanes2 shift;    /* from b's origin to a's */
    lanes tolerance; /* m; the rounding error of a point of the difference */
} minkowski;

/* A point of the difference, as the two that make it. */
typedef struct support {
    lanes2 a, b;
} support;

typedef struct chord {
    support from, to;
} chord;

typedef struct penetration {
    lanes2 normal; /* unit, from a to b */
    lanes depth;   /* negative across a gap */
} penetration;

KERNEL lanes2 farthest_vertex(const polygon *own, lanes2 direction) {
    lanes2 farthest = own->vertices[0];
    lanes greatest = dot2(farthest, direction);
    for (int i = 1; i < own->count; i++) {
        const lanes height = dot2(own->vertices[i], direction);
        farthest = choose2(height > greatest, own->vertices[i], farthest);
        greatest = maximum(height, greatest);
    }
    return farthest;
}

KERNEL support support_along(const minkowski *difference, lanes2 direction) {
    return (support){farthest_vertex(difference->a, direction),
                     farthest_vertex(difference->b, negate2(direction))};
}

KERNEL lanes2 place_of(const minkowski *difference, support point) {
    return sub2(add2(point.a, difference->shift), point.b);
}

/* Subtracts within each polygon, so that a small one's edge keeps its direction beside a huge one.
 */
KERNEL lanes2 way_between(support from, support to) {
    return sub2(sub2(to.a, from.a), sub2(to.b, from.b));
}

KERNEL support choose_support(mask where, support yes, support no) {
    return (support){choose2(where, yes.a, no.a), choose2(where, yes.b, no.b)};
}

KERNEL chord choose_chord(mask where, chord yes, chord no) {
    return (chord){choose_support(where, yes.from, no.from), choose_support(where, yes.to, no.to)};
}

KERNEL penetration choose_penetration(mask where, penetration yes, penetration no) {
    return (penetration){choose2(where, yes.normal, no.normal), choose(where, yes.depth, no.depth)};
}

/* Divides, which keeps a vector along an axis exact. Zero has no direction, and gives "up". */
KERNEL lanes2 direction_of(lanes2 way) {
    return axis_along(way, splat(1) > 0, (axis){{splat(0), splat(1)}, splat(0)}).normal;
}

/* Outward, for an edge that runs counter-clockwise. */
KERNEL lanes2 right_of(lanes2 along) {
    return (lanes2){along.y, -along.x};
}

#endif
