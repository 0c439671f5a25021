/* Keeps a manifold, and only brings its depths up to date, while its two bodies have barely moved
 * since it was found. This is Erin Catto's "contact recycling", from Box2D 3.
 *
 * Besides saving the narrowphase, it holds the normal and the arms still. A column of soft contacts
 * that leans then feels no growing moment, and stands where it would buckle.
 *
 * There are two rules. The plain one counts every move of either body. The one for faces counts
 * only how far the two sides of a point have parted, so that bodies may lean together. */
#include "collision/frame_lanes.h"

/* rad. The plain rule updates depths to first order, so the next manifold differs by about half the
 * square of this, times the arm. */
#define MOST_TURN ((real)0.02)

/* rad; the most by which a kept face's normal is out of date. It is what Box2D allows. */
#define MOST_LEAN ((real)0.2)

/* Share of the distance between its two points by which a round face may slip. */
#define MOST_SLIP ((real)0.05)

KERNEL lanes size_of(lanes2 v) {
    return absolute(v.x) + absolute(v.y);
}

typedef struct movement {
    lanes2 shift; /* of body b against body a */
    lanes turn_a, turn_b;
} movement;

typedef struct verdict {
    mask kept;
    lanes depth_changes[2];
} verdict;

KERNEL lanes2 anchor_at_a(quad frame, lanes2 anchor) {
    return add2(anchor, (lanes2){frame.z, frame.w});
}

KERNEL lanes larger_turn(movement moved) {
    return maximum(absolute(moved.turn_a), absolute(moved.turn_b));
}

KERNEL lanes depth_change(movement moved, quad frame, lanes2 anchor) {
    const lanes2 normal = {frame.x, frame.y};
    return moved.turn_a * cross2(anchor_at_a(frame, anchor), normal) -
           moved.turn_b * cross2(anchor, normal) - dot2(normal, moved.shift);
}

KERNEL verdict judge_plainly(movement moved, quad frame, const lanes2 anchors[2], real distance) {
    const lanes travel = size_of(moved.shift) + absolute(moved.turn_b) * size_of(anchors[0]) +
                         absolute(moved.turn_a) * size_of(anchor_at_a(frame, anchors[0]));
    return (verdict){
        (travel < distance) & (larger_turn(moved) < MOST_TURN),
        {depth_change(moved, frame, anchors[0]), depth_change(moved, frame, anchors[1])}};
}

/* How far a turn moves the end of an arm. Up to MOST_LEAN, the series errs by 3e-6 of the arm. */
KERNEL lanes2 swing(lanes turn, lanes2 arm) {
    const lanes square = turn * turn;
    const lanes cosine_less_one = square * (square * (real)(1.0 / 24) - (real)0.5);
    const lanes sine = turn - turn * square * (real)(1.0 / 6);
    return rotate2((lanes2){cosine_less_one, sine}, arm);
}

/* The move of a point's side on body b against its side on body a. */
KERNEL lanes2 parting(movement moved, quad frame, lanes2 anchor) {
    return add2(moved.shift,
                sub2(swing(moved.turn_b, anchor), swing(moved.turn_a, anchor_at_a(frame, anchor))));
}

/* A single point is never kept: it rolls or pivots, and has no moment to hold. */
KERNEL verdict judge_face(movement moved, quad frame, const lanes2 anchors[2], real distance,
                          mask is_face) {
    const lanes2 normal = {frame.x, frame.y};
    const lanes2 first = parting(moved, frame, anchors[0]);
    const lanes2 second = parting(moved, frame, anchors[1]);
    const lanes square = maximum(dot2(first, first), dot2(second, second));
    return (verdict){is_face & (square < distance * distance) & (larger_turn(moved) < MOST_LEAN),
                     {-dot2(normal, first), -dot2(normal, second)}};
}

/* The points of a round face are not fixed in their bodies: they roll on as soon as one body turns
 * against the other, and a short face soon slides off its rounded edge. */
KERNEL mask round_face_holds(movement moved, quad frame, const lanes2 anchors[2]) {
    const lanes2 slip = parting(moved, frame, anchors[0]);
    const lanes2 span = sub2(anchors[1], anchors[0]);
    return (absolute(moved.turn_b - moved.turn_a) < MOST_TURN) &
           (dot2(slip, slip) < MOST_SLIP * MOST_SLIP * dot2(span, span));
}

KERNEL unsigned keep_lanes(const clab_collide_tables *tables, clab_pair_kind kind,
                           const clab_pair *pairs, real *rows, real *origins) {
    const int32_t *in_turn = clab_lanes_in_turn;
    const pair_frames now = gather_frames(tables, pairs);
    const quad origin = gather(origins, CLAB_ORIGIN_SIZE, in_turn, 1);
    const quad frame = gather(rows + CLAB_ROW_NORMAL, CLAB_ROW_SIZE, in_turn, 1);
    const quad points = gather(rows + CLAB_ROW_ANCHORS, CLAB_ROW_SIZE, in_turn, 1);
    const quad old = gather(rows + CLAB_ROW_DEPTHS, CLAB_ROW_SIZE, in_turn, 1);
    const movement moved = {sub2(now.offset, (lanes2){frame.z, frame.w}), now.angle_a - origin.x,
                            now.angle_b - origin.y};
    const lanes2 anchors[2] = {{points.x, points.y}, {points.z, points.w}};
    const real distance = (real)tables->keep;
    const verdict found = tables->keep_faces ? judge_face(moved, frame, anchors, distance,
                                                          old.y > (real)(0.5 * CLAB_NO_DEPTH))
                                             : judge_plainly(moved, frame, anchors, distance);

    mask kept = found.kept;
    if (tables->keep_faces && clab_pair_kind_is_round(kind))
        kept &= round_face_holds(moved, frame, anchors);
    const lanes changes[2] = {only(kept, found.depth_changes[0]),
                              only(kept, found.depth_changes[1])};
    scatter(origins, CLAB_ORIGIN_SIZE, in_turn,
            (quad){choose(kept, origin.x, now.angle_a), choose(kept, origin.y, now.angle_b),
                   changes[0], changes[1]});
    if (!any(kept))
        return 0;
    scatter(rows + CLAB_ROW_DEPTHS, CLAB_ROW_SIZE, in_turn,
            (quad){old.x + (changes[0] - origin.z), old.y + (changes[1] - origin.w), old.z, old.w});
    return bits_of(kept);
}

static unsigned keep_batch(const clab_collide_tables *tables, clab_pair_kind kind,
                           const clab_pair *pairs, void *rows, void *origins) {
    unsigned kept = 0;
    for (size_t i = 0; i < CLAB_BATCH; i += LANES)
        kept |= keep_lanes(tables, kind, pairs + i, (real *)rows + i * CLAB_ROW_SIZE,
                           (real *)origins + i * CLAB_ORIGIN_SIZE)
                << i;
    return kept;
}

CLAB_DECLARE_VARIANTS(clab_keep_kernel, clab_keep);
const clab_keep_kernel CLAB_KERNEL(clab_keep) = {keep_batch};
