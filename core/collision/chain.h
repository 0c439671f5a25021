/* The contact of a link of a chain, from that of a plain segment. Both narrowphases use it.
 *
 * A segment's end has every normal of a half turn, and a body that slides in from the neighbour
 * catches on it. A link has only those that the chain's surface has there: its own, and at a convex
 * joint all up to its neighbour's. Any other gives way to the nearest of these, along which only
 * what lies over the link counts. The idea is that of Erin Catto's "Ghost Collisions" (2020). */
#ifndef CLAB_COLLISION_CHAIN_H
#define CLAB_COLLISION_CHAIN_H

#include "collision/clip_round.h"

/* Angles between unit vectors, as their squared distance. Past a joint of 45 degrees, a shape is
 * left to the neighbour. A normal that gave way by 0.01 rad or more takes no margin: the gap along
 * it may never close, and a point there would be a ghost. */
#define SHARP_JOINT ((real)0.586)
#define SLIGHT_CHANGE ((real)1e-4)

/* m. Each link reaches this far past its ends, so that rounding leaves no crack between two. */
#define SEAM (16 * TOUCH)

typedef struct chain_link {
    edge side;
    lanes2 normal;
    lanes2 limits[2]; /* of clab_link_limit */
} chain_link;

typedef struct link_verdict {
    mask allowed;  /* the segment's normal stands */
    lanes2 normal; /* what takes its place if not */
    lanes margin;
} link_verdict;

KERNEL lanes squared_distance(lanes2 a, lanes2 b) {
    return dot2(sub2(a, b), sub2(a, b));
}

/* `normal` is the segment's. A shape whose centroid is behind the link passes through it. */
KERNEL link_verdict judge_normal(const chain_link *own, lanes2 normal, lanes2 centroid,
                                 lanes margin) {
    const lanes2 limit = choose2(cross2(own->normal, normal) < 0, own->limits[0], own->limits[1]);
    const lanes joint = squared_distance(limit, own->normal);
    const mask allowed = squared_distance(normal, own->normal) < joint;
    const mask in_front = dot2(own->normal, sub2(centroid, own->side.from)) >= 0;
    const mask slight = allowed | (squared_distance(normal, limit) < SLIGHT_CHANGE);
    return (link_verdict){allowed, limit,
                          margin_where(in_front & (allowed | (joint < SHARP_JOINT)),
                                       choose(slight, margin, minimum(margin, splat(TOUCH))))};
}

KERNEL point_lanes choose_point(mask where, point_lanes yes, point_lanes no) {
    return (point_lanes){choose2(where, yes.position, no.position),
                         choose(where, yes.depth, no.depth),
                         choose(where, yes.feature, no.feature)};
}

/* `nearest` is as for a segment, and `facing` the edge of b that faces the verdict's normal. */
KERNEL manifold_lanes clip_link(const chain_link *own, link_verdict verdict, facing_edges nearest,
                                edge facing, lanes rounding) {
    const roundings radii = {splat(0), rounding};
    const manifold_lanes plain = clip_round(nearest, radii, verdict.margin);
    const stretch both = stretch_of((facing_edges){verdict.normal, own->side, facing});
    const mask over =
        (plain.points[0].feature != (real)CLAB_NO_FEATURE) & (both.high - both.low >= -SEAM);
    const manifold_lanes turned = stretch_manifold(&both, section_at_end(&both, both.high_is_near),
                                                   radii, margin_where(over, verdict.margin));
    return (manifold_lanes){choose2(verdict.allowed, plain.normal, turned.normal),
                            {choose_point(verdict.allowed, plain.points[0], turned.points[0]),
                             choose_point(verdict.allowed, plain.points[1], turned.points[1])}};
}

#endif
