/* The narrowphase sat: the test of sat.h and sat_round.h for each kind of pair. */
#include "collision/sat.h"

#include "collision/feeding.h"
#include "collision/sat_round.h"

/* Turns the frames to the cores' own axes. */
KERNEL manifold_lanes collide_round_boxes(const clab_collide_tables *tables, clab_pair_kind kind,
                                          const clab_pair *pairs, pair_frames *frames) {
    const lanes margin = splat((real)tables->margin);
    const core a = gather_core(tables, &pairs->shape_a);
    frames->rotation_a = rotate2(frames->rotation_a, a.axis);
    if (kind == CLAB_ROUND_BOX_CIRCLE)
        return round_box_circle(placement_of(frames), a, gather_extent(tables, &pairs->shape_b),
                                margin);
    const core b = gather_core(tables, &pairs->shape_b);
    frames->rotation_b = rotate2(frames->rotation_b, b.axis);
    if (kind == CLAB_CAPSULE_CAPSULE)
        return capsule_capsule(placement_of(frames), a, b, margin);
    return round_box_box(placement_of(frames), a, b, margin);
}

KERNEL manifold_lanes collide_round_polygons(const clab_collide_tables *tables, clab_pair_kind kind,
                                             const clab_pair *pairs, placement at) {
    const lanes margin = splat((real)tables->margin);
    const roundings radii = {gather_core_part(tables, CLAB_CORE_AXIS, &pairs->shape_a).z,
                             gather_core_part(tables, CLAB_CORE_AXIS, &pairs->shape_b).z};
    polygon a;
    polygon b;
    gather_polygon(tables, &pairs->shape_a, &a);
    if (kind == CLAB_ROUND_POLYGON_CIRCLE)
        return round_polygon_circle(at, &a, radii.a, gather_extent(tables, &pairs->shape_b),
                                    margin);
    gather_polygon(tables, &pairs->shape_b, &b);
    if (kind == CLAB_ROUND_POLYGON_POLYGON)
        return round_polygon_polygon(at, &a, &b, radii, margin);
    return chain_shape(at, &a, &b, gather_link_details(tables, pairs), margin);
}

KERNEL manifold_lanes collide_sharp(const clab_collide_tables *tables, clab_pair_kind kind,
                                    const clab_pair *pairs, placement at) {
    const lanes margin = splat((real)tables->margin);
    polygon a;
    polygon b;
    if (kind == CLAB_POLYGON_POLYGON) {
        gather_polygon(tables, &pairs->shape_a, &a);
        gather_polygon(tables, &pairs->shape_b, &b);
        return polygon_polygon(at, &a, &b, margin);
    }
    const extent extent_b = gather_extent(tables, &pairs->shape_b);
    if (kind == CLAB_POLYGON_CIRCLE) {
        gather_polygon(tables, &pairs->shape_a, &a);
        return polygon_circle(at, &a, extent_b, margin);
    }
    const extent extent_a = gather_extent(tables, &pairs->shape_a);
    if (kind == CLAB_BOX_BOX)
        return box_box(at, extent_a, extent_b, margin);
    if (kind == CLAB_BOX_CIRCLE)
        return box_circle(at, extent_a, extent_b, margin);
    return circle_circle(at, extent_a, extent_b, margin);
}

KERNEL manifold_lanes collide_kind(const clab_collide_tables *tables, clab_pair_kind kind,
                                   const clab_pair *pairs, pair_frames *frames) {
    if (has_own_axes(kind))
        return collide_round_boxes(tables, kind, pairs, frames);
    if (clab_pair_kind_is_round(kind))
        return collide_round_polygons(tables, kind, pairs, placement_of(frames));
    return collide_sharp(tables, kind, pairs, placement_of(frames));
}

/* Each kind gets a function of its own, in which it is a constant. */
#define BATCH_FUNCTION(name, kind)                                                                 \
    static void name(const clab_collide_tables *tables, clab_batch *batch, real *rows) {           \
        for (size_t first = 0; first < CLAB_BATCH; first += LANES)                                 \
            collide_lanes(tables, kind, batch, first, gather_frames(tables, batch->pairs + first), \
                          rows, collide_kind);                                                     \
    }

BATCH_FUNCTION(circle_circle_batch, CLAB_CIRCLE_CIRCLE)
BATCH_FUNCTION(box_circle_batch, CLAB_BOX_CIRCLE)
BATCH_FUNCTION(polygon_circle_batch, CLAB_POLYGON_CIRCLE)
BATCH_FUNCTION(box_box_batch, CLAB_BOX_BOX)
BATCH_FUNCTION(polygon_polygon_batch, CLAB_POLYGON_POLYGON)
BATCH_FUNCTION(round_box_circle_batch, CLAB_ROUND_BOX_CIRCLE)
BATCH_FUNCTION(capsule_capsule_batch, CLAB_CAPSULE_CAPSULE)
BATCH_FUNCTION(round_box_box_batch, CLAB_ROUND_BOX_BOX)
BATCH_FUNCTION(round_polygon_circle_batch, CLAB_ROUND_POLYGON_CIRCLE)
BATCH_FUNCTION(round_polygon_polygon_batch, CLAB_ROUND_POLYGON_POLYGON)
BATCH_FUNCTION(chain_shape_batch, CLAB_CHAIN_SHAPE)

static void collide_batch(const clab_collide_tables *tables, clab_batch *batch, void *rows) {
    static void (*const functions[CLAB_PAIR_KINDS])(const clab_collide_tables *, clab_batch *,
                                                    real *) = {
        [CLAB_CIRCLE_CIRCLE] = circle_circle_batch,
        [CLAB_BOX_CIRCLE] = box_circle_batch,
        [CLAB_POLYGON_CIRCLE] = polygon_circle_batch,
        [CLAB_BOX_BOX] = box_box_batch,
        [CLAB_POLYGON_POLYGON] = polygon_polygon_batch,
        [CLAB_ROUND_BOX_CIRCLE] = round_box_circle_batch,
        [CLAB_CAPSULE_CAPSULE] = capsule_capsule_batch,
        [CLAB_CAPSULE_BOX] = round_box_box_batch,
        [CLAB_ROUND_BOX_BOX] = round_box_box_batch,
        [CLAB_ROUND_POLYGON_CIRCLE] = round_polygon_circle_batch,
        [CLAB_ROUND_POLYGON_POLYGON] = round_polygon_polygon_batch,
        [CLAB_CHAIN_SHAPE] = chain_shape_batch,
    };
    functions[batch->kind](tables, batch, rows);
}

CLAB_DECLARE_VARIANTS(clab_collide_kernel, clab_sat);
const clab_collide_kernel CLAB_KERNEL(clab_sat) = {collide_batch};

#if CLAB_PRIMARY_VARIANT

static core core_of(const clab_shape *shape) {
    const clab_core own = clab_core_of(shape);
    return (core){{lanes_of(own.center), lanes_of(own.half)}, lanes_of(own.axis), own.rounding};
}

static manifold_lanes collide_shapes(placement at, clab_pair_kind kind, const clab_shape *a,
                                     const clab_shape *b, double margin) {
    polygon polygon_a;
    polygon polygon_b;
    switch (kind) {
    case CLAB_CIRCLE_CIRCLE:
        return circle_circle(at, extent_of(a), extent_of(b), margin);
    case CLAB_BOX_CIRCLE:
        return box_circle(at, extent_of(a), extent_of(b), margin);
    case CLAB_BOX_BOX:
        return box_box(at, extent_of(a), extent_of(b), margin);
    case CLAB_POLYGON_CIRCLE:
        return polygon_circle(at, polygon_of(a, &polygon_a), extent_of(b), margin);
    case CLAB_POLYGON_POLYGON:
        return polygon_polygon(at, polygon_of(a, &polygon_a), polygon_of(b, &polygon_b), margin);
    case CLAB_ROUND_POLYGON_CIRCLE:
        return round_polygon_circle(at, polygon_of(a, &polygon_a), a->rounding, extent_of(b),
                                    margin);
    case CLAB_ROUND_POLYGON_POLYGON:
        return round_polygon_polygon(at, polygon_of(a, &polygon_a), polygon_of(b, &polygon_b),
                                     (roundings){a->rounding, b->rounding}, margin);
    default:
        return chain_shape(at, polygon_of(a, &polygon_a), polygon_of(b, &polygon_b),
                           details_of(a, b), margin);
    }
}

/* Turns the frames to the cores' own axes. */
static manifold_lanes collide_cores(pair_frames *frames, clab_pair_kind kind, const clab_shape *a,
                                    const clab_shape *b, double margin) {
    const core core_a = core_of(a);
    const core core_b = core_of(b);
    frames->rotation_a = rotate2(frames->rotation_a, core_a.axis);
    frames->rotation_b = rotate2(frames->rotation_b, core_b.axis);
    if (kind == CLAB_ROUND_BOX_CIRCLE)
        return round_box_circle(placement_of(frames), core_a, extent_of(b), margin);
    if (kind == CLAB_CAPSULE_CAPSULE)
        return capsule_capsule(placement_of(frames), core_a, core_b, margin);
    return round_box_box(placement_of(frames), core_a, core_b, margin);
}

static manifold_lanes collide_placed(pair_frames *frames, clab_pair_kind kind, const clab_shape *a,
                                     const clab_shape *b, double margin) {
    return has_own_axes(kind) ? collide_cores(frames, kind, a, b, margin)
                              : collide_shapes(placement_of(frames), kind, a, b, margin);
}

static void collide(const clab_shape_pair *pairs, size_t count, double margin,
                    clab_manifold *manifolds) {
    for (size_t i = 0; i < count; i++)
        manifolds[i] = collide_pair(&pairs[i], margin, collide_placed);
}

static const struct clab_collide_kernels kernels = {.variants = CLAB_VARIANTS(clab_sat)};

const clab_narrowphase clab_narrowphase_sat = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_narrowphase),
    .name = "sat",
    .summary = "separating axis test and edge clipping, a pair in each vector lane",
    .collide = collide,
    .kernels = &kernels,
    .capabilities = CLAB_TAKES_ROUND_SHAPES,
};

#endif
