/* Feeds the separating axis test of sat.h and sat_round.h: from the world's tables, a pair in each
 * lane, and from the public narrowphase interface, one pair at a time. */
#include "collision/sat.h"

#include "collision/frame_lanes.h"
#include "collision/sat_round.h"

enum { FEWEST_CORNERS = 3 };

KERNEL extent gather_extent(const clab_collide_tables *tables, const int32_t *shapes) {
    const quad row = gather_by(tables->extents, 4, shapes);
    return (extent){{row.x, row.y}, {row.z, row.w}};
}

/* A lane that has run out of corners reads those of other shapes, and takes its first instead. */
KERNEL void gather_polygon(const clab_collide_tables *tables, const int32_t *shapes, polygon *out) {
    int32_t rows[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        rows[lane] = tables->first_corners[shapes[lane * PAIR_STEP]];
    const real *corners = tables->corners;
    const quad first = gather(corners, 1, rows, 1);
    const lanes counts = gather(corners - CLAB_CORNER_SIZE, 1, rows, 1).x;
    int count = 1;
    for (; count < FEWEST_CORNERS || any(counts > (real)count); count++) {
        const quad corner = gather(corners + CLAB_CORNER_SIZE * count, 1, rows, 1);
        const mask own = counts > (real)count;
        out->vertices[count] =
            choose2(own, (lanes2){corner.x, corner.y}, (lanes2){first.x, first.y});
        out->normals[count] =
            choose2(own, (lanes2){corner.z, corner.w}, (lanes2){first.z, first.w});
    }
    out->count = count;
    out->vertices[0] = out->vertices[count] = (lanes2){first.x, first.y};
    out->normals[0] = out->normals[count] = (lanes2){first.z, first.w};
}

KERNEL quad gather_core_part(const clab_collide_tables *tables, int part, const int32_t *shapes) {
    return gather_by((const real *)tables->cores + part, CLAB_CORE_SIZE, shapes);
}

KERNEL core gather_core(const clab_collide_tables *tables, const int32_t *shapes) {
    const quad box = gather_core_part(tables, CLAB_CORE_EXTENT, shapes);
    const quad rest = gather_core_part(tables, CLAB_CORE_AXIS, shapes);
    return (core){{{box.x, box.y}, {box.z, box.w}}, {rest.x, rest.y}, rest.z};
}

KERNEL placement placement_of(const pair_frames *frames) {
    return (placement){negate2(unrotate2(frames->rotation_a, frames->offset)),
                       unrotate2(frames->rotation_a, frames->rotation_b)};
}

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
    const quad limits = gather_core_part(tables, CLAB_CORE_EXTENT, &pairs->shape_a);
    const link_details details = {{{limits.x, limits.y}, {limits.z, limits.w}},
                                  gather_extent(tables, &pairs->shape_b).center,
                                  radii.b};
    return chain_shape(at, &a, &b, details, margin);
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

KERNEL void store_features(const manifold_lanes *found, uint32_t *features) {
    int32_t first[LANES];
    int32_t second[LANES];
    store_integers(first, found->points[0].feature);
    store_integers(second, found->points[1].feature);
    for (size_t lane = 0; lane < LANES; lane++)
        features[lane] = (uint32_t)first[lane] | (uint32_t)second[lane] << 16;
}

KERNEL void store_rows(const manifold_lanes *found, lanes2 rotation, lanes2 offset, real *rows,
                       const int32_t *slots) {
    const lanes2 normal = rotate2(rotation, found->normal);
    const lanes2 first = rotate2(rotation, found->points[0].position);
    const lanes2 second = rotate2(rotation, found->points[1].position);
    const quad old = gather(rows + CLAB_ROW_DEPTHS, CLAB_ROW_SIZE, slots, 1);
    scatter(rows + CLAB_ROW_NORMAL, CLAB_ROW_SIZE, slots,
            (quad){normal.x, normal.y, offset.x, offset.y});
    scatter(rows + CLAB_ROW_ANCHORS, CLAB_ROW_SIZE, slots,
            (quad){first.x, first.y, second.x, second.y});
    scatter(rows + CLAB_ROW_DEPTHS, CLAB_ROW_SIZE, slots,
            (quad){found->points[0].depth, found->points[1].depth, old.z, old.w});
}

KERNEL bool has_own_axes(clab_pair_kind kind) {
    return clab_pair_kind_is_round(kind) && kind < CLAB_ROUND_POLYGON_CIRCLE;
}

KERNEL manifold_lanes collide_kind(const clab_collide_tables *tables, clab_pair_kind kind,
                                   const clab_pair *pairs, pair_frames *frames) {
    if (has_own_axes(kind))
        return collide_round_boxes(tables, kind, pairs, frames);
    if (clab_pair_kind_is_round(kind))
        return collide_round_polygons(tables, kind, pairs, placement_of(frames));
    return collide_sharp(tables, kind, pairs, placement_of(frames));
}

KERNEL void collide_lanes(const clab_collide_tables *tables, clab_pair_kind kind, clab_batch *batch,
                          size_t first, real *rows) {
    pair_frames frames = gather_frames(tables, batch->pairs + first);
    const manifold_lanes found = collide_kind(tables, kind, batch->pairs + first, &frames);
    store_features(&found, batch->features + first);
    if (any(found.points[0].feature != (real)CLAB_NO_FEATURE))
        store_rows(&found, frames.rotation_a, frames.offset, rows, batch->slots + first);
}

/* Each kind gets a function of its own, in which it is a constant. */
#define BATCH_FUNCTION(name, kind)                                                                 \
    static void name(const clab_collide_tables *tables, clab_batch *batch, real *rows) {           \
        for (size_t first = 0; first < CLAB_BATCH; first += LANES)                                 \
            collide_lanes(tables, kind, batch, first, rows);                                       \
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

static lanes2 lanes_of(clab_vec2 v) {
    return (lanes2){v.x, v.y};
}

static extent extent_of(const clab_shape *shape) {
    return (extent){lanes_of(shape->center), lanes_of(clab_shape_half_size(shape))};
}

/* A circle is as in the table of corners. */
static polygon *polygon_of(const clab_shape *shape, polygon *out) {
    const int count = shape->vertex_count;
    out->count = count > FEWEST_CORNERS ? count : FEWEST_CORNERS;
    for (int i = 0; i <= out->count; i++) {
        const int corner = i < count ? i : 0;
        out->vertices[i] = lanes_of(count > 0 ? shape->vertices[corner] : shape->center);
        out->normals[i] = count > 0 ? lanes_of(shape->normals[corner]) : (lanes2){0, 1};
    }
    return out;
}

static core core_of(const clab_shape *shape) {
    const clab_core own = clab_core_of(shape);
    return (core){{lanes_of(own.center), lanes_of(own.half)}, lanes_of(own.axis), own.rounding};
}

static link_details details_of(const clab_shape *a, const clab_shape *b) {
    return (link_details){{lanes_of(clab_link_limit(a, 0)), lanes_of(clab_link_limit(a, 1))},
                          lanes_of(b->center),
                          b->rounding};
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

static clab_manifold collide_pair(const clab_shape_pair *pair, double margin) {
    if (clab_shape_is_line(pair->a) && clab_shape_is_line(pair->b))
        return (clab_manifold){.normal = {0, 1}};
    const bool swapped = clab_shapes_swap(pair->a, pair->b);
    const clab_shape *a = swapped ? pair->b : pair->a;
    const clab_shape *b = swapped ? pair->a : pair->b;
    const clab_pose *pose_a = swapped ? &pair->pose_b : &pair->pose_a;
    const clab_pose *pose_b = swapped ? &pair->pose_a : &pair->pose_b;
    pair_frames frames = {.offset = sub2(lanes_of(pose_b->position), lanes_of(pose_a->position)),
                          .rotation_a = {pose_a->cosine, pose_a->sine},
                          .rotation_b = {pose_b->cosine, pose_b->sine}};
    const clab_pair_kind kind = clab_pair_kind_of(a, b);
    const manifold_lanes found = has_own_axes(kind)
                                     ? collide_cores(&frames, kind, a, b, margin)
                                     : collide_shapes(placement_of(&frames), kind, a, b, margin);
    const clab_pose frame = {pose_b->position, frames.rotation_a.x, frames.rotation_a.y};
    return publish_manifold(found, &frame, swapped);
}

static void collide(const clab_shape_pair *pairs, size_t count, double margin,
                    clab_manifold *manifolds) {
    for (size_t i = 0; i < count; i++)
        manifolds[i] = collide_pair(&pairs[i], margin);
}

static const struct clab_collide_kernels kernels = {CLAB_VARIANTS(clab_sat)};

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
