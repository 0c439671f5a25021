#include "scenes/builder.h"

#include "common/memory.h"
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
    if (builder->status != CLAB_OK)
        return;
    body.position = vec2_add(body.position, (clab_vec2){builder->shift, builder->shift});
    if (builder->nudges && body.type == CLAB_BODY_DYNAMIC) {
        const clab_vec2 nudge = vec2_scale(NUDGE_SPEED, draw_in_unit_disc(&builder->random));
        body.velocity = vec2_add(body.velocity, nudge);
    }
    builder->status =
        clab_scene_add_body(builder->target->scene, &body, shapes, shape_count, builder->error);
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
