/* The scene's shapes as tables of reals, for the vector narrowphase. */
#include "collision/collider.h"

#include "common/vec2.h"

/* rad past the right angle, so that a face that meets an open end squarely is within the limit. */
static const double OPEN_END_SLACK = 0.05;

clab_core clab_core_of(const clab_shape *shape) {
    clab_core core = {shape->center, {0, 0}, {1, 0}, shape->rounding};
    if (shape->vertex_count == 0 || !clab_core_is_box(shape))
        return core;
    if (shape->vertex_count == 2)
        core.axis = (clab_vec2){-shape->normals[0].y, shape->normals[0].x};
    const clab_pose axes = {{0, 0}, core.axis.x, core.axis.y};
    const clab_vec2 diagonal =
        vec2_sub(shape->vertices[shape->vertex_count / 2], shape->vertices[0]);
    core.center = pose_unrotate(&axes, shape->center);
    core.half = vec2_scale(0.5, shape->vertex_count == 2 ? (clab_vec2){vec2_length(diagonal), 0}
                                                         : diagonal);
    return core;
}

/* Divides, which keeps a vector along an axis exact. */
static clab_vec2 direction_of(clab_vec2 way) {
    return (clab_vec2){way.x / vec2_length(way), way.y / vec2_length(way)};
}

clab_vec2 clab_link_limit(const clab_shape *link, int end) {
    const double sign = end ? 1 : -1;
    const clab_vec2 normal = link->normals[0];
    const clab_vec2 onward = vec2_sub(link->neighbours[end], link->vertices[end]);
    if (onward.x == 0 && onward.y == 0)
        return direction_of(vec2_sub((clab_vec2){-sign * normal.y, sign * normal.x},
                                     vec2_scale(OPEN_END_SLACK, normal)));
    return vec2_dot(onward, normal) <= 0
               ? direction_of((clab_vec2){sign * onward.y, -sign * onward.x})
               : normal;
}

static void set_row(void *table, clab_precision precision, size_t row, clab_vec2 a, clab_vec2 b) {
    const double values[4] = {a.x, a.y, b.x, b.y};
    for (size_t i = 0; i < 4; i++)
        clab_real_set(table, precision, 4 * row + i, values[i]);
}

static bool needs_corners(const clab_scene *scene, bool of_boxes) {
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        const bool off_center = shape->center.x != 0 || shape->center.y != 0;
        if (!clab_core_is_box(shape) || shape->kind == CLAB_SHAPE_CHAIN ||
            (of_boxes && off_center && shape->kind == CLAB_SHAPE_BOX))
            return true;
    }
    return false;
}

/* A circle has one corner, its centre, with a normal that is as good as any. `next` is a row. */
static clab_status append_corners(clab_collide_tables *tables, const clab_shape *shape,
                                  clab_precision precision, size_t *next, clab_error *error) {
    const size_t count = clab_max_size((size_t)shape->vertex_count, 1);
    const size_t first = *next + 1;
    *next = first + count;
    CLAB_TRY(clab_reserve(&tables->corners, *next + CLAB_MAX_VERTICES,
                          CLAB_CORNER_SIZE * clab_real_size(precision), error));
    set_row(tables->corners, precision, first - 1, (clab_vec2){(double)count, 0},
            (clab_vec2){0, 0});
    for (size_t k = 0; k < CLAB_MAX_VERTICES; k++) /* a lane may read so far */
        set_row(tables->corners, precision, first + k, shape->center, (clab_vec2){0, 1});
    for (int k = 0; k < shape->vertex_count; k++)
        set_row(tables->corners, precision, first + (size_t)k, shape->vertices[k],
                shape->normals[k]);
    return CLAB_OK;
}

/* Shapes that share their vertices in the scene share their corners here. Only a chain reads the
 * corner of a circle. */
static clab_status fill_corners(clab_collide_tables *tables, const clab_scene *scene,
                                clab_precision precision, clab_error *error) {
    CLAB_TRY(CLAB_ALLOCATE(tables->first_corners, clab_scene_shape_count(scene), error));
    const clab_vec2 *shared = NULL;
    size_t first = 1;
    size_t next = 0;
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        if (shape->vertex_count > 0 ? shape->vertices != shared : tables->cores != NULL) {
            shared = shape->vertices;
            first = next + 1;
            CLAB_TRY(append_corners(tables, shape, precision, &next, error));
        }
        tables->first_corners[i] = (int32_t)(CLAB_CORNER_SIZE * first);
    }
    return CLAB_OK;
}

static clab_status fill_cores(clab_collide_tables *tables, const clab_scene *scene,
                              clab_precision precision, clab_error *error) {
    const size_t count = clab_scene_shape_count(scene);
    CLAB_TRY(
        clab_allocate(&tables->cores, count, CLAB_CORE_SIZE * clab_real_size(precision), error));
    for (size_t i = 0; i < count; i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        const clab_core core = clab_core_of(shape);
        if (shape->kind == CLAB_SHAPE_CHAIN)
            set_row(tables->cores, precision, 2 * i, clab_link_limit(shape, 0),
                    clab_link_limit(shape, 1));
        else
            set_row(tables->cores, precision, 2 * i, core.center, core.half);
        set_row(tables->cores, precision, 2 * i + 1, core.axis, (clab_vec2){core.rounding, 0});
    }
    return CLAB_OK;
}

clab_status clab_collide_tables_fill(clab_collide_tables *tables, const clab_scene *scene,
                                     clab_precision precision, bool box_corners,
                                     clab_error *error) {
    const size_t count = clab_scene_shape_count(scene);
    CLAB_TRY(clab_allocate(&tables->extents, count, 4 * clab_real_size(precision), error));
    for (size_t i = 0; i < count; i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        set_row(tables->extents, precision, i, shape->center, clab_shape_half_size(shape));
    }
    if (clab_scene_demands(scene) & CLAB_TAKES_ROUND_SHAPES)
        CLAB_TRY(fill_cores(tables, scene, precision, error));
    return needs_corners(scene, box_corners) ? fill_corners(tables, scene, precision, error)
                                             : CLAB_OK;
}
