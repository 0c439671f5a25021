/* A start from the last step. The two edges that faced each other then are two sides of the
 * difference, and with its centre they make a polygon inside it, as EPA would have grown one.
 *
 * That polygon counts only if it leaves no doubt about the nearest side. A search from nothing
 * would then end at the same edge, so no result depends on the start. */
#ifndef CLAB_COLLISION_LAST_SIMPLEX_H
#define CLAB_COLLISION_LAST_SIMPLEX_H

#include "collision/minkowski.h"

/* A difference of so many tolerances is beyond doubt. */
#define CLEARLY 1000

/* An edge of each polygon, with a normal from a to b. */
typedef struct last_edges {
    facing_edge a, b;
    mask there;
} last_edges;

typedef struct known_normal {
    mask known;
    lanes2 normal;
} known_normal;

/* The origin is on the left of the line, by more than `radius`. */
KERNEL mask clears(lanes2 from, lanes2 to, lanes radius) {
    const lanes area = cross2(from, to);
    return (area > 0) & (area * area > radius * radius * squared_distance(from, to));
}

/* `center` is any point inside the difference. */
KERNEL known_normal normal_from_last(const minkowski *difference, last_edges last, lanes2 center) {
    const edge a = last.a.side, b = last.b.side;
    const mask a_first = cross2(last.a.normal, last.b.normal) >= 0;
    const lanes2 start = place_of(difference, (support){a.from, b.from});
    const lanes2 middle = place_of(
        difference, choose_support(a_first, (support){a.to, b.from}, (support){a.from, b.to}));
    const lanes2 end = place_of(difference, (support){a.to, b.to});

    const lanes of_a = dot2(last.a.normal, middle), of_b = dot2(last.b.normal, middle);
    const lanes depth = minimum(of_a, of_b);
    const lanes2 normal = choose2(of_a < of_b, last.a.normal, last.b.normal);
    const mask first = (a_first & (of_a < of_b)) | invert(a_first | (of_a < of_b));
    const lanes room = CLEARLY * difference->tolerance;
    const mask above_side = (cross2(normal, choose2(first, start, middle)) < -room) &
                            (cross2(normal, choose2(first, middle, end)) > room);
    const lanes radius = maximum(depth, splat(0)) + room;
    const mask nearest = (absolute(of_a - of_b) > room) & clears(end, center, radius) &
                         clears(center, start, radius);
    const lanes height = dot2(normal, place_of(difference, support_along(difference, normal)));
    return (known_normal){
        last.there & above_side & nearest & (height - depth <= difference->tolerance), normal};
}

#endif
