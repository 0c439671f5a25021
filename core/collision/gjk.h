/* The distance between two convex sets, after Gilbert, Johnson and Keerthi, "A fast procedure for
 * computing the distance between complex objects in three-dimensional space" (1988).
 *
 * In the plane the simplex can always be a segment. Each round takes the support point in the
 * direction from the segment to the origin, and keeps the nearer of the two new segments. A lane
 * that has its answer keeps it while the others go on. */
#ifndef CLAB_COLLISION_GJK_H
#define CLAB_COLLISION_GJK_H

#include "collision/minkowski.h"

/* Each round gains a corner of the difference, which has no more than this. Only rounding can
 * reach the cap, by going back and forth between segments that are equally near. */
enum { GJK_ROUNDS = 2 * CLAB_MAX_VERTICES };

typedef struct segment {
    chord ends;
    lanes2 towards; /* the origin, from the nearest point; of any length */
    lanes distance_squared;
    mask left; /* the origin is on its left */
} segment;

typedef struct gjk_outcome {
    mask near;       /* the sets are at most `reach` apart */
    mask overlap;    /* they touch or overlap */
    penetration gap; /* if they do not */

    /* If they do, the origin is in the triangle of base.from, apex and base.to, which runs
     * counter-clockwise. Where it is `flat`, the origin lies on the base, and there is no apex. */
    chord base;
    support apex;
    mask flat;
} gjk_outcome;

/* The edge gives a far better direction than the nearest point would, when that is close. */
KERNEL segment segment_between(const minkowski *difference, support from, support to) {
    const lanes2 along = way_between(from, to);
    const lanes2 start = place_of(difference, from), stop = place_of(difference, to);
    const lanes side = cross2(start, along);
    const mask before = dot2(start, along) >= 0;
    const mask past = before | (dot2(stop, along) <= 0);
    const lanes2 end = choose2(before, start, stop);
    const mask left = side > 0;
    return (segment){
        {from, to},
        choose2(past, negate2(end), right_of(choose2(left, negate2(along), along))),
        choose(past, dot2(end, end), side * side / maximum(dot2(along, along), splat(TINY))),
        left};
}

KERNEL segment nearer_segment(segment first, segment second) {
    const mask where = first.distance_squared <= second.distance_squared;
    return (segment){choose_chord(where, first.ends, second.ends),
                     choose2(where, first.towards, second.towards),
                     minimum(first.distance_squared, second.distance_squared),
                     (where & first.left) | (invert(where) & second.left)};
}

/* Searches the lanes that are `open`. `guess` is a unit vector that points roughly from a to b. */
KERNEL gjk_outcome gjk(const minkowski *difference, mask open, lanes2 guess, lanes reach) {
    const lanes tolerance = difference->tolerance;
    const support front = support_along(difference, guess);
    open &= dot2(guess, place_of(difference, front)) >= -reach - tolerance;
    gjk_outcome found = {.near = open, .gap = {guess, splat(0)}};
    if (!any(open))
        return found;
    segment line = segment_between(difference, front, support_along(difference, negate2(guess)));
    for (int round = 0; round < GJK_ROUNDS; round++) {
        const lanes distance = square_root(line.distance_squared);
        const lanes2 normal = direction_of(line.towards);
        const support next = support_along(difference, normal);
        const penetration gap = {normal, dot2(normal, place_of(difference, next))};
        const mask touches = open & (distance <= tolerance);
        const chord base = choose_chord(line.left & invert(touches),
                                        (chord){line.ends.to, line.ends.from}, line.ends);
        found.gap = choose_penetration(open, gap, found.gap);
        found.base = choose_chord(open, base, found.base);
        found.apex = choose_support(open, next, found.apex);

        const mask far = open & invert(touches) & (gap.depth < -reach - tolerance);
        found.flat |= touches;
        found.near &= invert(far);
        open &= invert(touches | far) & (gap.depth + distance > tolerance);
        if (!any(open))
            break;
        const segment first = segment_between(difference, base.from, next);
        const segment second = segment_between(difference, next, base.to);
        const mask encloses = open & (gap.depth >= 0) & first.left & second.left;
        found.overlap |= encloses;
        open &= invert(encloses);
        if (!any(open))
            break;
        line = nearer_segment(first, second);
    }
    found.overlap |= found.flat;
    return found;
}

#endif
