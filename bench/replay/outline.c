#include "replay/outline.h"

#include <string.h>

enum { LEAST_SIDES = 8 };
#define CIRCLE_ERROR 0.1 /* pixels between a circle and the polygon that stands for it */

static clab_vec2 point_at(const json_t *shape, size_t index, double unit) {
    return (clab_vec2){unit * number_at(shape, 2 * index), unit * number_at(shape, 2 * index + 1)};
}

/* A chord of a regular n-gon lies about r (pi / n)^2 / 2 inside the circle. */
static double sides_of_circle(double radius, double pixel) {
    return clamp(M_PI * sqrt(radius / (2 * CIRCLE_ERROR * pixel)), LEAST_SIDES, OUTLINE_MOST_SIDES);
}

static void trace_circle(outline *self, clab_vec2 center, double radius, double pixel) {
    self->count = (size_t)sides_of_circle(radius, pixel);
    for (size_t i = 0; i < self->count; i++) {
        const double angle = 2 * M_PI * (double)i / (double)self->count;
        self->vertices[i] = vec2_add(center, (clab_vec2){radius * cos(angle), radius * sin(angle)});
    }
}

/* Each vertex gets an arc, from the normal of the edge before it to that of the edge after. */
static void trace_rounded(outline *self, const json_t *shape, double unit, double pixel) {
    const size_t corners = json_array_size(shape) / 2;
    const double radius = unit * number_at(shape, 2 * corners);
    const double stride = 2 * M_PI / sides_of_circle(radius, pixel);
    self->count = 0;
    for (size_t i = 0; i < corners; i++) {
        const clab_vec2 corner = point_at(shape, i, unit);
        const clab_vec2 in = vec2_sub(corner, point_at(shape, (i + corners - 1) % corners, unit));
        const clab_vec2 out = vec2_sub(point_at(shape, (i + 1) % corners, unit), corner);
        const double turn = atan2(fabs(vec2_cross(in, out)), vec2_dot(in, out));
        const int chords = radius > 0 ? (int)ceil(turn / stride) : 0;
        for (int k = 0; k <= chords && self->count < OUTLINE_ROOM; k++) {
            const double angle = atan2(-in.x, in.y) + (k > 0 ? turn * k / chords : 0);
            self->vertices[self->count++] =
                vec2_add(corner, (clab_vec2){radius * cos(angle), radius * sin(angle)});
        }
    }
}

void outline_cut(outline *self, clab_vec2 corner, clab_vec2 outward) {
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
                double pixel) {
    if (json_array_size(shape) == CIRCLE_NUMBERS) {
        trace_circle(self, point_at(shape, 0, unit), unit * number_at(shape, 2), pixel);
    } else if (json_array_size(shape) % 2 == 1) {
        trace_rounded(self, shape, unit, pixel);
    } else {
        self->count = json_array_size(shape) / 2;
        for (size_t i = 0; i < self->count; i++)
            self->vertices[i] = point_at(shape, i, unit);
    }
    for (size_t i = 0; i < self->count; i++)
        self->vertices[i] = pose_transform(pose, self->vertices[i]);
}
