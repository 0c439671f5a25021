#include "joint_terms.h"
#include "parts.h"

#include <box2d/b2_distance_joint.h>
#include <box2d/b2_prismatic_joint.h>
#include <box2d/b2_revolute_joint.h>
#include <box2d/b2_weld_joint.h>
#include <box2d/b2_wheel_joint.h>

namespace {

struct parts {
    b2Body &a, &b;
    spring_rates spring;

    template <class Definition> void add(Definition &definition, const clab_joint &joint) const {
        definition.bodyA = &a;
        definition.bodyB = &b;
        definition.localAnchorA = vector(joint.anchor_a);
        definition.localAnchorB = vector(joint.anchor_b);
        definition.collideConnected = joint.collide;
        a.GetWorld()->CreateJoint(&definition);
    }

    template <class Definition>
    void add_sprung(Definition &definition, const clab_joint &joint) const {
        definition.stiffness = float(spring.stiffness);
        definition.damping = float(spring.damping);
        add(definition, joint);
    }
};

template <class Definition> Definition driven(const clab_joint &joint) {
    Definition definition;
    definition.enableLimit = joint.limited;
    definition.enableMotor = joint.motor_max > 0;
    definition.motorSpeed = float(joint.motor_speed);
    return definition;
}

template <class Definition> Definition sliding(const clab_joint &joint) {
    auto definition = driven<Definition>(joint);
    definition.localAxisA = vector(joint.axis);
    if (joint.limited) {
        definition.lowerTranslation = float(joint.lower);
        definition.upperTranslation = float(joint.upper);
    }
    return definition;
}

void add_weld(const parts &made, const clab_joint &joint) {
    b2WeldJointDef definition;
    definition.referenceAngle = float(joint.reference_angle + (joint.hertz > 0 ? joint.rest : 0));
    made.add_sprung(definition, joint);
}

/* It has no spring, but a soft weld is a hinge with one. */
void add_revolute(const parts &made, const clab_joint &joint) {
    if (made.spring.stiffness > 0) {
        add_weld(made, joint);
        if (!joint.limited && joint.motor_max == 0)
            return;
    }
    auto definition = driven<b2RevoluteJointDef>(joint);
    definition.referenceAngle = float(joint.reference_angle);
    definition.lowerAngle = float(joint.lower);
    definition.upperAngle = float(joint.upper);
    definition.maxMotorTorque = float(joint.motor_max);
    made.add(definition, joint);
}

void add_wheel(const parts &made, const clab_joint &given) {
    const clab_joint joint = measured_from_rest(&given);
    auto definition = sliding<b2WheelJointDef>(joint);
    definition.maxMotorTorque = float(joint.motor_max);
    made.add_sprung(definition, joint);
}

/* Its spring is that of a wheel joint on the same axis. */
void add_prismatic(const parts &made, const clab_joint &joint) {
    if (joint.hertz > 0) {
        clab_joint spring = joint;
        spring.limited = false;
        spring.motor_max = 0;
        add_wheel(made, spring);
    }
    auto definition = sliding<b2PrismaticJointDef>(joint);
    definition.referenceAngle = float(joint.reference_angle);
    definition.maxMotorForce = float(joint.motor_max);
    made.add(definition, joint);
}

void add_distance(const parts &made, const clab_joint &joint) {
    b2DistanceJointDef definition;
    definition.length = float(joint.length);
    if (is_rod(&joint)) {
        definition.length = definition.minLength = definition.maxLength = float(rod_length(&joint));
    } else if (joint.limited) {
        definition.minLength = float(joint.lower);
        definition.maxLength = float(joint.upper);
    }
    made.add_sprung(definition, joint);
}

} // namespace

clab_status check_joints(const clab_scene *scene, clab_error *error) {
    for (size_t i = 0; i < clab_scene_joint_count(scene); i++) {
        const clab_joint *joint = clab_scene_joint(scene, i);
        if (joint->type == CLAB_JOINT_DISTANCE && joint->motor_max > 0 && !is_rod(joint))
            return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                             "joint %zu is a distance joint with a motor, and no joint of Box2D "
                             "2.4 drives the distance between two points",
                             i);
    }
    return CLAB_OK;
}

void add_joint(b2Body &a, b2Body &b, const clab_scene *scene, const clab_joint &joint) {
    /* In the order of clab_joint_type. */
    static void (*const ADD[])(const parts &, const clab_joint &) = {
        add_revolute, add_weld, add_prismatic, add_wheel, add_distance};
    ADD[joint.type]({a, b, spring_of(scene, &joint)}, joint);
}
