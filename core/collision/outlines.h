/* Shapes in lanes, as both narrowphases see them. The pair's frame has body a's axes, with the
 * origin at body b's centre. */
#ifndef CLAB_COLLISION_OUTLINES_H
#define CLAB_COLLISION_OUTLINES_H

#include "collision/chain.h"

/* How body b lies against body a. */
typedef struct placement {
    lanes2 center_a; /* of body a */
    lanes2 rotation; /* from b's axes to a's */
} placement;

/* A box or a circle, in its body's frame. */
typedef struct extent {
    lanes2 center, half;
} extent;

/* A lane with fewer than `count` corners repeats its first. The last vertex closes the last edge.
 */
typedef struct polygon {
    int count;
    lanes2 vertices[CLAB_MAX_VERTICES + 1], normals[CLAB_MAX_VERTICES + 1];
} polygon;

typedef struct axis {
    lanes2 normal;
    lanes separation;
} axis;

/* As clab_core. */
typedef struct core {
    extent box;
    lanes2 axis;
    lanes rounding;
} core;

/* What a link and a shape have besides their corners, each in its body's frame. */
typedef struct link_details {
    lanes2 limits[2];
    lanes2 centroid;
    lanes rounding;
} link_details;

KERNEL manifold_lanes no_manifold(void) {
    return (manifold_lanes){{splat(0), splat(1)}, {no_point(), no_point()}};
}

/* The axis from a surface point to a point outside, or `inside` if there is no way between. */
KERNEL axis axis_along(lanes2 way, mask outside, axis inside) {
    const lanes squared = dot2(way, way);
    const lanes distance = square_root(maximum(squared, splat(TINY)));
    const mask apart = outside & (squared > TINY);
    return (axis){choose2(apart, (lanes2){way.x / distance, way.y / distance}, inside.normal),
                  choose(apart, distance, inside.separation)};
}

KERNEL manifold_lanes circle_circle(placement at, extent a, extent b, lanes margin) {
    const lanes2 center = rotate2(at.rotation, b.center);
    const lanes2 way = sub2(center, add2(at.center_a, a.center));
    const axis best = axis_along(way, a.half.x > 0, (axis){{splat(0), splat(1)}, splat(0)});
    return circle_manifold(best.normal, best.separation - a.half.x, center, b.half.x, margin);
}

KERNEL void place_polygon_a(placement at, polygon *a) {
    for (int i = 0; i <= a->count; i++)
        a->vertices[i] = add2(at.center_a, a->vertices[i]);
}

KERNEL void place_polygon_b(placement at, polygon *b) {
    for (int i = 0; i <= b->count; i++) {
        b->vertices[i] = rotate2(at.rotation, b->vertices[i]);
        b->normals[i] = rotate2(at.rotation, b->normals[i]);
    }
}

typedef struct facing_edge {
    edge side;
    lanes2 normal;
    lanes miss;
} facing_edge;

/* The edge whose normal is nearest to `direction`. Near its peak a dot product is too flat to tell
 * almost parallel edges apart, so the miss is the squared distance between the unit vectors. */
KERNEL facing_edge polygon_facing(const polygon *own, lanes2 direction) {
    facing_edge best = {{own->vertices[0], own->vertices[1], splat(0)}, own->normals[0], splat(4)};
    for (int i = 0; i < own->count; i++) {
        const lanes miss = squared_distance(own->normals[i], direction);
        const mask nearer = miss < best.miss;
        const edge side = {own->vertices[i], own->vertices[i + 1], splat((real)i)};
        best =
            (facing_edge){choose_edge(nearer, side, best.side),
                          choose2(nearer, own->normals[i], best.normal), minimum(miss, best.miss)};
    }
    return best;
}

KERNEL edge polygon_edge(const polygon *own, lanes2 direction) {
    return polygon_facing(own, direction).side;
}

KERNEL facing_edges polygons_facing(const polygon *a, const polygon *b, lanes2 normal) {
    return (facing_edges){normal, polygon_edge(a, normal), polygon_edge(b, negate2(normal))};
}

/* Polygon a is a link, and `nearest` is as for a segment. Both polygons are placed. */
KERNEL manifold_lanes visit_link(placement at, const polygon *a, const polygon *b,
                                 link_details details, facing_edges nearest, lanes margin) {
    const chain_link own = {{a->vertices[0], a->vertices[1], splat(0)},
                            a->normals[0],
                            {details.limits[0], details.limits[1]}};
    const link_visitor visitor = {polygon_edge(b, negate2(own.normal)),
                                  polygon_edge(b, negate2(limit_towards(&own, nearest.normal))),
                                  rotate2(at.rotation, details.centroid), details.rounding};
    return clip_link(&own, &visitor, nearest, margin);
}

#endif
