/* The narrowphase gjk-epa: the test of gjk_contact.h for each kind of pair. It computes in double
 * whatever the run's precision, so it also takes slivers. */
#include "collision/frames.h"
#include <contactlab/kit/lanes.h>

CLAB_DECLARE_VARIANTS(clab_collide_kernel, clab_gjk_epa);

#if CLAB_REAL_BITS == 32

const clab_collide_kernel CLAB_KERNEL(clab_gjk_epa) = {0};

#else

#include "collision/feeding.h"
#include "collision/gjk_contact.h"

KERNEL void trace_box(extent box, polygon *out) {
    static const real X[] = {-1, 1, 1, -1, -1}, Y[] = {-1, -1, 1, 1, -1};
    out->count = 4;
    for (int i = 0; i <= 4; i++) {
        out->vertices[i] = add2(box.center, (lanes2){X[i] * box.half.x, Y[i] * box.half.y});
        out->normals[i] =
            (lanes2){splat((X[i % 4] + X[i % 4 + 1]) / 2), splat((Y[i % 4] + Y[i % 4 + 1]) / 2)};
    }
}

/* Off its body's centre, a box's extent gives its corners only up to rounding. */
KERNEL void gather_box(const clab_collide_tables *tables, const int32_t *shapes, extent box,
                       polygon *out) {
    trace_box(box, out);
    if (!any(taxicab_length(box.center) > 0))
        return;
    polygon stored;
    gather_polygon(tables, shapes, &stored);
    for (int i = 0; i <= 4; i++)
        out->vertices[i] = (lanes2){stored.vertices[i].x, stored.vertices[i].y};
}

KERNEL void trace_circle(extent round, outline_pair *pair) {
    pair->b.count = 1;
    pair->center_b = pair->b.vertices[0] = pair->b.vertices[1] = round.center;
    pair->b.normals[0] = pair->b.normals[1] = (lanes2){splat(0), splat(1)};
    pair->radii.b = round.half.x;
}

typedef struct circle {
    lanes2 center;
    lanes radius;
} circle;

KERNEL circle circle_around(extent box) {
    return (circle){box.center, square_root(dot2(box.half, box.half))};
}

/* Returns its bounding circle. A core with axes of its own turns the rotation to them. */
KERNEL circle gather_outline(const clab_collide_tables *tables, clab_pair_kind kind,
                             const int32_t *shapes, lanes2 *rotation, polygon *out, lanes *radius) {
    if (has_own_axes(kind)) {
        const core own = gather_core(tables, shapes);
        *rotation = rotate2(*rotation, own.axis);
        *radius = own.rounding;
        trace_box(own.box, out);
        return circle_around(own.box);
    }
    const extent whole = gather_extent(tables, shapes);
    *radius = clab_pair_kind_is_round(kind) ? gather_core_part(tables, CLAB_CORE_AXIS, shapes).z
                                            : splat(0);
    if (kind == CLAB_BOX_BOX || kind == CLAB_BOX_CIRCLE)
        gather_box(tables, shapes, whole, out);
    else
        gather_polygon(tables, shapes, out);
    return circle_around(whole);
}

/* The inverse of a feature in clip_edges. */
KERNEL void gather_last_edges(const clab_pair *pairs, outline_pair *pair) {
    real a[LANES], b[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const int32_t edges = clab_feature(pairs[lane].features, 0) / 2;
        const int32_t of_a = edges / CLAB_MAX_VERTICES, of_b = edges % CLAB_MAX_VERTICES;
        a[lane] = of_a;
        b[lane] = of_b;
    }
    memcpy(&pair->last_a, a, sizeof a);
    memcpy(&pair->last_b, b, sizeof b);
}

/* The difference of two points is its own simplex. */
KERNEL manifold_lanes collide_kind(const clab_collide_tables *tables, clab_pair_kind kind,
                                   const clab_pair *pairs, pair_frames *frames) {
    if (kind == CLAB_CIRCLE_CIRCLE)
        return circle_circle(placement_of(frames), gather_extent(tables, &pairs->shape_a),
                             gather_extent(tables, &pairs->shape_b), splat((real)tables->margin));
    outline_pair pair;
    const circle a =
        gather_outline(tables, kind, &pairs->shape_a, &frames->rotation_a, &pair.a, &pair.radii.a);
    pair.center_a = a.center;
    if (has_circle(kind)) {
        trace_circle(gather_extent(tables, &pairs->shape_b), &pair);
        pair.bounds = a.radius + pair.radii.b;
    } else {
        const circle b = gather_outline(tables, kind, &pairs->shape_b, &frames->rotation_b, &pair.b,
                                        &pair.radii.b);
        pair.center_b = b.center;
        pair.bounds = a.radius + b.radius;
    }
    gather_last_edges(pairs, &pair);
    if (kind == CLAB_CHAIN_SHAPE)
        pair.link = gather_link_details(tables, pairs);
    return collide_outlines(kind, placement_of(frames), &pair, splat(tables->margin));
}

/* As gather_by, from a plain array. */
KERNEL lanes pick_by(const double *array, const int32_t *field) {
    double picked[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        picked[lane] = array[field[lane * PAIR_STEP]];
    lanes all;
    memcpy(&all, picked, sizeof all);
    return all;
}

KERNEL pair_frames gather_poses(const clab_frames *poses, const clab_pair *pairs) {
    const int32_t *a = &pairs->body_a, *b = &pairs->body_b;
    const double *x = poses->bodies->x, *y = poses->bodies->y;
    return (pair_frames){.offset = {pick_by(x, b) - pick_by(x, a), pick_by(y, b) - pick_by(y, a)},
                         .rotation_a = {pick_by(poses->cosine, a), pick_by(poses->sine, a)},
                         .rotation_b = {pick_by(poses->cosine, b), pick_by(poses->sine, b)}};
}

KERNEL void collide_each(const clab_collide_tables *tables, clab_pair_kind kind, clab_batch *batch,
                         real *rows) {
    for (size_t first = 0; first < CLAB_BATCH; first += LANES)
        collide_lanes(tables, kind, batch, first, gather_poses(tables->poses, batch->pairs + first),
                      rows, collide_kind);
}

/* The commonest kinds get code of their own, in which the numbers of corners are constants. */
#define BATCH_FUNCTION(name, kind)                                                                 \
    static void name(const clab_collide_tables *tables, clab_batch *batch, real *rows) {           \
        collide_each(tables, kind, batch, rows);                                                   \
    }

BATCH_FUNCTION(circle_circle_batch, CLAB_CIRCLE_CIRCLE)
BATCH_FUNCTION(box_circle_batch, CLAB_BOX_CIRCLE)
BATCH_FUNCTION(box_box_batch, CLAB_BOX_BOX)
BATCH_FUNCTION(any_batch, batch->kind)

static void collide_batch(const clab_collide_tables *tables, clab_batch *batch, void *rows) {
    if (batch->kind == CLAB_BOX_BOX)
        box_box_batch(tables, batch, rows);
    else if (batch->kind == CLAB_BOX_CIRCLE)
        box_circle_batch(tables, batch, rows);
    else if (batch->kind == CLAB_CIRCLE_CIRCLE)
        circle_circle_batch(tables, batch, rows);
    else
        any_batch(tables, batch, rows);
}

const clab_collide_kernel CLAB_KERNEL(clab_gjk_epa) = {collide_batch};

#endif

#if CLAB_PRIMARY_VARIANT

static manifold_lanes collide_placed(pair_frames *frames, clab_pair_kind kind, const clab_shape *a,
                                     const clab_shape *b, double margin) {
    if (kind == CLAB_CIRCLE_CIRCLE)
        return circle_circle(placement_of(frames), extent_of(a), extent_of(b), margin);
    outline_pair pair = {.center_a = lanes_of(a->center),
                         .center_b = lanes_of(b->center),
                         .bounds = a->radius + b->radius,
                         .radii = {a->rounding, b->rounding},
                         .last_a = CLAB_NO_FEATURE};
    polygon_of(a, &pair.a);
    if (has_circle(kind))
        trace_circle(extent_of(b), &pair);
    else
        polygon_of(b, &pair.b);
    if (kind == CLAB_CHAIN_SHAPE)
        pair.link = details_of(a, b);
    return collide_outlines(kind, placement_of(frames), &pair, margin);
}

static void collide(const clab_shape_pair *pairs, size_t count, double margin,
                    clab_manifold *manifolds) {
    for (size_t i = 0; i < count; i++)
        manifolds[i] = collide_pair(&pairs[i], margin, collide_placed);
}

static const struct clab_collide_kernels kernels = {CLAB_VARIANTS(clab_gjk_epa), .in_double = true,
                                                    .box_corners = true};

const clab_narrowphase clab_narrowphase_gjk_epa = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_narrowphase),
    .name = "gjk-epa",
    .summary = "GJK distance, EPA penetration and edge clipping, a pair in each vector lane",
    .collide = collide,
    .kernels = &kernels,
    .capabilities = CLAB_TAKES_ROUND_SHAPES,
};

#endif
