/* What the metrics remember of a body, and the arithmetic that they share. */
#ifndef CLAB_METRICS_POSES_H
#define CLAB_METRICS_POSES_H

#include "common/rotation.h"
#include "common/vec2.h"

#include <contactlab/scene.h>
#include <contactlab/views.h>
#include <stdbool.h>

/* m. Surfaces this close touch. It covers the rounding of a pose at CLAB_MAX_COORDINATE, and of a
 * scene file written to six decimals. */
#define TOUCHING_GAP 1e-6

typedef struct placement {
    clab_vec2 center;
    double angle; /* never wrapped */
} placement;

/* No body went farther than this in some step. */
typedef struct stride {
    double move, turn; /* m, rad */
} stride;

static inline placement placement_of(const clab_bodies *bodies, size_t body) {
    return (placement){{bodies->x[body], bodies->y[body]}, bodies->angle[body]};
}

static inline clab_pose placement_pose(placement at) {
    return clab_pose_at(at.center.x, at.center.y, at.angle);
}

/* From the world to a body's frame. */
static inline clab_vec2 point_seen_from(const clab_pose *pose, clab_vec2 point) {
    return pose_unrotate(pose, vec2_sub(point, pose->position));
}

/* No less than the length, and needs no square root. */
static inline double taxicab_length(clab_vec2 a) {
    return fabs(a.x) + fabs(a.y);
}

/* Single instructions, where fmin and fmax are calls. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline bool is_dynamic(const clab_scene *scene, size_t body) {
    return clab_scene_body(scene, body)->type == CLAB_BODY_DYNAMIC;
}

#endif
