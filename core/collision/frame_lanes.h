/* The frames of each lane's two bodies. */
#ifndef CLAB_COLLISION_FRAME_LANES_H
#define CLAB_COLLISION_FRAME_LANES_H

#include "collision/collide_kernels.h"
#include <contactlab/kit/lanes.h>

enum { PAIR_STEP = sizeof(clab_pair) / sizeof(int32_t) };

/* The body or shape of each lane is that field of the lane's pair. */
KERNEL quad gather_by(const void *table, size_t stride, const int32_t *field) {
    return gather(table, stride, field, PAIR_STEP);
}

typedef struct pair_frames {
    lanes2 offset; /* from a's centre to b's */
    lanes2 rotation_a, rotation_b;
    lanes angle_a, angle_b;
} pair_frames;

KERNEL pair_frames gather_frames(const clab_collide_tables *tables, const clab_pair *pairs) {
    const real *frames = tables->frames;
    const quad way =
        gather_difference(frames, CLAB_FRAME_SIZE, &pairs->body_b, &pairs->body_a, PAIR_STEP);
    const quad a = gather_by(frames + CLAB_FRAME_ROTATION, CLAB_FRAME_SIZE, &pairs->body_a);
    const quad b = gather_by(frames + CLAB_FRAME_ROTATION, CLAB_FRAME_SIZE, &pairs->body_b);
    return (pair_frames){{way.x + way.z, way.y + way.w}, {a.x, a.y}, {b.x, b.y}, a.z, b.z};
}

#endif
