/* The public view of the joints, made from their store when someone asks for it. */
#ifndef CLAB_DYNAMICS_JOINT_VIEW_H
#define CLAB_DYNAMICS_JOINT_VIEW_H

#include "dynamics/joint_rows.h"

/* Start as zeros, and pass `memory` to clab_free. */
typedef struct clab_joint_view {
    clab_joint_rows rows;
    unsigned char *memory;
} clab_joint_view;

clab_status clab_joint_view_fill(clab_joint_view *view, const clab_joint_store *store,
                                 const clab_bodies *bodies, clab_error *error);

/* Copies the impulses back. The carry is the store's own. */
void clab_joint_view_return(const clab_joint_view *view, const clab_joint_store *store,
                            const clab_bodies *bodies);

#endif
