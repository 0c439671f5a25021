#include "scenes/builder.h"

#include "common/memory.h"
#include "common/rotation.h"
#include "common/vec2.h"

/* m/s. Enough to send a chaotic run another way, too little to show in any figure. */
static const double NUDGE_SPEED = 1e-3;
static const uint64_t SEED_AS_WRITTEN = 1;

scene_builder builder_start(scenario *target, double shift, uint64_t seed, clab_error *error) {
    return (scene_builder){.target = target,
                           .shift = shift,
                           .nudges = seed != SEED_AS_WRITTEN,
                           .random = {seed},
                           .status = clab_scene_create(&target->scene, error),
                           .error = error};
}

void builder_set_gravity(scene_builder *builder, clab_vec2 gravity) {
    if (builder->status == CLAB_OK)
        builder->status = clab_scene_set_gravity(builder->target->scene, gravity, builder->error);
}

static clab_vec2 draw_in_unit_disc(clab_random *random) {
    clab_vec2 point;
    do {
        point.x = clab_random_uniform(random, -1, 1);
        point.y = clab_random_uniform(random, -1, 1);
    } while (vec2_dot(point, point) > 1);
    return point;
}

void builder_add_compound(scene_builder *builder, clab_body_def body, const clab_shape_def *shapes,
                          size_t shape_count) {
    builder_add_with_mass(builder, body, shapes, shape_count, NULL);
}

void builder_add_with_mass(scene_builder *builder, clab_body_def body, const clab_shape_def *shapes,
                           size_t shape_count, const clab_mass_data *mass) {
    if (builder->status != CLAB_OK)
        return;
    body.position = vec2_add(body.position, (clab_vec2){builder->shift, builder->shift});
    if (builder->nudges && body.type == CLAB_BODY_DYNAMIC) {
        const clab_vec2 nudge = vec2_scale(NUDGE_SPEED, draw_in_unit_disc(&builder->random));
        body.velocity = vec2_add(body.velocity, nudge);
    }
    builder->status = clab_scene_add_body_with_mass(builder->target->scene, &body, shapes,
                                                    shape_count, mass, builder->error);
}

void builder_add(scene_builder *builder, clab_body_def body, clab_shape_def shape) {
    builder_add_compound(builder, body, &shape, 1);
}

void builder_add_dynamic(scene_builder *builder, double x, double y, clab_shape_def shape) {
    builder_add(builder, (clab_body_def){.position = {x, y}}, shape);
}

void builder_add_static(scene_builder *builder, double x, double y, clab_shape_def shape) {
    builder_add(builder, (clab_body_def){.type = CLAB_BODY_STATIC, .position = {x, y}}, shape);
}

void builder_add_ground(scene_builder *builder, double width) {
    builder_add_static(builder, 0, -1, clab_box(width, 2));
}

void builder_add_pyramid(scene_builder *builder, int rows, clab_vec2 base, double spacing) {
    for (int row = 0; row < rows; row++) {
        const int length = rows - row;
        for (int i = 0; i < length; i++)
            builder_add_dynamic(builder, base.x + spacing * (i - (length - 1) / 2.0),
                                base.y + spacing * row + 0.5, clab_box(1, 1));
    }
}

void builder_load_last(scene_builder *builder, clab_vec2 force, double torque, double until) {
    scenario *target = builder->target;
    if (builder->status == CLAB_OK)
        builder->status = CLAB_RESERVE(target->loads, target->load_count + 1, builder->error);
    if (builder->status == CLAB_OK)
        target->loads[target->load_count++] =
            (scenario_load){clab_scene_body_count(target->scene) - 1, force, torque, 0, until};
}

int32_t builder_last(const scene_builder *builder) {
    return builder->status == CLAB_OK ? (int32_t)clab_scene_body_count(builder->target->scene) - 1
                                      : 0;
}

void builder_group_last(scene_builder *builder, int32_t group) {
    if (builder->status != CLAB_OK)
        return;
    clab_scene *scene = builder->target->scene;
    clab_filter filter = CLAB_FILTER_DEFAULTS;
    filter.group = group;
    for (size_t i = (size_t)clab_scene_body(scene, (size_t)builder_last(builder))->first_shape;
         i < clab_scene_shape_count(scene) && builder->status == CLAB_OK; i++)
        builder->status = clab_scene_set_filter(scene, i, filter, builder->error);
}

static clab_vec2 point_on(const clab_body *body, clab_vec2 point) {
    const clab_pose axes = clab_pose_at(0, 0, body->angle);
    return pose_unrotate(&axes, vec2_sub(point, body->center));
}

clab_joint builder_joint_at(const scene_builder *builder, clab_joint_type type, int32_t a,
                            int32_t b, clab_vec2 anchor) {
    clab_joint joint = CLAB_JOINT_DEFAULTS;
    if (builder->status != CLAB_OK)
        return joint;
    const clab_body *first = clab_scene_body(builder->target->scene, (size_t)a);
    const clab_body *second = clab_scene_body(builder->target->scene, (size_t)b);
    const clab_vec2 shifted = vec2_add(anchor, (clab_vec2){builder->shift, builder->shift});
    joint.type = type;
    joint.body_a = a;
    joint.body_b = b;
    joint.anchor_a = point_on(first, shifted);
    joint.anchor_b = point_on(second, shifted);
    joint.reference_angle = second->angle - first->angle;
    return joint;
}

void builder_add_joint(scene_builder *builder, clab_joint joint) {
    if (builder->status == CLAB_OK)
        builder->status = clab_scene_add_joint(builder->target->scene, &joint, builder->error);
}
