/* Where a manifold's points are once its bodies have moved, for solvers that correct positions.
 * They work on each body's shift since contacts were found, which is small enough for f32.
 *
 * The normal stays as it was found. Between two sharp polygons a point is anchored in each, and
 * turns with it. The point of contact of a circle, a capsule or a rounded corner does not: an
 * anchor there would rise by r (1 - cos a) as it rolls, and let it sink. So in every other kind of
 * pair the arms stay, and moves are taken to first order. */
#ifndef CLAB_SHARED_ANCHORS_H
#define CLAB_SHARED_ANCHORS_H

#include <contactlab/kit/manifold.h>
#include <contactlab/kit/turn.h>

typedef struct anchors {
    arms arms[2]; /* as they were found */
    mask turn;
} anchors;

KERNEL anchors anchors_of(const group *g, size_t block, const manifold *m) {
    const int32_t *slots = slots_of(g, block);
    real flags[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        flags[lane] = g->system->sharp_kinds >> g->system->kinds[slots[lane] / CLAB_MAX_LANES] & 1;
    lanes sharp;
    memcpy(&sharp, flags, sizeof sharp);
    return (anchors){{m->arms[0], m->arms[1]}, sharp > 0};
}

KERNEL turn turn_by(lanes angle, mask turns) {
    const turn whole = turn_of(angle);
    return (turn){choose(turns, whole.sine, angle), only(turns, whole.drop)};
}

/* How far the end of an arm has moved. `turned` gets the arm as it is now. */
KERNEL axes swing(axes arm, turn by, mask turns, axes *turned) {
    const axes move = {by.sine * arm.normal + by.drop * arm.tangent,
                       by.sine * arm.tangent - by.drop * arm.normal};
    *turned =
        (axes){arm.normal - only(turns, move.tangent), arm.tangent + only(turns, move.normal)};
    return move;
}

/* How far a point of body b has moved against that of body a. It updates the point's arms. */
KERNEL axes follow_point(const anchors *found, const motion *shift, manifold *m, int point) {
    const mask turns = found->turn;
    const axes a =
        swing(found->arms[point].a, turn_by(shift->bodies.a.z, turns), turns, &m->arms[point].a);
    const axes b =
        swing(found->arms[point].b, turn_by(shift->bodies.b.z, turns), turns, &m->arms[point].b);
    return (axes){shift->relative.normal + (b.normal - a.normal),
                  shift->relative.tangent + (b.tangent - a.tangent)};
}

#endif
