/* For a solver that integrates in its kernel, and keeps each body's move since the step began in a
 * table. */
#ifndef CONTACTLAB_KIT_SHIFTS_H
#define CONTACTLAB_KIT_SHIFTS_H

#include <contactlab/kit/group.h>

KERNEL void add_acceleration(const group *g, size_t body, real seconds, row *velocity) {
    const clab_bodies *bodies = g->system->bodies;
    *velocity += seconds * (row){(real)bodies->ax[body], (real)bodies->ay[body],
                                 (real)bodies->alpha[body], 0};
}

/* Leaves a body's velocity and pose. Adding 0 turns -0 into 0, as in store_velocity. */
KERNEL void store_motion(const group *g, size_t local, size_t body, size_t shifts) {
    const clab_bodies *bodies = g->system->bodies;
    const row shift = table_of(g, shifts)[local] + 0;
    store_velocity(g, local, body);
    bodies->x[body] += shift[0];
    bodies->y[body] += shift[1];
    bodies->angle[body] += shift[2];
}

#endif
