/* Plane vectors in double. */
#ifndef CLAB_COMMON_VEC2_H
#define CLAB_COMMON_VEC2_H

#include <contactlab/geometry.h>
#include <math.h>

typedef struct clab_velocity {
    clab_vec2 linear;
    double angular;
} clab_velocity;

static inline clab_vec2 vec2_add(clab_vec2 a, clab_vec2 b) {
    return (clab_vec2){a.x + b.x, a.y + b.y};
}

static inline clab_vec2 vec2_sub(clab_vec2 a, clab_vec2 b) {
    return (clab_vec2){a.x - b.x, a.y - b.y};
}

static inline clab_vec2 vec2_scale(double factor, clab_vec2 a) {
    return (clab_vec2){factor * a.x, factor * a.y};
}

static inline double vec2_dot(clab_vec2 a, clab_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vec2_cross(clab_vec2 a, clab_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

static inline double vec2_length(clab_vec2 a) {
    return sqrt(vec2_dot(a, a));
}

/* From a body's axes to the world's. */
static inline clab_vec2 pose_rotate(const clab_pose *pose, clab_vec2 a) {
    return (clab_vec2){pose->cosine * a.x - pose->sine * a.y,
                       pose->sine * a.x + pose->cosine * a.y};
}

static inline clab_vec2 pose_unrotate(const clab_pose *pose, clab_vec2 a) {
    return (clab_vec2){pose->cosine * a.x + pose->sine * a.y,
                       pose->cosine * a.y - pose->sine * a.x};
}

static inline clab_vec2 pose_transform(const clab_pose *pose, clab_vec2 a) {
    return vec2_add(pose->position, pose_rotate(pose, a));
}

#endif
