/* From a normal and the edges of two cores that face each other along it, to the manifold of the
 * grown shapes. Both narrowphases end here if a shape is round, and the frame is as in clip.h. */
#ifndef CLAB_COLLISION_CLIP_ROUND_H
#define CLAB_COLLISION_CLIP_ROUND_H

#include "collision/clip.h"

/* The steepest slope, against the tangent, of an edge that lies beside another. */
#define SIDE_SLOPE ((real)0.5)

/* The one point of edges that do not lie side by side. It has a feature of its own, because the
 * edge that faces the normal changes as a tip rocks. */
enum { TIP_FEATURE = 2 * CLAB_MAX_VERTICES * CLAB_MAX_VERTICES };

/* An edge may have no length. */
typedef struct facing_edges {
    lanes2 normal; /* from a to b */
    edge a, b;
} facing_edges;

typedef struct roundings {
    lanes a, b;
} roundings;

/* The part of the tangent that both edges cover. The cores are nearest at one end of it. */
typedef struct stretch {
    lanes2 normal;
    ramp a, b;
    lanes low, high, feature;
    mask high_is_near, side_by_side;
} stretch;

/* Where the two cores are along the normal, at a place on the tangent. */
typedef struct section {
    lanes along, top, bottom;
} section;

KERNEL edge choose_edge(mask where, edge yes, edge no) {
    return (edge){choose2(where, yes.from, no.from), choose2(where, yes.to, no.to),
                  choose(where, yes.index, no.index)};
}

KERNEL stretch stretch_of(facing_edges edges) {
    const ramp a = ramp_between(edges.normal, edges.a.from, edges.a.to);
    const ramp b = ramp_between(edges.normal, edges.b.to, edges.b.from);
    const lanes run_a = a.high - a.low;
    const lanes run_b = b.high - b.low;
    const lanes low = maximum(a.low, b.low);
    const lanes high = minimum(a.high, b.high);
    return (stretch){edges.normal,
                     a,
                     b,
                     low,
                     high,
                     2 * (edges.a.index * (real)CLAB_MAX_VERTICES + edges.b.index),
                     b.rise * run_a < a.rise * run_b,
                     (high - low > TOUCH) & (absolute(a.rise) < SIDE_SLOPE * run_a) &
                         (absolute(b.rise) < SIDE_SLOPE * run_b)};
}

/* Measures from the end in question, which tells the two apart if the edge lies along the normal.
 */
KERNEL lanes height_near_end(ramp r, mask at_high, lanes along) {
    const lanes inward = choose(at_high, r.high - along, along - r.low);
    const lanes share = minimum(inward * r.inverse_length, splat(1));
    return r.height + r.rise * choose(at_high, 1 - share, share);
}

KERNEL section section_at_end(const stretch *both, mask at_high) {
    const lanes along = choose(at_high, both->high, both->low);
    return (section){along, height_near_end(both->a, at_high, along),
                     height_near_end(both->b, at_high, along)};
}

KERNEL section choose_section(mask where, section yes, section no) {
    return (section){choose(where, yes.along, no.along), choose(where, yes.top, no.top),
                     choose(where, yes.bottom, no.bottom)};
}

KERNEL lanes depth_of(section at, roundings radii) {
    return (at.top - at.bottom) + (radii.a + radii.b);
}

KERNEL point_lanes point_of(lanes2 normal, section at, roundings radii, lanes feature) {
    const lanes middle = (real)0.5 * ((at.top + at.bottom) + (radii.a - radii.b));
    return (point_lanes){rotate2(normal, (lanes2){middle, at.along}), depth_of(at, radii), feature};
}

/* Two points come in the order of the tangent, whichever is deeper. */
KERNEL manifold_lanes stretch_manifold(const stretch *both, section near, roundings radii,
                                       lanes margin) {
    const mask one = depth_of(near, radii) >= -margin;
    const section far = section_at_end(both, invert(both->high_is_near));
    const mask two = one & both->side_by_side & (depth_of(far, radii) >= -margin);
    const lanes feature =
        choose(both->side_by_side, both->feature + only(both->high_is_near & invert(two), splat(1)),
               splat(TIP_FEATURE));
    const section first = choose_section(two & both->high_is_near, far, near);
    const section second = choose_section(both->high_is_near, near, far);
    return (manifold_lanes){both->normal,
                            {point_if(one, point_of(both->normal, first, radii, feature)),
                             point_if(two, point_of(both->normal, second, radii, feature + 1))}};
}

/* Each core as far as it reaches towards the other, which is exact however steep its edge. */
KERNEL section nearest_section(const stretch *both) {
    return (section){choose(both->high_is_near, both->high, both->low),
                     both->a.height + maximum(both->a.rise, splat(0)),
                     both->b.height + minimum(both->b.rise, splat(0))};
}

/* The normal must be that of the cores' distance, or of their least penetration. */
KERNEL manifold_lanes clip_round(facing_edges edges, roundings radii, lanes margin) {
    const stretch both = stretch_of(edges);
    return stretch_manifold(&both, nearest_section(&both), radii, margin);
}

#endif
