/* The joints of a frozen problem, to and from the tables of a file. */
#ifndef CLAB_DYNAMICS_STORED_JOINTS_H
#define CLAB_DYNAMICS_STORED_JOINTS_H

#include "dynamics/frozen_joints.h"
#include "instrumentation.h"

void clab_stored_joints_fill(const clab_frozen_joints *self, int64_t *joints, double *settings);

/* Checks each joint as a scene would, and lists the rows. */
clab_status clab_stored_joints_take(clab_frozen_joints *self, const clab_factors *factors,
                                    const clab_bodies *bodies, clab_error *error);

#endif
