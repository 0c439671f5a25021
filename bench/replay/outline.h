/* A replay's shapes as convex polygons in the world, for gnuplot to draw. */
#ifndef CLAB_REPLAY_OUTLINE_H
#define CLAB_REPLAY_OUTLINE_H

#include "common/vec2.h"
#include "replay/format.h"

/* Each of a window's sides can add a vertex to a convex polygon, and rounding a few more. */
enum { OUTLINE_MOST_SIDES = 512, OUTLINE_ROOM = OUTLINE_MOST_SIDES + 2 * CLAB_MAX_VERTICES + 16 };

typedef struct outline {
    size_t count; /* 0 if the shape is out of sight */
    clab_vec2 vertices[OUTLINE_ROOM];
} outline;

static inline double clamp(double value, double least, double most) {
    return fmax(least, fmin(value, most));
}

static inline double number_at(const json_t *numbers, size_t index) {
    return json_number_value(json_array_get(numbers, index));
}

/* The shape's numbers are in `unit` metres. Its curves are smooth where a pixel is `pixel` metres.
 */
void outline_of(outline *self, const json_t *shape, double unit, const clab_pose *pose,
                double pixel);

/* Keeps the part behind the line through `corner`, as Sutherland and Hodgman do. */
void outline_cut(outline *self, clab_vec2 corner, clab_vec2 outward);

#endif
