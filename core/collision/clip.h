/* From a normal and the two edges that face each other along it, to a manifold of up to two points.
 * Both narrowphases end here. All vectors are in one frame, best with its origin near the smaller
 * shape: positions are measured from the origin, so a huge edge costs them no precision. */
#ifndef CLAB_COLLISION_CLIP_H
#define CLAB_COLLISION_CLIP_H

#include "collision/pairs.h"
#include <contactlab/kit/lanes.h>

#include <contactlab/narrowphase.h>

/* m. The rounding error of a coordinate near 1 m, with room to spare. Edges that overlap by less
 * meet in one point. */
#define TOUCH ((real)BY_PRECISION(1e-6, 1e-12))

/* The feature of a point that is not there. */
enum { CLAB_NO_FEATURE = 0xffff };

typedef struct edge {
    lanes2 from, to; /* counter-clockwise around its polygon */
    lanes index;
} edge;

typedef struct point_lanes {
    lanes2 position;
    lanes depth, feature;
} point_lanes;

/* The second point is there only if the first is. */
typedef struct manifold_lanes {
    lanes2 normal;
    point_lanes points[2];
} manifold_lanes;

KERNEL point_lanes point_if(mask there, point_lanes point) {
    return (point_lanes){{only(there, point.position.x), only(there, point.position.y)},
                         choose(there, point.depth, splat((real)CLAB_NO_DEPTH)),
                         choose(there, point.feature, splat(CLAB_NO_FEATURE))};
}

KERNEL point_lanes no_point(void) {
    return (point_lanes){{splat(0), splat(0)}, splat((real)CLAB_NO_DEPTH), splat(CLAB_NO_FEATURE)};
}

/* A lane that is not near gets no point, whatever the other lanes are. */
KERNEL lanes margin_where(mask near, lanes margin) {
    return choose(near, margin, splat((real)CLAB_NO_DEPTH));
}

/* An edge as its height along the normal, over the tangent from `low` to `high`. */
typedef struct ramp {
    lanes low, high, height, rise, inverse_length;
} ramp;

KERNEL ramp ramp_between(lanes2 normal, lanes2 low_end, lanes2 high_end) {
    const lanes low = cross2(normal, low_end);
    const lanes high = cross2(normal, high_end);
    const lanes height = dot2(normal, low_end);
    return (ramp){low, high, height, dot2(normal, high_end) - height,
                  1 / maximum(high - low, splat(TINY))};
}

KERNEL lanes ramp_height(ramp r, lanes along) {
    return r.height + r.rise * minimum((along - r.low) * r.inverse_length, splat(1));
}

KERNEL point_lanes point_between(lanes2 normal, ramp a, ramp b, lanes along, lanes feature) {
    const lanes top = ramp_height(a, along);
    const lanes bottom = ramp_height(b, along);
    return (point_lanes){rotate2(normal, (lanes2){(real)0.5 * (top + bottom), along}), top - bottom,
                         feature};
}

/* `normal` points from a to b. The points are the ends of the stretch of the tangent that both
 * edges cover. A feature names the two edges and the end, but not whose face gave the normal, so
 * it survives that changing. */
KERNEL manifold_lanes clip_edges(lanes2 normal, edge a, edge b, lanes margin) {
    const ramp ramp_a = ramp_between(normal, a.from, a.to);
    const ramp ramp_b = ramp_between(normal, b.to, b.from);
    const lanes low = maximum(ramp_a.low, ramp_b.low);
    const lanes high = minimum(ramp_a.high, ramp_b.high);
    const lanes feature = 2 * (a.index * (real)CLAB_MAX_VERTICES + b.index);
    const point_lanes first = point_between(normal, ramp_a, ramp_b, low, feature);
    const point_lanes second =
        point_between(normal, ramp_a, ramp_b, maximum(low, high), feature + 1);

    const mask one = (high - low >= -TOUCH) & (maximum(first.depth, second.depth) >= -margin);
    const mask two = (high - low > TOUCH) & (minimum(first.depth, second.depth) >= -margin);
    const mask second_alone = invert(two) & (second.depth > first.depth);
    const point_lanes leading = {choose2(second_alone, second.position, first.position),
                                 choose(second_alone, second.depth, first.depth),
                                 choose(second_alone, second.feature, first.feature)};
    return (manifold_lanes){normal, {point_if(one, leading), point_if(two, second)}};
}

/* The manifold of shape a with a circle b, whose centre is `distance` outside a's surface. */
KERNEL manifold_lanes circle_manifold(lanes2 normal, lanes distance, lanes2 center, lanes radius,
                                      lanes margin) {
    const point_lanes point = {sub2(center, scale2((real)0.5 * (radius + distance), normal)),
                               radius - distance, splat(0)};
    return (manifold_lanes){normal, {point_if(point.depth >= -margin, point), no_point()}};
}

#if CLAB_PRIMARY_VARIANT

/* The public form of a manifold that was found in `frame`, perhaps with its shapes swapped. */
KERNEL clab_manifold publish_manifold(manifold_lanes found, const clab_pose *frame, bool swapped) {
    const lanes2 rotation = {frame->cosine, frame->sine};
    const lanes2 normal = rotate2(rotation, swapped ? negate2(found.normal) : found.normal);
    clab_manifold shown = {.normal = {normal.x, normal.y}};
    for (int k = 0; k < 2 && found.points[k].feature != CLAB_NO_FEATURE; k++) {
        const lanes2 at = rotate2(rotation, found.points[k].position);
        shown.points[shown.point_count++] =
            (clab_manifold_point){{frame->position.x + at.x, frame->position.y + at.y},
                                  found.points[k].depth,
                                  (uint16_t)found.points[k].feature};
    }
    return shown;
}

#endif
#endif
