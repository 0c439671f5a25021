/* A world's joints, as the contact cache has its manifolds: an edge and a row of reals for each.
 * Joint i is in slot i + 1. */
#ifndef CLAB_DYNAMICS_JOINT_STORE_H
#define CLAB_DYNAMICS_JOINT_STORE_H

#include "collision/frames.h"

/* Every joint has three coordinates: b's anchor from a's along an axis and across it, and the
 * angle. It locks some, and its drives act on one of the others. Each of these six has an impulse.
 * A limit's is positive at the lower end and negative at the upper. */
enum {
    CLAB_ALONG,
    CLAB_ACROSS,
    CLAB_ANGLE,
    CLAB_SPRING,
    CLAB_MOTOR,
    CLAB_LIMIT_STOP,
    CLAB_JOINT_IMPULSES
};

/* The features of a joint's edge, which are all that the solvers know of its type. With none it is
 * a pin: it locks the first two coordinates, and its axis is that of x. */
enum {
    CLAB_SLIDES = 1 << 0, /* the axis is fixed in body a */
    CLAB_SPANS = 1 << 1,  /* the axis runs from anchor to anchor, and nothing is locked across */
    CLAB_FREE_ALONG = 1 << 2,  /* the spring and the limits act along the axis, not on the angle */
    CLAB_MOTOR_ALONG = 1 << 3, /* and so does the motor */
    CLAB_LOCKS_ANGLE = 1 << 4,
    CLAB_HAS_SPRING = 1 << 5,
    CLAB_HAS_MOTOR = 1 << 6,
    CLAB_HAS_LIMITS = 1 << 7,
    CLAB_HAS_DRIVES = CLAB_HAS_SPRING | CLAB_HAS_MOTOR | CLAB_HAS_LIMITS,
    CLAB_JOINT_FEATURES = (1 << 8) - 1
};

/* The quads of a row. The first three follow the poses, and are in the world's axes. */
enum {
    CLAB_JOINT_ARMS = 0, /* from each body's centre to its anchor */
    CLAB_JOINT_GAP = 4,  /* b's anchor from a's; the angle; the length, which `along` counts from */
    CLAB_JOINT_LOCKS = 8,   /* three impulses */
    CLAB_JOINT_DRIVES = 12, /* and the other three */
    CLAB_JOINT_AXIS = 16,
    CLAB_JOINT_BOUNDS = 20, /* the two limits; the motor's speed and its most force */
    CLAB_JOINT_COIL = 24,   /* the spring's angular frequency, its damping ratio and its rest */
    CLAB_JOINT_SIZE = 32
};

/* The limit of a joint that has none. */
#define CLAB_NO_LIMIT 1e18

typedef struct clab_joint_store {
    size_t count;
    const clab_joint *definitions; /* not its own */
    clab_edge *edges;
    clab_precision precision;
    void *rows;
    unsigned char *carry; /* the solver's bytes for each slot */
    size_t carry_bytes;
} clab_joint_store;

uint32_t clab_joint_features(const clab_joint *joint);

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

/* The field of one of the six impulses. */
static inline int clab_impulse_field(int impulse) {
    return impulse < CLAB_SPRING ? CLAB_JOINT_LOCKS + impulse
                                 : CLAB_JOINT_DRIVES + impulse - CLAB_SPRING;
}

static inline unsigned char *clab_joint_carry(const clab_joint_store *store, size_t joint) {
    return store->carry + (joint + 1) * store->carry_bytes;
}

#endif
