/* Exact questions about shapes, in double. They share no code with the narrowphases. */
#ifndef CLAB_METRICS_SHAPE_QUERIES_H
#define CLAB_METRICS_SHAPE_QUERIES_H

#include "metrics/box_tree.h"

bounds shape_bounds(const clab_shape *shape, const clab_pose *pose);

/* The largest dot product of a point of the shape with a unit direction, in the body's frame. */
double shape_extent(const clab_shape *shape, clab_vec2 direction);

/* How far a point in the body's frame lies inside the shape. Outside, it is negative, and its size
 * is at most the distance. */
double shape_point_depth(const clab_shape *shape, clab_vec2 point);

/* The shortest move that parts two shapes. Apart, it is negative, and its size is at most the
 * distance. A link of a chain counts as a segment. */
double shapes_overlap(const clab_shape *a, const clab_pose *pose_a, const clab_shape *b,
                      const clab_pose *pose_b);

/* Where a segment meets a surface, in the body's frame. */
typedef struct surface_hit {
    bool found;      /* false if the segment ends inside the shape, at fraction 0 or 1 */
    double fraction; /* of the way along the segment */
    clab_vec2 normal;
} surface_hit;

/* Finds the part of a segment within a shape grown by `skin`, if any. Whether an end is inside
 * depends on that end alone, so that consecutive segments of a path agree. */
bool shape_clip_segment(const clab_shape *shape, double skin, clab_vec2 from, clab_vec2 to,
                        surface_hit *in, surface_hit *out);

/* `overlap` is in metres, and at least -TOUCHING_GAP. */
typedef clab_status touching_visitor(void *context, size_t body_a, size_t body_b, double overlap);

/* Visits each pair of shapes that touch or overlap, of which at least one is dynamic, in an order
 * that the poses alone decide. It leaves out those that a filter or a joint keeps apart, and a link
 * of a chain with a shape behind it. `tree` is working memory, with an item for each shape. */
clab_status touching_search(const clab_scene *scene, const placement *placements, box_tree *tree,
                            touching_visitor *visit, void *context);

#endif
