/* The exact solve of one point's normal and friction impulse together. It sticks, with vn' = u and
 * vt' = 0, unless that takes |lt| > mu ln. Then it slides, with lt = +-mu ln. */
#ifndef CONTACTLAB_KIT_POINT_H
#define CONTACTLAB_KIT_POINT_H

#include <contactlab/kit/manifold.h>

typedef struct rigid_point {
    lanes target;
    lanes response_normal, response_cross; /* Wn, Wnt */
    response mass;                         /* W^-1 */
    lanes sliding_mass[2];                 /* 1 / (Wn + mu Wnt), 1 / (Wn - mu Wnt) */
} rigid_point;

typedef struct rigid_block {
    manifold manifold;
    rigid_point points[2];
    int point_count;
} rigid_block;

/* Where a sliding denominator is not positive, the point cannot slide that way. */
KERNEL lanes sliding_mass(lanes denominator) {
    return only(denominator > 0, reciprocal(denominator));
}

KERNEL rigid_point invert_point(response w, lanes determinant, lanes friction, lanes target) {
    const lanes scale = reciprocal(determinant);
    return (rigid_point){
        target,
        w.normal,
        w.cross,
        {scale * w.tangent, scale * w.normal, -scale * w.cross},
        {sliding_mass(w.normal + friction * w.cross), sliding_mass(w.normal - friction * w.cross)}};
}

/* Wn Wt - Wnt^2, as a sum of positive terms: the difference cancels in float. */
KERNEL lanes determinant_at(const manifold *m, int point, response w) {
    const arms r = m->arms[point];
    const lanes linear = m->inverse_mass_a + m->inverse_mass_b;
    const lanes cross = r.a.tangent * r.b.normal - r.a.normal * r.b.tangent;
    return linear * (w.normal + (w.tangent - linear)) +
           (m->inverse_inertia_a * cross) * (m->inverse_inertia_b * cross);
}

KERNEL rigid_point prepare_point(const manifold *m, int point, lanes target) {
    const response w = response_at(m, point);
    return invert_point(w, determinant_at(m, point, w), m->friction, target);
}

KERNEL axes axes_less(axes a, axes b) {
    return (axes){a.normal - b.normal, a.tangent - b.tangent};
}

/* a + factor b */
KERNEL axes axes_along(axes a, lanes factor, axes b) {
    return (axes){a.normal + factor * b.normal, a.tangent + factor * b.tangent};
}

KERNEL lanes axes_dot(axes a, axes b) {
    return a.normal * b.normal + a.tangent * b.tangent;
}

/* Wn |d|^2 for a change of impulse d: an energy, so that light and heavy bodies compare fairly. */
KERNEL lanes change_size(const rigid_point *p, axes change) {
    return p->response_normal * axes_dot(change, change);
}

/* The new impulse of a point that has this velocity with its old one. */
KERNEL axes coupled_impulse(const rigid_point *p, lanes friction, axes old, axes velocity) {
    const lanes miss = p->target - velocity.normal;
    /* u - vn with the point's own impulse taken back */
    const lanes need = miss + (p->response_normal * old.normal + p->response_cross * old.tangent);
    const axes stick = {old.normal + (p->mass.normal * miss - p->mass.cross * velocity.tangent),
                        old.tangent + (p->mass.cross * miss - p->mass.tangent * velocity.tangent)};

    const mask forward = stick.tangent > 0;
    const lanes sliding = need * choose(forward, p->sliding_mass[0], p->sliding_mass[1]);
    const axes slide = {sliding, sliding * choose(forward, friction, -friction)};
    const mask slides = absolute(stick.tangent) > friction * stick.normal;

    return (axes){only(need > 0, choose(slides, slide.normal, stick.normal)),
                  only(need > 0, choose(slides, slide.tangent, stick.tangent))};
}

KERNEL void solve_coupled(motion *v, manifold *m, int point, const rigid_point *p) {
    const axes old = m->impulses[point];
    m->impulses[point] = coupled_impulse(p, m->friction, old, velocity_at(v, m, point));
    push(v, m, point, axes_less(m->impulses[point], old));
}

#endif
