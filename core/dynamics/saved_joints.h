/* The joints' part of a saved state: see state.c. Without joints it has no bytes. */
#ifndef CLAB_DYNAMICS_SAVED_JOINTS_H
#define CLAB_DYNAMICS_SAVED_JOINTS_H

#include "dynamics/joint_store.h"

size_t clab_saved_joints_size(size_t count, size_t carry_bytes);

/* Returns the end of what it wrote. */
unsigned char *clab_save_joints(const clab_joint_store *store, unsigned char *at);

/* Each takes the start of the part. */
size_t clab_saved_joint_carry(const unsigned char *at);
bool clab_saved_joints_are_sound(const clab_joint_store *store, const unsigned char *at);
void clab_restore_joints(const clab_joint_store *store, const unsigned char *at, bool with_carry);

#endif
