/* Feeds a narrowphase that is written in lanes: from the world's tables, a pair in each lane, and
 * from the public narrowphase interface, one pair at a time. */
#ifndef CLAB_COLLISION_FEEDING_H
#define CLAB_COLLISION_FEEDING_H

#include "collision/frame_lanes.h"
#include "collision/outlines.h"

enum { FEWEST_CORNERS = 3 };

KERNEL extent gather_extent(const clab_collide_tables *tables, const int32_t *shapes) {
    const quad row = gather_by(tables->extents, 4, shapes);
    return (extent){{row.x, row.y}, {row.z, row.w}};
}

/* Not one corner assigned from another: with AVX2, gcc 12 copies that with a string instruction. */
KERNEL void set_corner(polygon *out, int index, quad corner) {
    out->vertices[index] = (lanes2){corner.x, corner.y};
    out->normals[index] = (lanes2){corner.z, corner.w};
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
    set_corner(out, 0, first);
    set_corner(out, count, first);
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

KERNEL link_details gather_link_details(const clab_collide_tables *tables, const clab_pair *pairs) {
    const quad limits = gather_core_part(tables, CLAB_CORE_EXTENT, &pairs->shape_a);
    return (link_details){{{limits.x, limits.y}, {limits.z, limits.w}},
                          gather_extent(tables, &pairs->shape_b).center,
                          gather_core_part(tables, CLAB_CORE_AXIS, &pairs->shape_b).z};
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

/* Either may turn the frames. Its manifold is in the axes that it leaves body a with. */
typedef manifold_lanes lanes_collider(const clab_collide_tables *tables, clab_pair_kind kind,
                                      const clab_pair *pairs, pair_frames *frames);
typedef manifold_lanes shapes_collider(pair_frames *frames, clab_pair_kind kind,
                                       const clab_shape *a, const clab_shape *b, double margin);

KERNEL void collide_lanes(const clab_collide_tables *tables, clab_pair_kind kind, clab_batch *batch,
                          size_t first, pair_frames frames, real *rows, lanes_collider *find) {
    const manifold_lanes found = find(tables, kind, batch->pairs + first, &frames);
    store_features(&found, batch->features + first);
    if (any(found.points[0].feature != (real)CLAB_NO_FEATURE))
        store_rows(&found, frames.rotation_a, frames.offset, rows, batch->slots + first);
}

#if CLAB_PRIMARY_VARIANT

static inline lanes2 lanes_of(clab_vec2 v) {
    return (lanes2){v.x, v.y};
}

static inline extent extent_of(const clab_shape *shape) {
    return (extent){lanes_of(shape->center), lanes_of(clab_shape_half_size(shape))};
}

/* A circle is as in the table of corners. */
static inline polygon *polygon_of(const clab_shape *shape, polygon *out) {
    const int count = shape->vertex_count;
    out->count = count > FEWEST_CORNERS ? count : FEWEST_CORNERS;
    for (int i = 0; i <= out->count; i++) {
        const int corner = i < count ? i : 0;
        out->vertices[i] = lanes_of(count > 0 ? shape->vertices[corner] : shape->center);
        out->normals[i] = count > 0 ? lanes_of(shape->normals[corner]) : (lanes2){0, 1};
    }
    return out;
}

static inline link_details details_of(const clab_shape *a, const clab_shape *b) {
    return (link_details){{lanes_of(clab_link_limit(a, 0)), lanes_of(clab_link_limit(a, 1))},
                          lanes_of(b->center),
                          b->rounding};
}

KERNEL clab_manifold collide_pair(const clab_shape_pair *pair, double margin,
                                  shapes_collider *find) {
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
    const manifold_lanes found = find(&frames, clab_pair_kind_of(a, b), a, b, margin);
    const clab_pose frame = {pose_b->position, frames.rotation_a.x, frames.rotation_a.y};
    return publish_manifold(found, &frame, swapped);
}

#endif
#endif
