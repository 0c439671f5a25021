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

/* By the parallel axis theorem, I = Ia + Ib + d^2 ma mb / (ma + mb). */
clab_mass clab_mass_combine(clab_mass a, clab_mass b) {
    if (a.mass == 0)
        return b;
    const double share_of_b = b.mass / (a.mass + b.mass);
    const clab_vec2 apart = vec2_sub(b.center, a.center);
    return (clab_mass){a.mass + b.mass, vec2_add(a.center, vec2_scale(share_of_b, apart)),
                       a.inertia + b.inertia + vec2_dot(apart, apart) * a.mass * share_of_b};
}
