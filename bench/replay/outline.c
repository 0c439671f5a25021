#include "replay/outline.h"

#include "common/vec2.h"
#include "replay/format.h"

#include <string.h>

enum { LEAST_SIDES = 8 };
#define CIRCLE_ERROR 0.1 /* pixels between a circle and the polygon that stands for it */

static double number_at(const json_t *shape, size_t index) {
    return json_number_value(json_array_get(shape, index));
}

static clab_vec2 point_at(const json_t *shape, size_t index, double unit) {
    return (clab_vec2){unit * number_at(shape, 2 * index), unit * number_at(shape, 2 * index + 1)};
}

/* A chord of a regular n-gon lies about r (pi / n)^2 / 2 inside the circle. */
static void trace_circle(outline *self, clab_vec2 center, double radius, double pixel) {
    const double sides = M_PI * sqrt(radius / (2 * CIRCLE_ERROR * pixel));
    self->count = (size_t)fmin(fmax(sides, LEAST_SIDES), OUTLINE_MOST_SIDES);
    for (size_t i = 0; i < self->count; i++) {
        const double angle = 2 * M_PI * (double)i / (double)self->count;
        self->vertices[i] = vec2_add(center, (clab_vec2){radius * cos(angle), radius * sin(angle)});
    }
}

/* Keeps the part behind the line through `corner`, as Sutherland and Hodgman do. */
static void cut(outline *self, clab_vec2 corner, clab_vec2 outward) {
    clab_vec2 kept[OUTLINE_ROOM];
    size_t count = 0;
    for (size_t i = 0; i < self->count && count + 2 <= OUTLINE_ROOM; i++) {
        const clab_vec2 from = self->vertices[i], to = self->vertices[(i + 1) % self->count];
        const double from_beyond = vec2_dot(vec2_sub(from, corner), outward);
        const double to_beyond = vec2_dot(vec2_sub(to, corner), outward);
        if (from_beyond <= 0)
            kept[count++] = from;
        if ((from_beyond <= 0) != (to_beyond <= 0))
            kept[count++] = vec2_add(
                from, vec2_scale(from_beyond / (from_beyond - to_beyond), vec2_sub(to, from)));
    }
    memcpy(self->vertices, kept, count * sizeof *kept);
    self->count = count;
}

void outline_of(outline *self, const json_t *shape, double unit, const clab_pose *pose,
                const window *shown) {
    if (json_array_size(shape) == CIRCLE_NUMBERS) {
        trace_circle(self, point_at(shape, 0, unit), unit * number_at(shape, 2), shown->pixel);
    } else {
        self->count = json_array_size(shape) / 2;
        for (size_t i = 0; i < self->count; i++)
            self->vertices[i] = point_at(shape, i, unit);
    }
    for (size_t i = 0; i < self->count; i++)
        self->vertices[i] = pose_transform(pose, self->vertices[i]);
    cut(self, shown->low, (clab_vec2){-1, 0});
    cut(self, shown->low, (clab_vec2){0, -1});
    cut(self, shown->high, (clab_vec2){1, 0});
    cut(self, shown->high, (clab_vec2){0, 1});
}
