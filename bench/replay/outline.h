/* A replay's shape as a polygon in the world, cut to a window. gnuplot's own clipping goes wrong
 * for a polygon with vertices far outside, as a ground has. */
#ifndef CLAB_REPLAY_OUTLINE_H
#define CLAB_REPLAY_OUTLINE_H

#include <contactlab/geometry.h>
#include <jansson.h>

/* Each of a window's sides can add a vertex to a convex polygon, and rounding a few more. */
enum { OUTLINE_MOST_SIDES = 512, OUTLINE_ROOM = OUTLINE_MOST_SIDES + 16 };

typedef struct window {
    clab_vec2 low, high;
    double pixel; /* m */
} window;

typedef struct outline {
    size_t count; /* 0 if the shape is out of sight */
    clab_vec2 vertices[OUTLINE_ROOM];
} outline;

/* The shape's numbers are in `unit` metres. */
void outline_of(outline *self, const json_t *shape, double unit, const clab_pose *pose,
                const window *shown);

#endif
