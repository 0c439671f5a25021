/* The narrowphase gjk-epa. GJK finds the normal of shapes that are apart, and EPA that of shapes
 * that overlap. Both run on the cores, and the radii are added afterwards. Shapes with edges then
 * clip those that face each other along the normal. Every core is a polygon here, and that of a
 * circle has one vertex.
 *
 * It computes in double whatever the run's precision, so it also takes slivers. */
#include "collision/frames.h"
#include <contactlab/kit/lanes.h>

CLAB_DECLARE_VARIANTS(clab_collide_kernel, clab_gjk_epa);

#if CLAB_REAL_BITS == 32

const clab_collide_kernel CLAB_KERNEL(clab_gjk_epa) = {0};

#else

#include "collision/epa.h"
#include "collision/feeding.h"

/* Two shapes, each in its body's frame. */
typedef struct outline_pair {
    polygon a, b;
    lanes2 center_a, center_b;
    roundings radii;
    link_details link; /* if a is one */
} outline_pair;

KERNEL bool has_circle(clab_pair_kind kind) {
    return kind == CLAB_BOX_CIRCLE || kind == CLAB_POLYGON_CIRCLE ||
           kind == CLAB_ROUND_BOX_CIRCLE || kind == CLAB_ROUND_POLYGON_CIRCLE;
}

/* The reference edge is the one of either polygon that faces the normal best. Its own normal takes
 * over, which is free of the search's rounding, and picks the other polygon's incident edge. */
KERNEL manifold_lanes clip_along(const polygon *a, const polygon *b, lanes2 normal, lanes margin) {
    const facing_edge of_a = polygon_facing(a, normal);
    const facing_edge of_b = polygon_facing(b, negate2(normal));
    const facing_edges edges =
        polygons_facing(a, b, choose2(of_a.miss <= of_b.miss, of_a.normal, negate2(of_b.normal)));
    return clip_edges(edges.normal, edges.a, edges.b, margin);
}

/* With a round shape the search's normal stands, since that between two corners is no edge's. */
KERNEL manifold_lanes collide_outlines(clab_pair_kind kind, placement at, outline_pair *pair,
                                       real margin) {
    const polygon *a = &pair->a, *b = &pair->b;
    place_polygon_a(at, &pair->a);
    place_polygon_b(at, &pair->b);
    const lanes2 center = rotate2(at.rotation, pair->center_b);
    const minkowski difference = difference_of(a, b);
    const gjk_outcome outcome =
        gjk(&difference, direction_of(sub2(center, add2(at.center_a, pair->center_a))),
            (pair->radii.a + pair->radii.b) + (margin + TOUCH));
    if (!any(outcome.near))
        return no_manifold();
    const penetration found = any(outcome.overlap) ? epa(&difference, &outcome) : outcome.gap;
    const lanes allowed = margin_where(outcome.near, splat(margin));
    if (has_circle(kind))
        return circle_manifold(found.normal, -(pair->radii.a + found.depth), center, pair->radii.b,
                               allowed);
    if (!clab_pair_kind_is_round(kind))
        return clip_along(a, b, found.normal, allowed);
    const facing_edges nearest = polygons_facing(a, b, found.normal);
    return kind == CLAB_CHAIN_SHAPE ? visit_link(at, a, b, pair->link, nearest, allowed)
                                    : clip_round(nearest, pair->radii, allowed);
}

KERNEL void trace_box(extent box, polygon *out) {
    static const real X[] = {-1, 1, 1, -1, -1}, Y[] = {-1, -1, 1, 1, -1};
    out->count = 4;
    for (int i = 0; i <= 4; i++) {
        out->vertices[i] = add2(box.center, (lanes2){X[i] * box.half.x, Y[i] * box.half.y});
        out->normals[i] =
            (lanes2){splat((X[i % 4] + X[i % 4 + 1]) / 2), splat((Y[i % 4] + Y[i % 4 + 1]) / 2)};
    }
}

KERNEL void trace_circle(extent circle, outline_pair *pair) {
    pair->b.count = 1;
    pair->center_b = pair->b.vertices[0] = pair->b.vertices[1] = circle.center;
    pair->b.normals[0] = pair->b.normals[1] = (lanes2){splat(0), splat(1)};
    pair->radii.b = circle.half.x;
}

/* Returns its centre. A core with axes of its own turns the rotation to them. */
KERNEL lanes2 gather_outline(const clab_collide_tables *tables, clab_pair_kind kind,
                             const int32_t *shapes, lanes2 *rotation, polygon *out, lanes *radius) {
    if (has_own_axes(kind)) {
        const core own = gather_core(tables, shapes);
        *rotation = rotate2(*rotation, own.axis);
        *radius = own.rounding;
        trace_box(own.box, out);
        return own.box.center;
    }
    const extent whole = gather_extent(tables, shapes);
    *radius = clab_pair_kind_is_round(kind) ? gather_core_part(tables, CLAB_CORE_AXIS, shapes).z
                                            : splat(0);
    if (kind == CLAB_BOX_BOX || kind == CLAB_BOX_CIRCLE)
        trace_box(whole, out);
    else
        gather_polygon(tables, shapes, out);
    return whole.center;
}

/* The difference of two points is its own simplex. */
KERNEL manifold_lanes collide_kind(const clab_collide_tables *tables, clab_pair_kind kind,
                                   const clab_pair *pairs, pair_frames *frames) {
    if (kind == CLAB_CIRCLE_CIRCLE)
        return circle_circle(placement_of(frames), gather_extent(tables, &pairs->shape_a),
                             gather_extent(tables, &pairs->shape_b), splat((real)tables->margin));
    outline_pair pair;
    pair.center_a =
        gather_outline(tables, kind, &pairs->shape_a, &frames->rotation_a, &pair.a, &pair.radii.a);
    if (has_circle(kind))
        trace_circle(gather_extent(tables, &pairs->shape_b), &pair);
    else
        pair.center_b = gather_outline(tables, kind, &pairs->shape_b, &frames->rotation_b, &pair.b,
                                       &pair.radii.b);
    if (kind == CLAB_CHAIN_SHAPE)
        pair.link = gather_link_details(tables, pairs);
    return collide_outlines(kind, placement_of(frames), &pair, (real)tables->margin);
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

/* The commonest kind gets code of its own, in which the number of corners is a constant. */
static void collide_batch(const clab_collide_tables *tables, clab_batch *batch, void *rows) {
    if (batch->kind == CLAB_BOX_BOX)
        collide_each(tables, CLAB_BOX_BOX, batch, rows);
    else
        collide_each(tables, batch->kind, batch, rows);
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
                         .radii = {a->rounding, b->rounding}};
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

static const struct clab_collide_kernels kernels = {CLAB_VARIANTS(clab_gjk_epa), .in_double = true};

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
