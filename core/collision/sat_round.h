/* The separating axis test for pairs with a round shape. It runs on the cores. Round shapes touch
 * while those are apart, and then there is one more axis: that through two corners, if they are the
 * cores' nearest points.
 *
 * The frame is that of sat.h, but a core that is a box stands in for its body's axes with its own.
 */
#ifndef CLAB_COLLISION_SAT_ROUND_H
#define CLAB_COLLISION_SAT_ROUND_H

#include "collision/sat.h"

/* The way from core a to a vertex of core b, where that is the shortest between the two. */
typedef struct shortcut {
    lanes2 way;
    mask found;
} shortcut;

KERNEL shortcut either(shortcut first, shortcut second) {
    return (shortcut){choose2(first.found, first.way, second.way), first.found | second.found};
}

KERNEL mask within_reach(axis face, roundings radii, lanes margin) {
    return face.separation <= (radii.a + radii.b) + (margin + TOUCH);
}

KERNEL manifold_lanes round_box_circle(placement at, core a, extent b, lanes margin) {
    const lanes2 center = rotate2(at.rotation, b.center);
    const axis best = box_point_axis(at, a.box, center);
    return circle_manifold(best.normal, best.separation - a.rounding, center, b.half.x, margin);
}

KERNEL manifold_lanes round_polygon_circle(placement at, polygon *a, lanes rounding, extent b,
                                           lanes margin) {
    place_polygon_a(at, a);
    const lanes2 center = rotate2(at.rotation, b.center);
    const axis best = polygon_point_axis(a, center);
    return circle_manifold(best.normal, best.separation - rounding, center, b.half.x, margin);
}

/* `arm` leads from the middle of segment b to one of its ends. */
KERNEL shortcut shortcut_to_end(box_pair boxes, lanes2 arm) {
    const lanes2 end = add2(boxes.way, arm);
    const lanes2 way = {end.x - clamp(end.x, -boxes.half_a.x, boxes.half_a.x), end.y};
    return (shortcut){way, dot2(way, arm) <= 0};
}

/* The side of a segment that `facing` gives the sign of: that on the left of `arm` if positive. */
KERNEL edge segment_side(lanes2 center, lanes2 arm, lanes facing) {
    const lanes sign = sign_of(facing);
    const lanes2 to_start = scale2(sign, arm);
    return (edge){add2(center, to_start), sub2(center, to_start), 1 + sign};
}

KERNEL manifold_lanes capsule_capsule(placement at, core a, core b, lanes margin) {
    const box_pair boxes = place_boxes(at, a.box, b.box);
    const roundings radii = {a.rounding, b.rounding};
    const lanes2 arm = scale2(b.box.half.x, at.rotation);
    const lanes across_b = cross2(at.rotation, boxes.way);
    const axis of_a = {{splat(0), sign_of(boxes.way.y)}, absolute(boxes.way.y) - absolute(arm.y)};
    const axis of_b = {scale2(sign_of(across_b), (lanes2){-at.rotation.y, at.rotation.x}),
                       absolute(across_b) - a.box.half.x * absolute(at.rotation.y)};
    const shortcut tip = either(shortcut_to_end(boxes, arm), shortcut_to_end(boxes, negate2(arm)));
    const axis best = axis_along(tip.way, tip.found, wider(of_a, of_b));
    const mask near = within_reach(best, radii, margin);
    if (!any(near))
        return no_manifold();
    const facing_edges edges = {
        best.normal, segment_side(boxes.center_a, (lanes2){a.box.half.x, splat(0)}, best.normal.y),
        segment_side(boxes.center_b, arm, cross2(best.normal, at.rotation))};
    return clip_round(edges, radii, margin_where(near, margin));
}

/* `corner` is in box b's own axes. No point of b is nearer if both its edges there lead away. */
KERNEL shortcut shortcut_to_corner(box_pair boxes, lanes2 corner) {
    const lanes2 way = way_from_box(boxes.half_a, add2(boxes.way, rotate2(boxes.rotation, corner)));
    const lanes2 seen = unrotate2(boxes.rotation, way);
    return (shortcut){way, (maximum(seen.x * corner.x, seen.y * corner.y) <= 0) &
                               (dot2(way, way) > TINY)};
}

KERNEL manifold_lanes round_box_box(placement at, core a, core b, lanes margin) {
    const box_pair boxes = place_boxes(at, a.box, b.box);
    const roundings radii = {a.rounding, b.rounding};
    const axis face = boxes_axis(boxes);
    const mask near = within_reach(face, radii, margin);
    if (!any(near))
        return no_manifold();
    const edge side = box_edge_b(boxes, face.normal);
    const shortcut tip =
        either(shortcut_to_corner(boxes, side.from), shortcut_to_corner(boxes, side.to));
    const lanes2 normal = axis_along(tip.way, tip.found, face).normal;
    const facing_edges edges = {normal, placed_edge_a(boxes, box_edge(boxes.half_a, normal)),
                                placed_edge_b(boxes, box_edge_b(boxes, normal))};
    return clip_round(edges, radii, margin_where(near, margin));
}

KERNEL edge reversed(edge side) {
    return (edge){side.to, side.from, side.index};
}

KERNEL shortcut shortcut_between_starts(edge a, edge b) {
    const lanes2 way = sub2(b.from, a.from);
    return (shortcut){way,
                      (dot2(way, sub2(a.to, a.from)) <= 0) & (dot2(way, sub2(b.to, b.from)) >= 0)};
}

KERNEL mask separates(facing_edges edges) {
    const lanes2 normal = edges.normal;
    return minimum(dot2(normal, edges.b.from), dot2(normal, edges.b.to)) >
           maximum(dot2(normal, edges.a.from), dot2(normal, edges.a.to));
}

/* If the cores are apart, their nearest points are on the edges that face the best face's normal.
 */
KERNEL facing_edges nearest_edges(const polygon *a, const polygon *b, axis face) {
    const facing_edges flat = polygons_facing(a, b, face.normal);
    const shortcut tip =
        either(either(shortcut_between_starts(flat.a, flat.b),
                      shortcut_between_starts(flat.a, reversed(flat.b))),
               either(shortcut_between_starts(reversed(flat.a), flat.b),
                      shortcut_between_starts(reversed(flat.a), reversed(flat.b))));
    if (!any(tip.found))
        return flat;
    const facing_edges tips = polygons_facing(a, b, axis_along(tip.way, tip.found, face).normal);
    const mask apart = separates(tips);
    return (facing_edges){choose2(apart, tips.normal, flat.normal),
                          choose_edge(apart, tips.a, flat.a), choose_edge(apart, tips.b, flat.b)};
}

KERNEL manifold_lanes round_polygon_polygon(placement at, polygon *a, polygon *b, roundings radii,
                                            lanes margin) {
    place_polygon_a(at, a);
    place_polygon_b(at, b);
    const axis face = polygons_axis(a, b);
    const mask near = within_reach(face, radii, margin);
    if (!any(near))
        return no_manifold();
    return clip_round(nearest_edges(a, b, face), radii, margin_where(near, margin));
}

KERNEL manifold_lanes chain_shape(placement at, polygon *a, polygon *b, link_details details,
                                  lanes margin) {
    place_polygon_a(at, a);
    place_polygon_b(at, b);
    const axis face = polygons_axis(a, b);
    const mask near = within_reach(face, (roundings){splat(0), details.rounding}, margin);
    if (!any(near))
        return no_manifold();
    return visit_link(at, a, b, details, nearest_edges(a, b, face), margin_where(near, margin));
}

#endif
