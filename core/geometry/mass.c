#include "geometry/mass.h"

#include "common/vec2.h"

clab_mass clab_mass_of_circle(double radius, double density) {
    const double mass = density * M_PI * radius * radius;
    return (clab_mass){mass, {0, 0}, 0.5 * mass * radius * radius};
}

clab_mass clab_mass_of_box(clab_vec2 size, double density) {
    const double mass = density * size.x * size.y;
    return (clab_mass){mass, {0, 0}, mass * vec2_dot(size, size) / 12};
}

/* Sums a fan of triangles (0, p, q) from the first vertex. Each has the area A = p x q / 2, the
 * first moment A (p + q) / 3 and the polar moment A (p.p + p.q + q.q) / 6. */
clab_mass clab_mass_of_outline(const clab_outline *outline, double density) {
    const clab_vec2 apex = outline->vertices[0];
    double area = 0;
    clab_vec2 first_moment = {0, 0};
    double polar_moment = 0;
    for (int32_t i = 2; i < outline->count; i++) {
        const clab_vec2 p = vec2_sub(outline->vertices[i - 1], apex);
        const clab_vec2 q = vec2_sub(outline->vertices[i], apex);
        const double triangle = 0.5 * vec2_cross(p, q);
        area += triangle;
        first_moment = vec2_add(first_moment, vec2_scale(triangle, vec2_add(p, q)));
        polar_moment += triangle * (vec2_dot(p, p) + vec2_dot(p, q) + vec2_dot(q, q));
    }
    const clab_vec2 centroid = {first_moment.x / (3 * area), first_moment.y / (3 * area)};
    return (clab_mass){density * area, vec2_add(apex, centroid),
                       density * (polar_moment / 6 - area * vec2_dot(centroid, centroid))};
}

/* The angle between two unit vectors. The C library's arc tangents differ in their last bit, so
 * this halves the angle four times, which leaves a tangent below 0.2, and sums the series. */
static double angle_between(clab_vec2 a, clab_vec2 b) {
    enum { LAST_POWER = 25 };
    double tangent = vec2_length(vec2_sub(b, a)) / (2 + vec2_length(vec2_add(a, b)));
    for (int i = 0; i < 2; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double series = 0;
    for (int power = LAST_POWER; power > 0; power -= 2)
        series = 1.0 / power - tangent * tangent * series;
    return 16 * tangent * series;
}

/* Of unit density, about one point. */
typedef struct moments {
    double area;
    clab_vec2 first;
    double polar;
} moments;

/* Adds a part whose own moments are about the point `at`. */
static void add_part(moments *sum, clab_vec2 at, moments part) {
    sum->area += part.area;
    sum->first = vec2_add(sum->first, vec2_add(part.first, vec2_scale(part.area, at)));
    sum->polar += part.polar + 2 * vec2_dot(at, part.first) + part.area * vec2_dot(at, at);
}

/* About the middle of the edge on which it stands. */
static moments strip(double length, clab_vec2 normal, double radius) {
    const double area = length * radius;
    return (moments){area, vec2_scale(0.5 * area * radius, normal),
                     area * (length * length / 12 + radius * radius / 3)};
}

/* About its apex. It runs counter-clockwise from one normal to the next. */
static moments sector(clab_vec2 from, clab_vec2 to, double radius) {
    const double square = radius * radius;
    const double area = 0.5 * angle_between(from, to) * square;
    return (moments){area,
                     vec2_scale(square * radius / 3, (clab_vec2){to.y - from.y, from.x - to.x}),
                     0.5 * area * square};
}

/* The core, a strip on each edge and a sector at each vertex. */
clab_mass clab_mass_of_rounded(const clab_outline *outline, double radius, double density) {
    const clab_vec2 *vertices = outline->vertices;
    const clab_mass core =
        outline->count > 2 ? clab_mass_of_outline(outline, 1)
                           : (clab_mass){0, vec2_scale(0.5, vec2_add(vertices[0], vertices[1])), 0};
    moments sum = {core.mass, {0, 0}, core.inertia};
    for (int32_t i = 0; i < outline->count; i++) {
        const int32_t next = (i + 1) % outline->count;
        const clab_vec2 start = vec2_sub(vertices[i], core.center);
        const clab_vec2 end = vec2_sub(vertices[next], core.center);
        const clab_vec2 normal = clab_outline_normal(outline, i);
        add_part(&sum, vec2_scale(0.5, vec2_add(start, end)),
                 strip(vec2_length(vec2_sub(end, start)), normal, radius));
        add_part(&sum, end, sector(normal, clab_outline_normal(outline, next), radius));
    }
    const clab_vec2 shift = vec2_scale(1 / sum.area, sum.first);
    return (clab_mass){density * sum.area, vec2_add(core.center, shift),
                       density * (sum.polar - sum.area * vec2_dot(shift, shift))};
}

/* By the parallel axis theorem, I = Ia + Ib + d^2 ma mb / (ma + mb). */
clab_mass clab_mass_combine(clab_mass a, clab_mass b) {
    if (a.mass == 0)
        return b;
    const double share_of_b = b.mass / (a.mass + b.mass);
    const clab_vec2 apart = vec2_sub(b.center, a.center);
    return (clab_mass){a.mass + b.mass, vec2_add(a.center, vec2_scale(share_of_b, apart)),
                       a.inertia + b.inertia + vec2_dot(apart, apart) * a.mass * share_of_b};
}
