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
    chord ends;     /* with the origin on their right */
    lanes2 towards; /* the origin, from the nearest point; of any length */
    support anchor; /* the nearer end, or any if the nearest point lies between them */
    lanes distance_squared;
    mask turned; /* the ends were given the other way round */
} segment;

typedef struct gjk_outcome {
    mask near;       /* the sets are at most `reach` apart */
    mask overlap;    /* they touch or overlap */
    penetration gap; /* if they do not */

    /* If they do, the origin is in the triangle of base.from, apex and base.to, which runs
     * counter-clockwise. Where it is `flat`, the origin lies on the base. */
    chord base;
    support apex;
    mask flat;
} gjk_outcome;

/* The edge gives a far better direction than the nearest point would, when that is close. */
KERNEL segment segment_between(support from, support to) {
    const lanes2 along = way_between(from, to);
    const lanes side = cross2(place_of(from), along);
    const mask before = dot2(place_of(from), along) >= 0;
    const mask past = before | (dot2(place_of(to), along) <= 0);
    const support end = choose_support(before, from, to);
    const mask turned = side > 0;
    const lanes2 across = right_of(choose2(turned, negate2(along), along));
    return (segment){choose_chord(turned, (chord){to, from}, (chord){from, to}),
                     choose2(past, negate2(place_of(end)), across), end,
                     choose(past, dot2(place_of(end), place_of(end)),
                            side * side / maximum(dot2(along, along), splat(TINY))),
                     turned};
}

KERNEL segment nearer_segment(segment first, segment second) {
    const mask where = first.distance_squared <= second.distance_squared;
    return (segment){
        choose_chord(where, first.ends, second.ends), choose2(where, first.towards, second.towards),
        choose_support(where, first.anchor, second.anchor), first.distance_squared, first.turned};
}

/* `guess` is a unit vector that points roughly from a to b. */
KERNEL gjk_outcome gjk(const minkowski *difference, lanes2 guess, lanes reach) {
    const support front = support_along(difference, guess);
    mask open = dot2(guess, place_of(front)) >= -reach - blur_along(difference, guess);
    gjk_outcome found = {.near = open, .gap = {guess, splat(0)}};
    if (!any(open))
        return found;
    segment line = segment_between(front, support_along(difference, negate2(guess)));
    for (int round = 0; round < GJK_ROUNDS; round++) {
        const lanes2 normal = direction_of(line.towards);
        const lanes blur = blur_along(difference, normal);
        const support next = support_along(difference, normal);
        const penetration gap = {normal, dot2(normal, place_of(next))};
        found.gap = choose_penetration(open, gap, found.gap);
        found.base = choose_chord(open, line.ends, found.base);
        found.apex = choose_support(open, next, found.apex);

        const mask touches = open & (-dot2(normal, place_of(line.anchor)) <= blur);
        const mask far = open & invert(touches) & (gap.depth < -reach - blur);
        found.flat |= touches;
        found.near &= invert(far);
        open &= invert(touches | far) & (dot2(normal, way_between(line.anchor, next)) > blur);
        if (!any(open))
            break;
        const segment first = segment_between(line.ends.from, next);
        const segment second = segment_between(next, line.ends.to);
        const mask encloses = open & (gap.depth >= 0) & first.turned & second.turned;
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
