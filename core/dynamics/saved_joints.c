#include "dynamics/saved_joints.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef double impulses[CLAB_JOINT_IMPULSES];

/* Where a joint begins. */
static size_t offset_of(size_t joint, size_t carry_bytes) {
    return sizeof(uint64_t) + joint * (sizeof(impulses) + carry_bytes);
}

size_t clab_saved_joints_size(size_t count, size_t carry_bytes) {
    return count > 0 ? offset_of(count, carry_bytes) : 0;
}

/* Adding 0 turns -0 into 0, which may differ between instruction sets. */
unsigned char *clab_save_joints(const clab_joint_store *store, unsigned char *at) {
    const uint64_t carry = store->carry_bytes;
    memcpy(at, &carry, store->count > 0 ? sizeof carry : 0);
    for (size_t i = 0; i < store->count; i++) {
        impulses saved;
        for (int k = 0; k < CLAB_JOINT_IMPULSES; k++)
            saved[k] = clab_joint_get(store, i, clab_impulse_field(k)) + 0.0;
        memcpy(at + offset_of(i, carry), saved, sizeof saved);
        memcpy(at + offset_of(i, carry) + sizeof saved, clab_joint_carry(store, i), carry);
    }
    return at + clab_saved_joints_size(store->count, carry);
}

size_t clab_saved_joint_carry(const unsigned char *at) {
    uint64_t carry = 0;
    memcpy(&carry, at, sizeof carry);
    return (size_t)carry;
}

bool clab_saved_joints_are_sound(const clab_joint_store *store, const unsigned char *at) {
    const double most = store->precision == CLAB_F32 ? FLT_MAX : DBL_MAX;
    for (size_t i = 0; i < store->count; i++) {
        impulses saved;
        memcpy(saved, at + offset_of(i, clab_saved_joint_carry(at)), sizeof saved);
        for (int k = 0; k < CLAB_JOINT_IMPULSES; k++)
            if (!(fabs(saved[k]) <= most))
                return false;
    }
    return true;
}

void clab_restore_joints(const clab_joint_store *store, const unsigned char *at, bool with_carry) {
    for (size_t i = 0; i < store->count; i++) {
        const size_t carry = clab_saved_joint_carry(at);
        impulses saved;
        memcpy(saved, at + offset_of(i, carry), sizeof saved);
        for (int k = 0; k < CLAB_JOINT_IMPULSES; k++)
            clab_joint_set(store, i, clab_impulse_field(k), saved[k]);
        if (with_carry && carry == store->carry_bytes)
            memcpy(clab_joint_carry(store, i), at + offset_of(i, carry) + sizeof saved, carry);
        else
            memset(clab_joint_carry(store, i), 0, store->carry_bytes);
    }
}
