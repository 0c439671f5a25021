/* Checking and keeping a scene's joints. */
#include "common/vec2.h"
#include "geometry/range.h"
#include "geometry/scene_internal.h"

#include <string.h>

/* N or N m, Hz, and a damping ratio. With these a product of several is still a float. */
static const double MOST_FORCE = 1e24, MOST_HERTZ = 1e6, MOST_DAMPING = 1e6;

/* m. A shorter rod has no direction to speak of. */
static const double SHORTEST_ROD = 1e-6;

static clab_status check_bodies(const clab_scene *scene, const clab_joint *joint,
                                clab_error *error) {
    const clab_body *a = clab_scene_body(scene, (size_t)joint->body_a);
    const clab_body *b = clab_scene_body(scene, (size_t)joint->body_b);
    if (!a || !b)
        return CLAB_FAIL(error, CLAB_INVALID, "there is no body %d: the scene has %zu, from 0",
                         a ? joint->body_b : joint->body_a, scene->body_count);
    if (a == b)
        return CLAB_FAIL(error, CLAB_INVALID, "a joint cannot join body %d to itself",
                         joint->body_a);
    if (a->type != CLAB_BODY_DYNAMIC && b->type != CLAB_BODY_DYNAMIC)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a joint needs a dynamic body, and neither %d nor %d is", joint->body_a,
                         joint->body_b);
    return CLAB_OK;
}

static clab_status check_numbers(const clab_joint *joint, clab_error *error) {
    const double far = CLAB_MAX_COORDINATE;
    const struct {
        const char *name;
        double value, low, high;
    } numbers[] = {
        {"reference_angle", joint->reference_angle, -2 * CLAB_MAX_ANGLE, 2 * CLAB_MAX_ANGLE},
        {"length", joint->length, 0, far},
        {"the lower limit", joint->lower, -far, far},
        {"the upper limit", joint->upper, -far, far},
        {"the motor's speed", joint->motor_speed, -CLAB_MAX_SPEED, CLAB_MAX_SPEED},
        {"the motor's max", joint->motor_max, 0, MOST_FORCE},
        {"the spring's hertz", joint->hertz, 0, MOST_HERTZ},
        {"the spring's damping", joint->damping, 0, MOST_DAMPING},
        {"the spring's rest", joint->rest, -far, far}};
    for (size_t i = 0; i < CLAB_COUNT_OF(numbers); i++)
        CLAB_TRY(clab_check_limits(numbers[i].name, numbers[i].value, numbers[i].low,
                                   numbers[i].high, error));
    CLAB_TRY(clab_check_vector("anchor_a", joint->anchor_a, far, error));
    CLAB_TRY(clab_check_vector("anchor_b", joint->anchor_b, far, error));
    return clab_check_vector("axis", joint->axis, far, error);
}

/* NULL if there is none. */
static const char *fault_of(const clab_joint *joint) {
    const bool slides = joint->type == CLAB_JOINT_PRISMATIC || joint->type == CLAB_JOINT_WHEEL;
    const bool driven = joint->limited || joint->motor_max > 0;
    if ((unsigned)joint->type > CLAB_JOINT_DISTANCE)
        return "the joint's type is unknown";
    if (joint->limited && joint->lower > joint->upper)
        return "the limits are crossed: the lower one is above the upper";
    if (slides && !(vec2_length(joint->axis) > 0))
        return "the axis is zero, so it has no direction";
    if (joint->type == CLAB_JOINT_WELD && driven)
        return "a weld has no limits and no motor: use a revolute joint";
    if (joint->type != CLAB_JOINT_DISTANCE)
        return NULL;
    if (joint->limited && joint->upper < SHORTEST_ROD)
        return "the upper limit of a distance must be positive";
    if (!driven && joint->hertz == 0 && joint->length < SHORTEST_ROD)
        return "a rigid distance joint needs a length: to pin two points, use a revolute joint";
    return NULL;
}

clab_status clab_joint_check(const clab_joint *joint, clab_error *error) {
    CLAB_TRY(check_numbers(joint, error));
    const char *fault = fault_of(joint);
    return fault ? CLAB_FAIL(error, CLAB_INVALID, "%s", fault) : CLAB_OK;
}

clab_status clab_scene_add_joint(clab_scene *scene, const clab_joint *joint, clab_error *error) {
    clab_joint made = CLAB_JOINT_DEFAULTS;
    memcpy(&made, joint, clab_min_size(joint->size, sizeof made));
    made.size = sizeof made;
    if (scene->joint_count >= CLAB_MAX_JOINTS)
        return CLAB_FAIL(error, CLAB_LIMIT, "the scene is past the limit of %d joints",
                         CLAB_MAX_JOINTS);
    CLAB_TRY(check_bodies(scene, &made, error));
    CLAB_TRY(clab_joint_check(&made, error));
    const double length = vec2_length(made.axis);
    if (length > 0)
        made.axis = (clab_vec2){made.axis.x / length, made.axis.y / length};
    CLAB_TRY(CLAB_RESERVE(scene->joints, scene->joint_count + 1, error));
    if (!made.collide)
        CLAB_TRY(
            clab_key_set_add(&scene->joined, clab_bodies_key(made.body_a, made.body_b), error));
    scene->joints[scene->joint_count++] = made;
    scene->demands |= CLAB_TAKES_JOINTS;
    return CLAB_OK;
}

size_t clab_scene_joint_count(const clab_scene *scene) {
    return scene->joint_count;
}

const clab_joint *clab_scene_joint(const clab_scene *scene, size_t index) {
    return index < scene->joint_count ? &scene->joints[index] : NULL;
}
