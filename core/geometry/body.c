#include "geometry/body.h"

#include "common/rotation.h"
#include "common/vec2.h"
#include "geometry/range.h"
#include "geometry/shape.h"

/* kg; solvers multiply two inverse masses, and the product must be a normal float. */
static const double MIN_MASS = 1e-15;
static const double MAX_MASS = 1e15;

/* kg m^2; the inverse must be a normal float, with room for the lever arms. */
static const double MIN_INERTIA = 1e-30;
static const double MAX_INERTIA = 1e30;

static clab_status check_motion(const clab_body_def *def, clab_error *error) {
    if ((unsigned)def->type > CLAB_BODY_STATIC)
        return CLAB_FAIL(error, CLAB_INVALID, "unknown body type %d", (int)def->type);
    CLAB_TRY(clab_check_vector("position", def->position, CLAB_MAX_COORDINATE, error));
    CLAB_TRY(clab_check_limits("angle", def->angle, -CLAB_MAX_ANGLE, CLAB_MAX_ANGLE, error));
    CLAB_TRY(clab_check_vector("velocity", def->velocity, CLAB_MAX_SPEED, error));
    CLAB_TRY(clab_check_limits("angular velocity", def->angular_velocity, -CLAB_MAX_SPEED,
                               CLAB_MAX_SPEED, error));
    const bool moves = def->velocity.x != 0 || def->velocity.y != 0 || def->angular_velocity != 0;
    if (moves && def->type == CLAB_BODY_STATIC)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a static body cannot have a velocity: make it kinematic");
    return CLAB_OK;
}

static clab_status sum_shapes(const clab_shape_def *shapes, size_t count, clab_mass *total,
                              clab_error *error) {
    if (!shapes || count == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "a body needs at least one shape");
    for (size_t i = 0; i < count; i++) {
        clab_mass mass = {0};
        const clab_status status = clab_shape_mass(&shapes[i], &mass, error);
        if (status != CLAB_OK) {
            if (count > 1)
                clab_error_prefix(error, "shape %zu", i);
            return status;
        }
        *total = clab_mass_combine(*total, mass);
    }
    return CLAB_OK;
}

static bool has_area(const clab_shape_def *shapes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (shapes[i].kind != CLAB_SHAPE_SEGMENT && shapes[i].kind != CLAB_SHAPE_CHAIN)
            return true;
    return false;
}

static clab_status check_mass(const clab_mass *total, clab_error *error) {
    if (total->mass == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a dynamic body has no mass: give one of its shapes a positive density");
    CLAB_TRY(clab_check_limits("the body's mass", total->mass, MIN_MASS, MAX_MASS, error));
    return clab_check_limits("the body's inertia", total->inertia, MIN_INERTIA, MAX_INERTIA, error);
}

static clab_status take_stated_mass(const clab_body_def *def, const clab_mass_data *stated,
                                    clab_mass *total, clab_error *error) {
    if (def->type != CLAB_BODY_DYNAMIC)
        return CLAB_FAIL(error, CLAB_INVALID, "only a dynamic body has a mass");
    if (stated->mass <= 0 || stated->inertia <= 0)
        return CLAB_FAIL(error, CLAB_INVALID, "a body's stated mass and inertia must be positive");
    *total =
        (clab_mass){.mass = stated->mass, .inertia = stated->inertia, .center = stated->center};
    return clab_check_vector("the centre of mass", stated->center, CLAB_MAX_COORDINATE, error);
}

clab_status clab_body_from_def(const clab_body_def *def, const clab_shape_def *shapes,
                               size_t shape_count, const clab_mass_data *stated, clab_body *body,
                               clab_error *error) {
    CLAB_TRY(check_motion(def, error));
    clab_mass total = {0};
    CLAB_TRY(sum_shapes(shapes, shape_count, &total, error));
    if (stated)
        CLAB_TRY(take_stated_mass(def, stated, &total, error));
    else if (def->type == CLAB_BODY_DYNAMIC && !has_area(shapes, shape_count))
        return CLAB_FAIL(
            error, CLAB_INVALID,
            "a dynamic body has no mass: segments and chains have none, so add another "
            "shape or make it static");
    if (def->type == CLAB_BODY_DYNAMIC)
        CLAB_TRY(check_mass(&total, error));
    else
        total = (clab_mass){0};

    const clab_pose origin = clab_pose_at(def->position.x, def->position.y, def->angle);
    *body = (clab_body){.type = def->type,
                        .center = pose_transform(&origin, total.center),
                        .angle = def->angle,
                        .velocity = def->velocity,
                        .angular_velocity = def->angular_velocity,
                        .mass = total.mass,
                        .inertia = total.inertia,
                        .local_center = total.center};
    return clab_check_vector("the centre of mass", body->center, CLAB_MAX_COORDINATE, error);
}
