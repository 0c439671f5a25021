/* The linear equations of a mechanism's rows: (J M^-1 J^T + compliance) dp = what they miss. */
#ifndef CLAB_DIRECT_EQUATIONS_H
#define CLAB_DIRECT_EQUATIONS_H

#include "direct/mechanism.h"
#include <contactlab/kit/joint_frame.h>

KERNEL clab_coupling *couplings_end(const clab_mechanism *self) {
    return self->couplings + self->coupling_count;
}

/* J v. */
KERNEL void coupling_velocity(const clab_mechanism *self, const clab_coupling *c, double v[3]) {
    const double *a = self->links[c->links[0]].velocity, *b = self->links[c->links[1]].velocity;
    const double x = b[0] - a[0], y = b[1] - a[1];
    v[CLAB_ALONG] =
        (c->axis.x * x + c->axis.y * y) + (c->levers[1].x * b[2] - c->levers[0].x * a[2]);
    v[CLAB_ACROSS] =
        (c->axis.x * y - c->axis.y * x) + (c->levers[1].y * b[2] - c->levers[0].y * a[2]);
    v[CLAB_ANGLE] = b[2] - a[2];
}

/* v += M^-1 J^T p. */
KERNEL void coupling_push(const clab_mechanism *self, const clab_coupling *c, const double p[3]) {
    const double x = c->axis.x * p[0] - c->axis.y * p[1], y = c->axis.y * p[0] + c->axis.x * p[1];
    const double torque_a = c->levers[0].x * p[0] + c->levers[0].y * p[1] + p[2];
    const double torque_b = c->levers[1].x * p[0] + c->levers[1].y * p[1] + p[2];
    clab_link *a = &self->links[c->links[0]], *b = &self->links[c->links[1]];
    a->velocity[0] -= a->inverse_mass * x;
    a->velocity[1] -= a->inverse_mass * y;
    a->velocity[2] -= a->inverse_inertia * torque_a;
    b->velocity[0] += b->inverse_mass * x;
    b->velocity[1] += b->inverse_mass * y;
    b->velocity[2] += b->inverse_inertia * torque_b;
}

KERNEL double lever_of(const clab_coupling *c, int side, int coordinate) {
    return coordinate == CLAB_ANGLE   ? 1
           : coordinate == CLAB_ALONG ? c->levers[side].x
                                      : c->levers[side].y;
}

/* A coordinate's diagonal of J M^-1 J^T. */
KERNEL double coupling_response(const clab_mechanism *self, const clab_coupling *c,
                                int coordinate) {
    const clab_link *a = &self->links[c->links[0]], *b = &self->links[c->links[1]];
    const double lever_a = lever_of(c, 0, coordinate), lever_b = lever_of(c, 1, coordinate);
    return (coordinate == CLAB_ANGLE ? 0 : a->inverse_mass + b->inverse_mass) +
           (a->inverse_inertia * lever_a * lever_a + b->inverse_inertia * lever_b * lever_b);
}

/* Leaves the change of each row's impulse in `values`, and applies nothing. */
void clab_equations_solve(clab_mechanism *self);

/* Adds those changes to the impulses and the velocities. */
void clab_equations_apply(const clab_mechanism *self);

#endif
