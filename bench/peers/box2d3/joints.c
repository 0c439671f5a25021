#include "joints.h"

#include "joint_terms.h"

#include <float.h>

/* rad. Box2D clamps a limit to this. The rest allows for its rounding to a float. */
static const double WIDEST_LIMIT = 0.99 * M_PI + 1e-6;

/* The definitions share the names of these fields, but no type. */
#define CONNECT(definition, bodies, joint)                                                         \
    (JOINT_BASE(definition).bodyIdA = (bodies)[(joint)->body_a],                                   \
     JOINT_BASE(definition).bodyIdB = (bodies)[(joint)->body_b],                                   \
     JOINT_BASE(definition).collideConnected = (joint)->collide,                                   \
     SET_ANCHORS(definition, vector((joint)->anchor_a), vector((joint)->anchor_b)))

#define DRIVE(definition, joint)                                                                   \
    ((definition).enableSpring = (joint)->hertz > 0, (definition).hertz = (float)(joint)->hertz,   \
     (definition).dampingRatio = (float)(joint)->damping,                                          \
     (definition).enableLimit = (joint)->limited,                                                  \
     (definition).enableMotor = (joint)->motor_max > 0,                                            \
     (definition).motorSpeed = (float)(joint)->motor_speed)

/* The joint's angle that Box2D is to call 0: the middle of limits that reach past half a turn. */
static double zero_of(const clab_joint *joint) {
    const bool far = joint->limited && fmax(-joint->lower, joint->upper) > WIDEST_LIMIT;
    return far ? (joint->lower + joint->upper) / 2 : 0;
}

/* NULL if there is none. */
static const char *excess_of(const clab_joint *joint, double angle) {
    const bool springs = joint->hertz > 0 && joint->type != CLAB_JOINT_PRISMATIC;
    const bool hinge = joint->type == CLAB_JOINT_REVOLUTE;
    if (springs && fabs(angle - joint->rest) > M_PI)
        return "starts more than half a turn from its spring's rest";
    if (!springs && !hinge && fabs(angle) > M_PI)
        return "starts more than half a turn from its reference angle";
    if (hinge && joint->limited && joint->upper - joint->lower > 2 * WIDEST_LIMIT)
        return "has limits more than 0.99 turns apart";
    if (hinge && joint->limited && fabs(angle - zero_of(joint)) > M_PI)
        return "starts on another turn than its limits";
    return NULL;
}

clab_status check_turns(const clab_scene *scene, size_t index, clab_error *error) {
    const clab_joint *joint = clab_scene_joint(scene, index);
    if (joint->type == CLAB_JOINT_WHEEL || joint->type == CLAB_JOINT_DISTANCE)
        return CLAB_OK;
    const double angle = clab_scene_body(scene, (size_t)joint->body_b)->angle -
                         clab_scene_body(scene, (size_t)joint->body_a)->angle -
                         joint->reference_angle;
    const char *excess = excess_of(joint, angle);
    if (excess)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "joint %zu %s, and Box2D 3 does not count whole turns", index, excess);
    return CLAB_OK;
}

static b2JointId add_revolute(b2WorldId world, const b2BodyId *bodies, const clab_joint *joint) {
    const double zero = zero_of(joint);
    b2RevoluteJointDef definition = b2DefaultRevoluteJointDef();
    CONNECT(definition, bodies, joint);
    SET_REFERENCE(definition, joint->reference_angle + zero);
    DRIVE(definition, joint);
    const double target = joint->rest + (SPRING_KNOWS_REFERENCE ? -zero : joint->reference_angle);
    definition.targetAngle = (float)remainder(target, 2 * M_PI);
    definition.maxMotorTorque = (float)joint->motor_max;
    if (joint->limited) {
        definition.lowerAngle = fmaxf((float)(joint->lower - zero), -0.99F * B2_PI);
        definition.upperAngle = fminf((float)(joint->upper - zero), 0.99F * B2_PI);
    }
    return b2CreateRevoluteJoint(world, &definition);
}

static b2JointId add_weld(b2WorldId world, const b2BodyId *bodies, const clab_joint *joint) {
    b2WeldJointDef definition = b2DefaultWeldJointDef();
    CONNECT(definition, bodies, joint);
    SET_REFERENCE(definition, joint->reference_angle + (joint->hertz > 0 ? joint->rest : 0));
    definition.angularHertz = (float)joint->hertz;
    definition.angularDampingRatio = (float)joint->damping;
    return b2CreateWeldJoint(world, &definition);
}

static b2JointId add_prismatic(b2WorldId world, const b2BodyId *bodies, const clab_joint *joint) {
    b2PrismaticJointDef definition = b2DefaultPrismaticJointDef();
    CONNECT(definition, bodies, joint);
    SET_AXIS(definition, joint->axis);
    SET_REFERENCE(definition, joint->reference_angle);
    DRIVE(definition, joint);
    definition.targetTranslation = (float)joint->rest;
    definition.maxMotorForce = (float)joint->motor_max;
    if (joint->limited) {
        definition.lowerTranslation = (float)joint->lower;
        definition.upperTranslation = (float)joint->upper;
    }
    return b2CreatePrismaticJoint(world, &definition);
}

static b2JointId add_wheel(b2WorldId world, const b2BodyId *bodies, const clab_joint *given) {
    const clab_joint joint = measured_from_rest(given);
    b2WheelJointDef definition = b2DefaultWheelJointDef();
    CONNECT(definition, bodies, &joint);
    SET_AXIS(definition, joint.axis);
    DRIVE(definition, &joint);
    definition.maxMotorTorque = (float)joint.motor_max;
    if (joint.limited) {
        definition.lowerTranslation = (float)joint.lower;
        definition.upperTranslation = (float)joint.upper;
    }
    return b2CreateWheelJoint(world, &definition);
}

static b2JointId add_distance(b2WorldId world, const b2BodyId *bodies, const clab_joint *joint) {
    b2DistanceJointDef definition = b2DefaultDistanceJointDef();
    CONNECT(definition, bodies, joint);
    DRIVE(definition, joint);
    /* Its limits and motor act only with this, for which 0 Hz will do. */
    definition.enableSpring = !is_rod(joint);
    definition.length = fmaxf((float)(is_rod(joint) ? rod_length(joint) : joint->length), FLT_MIN);
    definition.maxMotorForce = (float)joint->motor_max;
    if (joint->limited) {
        definition.minLength = (float)joint->lower;
        definition.maxLength = (float)joint->upper;
    }
    return b2CreateDistanceJoint(world, &definition);
}

b2JointId add_joint(b2WorldId world, const b2BodyId *bodies, const clab_joint *joint) {
    static b2JointId (*const ADD[])(b2WorldId, const b2BodyId *,
                                    const clab_joint *) = {[CLAB_JOINT_REVOLUTE] = add_revolute,
                                                           [CLAB_JOINT_WELD] = add_weld,
                                                           [CLAB_JOINT_PRISMATIC] = add_prismatic,
                                                           [CLAB_JOINT_WHEEL] = add_wheel,
                                                           [CLAB_JOINT_DISTANCE] = add_distance};
    return ADD[joint->type](world, bodies, joint);
}
