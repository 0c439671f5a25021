/* Fills a scenario, built-in or from a file. The shift and the seed are applied here.
 * The first failure is kept and later calls do nothing, so a scene reads as plain geometry. */
#ifndef CLAB_SCENES_BUILDER_H
#define CLAB_SCENES_BUILDER_H

#include "common/random.h"
#include "scenes/scenario.h"

#include <contactlab/mass.h>

typedef struct scene_builder {
    scenario *target;
    double shift; /* m, in x and in y */
    bool nudges;  /* whether dynamic bodies get a random velocity */
    clab_random random;
    clab_status status;
    clab_error *error;
} scene_builder;

/* Gives `target` an empty scene. */
scene_builder builder_start(scenario *target, double shift, uint64_t seed, clab_error *error);

void builder_set_gravity(scene_builder *builder, clab_vec2 gravity);
void builder_add_compound(scene_builder *builder, clab_body_def body, const clab_shape_def *shapes,
                          size_t shape_count);
/* The same, with a mass in place of that of the shapes, unless it is NULL. */
void builder_add_with_mass(scene_builder *builder, clab_body_def body, const clab_shape_def *shapes,
                           size_t shape_count, const clab_mass_data *mass);
void builder_add(scene_builder *builder, clab_body_def body, clab_shape_def shape);

/* An upright body at rest. */
void builder_add_dynamic(scene_builder *builder, double x, double y, clab_shape_def shape);
void builder_add_static(scene_builder *builder, double x, double y, clab_shape_def shape);

/* A static box 2 m thick, centred on x = 0, with its top at y = 0. */
void builder_add_ground(scene_builder *builder, double width);

/* A pyramid of unit boxes whose centres are `spacing` apart, from the bottom row up. */
void builder_add_pyramid(scene_builder *builder, int rows, clab_vec2 base, double spacing);

/* Loads the body added last, from the start until `until` seconds. */
void builder_load_last(scene_builder *builder, clab_vec2 force, double torque, double until);

/* Gives all shapes of the body added last a group of collision. */
void builder_group_last(scene_builder *builder, int32_t group);

/* The number of the body added last. */
int32_t builder_last(const scene_builder *builder);

/* A joint that is closed as its two bodies stand, at a point of the world. The bodies must exist,
 * unless the builder has failed. */
clab_joint builder_joint_at(const scene_builder *builder, clab_joint_type type, int32_t a,
                            int32_t b, clab_vec2 anchor);
void builder_add_joint(scene_builder *builder, clab_joint joint);

/* Reads a file, one body or joint at a time, into the builder, which must report to the same
 * `error`. */
clab_status scene_file_read(const char *path, scene_builder *builder, clab_error *error);

static inline clab_shape_def with_friction(clab_shape_def shape, double friction) {
    shape.friction = friction;
    return shape;
}

static inline clab_shape_def with_density(clab_shape_def shape, double density) {
    shape.density = density;
    return shape;
}

static inline clab_joint with_limits(clab_joint joint, double lower, double upper) {
    joint.limited = true;
    joint.lower = lower;
    joint.upper = upper;
    return joint;
}

static inline clab_joint with_motor(clab_joint joint, double speed, double most) {
    joint.motor_speed = speed;
    joint.motor_max = most;
    return joint;
}

static inline double to_radians(double degrees) {
    return degrees * (3.14159265358979323846 / 180);
}

#endif
