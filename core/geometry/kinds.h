/* What follows from a shape's kind, and from two filters. */
#ifndef CLAB_GEOMETRY_KINDS_H
#define CLAB_GEOMETRY_KINDS_H

#include <contactlab/scene.h>

/* In the sense of CLAB_TAKES_ROUND_SHAPES, so a circle is not. */
static inline bool clab_shape_is_round(const clab_shape *shape) {
    return shape->kind >= CLAB_SHAPE_ROUNDED;
}

/* Two such shapes have no depth of overlap, and make no contact. */
static inline bool clab_shape_is_line(const clab_shape *shape) {
    return shape->kind == CLAB_SHAPE_SEGMENT || shape->kind == CLAB_SHAPE_CHAIN;
}

/* Whether its core is a point, a segment or a rectangle along its body's axes. */
static inline bool clab_core_is_box(const clab_shape *shape) {
    if (shape->kind != CLAB_SHAPE_ROUNDED)
        return shape->kind != CLAB_SHAPE_POLYGON;
    const clab_vec2 *normals = shape->normals;
    return shape->vertex_count == 4 && normals[0].x == 0 && normals[1].y == 0 &&
           normals[2].x == 0 && normals[3].y == 0;
}

static inline bool clab_filters_pass(clab_filter a, clab_filter b) {
    if (a.group == b.group && a.group != 0)
        return a.group > 0;
    return (a.mask & b.category) && (b.mask & a.category);
}

#endif
