/* The joints of a frozen problem with bodies, as rows in blocks of two.
 *
 * The order is that of FCLIB's mixed form, so that a file holds W as it is here. First comes a
 * block for each row with bounds, which a file has as a contact: a limit is its first row, the
 * normal, and a motor its second. Then come the equalities. Blank rows fill the blocks up. */
#ifndef CLAB_DYNAMICS_FROZEN_JOINTS_H
#define CLAB_DYNAMICS_FROZEN_JOINTS_H

#include "dynamics/block_law.h"
#include "dynamics/joint_rows.h"

enum { CLAB_NO_JOINT = -1 };

/* Its velocity in the problem is J v + compliance r - target. */
typedef struct clab_frozen_row {
    clab_joint_row jacobian; /* zeros in a blank row */
    int32_t joint;           /* CLAB_NO_JOINT in a blank row */
    double target, compliance, diagonal;
    clab_row_bounds bounds;
} clab_frozen_row;

/* Start as zeros. */
typedef struct clab_frozen_joints {
    size_t count;
    clab_joint *definitions;
    double push; /* the share of each error that the targets take out */

    clab_frozen_row *rows;
    size_t row_count, bounded_count, equality_count;
} clab_frozen_joints;

/* Makes the rows of the definitions, at the bodies' poses and in double. */
clab_status clab_frozen_joints_list(clab_frozen_joints *self, const clab_bodies *bodies, double dt,
                                    clab_error *error);
void clab_frozen_joints_destroy(clab_frozen_joints *self);

/* Gives a zeroed store the joints, placed, as the kernels read them. Destroy it after a failure
 * too. */
clab_status clab_frozen_joints_place(const clab_frozen_joints *self, const clab_bodies *bodies,
                                     clab_precision precision, clab_joint_store *store,
                                     clab_error *error);

/* Copy the impulses of the rows from a store of the same joints, and to one. */
void clab_frozen_joints_read(const clab_frozen_joints *self, const clab_joint_store *store,
                             double *impulses);
void clab_frozen_joints_write(const clab_frozen_joints *self, const double *impulses,
                              const clab_joint_store *store);

/* v += M^-1 J^T impulses. */
void clab_frozen_joints_apply(const clab_frozen_joints *self, const double *impulses,
                              const clab_bodies *bodies, clab_velocity *velocities);

#endif
