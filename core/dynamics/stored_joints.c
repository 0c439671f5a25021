#include "dynamics/stored_joints.h"

#include "common/vec2.h"
#include "dynamics/body_store.h"
#include "geometry/scene_internal.h"

#include <inttypes.h>
#include <string.h>

/* The columns of the two tables. */
enum { TYPE, BODY_A, BODY_B, LIMITED };
#define AT(field) offsetof(clab_joint, field)
static const size_t SETTINGS[CLAB_JOINT_SETTING_COLUMNS] = {
    AT(anchor_a.x),  AT(anchor_a.y),      AT(anchor_b.x), AT(anchor_b.y), AT(axis.x),
    AT(axis.y),      AT(reference_angle), AT(length),     AT(lower),      AT(upper),
    AT(motor_speed), AT(motor_max),       AT(hertz),      AT(damping),    AT(rest)};

/* Of an axis from the length 1: some thousand roundings in double. */
static const double AXIS_TOLERANCE = 1e-12;

void clab_stored_joints_fill(const clab_frozen_joints *self, int64_t *joints, double *settings) {
    for (size_t i = 0; i < self->count; i++) {
        const clab_joint *joint = &self->definitions[i];
        const int64_t row[CLAB_JOINT_COLUMNS] = {joint->type, joint->body_a, joint->body_b,
                                                 joint->limited};
        memcpy(joints + CLAB_JOINT_COLUMNS * i, row, sizeof row);
        for (size_t column = 0; column < CLAB_JOINT_SETTING_COLUMNS; column++)
            memcpy(settings++, (const unsigned char *)joint + SETTINGS[column], sizeof *settings);
    }
}

static bool is_within_limits(const clab_bodies *bodies, int32_t body) {
    return clab_state_is_sane(0, bodies->x[body]) && clab_state_is_sane(1, bodies->y[body]) &&
           clab_state_is_sane(2, bodies->angle[body]);
}

/* What a scene sees to by itself. NULL for a sound joint. */
static const char *fault_of(const clab_joint *joint, const clab_bodies *bodies) {
    const bool slides = joint->type == CLAB_JOINT_PRISMATIC || joint->type == CLAB_JOINT_WHEEL;
    if (joint->body_a == joint->body_b)
        return "it joins a body to itself";
    if (bodies->inverse_mass[joint->body_a] == 0 && bodies->inverse_mass[joint->body_b] == 0)
        return "it has no dynamic body";
    if (!is_within_limits(bodies, joint->body_a) || !is_within_limits(bodies, joint->body_b))
        return "a body's pose is past the limits";
    return slides && !(fabs(vec2_length(joint->axis) - 1) <= AXIS_TOLERANCE)
               ? "its axis is not of length 1"
               : NULL;
}

static clab_status take_joint(clab_joint *joint, const int64_t *row, const double *settings,
                              const clab_bodies *bodies, clab_error *error) {
    static const char *const NAMES[] = {"type", "body", "body", "flag of its limits"};
    const int64_t last_body = (int64_t)bodies->count - 1;
    const int64_t most[] = {CLAB_JOINT_DISTANCE, last_body, last_body, 1};
    for (int column = 0; column < CLAB_JOINT_COLUMNS; column++)
        if (row[column] < 0 || row[column] > most[column])
            return CLAB_FAIL(error, CLAB_INVALID, "the %s, %" PRId64 ", is out of range",
                             NAMES[column], row[column]);
    *joint = (clab_joint){.size = sizeof *joint,
                          .type = (clab_joint_type)row[TYPE],
                          .body_a = (int32_t)row[BODY_A],
                          .body_b = (int32_t)row[BODY_B],
                          .limited = row[LIMITED] != 0};
    for (size_t column = 0; column < CLAB_JOINT_SETTING_COLUMNS; column++)
        memcpy((unsigned char *)joint + SETTINGS[column], &settings[column], sizeof *settings);
    CLAB_TRY(clab_joint_check(joint, error));
    const char *fault = fault_of(joint, bodies);
    return fault ? CLAB_FAIL(error, CLAB_INVALID, "%s", fault) : CLAB_OK;
}

clab_status clab_stored_joints_take(clab_frozen_joints *self, const clab_factors *factors,
                                    const clab_bodies *bodies, clab_error *error) {
    if (factors->joint_count > CLAB_MAX_JOINTS)
        return CLAB_FAIL(error, CLAB_LIMIT, "there are %zu joints; the limit is %d",
                         factors->joint_count, CLAB_MAX_JOINTS);
    if (factors->joint_push < 0 || factors->joint_push > 1)
        return CLAB_FAIL(error, CLAB_INVALID, "joint_push must be from 0 to 1");
    CLAB_TRY(CLAB_ALLOCATE(self->definitions, factors->joint_count, error));
    self->count = factors->joint_count;
    self->push = factors->joint_push;
    for (size_t i = 0; i < self->count; i++) {
        const clab_status status =
            take_joint(&self->definitions[i], factors->joints + CLAB_JOINT_COLUMNS * i,
                       factors->joint_settings + CLAB_JOINT_SETTING_COLUMNS * i, bodies, error);
        if (status != CLAB_OK) {
            clab_error_prefix(error, "joint %zu", i);
            return status;
        }
    }
    return clab_frozen_joints_list(self, bodies, factors->dt, error);
}
