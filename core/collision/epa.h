/* The expanding polytope algorithm, after van den Bergen, "Proximity queries and penetration depth
 * computation on 3D game objects" (2001).
 *
 * A polygon of support points grows inside the difference: its side nearest to the origin is pushed
 * out to the support point beyond it, until that side is on the boundary. A segment is a polygon
 * of two sides, so an origin that lies on GJK's simplex needs no special case. */
#ifndef CLAB_COLLISION_EPA_H
#define CLAB_COLLISION_EPA_H

#include "collision/gjk.h"

/* The difference has at most 2 * CLAB_MAX_VERTICES corners, and parallel faces can put a support
 * point in the middle of half of its edges. Each round replaces a side by two. */
enum { EPA_ROUNDS = 3 * CLAB_MAX_VERTICES, EPA_SIDES = 3 + 2 * EPA_ROUNDS };

/* The distance of a side that is no part of the polygon. */
#define GONE ((real)1e30)

typedef struct side {
    chord ends;
    lanes2 normal;
    lanes distance; /* of its line from the origin */
    lanes turn;     /* of sides that are equally near, the one with the least goes first */
} side;

KERNEL side side_between(const minkowski *difference, support from, support to, lanes turn) {
    const lanes2 normal = direction_of(right_of(way_between(from, to)));
    return (side){{from, to}, normal, dot2(normal, place_of(difference, from)), turn};
}

/* Takes each lane's nearest side out of its polygon. */
KERNEL side take_nearest(side *sides, int count) {
    side nearest = sides[0];
    for (int i = 1; i < count; i++) {
        const mask nearer =
            (sides[i].distance < nearest.distance) |
            ((sides[i].distance == nearest.distance) & (sides[i].turn < nearest.turn));
        nearest = (side){choose_chord(nearer, sides[i].ends, nearest.ends),
                         choose2(nearer, sides[i].normal, nearest.normal),
                         minimum(sides[i].distance, nearest.distance),
                         choose(nearer, sides[i].turn, nearest.turn)};
    }
    for (int i = 0; i < count; i++)
        sides[i].distance = choose(sides[i].turn == nearest.turn, splat(GONE), sides[i].distance);
    return nearest;
}

/* Gives the lanes that overlap their penetration, and the others their gap. */
KERNEL penetration epa(const minkowski *difference, const gjk_outcome *start) {
    const chord base = start->base;
    const support apex = choose_support(start->flat, base.to, start->apex);
    side sides[EPA_SIDES]; /* in no order */
    sides[0] = side_between(difference, base.to, base.from, splat(0));
    sides[1] = side_between(difference, base.from, apex, splat(1));
    sides[2] = side_between(difference, apex, base.to, splat(2));
    sides[2].distance = choose(start->flat, splat(GONE), sides[2].distance);
    penetration found = start->gap;
    mask open = start->overlap;
    for (int count = 3;; count += 2) {
        const side nearest = take_nearest(sides, count);
        const lanes2 normal = nearest.normal;
        const support next = support_along(difference, normal);
        const lanes depth = dot2(normal, place_of(difference, next));
        found = choose_penetration(open, (penetration){normal, depth}, found);
        open &= depth - nearest.distance > difference->tolerance;
        if (!any(open) || count == EPA_SIDES)
            return found;
        sides[count] = side_between(difference, nearest.ends.from, next, nearest.turn);
        sides[count + 1] = side_between(difference, next, nearest.ends.to, splat((real)count));
    }
}

#endif
