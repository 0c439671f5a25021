/* A scene's joint in the terms that other engines have, in C and C++. */
#ifndef CLAB_PEERS_JOINT_TERMS_H
#define CLAB_PEERS_JOINT_TERMS_H

#include "adapter.h"

/* A distance joint is held at one length unless it is driven, or if its limits meet. */
static inline bool is_rod(const clab_joint *joint) {
    return joint->limited ? joint->lower == joint->upper
                          : joint->motor_max == 0 && joint->hertz == 0;
}

static inline double rod_length(const clab_joint *joint) {
    return joint->limited ? joint->lower : joint->length;
}

/* The same sliding joint, measured from where its spring is slack. */
static inline clab_joint measured_from_rest(const clab_joint *joint) {
    clab_joint same = *joint;
    same.anchor_a = moved_along(joint->anchor_a, joint->rest, joint->axis);
    same.lower -= joint->rest;
    same.upper -= joint->rest;
    same.rest = 0;
    return same;
}

static inline clab_vec2 turned_by(double angle, clab_vec2 v) {
    const clab_vec2 turned = {cos(angle) * v.x - sin(angle) * v.y,
                              sin(angle) * v.x + cos(angle) * v.y};
    return turned;
}

/* One of a joint's bodies as the scene starts. `arm` is its anchor, in the world's axes. */
typedef struct joint_end {
    clab_vec2 center, arm;
    double angle, inverse_mass, inverse_inertia;
} joint_end;

static inline joint_end end_of(const clab_scene *scene, int32_t index, clab_vec2 anchor) {
    const clab_body *body = clab_scene_body(scene, (size_t)index);
    const bool dynamic = body->type == CLAB_BODY_DYNAMIC;
    const bool turns = dynamic && !has_fixed_rotation(scene, (size_t)index);
    const joint_end end = {body->center, turned_by(body->angle, anchor), body->angle,
                           dynamic ? 1 / body->mass : 0, turns ? 1 / body->inertia : 0};
    return end;
}

/* The inverse of the effective mass of the joint's angle; 0 if neither body can turn. */
static inline double angular_response(const clab_scene *scene, const clab_joint *joint) {
    return end_of(scene, joint->body_a, joint->anchor_a).inverse_inertia +
           end_of(scene, joint->body_b, joint->anchor_b).inverse_inertia;
}

/* Likewise along its axis or its span, as the scene starts. Both bodies are pushed along the line
 * through b's anchor. */
static inline double linear_response(const clab_scene *scene, const clab_joint *joint) {
    const joint_end a = end_of(scene, joint->body_a, joint->anchor_a);
    const joint_end b = end_of(scene, joint->body_b, joint->anchor_b);
    const clab_vec2 reach = moved_along(moved_along(b.center, -1, a.center), 1, b.arm);
    const clab_vec2 gap = moved_along(reach, -1, a.arm), x_axis = {1, 0};
    const clab_vec2 n = joint->type == CLAB_JOINT_DISTANCE ? turned_by(atan2(gap.y, gap.x), x_axis)
                                                           : turned_by(a.angle, joint->axis);
    const double lever_a = reach.x * n.y - reach.y * n.x, lever_b = b.arm.x * n.y - b.arm.y * n.x;
    return a.inverse_mass + b.inverse_mass + a.inverse_inertia * lever_a * lever_a +
           b.inverse_inertia * lever_b * lever_b;
}

/* N/m and N s/m, or the same of an angle. Zeros if there is no spring, or nothing that it moves. */
typedef struct spring_rates {
    double stiffness, damping;
} spring_rates;

static inline spring_rates spring_of(const clab_scene *scene, const clab_joint *joint) {
    const bool angular = joint->type == CLAB_JOINT_REVOLUTE || joint->type == CLAB_JOINT_WELD;
    const double response =
        angular ? angular_response(scene, joint) : linear_response(scene, joint);
    const double mass = response > 0 ? 1 / response : 0, frequency = 2 * M_PI * joint->hertz;
    const spring_rates rates = {mass * frequency * frequency,
                                2 * mass * joint->damping * frequency};
    return rates;
}

#endif
