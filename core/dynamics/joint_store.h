/* A world's joints, as the contact cache has its manifolds: an edge and a row of reals for each.
 * Joint i is in slot i + 1. */
#ifndef CLAB_DYNAMICS_JOINT_STORE_H
#define CLAB_DYNAMICS_JOINT_STORE_H

#include "collision/frames.h"

typedef struct clab_joint_store {
    size_t count;
    const clab_joint *definitions; /* not its own */
    clab_edge *edges;
    clab_precision precision;
    void *rows;
    unsigned char *carry; /* the solver's bytes for each slot */
    size_t carry_bytes;
} clab_joint_store;

/* Colours the joints. Their impulses are zeros, and they are not yet placed. */
clab_status clab_joint_store_create(clab_joint_store *store, const clab_joint *definitions,
                                    size_t count, const clab_bodies *bodies,
                                    clab_precision precision, size_t carry_bytes,
                                    clab_error *error);
void clab_joint_store_destroy(clab_joint_store *store);

/* Brings the rows up to the bodies' poses. It reads only the bodies and rotations of the frames. */
void clab_joint_store_place(const clab_joint_store *store, const clab_frames *frames,
                            clab_team *team);

static inline double clab_joint_get(const clab_joint_store *store, size_t joint, int field) {
    return clab_real_get(store->rows, store->precision,
                         (joint + 1) * CLAB_JOINT_SIZE + (size_t)field);
}

static inline void clab_joint_set(const clab_joint_store *store, size_t joint, int field,
                                  double value) {
    clab_real_set(store->rows, store->precision, (joint + 1) * CLAB_JOINT_SIZE + (size_t)field,
                  value);
}

static inline unsigned char *clab_joint_carry(const clab_joint_store *store, size_t joint) {
    return store->carry + (joint + 1) * store->carry_bytes;
}

#endif
