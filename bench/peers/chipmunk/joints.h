/* A scene's joints in Chipmunk, where each is built of several constraints. */
#ifndef CLAB_PEERS_CHIPMUNK_JOINTS_H
#define CLAB_PEERS_CHIPMUNK_JOINTS_H

#include "adapter.h"

#include <chipmunk/chipmunk.h>

enum { MOST_PARTS = 4 };

typedef struct joint_parts {
    cpConstraint *items[MOST_PARTS];
    int count;
} joint_parts;

static inline cpVect vector(clab_vec2 v) {
    return cpv(v.x, v.y);
}

/* The caller adds them to a space, and frees them. `error_bias` is Chipmunk's. */
joint_parts make_joint(const clab_scene *scene, const clab_joint *joint, cpBody *const *bodies,
                       double error_bias);

#endif
