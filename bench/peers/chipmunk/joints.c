#include "joints.h"

#include "joint_terms.h"

/* m. The line from a point this far back on an axis runs along that axis, and a double still
 * resolves a nanometre there. It is also how far a groove without limits reaches. */
static const double FAR = 1e6;

typedef struct assembly {
    const clab_joint *joint;
    cpBody *a, *b;
    cpVect anchor_a, anchor_b;
    bool turns; /* Chipmunk divides by zero in an angular constraint that can turn nothing */
    spring_rates spring;
    double error_bias;
    joint_parts parts;
} assembly;

static cpConstraint *add(assembly *self, cpConstraint *part) {
    cpConstraintSetCollideBodies(part, self->joint->collide);
    cpConstraintSetErrorBias(part, self->error_bias);
    return self->parts.items[self->parts.count++] = part;
}

static cpVect on_axis(const assembly *self, double distance) {
    return vector(moved_along(self->joint->anchor_a, distance, self->joint->axis));
}

static void lock_angle(assembly *self) {
    if (self->turns)
        add(self, cpGearJointNew(self->a, self->b, self->joint->reference_angle, 1));
}

/* Chipmunk's rotary motor and spring measure a against b. */
static void drive_angle(assembly *self) {
    if (self->turns && self->joint->motor_max > 0)
        cpConstraintSetMaxForce(
            add(self, cpSimpleMotorNew(self->a, self->b, -self->joint->motor_speed)),
            self->joint->motor_max);
}

/* A rod that tries to reach a length far off, no faster than the motor's speed. */
static void drive_distance(assembly *self, cpVect from) {
    const clab_joint *joint = self->joint;
    if (joint->motor_max == 0)
        return;
    cpConstraint *rod = add(self, cpPinJointNew(self->a, self->b, from, self->anchor_b));
    cpPinJointSetDist(rod, copysign(4 * CLAB_MAX_COORDINATE, joint->motor_speed));
    cpConstraintSetErrorBias(rod, 0);
    cpConstraintSetMaxBias(rod, fabs(joint->motor_speed));
    cpConstraintSetMaxForce(rod, joint->motor_max);
}

static void spring_distance(assembly *self, cpVect from, double length) {
    if (self->spring.stiffness > 0)
        add(self, cpDampedSpringNew(self->a, self->b, from, self->anchor_b, length,
                                    self->spring.stiffness, self->spring.damping));
}

static void build_revolute(assembly *self) {
    const clab_joint *joint = self->joint;
    const double zero = joint->reference_angle;
    if (self->spring.stiffness > 0)
        add(self, cpDampedRotarySpringNew(self->a, self->b, -(zero + joint->rest),
                                          self->spring.stiffness, self->spring.damping));
    drive_angle(self);
    if (self->turns && joint->limited)
        add(self,
            cpRotaryLimitJointNew(self->a, self->b, zero + joint->lower, zero + joint->upper));
    add(self, cpPivotJointNew2(self->a, self->b, self->anchor_a, self->anchor_b));
}

static void build_weld(assembly *self) {
    if (self->joint->hertz == 0)
        lock_angle(self);
    build_revolute(self);
}

/* The ends of the groove are the limits. */
static void build_slide(assembly *self) {
    const clab_joint *joint = self->joint;
    const cpVect from = on_axis(self, joint->limited ? joint->lower : -FAR);
    const cpVect to = on_axis(self, joint->limited ? joint->upper : FAR);
    spring_distance(self, on_axis(self, -FAR), FAR + joint->rest);
    add(self, cpveql(from, to) ? cpPivotJointNew2(self->a, self->b, from, self->anchor_b)
                               : cpGrooveJointNew(self->a, self->b, from, to, self->anchor_b));
}

static void build_prismatic(assembly *self) {
    drive_distance(self, on_axis(self, -FAR));
    lock_angle(self);
    build_slide(self);
}

static void build_wheel(assembly *self) {
    drive_angle(self);
    build_slide(self);
}

static void build_distance(assembly *self) {
    const clab_joint *joint = self->joint;
    if (is_rod(joint)) {
        cpPinJointSetDist(
            add(self, cpPinJointNew(self->a, self->b, self->anchor_a, self->anchor_b)),
            rod_length(joint));
        return;
    }
    spring_distance(self, self->anchor_a, joint->length);
    drive_distance(self, self->anchor_a);
    if (joint->limited)
        add(self, cpSlideJointNew(self->a, self->b, self->anchor_a, self->anchor_b, joint->lower,
                                  joint->upper));
}

joint_parts make_joint(const clab_scene *scene, const clab_joint *joint, cpBody *const *bodies,
                       double error_bias) {
    static void (*const BUILD[])(assembly *) = {[CLAB_JOINT_REVOLUTE] = build_revolute,
                                                [CLAB_JOINT_WELD] = build_weld,
                                                [CLAB_JOINT_PRISMATIC] = build_prismatic,
                                                [CLAB_JOINT_WHEEL] = build_wheel,
                                                [CLAB_JOINT_DISTANCE] = build_distance};
    assembly self = {.joint = joint,
                     .a = bodies[joint->body_a],
                     .b = bodies[joint->body_b],
                     .anchor_a = vector(joint->anchor_a),
                     .anchor_b = vector(joint->anchor_b),
                     .turns = angular_response(scene, joint) > 0,
                     .spring = spring_of(scene, joint),
                     .error_bias = error_bias};
    BUILD[joint->type](&self);
    return self.parts;
}
