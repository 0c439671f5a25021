/* The separating axis test, for each kind of pair. Two convex polygons are apart if and only if
 * one of their faces separates them, and the face of the greatest separation gives the least
 * penetration. No face is preferred: features do not depend on the choice, so depths are exact.
 *
 * Everything is in body a's axes, with the origin at body b's centre. */
#ifndef CLAB_COLLISION_SAT_H
#define CLAB_COLLISION_SAT_H

#include "collision/outlines.h"

/* On a tie the first stays. */
KERNEL axis wider(axis first, axis second) {
    return (axis){choose2(second.separation > first.separation, second.normal, first.normal),
                  maximum(second.separation, first.separation)};
}

KERNEL lanes sign_of(lanes value) {
    return choose(value < 0, splat(-1), splat(1));
}

/* The better of the two faces, of a box of half size `reach`, that look towards a point. */
KERNEL axis box_axis(lanes2 point, lanes2 reach) {
    return wider((axis){{splat(0), sign_of(point.y)}, absolute(point.y) - reach.y},
                 (axis){{sign_of(point.x), splat(0)}, absolute(point.x) - reach.x});
}

/* The shortest way from a box at the origin to a point. */
KERNEL lanes2 way_from_box(lanes2 half, lanes2 point) {
    return sub2(point, (lanes2){clamp(point.x, -half.x, half.x), clamp(point.y, -half.y, half.y)});
}

KERNEL axis box_point_axis(placement at, extent a, lanes2 center) {
    const lanes2 point = sub2(center, add2(at.center_a, a.center));
    const axis face = box_axis(point, a.half);
    return axis_along(way_from_box(a.half, point), face.separation > 0, face);
}

KERNEL manifold_lanes box_circle(placement at, extent a, extent b, lanes margin) {
    const lanes2 center = rotate2(at.rotation, b.center);
    const axis best = box_point_axis(at, a, center);
    return circle_manifold(best.normal, best.separation, center, b.half.x, margin);
}

/* The edge whose normal is nearest to `direction`, for a box at the origin of its own axes. */
KERNEL edge box_edge(lanes2 half, lanes2 direction) {
    const mask upright = absolute(direction.x) > absolute(direction.y);
    const lanes sign = sign_of(choose(upright, direction.x, direction.y));
    const lanes2 corner = scale2(sign, half);
    const lanes2 from = {corner.x, choose(upright, -corner.y, corner.y)};
    const lanes2 to = {choose(upright, corner.x, -corner.x), corner.y};
    return (edge){from, to, choose(upright, 2 - sign, 1 + sign)};
}

/* Half the size of a box together with another that is turned against it. */
KERNEL lanes2 joint_reach(lanes2 own, lanes2 other, lanes2 rotation) {
    const lanes cosine = absolute(rotation.x);
    const lanes sine = absolute(rotation.y);
    return add2(own,
                (lanes2){cosine * other.x + sine * other.y, sine * other.x + cosine * other.y});
}

/* Two boxes in the pair's frame. */
typedef struct box_pair {
    lanes2 center_a, center_b, way, half_a, half_b, rotation;
} box_pair;

KERNEL box_pair place_boxes(placement at, extent a, extent b) {
    const lanes2 center_a = add2(at.center_a, a.center);
    const lanes2 center_b = rotate2(at.rotation, b.center);
    return (box_pair){center_a, center_b, sub2(center_b, center_a), a.half, b.half, at.rotation};
}

KERNEL axis boxes_axis(box_pair boxes) {
    const axis of_a = box_axis(boxes.way, joint_reach(boxes.half_a, boxes.half_b, boxes.rotation));
    const axis of_b = box_axis(unrotate2(boxes.rotation, boxes.way),
                               joint_reach(boxes.half_b, boxes.half_a, boxes.rotation));
    return wider(of_a, (axis){rotate2(boxes.rotation, of_b.normal), of_b.separation});
}

KERNEL edge placed_edge_a(box_pair boxes, edge own) {
    return (edge){add2(boxes.center_a, own.from), add2(boxes.center_a, own.to), own.index};
}

KERNEL edge placed_edge_b(box_pair boxes, edge own) {
    return (edge){add2(boxes.center_b, rotate2(boxes.rotation, own.from)),
                  add2(boxes.center_b, rotate2(boxes.rotation, own.to)), own.index};
}

/* In box b's own axes. */
KERNEL edge box_edge_b(box_pair boxes, lanes2 normal) {
    return box_edge(boxes.half_b, negate2(unrotate2(boxes.rotation, normal)));
}

KERNEL manifold_lanes box_box(placement at, extent a, extent b, lanes margin) {
    const box_pair boxes = place_boxes(at, a, b);
    const axis best = boxes_axis(boxes);
    const mask near = best.separation <= margin + TOUCH;
    if (!any(near))
        return no_manifold();
    return clip_edges(best.normal, placed_edge_a(boxes, box_edge(a.half, best.normal)),
                      placed_edge_b(boxes, box_edge_b(boxes, best.normal)),
                      margin_where(near, margin));
}

/* The face of `own` that leaves the most room to the given points. */
KERNEL axis polygon_axis(const polygon *own, const lanes2 *points, int point_count) {
    axis best = {own->normals[0], splat((real)CLAB_NO_DEPTH)};
    for (int i = 0; i < own->count; i++) {
        const lanes2 normal = own->normals[i];
        lanes lowest = dot2(normal, points[0]);
        for (int j = 1; j < point_count; j++)
            lowest = minimum(dot2(normal, points[j]), lowest);
        best = wider(best, (axis){normal, lowest - dot2(normal, own->vertices[i])});
    }
    return best;
}

KERNEL axis polygon_point_axis(const polygon *a, lanes2 center) {
    const axis face = polygon_axis(a, &center, 1);
    const edge side = polygon_edge(a, face.normal);
    const lanes2 past_start = sub2(center, side.from);
    const lanes2 past_end = sub2(center, side.to);
    const mask before = cross2(face.normal, past_start) < 0;
    const mask after = cross2(face.normal, past_end) > 0;
    /* From a centre that lies on the vertex, the way is rounding error and may point anywhere. */
    const lanes2 way = choose2(before, past_start, past_end);
    const mask off_vertex = dot2(way, way) > TOUCH * TOUCH;
    return axis_along(way, (face.separation > 0) & (before | after) & off_vertex, face);
}

KERNEL manifold_lanes polygon_circle(placement at, polygon *a, extent b, lanes margin) {
    place_polygon_a(at, a);
    const lanes2 center = rotate2(at.rotation, b.center);
    const axis best = polygon_point_axis(a, center);
    return circle_manifold(best.normal, best.separation, center, b.half.x, margin);
}

KERNEL axis polygons_axis(const polygon *a, const polygon *b) {
    const axis of_a = polygon_axis(a, b->vertices, b->count);
    const axis of_b = polygon_axis(b, a->vertices, a->count);
    return wider(of_a, (axis){negate2(of_b.normal), of_b.separation});
}

KERNEL manifold_lanes polygon_polygon(placement at, polygon *a, polygon *b, lanes margin) {
    place_polygon_a(at, a);
    place_polygon_b(at, b);
    const axis best = polygons_axis(a, b);
    const mask near = best.separation <= margin + TOUCH;
    if (!any(near))
        return no_manifold();
    return clip_edges(best.normal, polygon_edge(a, best.normal),
                      polygon_edge(b, negate2(best.normal)), margin_where(near, margin));
}

#endif
