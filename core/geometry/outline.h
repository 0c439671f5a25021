/* Convex polygons as values. */
#ifndef CLAB_GEOMETRY_OUTLINE_H
#define CLAB_GEOMETRY_OUTLINE_H

#include <contactlab/geometry.h>
#include <contactlab/status.h>
#include <stdbool.h>
#include <stddef.h>

/* Counter-clockwise and strictly convex. A segment has two vertices, and an edge on each side. */
typedef struct clab_outline {
    int32_t count;
    clab_vec2 vertices[CLAB_MAX_VERTICES];
} clab_outline;

/* Takes finite points in either winding, and drops those that repeat another or lie on an edge.
 * It refuses a polygon that has no area, is not convex or has too many corners. */
clab_status clab_outline_from_points(const clab_vec2 *points, size_t count, clab_outline *outline,
                                     clab_error *error);

/* Starts at the lower left corner. */
clab_outline clab_outline_of_box(clab_vec2 lower, clab_vec2 upper);

/* If the outline is a rectangle along the axes, up to rounding, makes it exactly that, starting at
 * its lower left corner, and returns true. */
bool clab_outline_snap_to_box(clab_outline *outline);

/* The unit outward normal of the edge from a vertex. */
clab_vec2 clab_outline_normal(const clab_outline *outline, int32_t edge);

/* The distance from a point to the farthest vertex. */
double clab_outline_reach(const clab_outline *outline, clab_vec2 from);

/* The least distance between two parallel lines that hold the outline between them. */
double clab_outline_width(const clab_outline *outline);

#endif
