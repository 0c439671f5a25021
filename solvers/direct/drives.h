/* The springs, motors and limits of a mechanism. A spring is a row of the matrix. A motor or a
 * limit is swept, until a sweep finds it strictly within its bounds. It is then held: it owns its
 * coordinate's row, and is as exact as a lock, until a solve would take it past a bound. */
#ifndef CLAB_DIRECT_DRIVES_H
#define CLAB_DIRECT_DRIVES_H

#include "direct/equations.h"

/* The coordinate of the spring and the limits, and that of the motor. */
KERNEL int driven_coordinate(const clab_coupling *c) {
    return c->features & CLAB_FREE_ALONG ? CLAB_ALONG : CLAB_ANGLE;
}

KERNEL int motor_coordinate(const clab_coupling *c) {
    return c->features & CLAB_MOTOR_ALONG ? CLAB_ALONG : CLAB_ANGLE;
}

/* As a position of the driven coordinate. `side` is 1 for the lower limit, and -1 for the upper. */
KERNEL double limit_at(const clab_coupling *c, int side) {
    const clab_joint *joint = c->definition;
    return (side > 0 ? joint->lower : joint->upper) -
           (c->features & CLAB_SPANS ? joint->length : 0);
}

/* Before the links have any geometric stiffness. It holds what the last step left within bounds. */
void clab_drives_begin(clab_mechanism *self, clab_coupling *c);

/* Gives the rows that the drives own their targets. */
void clab_drives_aim(const clab_mechanism *self, clab_coupling *c);

/* One Gauss-Seidel sweep over the drives that own no row. */
void clab_drives_sweep(clab_mechanism *self);

/* Releases each held drive that the changes in `values` would take past a bound, and leaves it at
 * that bound. If there is one, it returns true, and with `all` releases every other too. */
bool clab_drives_release(clab_mechanism *self, bool all);

#endif
