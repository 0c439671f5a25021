/* The manifold of two shapes by GJK and EPA. GJK finds the normal of shapes that are apart, and EPA
 * that of shapes that overlap. Both run on the cores, and the radii are added afterwards. Shapes
 * with edges then clip those that face each other along the normal. Every core is a polygon here,
 * and that of a circle has one vertex. */
#ifndef CLAB_COLLISION_GJK_CONTACT_H
#define CLAB_COLLISION_GJK_CONTACT_H

#include "collision/epa.h"
#include "collision/last_simplex.h"

/* Two shapes, each in its body's frame. */
typedef struct outline_pair {
    polygon a, b;
    lanes2 center_a, center_b;
    lanes bounds; /* the sum of the radii of their bounding circles */
    roundings radii;
    link_details link;    /* if a is one */
    lanes last_a, last_b; /* the edges of the last manifold, if it had a point */
} outline_pair;

KERNEL bool has_circle(clab_pair_kind kind) {
    return kind == CLAB_BOX_CIRCLE || kind == CLAB_POLYGON_CIRCLE ||
           kind == CLAB_ROUND_BOX_CIRCLE || kind == CLAB_ROUND_POLYGON_CIRCLE;
}

KERNEL lanes taxicab_length(lanes2 vector) {
    return absolute(vector.x) + absolute(vector.y);
}

/* Turns the vertices of b to a's axes. Its normals stay in its own. */
KERNEL minkowski turn_and_subtract(placement at, outline_pair *pair) {
    for (int i = 0; i <= pair->b.count; i++)
        pair->b.vertices[i] = rotate2(at.rotation, pair->b.vertices[i]);
    pair->center_b = rotate2(at.rotation, pair->center_b);
    return (minkowski){&pair->a, &pair->b, at.center_a,
                       ROUNDING * (taxicab_length(at.center_a) + taxicab_length(pair->center_a) +
                                   taxicab_length(pair->center_b) + pair->bounds)};
}

KERNEL lanes2 way_to_b(placement at, const outline_pair *pair) {
    return sub2(pair->center_b, add2(at.center_a, pair->center_a));
}

/* Closes the lanes that are too far apart. */
KERNEL penetration search(const minkowski *difference, lanes2 way, lanes reach, mask *open) {
    const gjk_outcome outcome = gjk(difference, *open, direction_of(way), reach + TOUCH);
    *open = outcome.near;
    return any(outcome.overlap) ? epa(difference, &outcome) : outcome.gap;
}

KERNEL facing_edge seen_from_a(placement at, facing_edge of_b) {
    return (facing_edge){of_b.side, negate2(rotate2(at.rotation, of_b.normal)), of_b.miss};
}

KERNEL facing_edge facing_of_b(placement at, const polygon *b, lanes2 normal) {
    return seen_from_a(at, polygon_facing(b, unrotate2(at.rotation, negate2(normal))));
}

KERNEL facing_edges edges_along(placement at, const outline_pair *pair, lanes2 normal) {
    const edge a = polygon_edge(&pair->a, normal);
    return (facing_edges){normal,
                          {add2(at.center_a, a.from), add2(at.center_a, a.to), a.index},
                          facing_of_b(at, &pair->b, normal).side};
}

KERNEL facing_edge edge_numbered(const polygon *own, lanes index) {
    facing_edge found = {{own->vertices[0], own->vertices[1], index}, own->normals[0], splat(0)};
    for (int i = 1; i < own->count; i++) {
        const edge next = {own->vertices[i], own->vertices[i + 1], index};
        found.side = choose_edge(index == (real)i, next, found.side);
        found.normal = choose2(index == (real)i, own->normals[i], found.normal);
    }
    return found;
}

/* The reference edge is the one of either polygon that faces the search's normal best. Its own
 * normal takes over, which is free of the search's rounding, and picks the incident edge. */
KERNEL manifold_lanes collide_polygons(placement at, outline_pair *pair, lanes margin) {
    const minkowski difference = turn_and_subtract(at, pair);
    const lanes2 way = way_to_b(at, pair);
    const last_edges last = {edge_numbered(&pair->a, pair->last_a),
                             seen_from_a(at, edge_numbered(&pair->b, pair->last_b)),
                             pair->last_a < CLAB_MAX_VERTICES};
    known_normal found = normal_from_last(&difference, last, negate2(way));
    mask open = invert(found.known);
    if (any(open)) {
        const lanes2 normal = search(&difference, way, margin, &open).normal;
        found.known |= open;
        if (!any(found.known))
            return no_manifold();
        const facing_edge a = polygon_facing(&pair->a, normal);
        const facing_edge b = facing_of_b(at, &pair->b, normal);
        found.normal = choose2(open, choose2(a.miss <= b.miss, a.normal, b.normal), found.normal);
    }
    const facing_edges edges = edges_along(at, pair, found.normal);
    return clip_edges(edges.normal, edges.a, edges.b, margin_where(found.known, margin));
}

/* With a round shape the search's normal stands, since that between two corners is no edge's. */
KERNEL manifold_lanes collide_outlines(clab_pair_kind kind, placement at, outline_pair *pair,
                                       lanes margin) {
    if (kind == CLAB_BOX_BOX || kind == CLAB_POLYGON_POLYGON)
        return collide_polygons(at, pair, margin);
    const minkowski difference = turn_and_subtract(at, pair);
    mask near = splat(0) == 0;
    const penetration found =
        search(&difference, way_to_b(at, pair), (pair->radii.a + pair->radii.b) + margin, &near);
    if (!any(near))
        return no_manifold();
    const lanes allowed = margin_where(near, margin);
    if (has_circle(kind))
        return circle_manifold(found.normal, -(pair->radii.a + found.depth), pair->center_b,
                               pair->radii.b, allowed);
    const facing_edges nearest = edges_along(at, pair, found.normal);
    if (kind != CLAB_CHAIN_SHAPE)
        return clip_round(nearest, pair->radii, allowed);
    place_polygon_a(at, &pair->a);
    for (int i = 0; i < pair->b.count; i++)
        pair->b.normals[i] = rotate2(at.rotation, pair->b.normals[i]);
    return visit_link(at, &pair->a, &pair->b, pair->link, nearest, allowed);
}

#endif
