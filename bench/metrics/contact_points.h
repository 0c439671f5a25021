/* One contact point as files, pictures and messages show it. */
#ifndef CLAB_METRICS_CONTACT_POINTS_H
#define CLAB_METRICS_CONTACT_POINTS_H

#include "common/vec2.h"

#include <contactlab/views.h>
#include <stdbool.h>

typedef enum point_state { POINT_OPEN, POINT_STICKS, POINT_SLIPS, POINT_STATES } point_state;

typedef struct contact_point {
    int32_t body_a, body_b, shape_a, shape_b, feature;
    clab_vec2 position, normal;
    double depth, normal_impulse, tangent_impulse, friction;
    point_state state;
} contact_point;

/* Friction this close to its limit, as a share of it, is at the limit: far above the rounding of
 * a float, and far below the reserve of a contact that sticks. */
#define FRICTION_LIMIT_TOLERANCE 1e-5

static inline const char *point_state_name(point_state state) {
    return state == POINT_OPEN ? "open" : state == POINT_STICKS ? "stick" : "slip";
}

/* The position is taken from the nearer centre, since the anchor on a huge ground has lost digits
 * in single precision. */
static inline contact_point contact_point_at(const clab_bodies *bodies, const clab_contacts *all,
                                             size_t manifold, int32_t point) {
    const clab_vec2 from_a = {all->anchor_ax[point], all->anchor_ay[point]};
    const clab_vec2 from_b = {all->anchor_bx[point], all->anchor_by[point]};
    const bool a_is_nearer = vec2_length(from_a) <= vec2_length(from_b);
    const int32_t body = a_is_nearer ? all->body_a[manifold] : all->body_b[manifold];
    const double limit = all->friction[manifold] * all->normal_impulse[point];
    const bool slips = fabs(all->tangent_impulse[point]) >= limit * (1 - FRICTION_LIMIT_TOLERANCE);
    return (contact_point){
        all->body_a[manifold],
        all->body_b[manifold],
        all->shape_a[manifold],
        all->shape_b[manifold],
        all->feature[point],
        vec2_add((clab_vec2){bodies->x[body], bodies->y[body]}, a_is_nearer ? from_a : from_b),
        {all->normal_x[manifold], all->normal_y[manifold]},
        all->depth[point],
        all->normal_impulse[point],
        all->tangent_impulse[point],
        all->friction[manifold],
        !(all->normal_impulse[point] > 0) ? POINT_OPEN
        : slips                           ? POINT_SLIPS
                                          : POINT_STICKS};
}

#endif
