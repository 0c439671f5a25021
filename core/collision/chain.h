/* The contact of a link of a chain, from that of a plain segment. Both narrowphases use it.
 *
 * A segment's end has every normal of a half turn, and a body that slides in from the neighbour
 * catches on it. A link has only those that the chain's surface has there: its own, and at a convex
 * joint all up to its neighbour's. Any other gives way to the one of these two that leaves the more
 * room, along which only what lies over the link counts. The idea is that of Erin Catto's "Ghost
 * Collisions" (2020). */
#ifndef CLAB_COLLISION_CHAIN_H
#define CLAB_COLLISION_CHAIN_H

#include "collision/clip_round.h"

/* Angles between unit vectors, as their squared distance. A joint of more than 45 degrees leaves
 * its limit to the neighbour. A normal that gave way by 0.01 rad or more takes no margin: the gap
 * along it may never close, and a point there would be a ghost. */
#define SHARP_JOINT ((real)0.586)
#define SLIGHT_CHANGE ((real)1e-4)

/* m. Each link reaches this far past its ends, so that rounding leaves no crack between two. */
#define SEAM (16 * TOUCH)

typedef struct chain_link {
    edge side;
    lanes2 normal;
    lanes2 limits[2]; /* of clab_link_limit */
} chain_link;

/* What a link needs to know of shape b. */
typedef struct link_visitor {
    edge facing_normal, facing_limit;
    lanes2 centroid;
    lanes rounding;
} link_visitor;

typedef struct link_verdict {
    mask allowed;       /* the segment's normal stands */
    facing_edges edges; /* what takes its place if not */
    lanes margin;
} link_verdict;

KERNEL lanes squared_distance(lanes2 a, lanes2 b) {
    return dot2(sub2(a, b), sub2(a, b));
}

KERNEL mask leans_to_start(const chain_link *own, lanes2 normal) {
    return cross2(own->normal, normal) < 0;
}

/* The limit on the side to which the segment's normal leans. */
KERNEL lanes2 limit_towards(const chain_link *own, lanes2 normal) {
    return choose2(leans_to_start(own, normal), own->limits[0], own->limits[1]);
}

KERNEL lanes room_along(lanes2 normal, lanes2 from, edge facing) {
    return minimum(dot2(normal, sub2(facing.from, from)), dot2(normal, sub2(facing.to, from)));
}

/* `normal` is the segment's. A shape whose centroid is behind the link passes through it. */
KERNEL link_verdict judge_normal(const chain_link *own, const link_visitor *b, lanes2 normal,
                                 lanes margin) {
    const lanes2 limit = limit_towards(own, normal);
    const lanes2 end = choose2(leans_to_start(own, normal), own->side.from, own->side.to);
    const lanes joint = squared_distance(limit, own->normal);
    const mask allowed = squared_distance(normal, own->normal) < joint;
    const mask at_limit =
        room_along(limit, end, b->facing_limit) > room_along(own->normal, end, b->facing_normal);
    const facing_edges edges = {choose2(at_limit, limit, own->normal), own->side,
                                choose_edge(at_limit, b->facing_limit, b->facing_normal)};
    const mask in_front = dot2(own->normal, sub2(b->centroid, end)) >= 0;
    const mask owned = allowed | invert(at_limit) | (joint < SHARP_JOINT);
    const mask slight = allowed | (squared_distance(normal, edges.normal) < SLIGHT_CHANGE);
    return (link_verdict){
        allowed, edges,
        margin_where(in_front & owned, choose(slight, margin, minimum(margin, splat(TOUCH))))};
}

KERNEL point_lanes choose_point(mask where, point_lanes yes, point_lanes no) {
    return (point_lanes){choose2(where, yes.position, no.position),
                         choose(where, yes.depth, no.depth),
                         choose(where, yes.feature, no.feature)};
}

/* `nearest` is as for a segment. */
KERNEL manifold_lanes clip_link(const chain_link *own, const link_visitor *b, facing_edges nearest,
                                lanes margin) {
    const link_verdict verdict = judge_normal(own, b, nearest.normal, margin);
    const roundings radii = {splat(0), b->rounding};
    const manifold_lanes plain = clip_round(nearest, radii, verdict.margin);
    const stretch both = stretch_of(verdict.edges);
    const mask over =
        (plain.points[0].feature != (real)CLAB_NO_FEATURE) & (both.high - both.low >= -SEAM);
    const manifold_lanes turned = stretch_manifold(&both, section_at_end(&both, both.high_is_near),
                                                   radii, margin_where(over, verdict.margin));
    return (manifold_lanes){choose2(verdict.allowed, plain.normal, turned.normal),
                            {choose_point(verdict.allowed, plain.points[0], turned.points[0]),
                             choose_point(verdict.allowed, plain.points[1], turned.points[1])}};
}

#endif
