/* Points, poses and shapes. Units are metres and radians; y points up. */
#ifndef CONTACTLAB_GEOMETRY_H
#define CONTACTLAB_GEOMETRY_H

#include <stdint.h>

enum { CLAB_MAX_VERTICES = 16 };

typedef struct clab_vec2 {
    double x, y;
} clab_vec2;

/* Where a body is: its centre of mass, and the cosine and sine of its angle. */
typedef struct clab_pose {
    clab_vec2 position;
    double cosine, sine;
} clab_pose;

typedef enum clab_shape_kind {
    CLAB_SHAPE_CIRCLE,
    CLAB_SHAPE_BOX, /* a polygon of four vertices whose edges lie along its body's axes */
    CLAB_SHAPE_POLYGON,

    /* The round shapes. Only code that declares CLAB_TAKES_ROUND_SHAPES is given them. */
    CLAB_SHAPE_ROUNDED, /* a polygon, grown by `rounding` */
    CLAB_SHAPE_CAPSULE, /* two vertices, grown likewise */
    CLAB_SHAPE_SEGMENT, /* two vertices; it has no mass */
    CLAB_SHAPE_CHAIN /* a link of a chain: a segment that is met only from its first normal's side
                      */
} clab_shape_kind;

/* A shape in its body's frame, measured from the centre of mass. Its scene owns it. Every shape is
 * a convex core, its vertices or else its centre, and all that lies within `rounding` of that. */
typedef struct clab_shape {
    clab_shape_kind kind;
    int32_t vertex_count;      /* 0 for a circle */
    const clab_vec2 *vertices; /* counter-clockwise; a box starts at its lower left corner */
    const clab_vec2 *normals;  /* unit and outward; normal i is that of the edge from vertex i */
    clab_vec2 center;          /* the centroid */
    double radius;             /* of the circle, or from the centroid to the farthest point */
    double density;            /* kg/m^2 */
    double friction, restitution;
    int32_t body;
    double rounding; /* a circle's radius, and 0 for a shape with sharp corners */

    /* NULL unless it is a link of a chain. Then the chain's points before and after its vertices;
     * at an open end, that vertex again. */
    const clab_vec2 *neighbours;
} clab_shape;

#endif
