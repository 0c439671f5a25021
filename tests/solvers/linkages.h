/* Scenes with joints, for the tests of frozen problems. Body 0 is the ground. */
#ifndef CLAB_TESTS_SOLVERS_LINKAGES_H
#define CLAB_TESTS_SOLVERS_LINKAGES_H

#include "dynamics/simulation.h"

enum { LINKS = 5 };

/* Returns the body's number. */
static inline int32_t add_block(scene_builder *builder, double x, double y, double mass) {
    builder_add_dynamic(builder, x, y, with_density(clab_box(0.5, 0.5), 4 * mass));
    return (int32_t)clab_scene_body_count(builder->target->scene) - 1;
}

static inline void fix_rotation(const scene_builder *builder, int32_t body) {
    clab_body_traits traits = CLAB_BODY_TRAITS_DEFAULTS;
    traits.fixed_rotation = true;
    assert_ok(clab_scene_set_traits(builder->target->scene, (size_t)body, &traits, &error));
}

/* The joint's anchors are given in the world. */
static inline void join_at(const scene_builder *builder, clab_joint joint, clab_vec2 on_a,
                           clab_vec2 on_b) {
    clab_scene *scene = builder->target->scene;
    const clab_vec2 a = clab_scene_body(scene, (size_t)joint.body_a)->center;
    const clab_vec2 b = clab_scene_body(scene, (size_t)joint.body_b)->center;
    joint.size = sizeof joint;
    joint.anchor_a = (clab_vec2){on_a.x - a.x, on_a.y - a.y};
    joint.anchor_b = (clab_vec2){on_b.x - b.x, on_b.y - b.y};
    assert_ok(clab_scene_add_joint(scene, &joint, &error));
}

static inline void join(const scene_builder *builder, clab_joint joint, double x, double y) {
    join_at(builder, joint, (clab_vec2){x, y}, (clab_vec2){x, y});
}

/* Links of 1 kg, and a last one of `load`, that hang straight down and touch nothing. */
static inline void add_hanging_chain(scene_builder *builder, double load) {
    builder_add_ground(builder, 40);
    for (int32_t i = 0; i < LINKS; i++) {
        const int32_t link = add_block(builder, 0, 9.5 - i, i + 1 < LINKS ? 1 : load);
        join(builder, (clab_joint){.body_a = i, .body_b = link}, 0, 10 - i);
    }
}

static inline void build_chain(scene_builder *builder) {
    add_hanging_chain(builder, 3);
}

/* Every type of joint and of row, with contacts, and an odd number of equalities. */
static inline void build_machine(scene_builder *builder) {
    builder_add_ground(builder, 40);
    const int32_t base = add_block(builder, 0, 0.249, 5);
    const int32_t arm = add_block(builder, 0.7, 1, 0.5);
    const int32_t tip = add_block(builder, 1.3, 1.2, 0.2);
    const int32_t wheel = add_block(builder, -1, 0.249, 1);
    const int32_t slider = add_block(builder, 4, 2, 1);
    const int32_t bob = add_block(builder, 5, 1, 1);
    const int32_t weight = add_block(builder, 6, 2, 1);
    fix_rotation(builder, slider);
    join(builder,
         (clab_joint){.body_a = base,
                      .body_b = arm,
                      .limited = true,
                      .lower = -0.02,
                      .upper = 0.5,
                      .motor_max = 0.3},
         0.2, 0.6);
    join(builder, (clab_joint){.type = CLAB_JOINT_WELD, .body_a = arm, .body_b = tip}, 1, 1.1);
    join(builder,
         (clab_joint){.type = CLAB_JOINT_WHEEL,
                      .body_a = base,
                      .body_b = wheel,
                      .axis = {0, 1},
                      .hertz = 4,
                      .damping = 0.7,
                      .motor_speed = 0.1,
                      .motor_max = 50},
         -1, 0.249);
    join(builder,
         (clab_joint){.type = CLAB_JOINT_PRISMATIC,
                      .body_b = slider,
                      .axis = {1, 1},
                      .limited = true,
                      .lower = -0.05,
                      .upper = 1},
         4, 2);
    join_at(builder,
            (clab_joint){.type = CLAB_JOINT_DISTANCE,
                         .body_a = slider,
                         .body_b = bob,
                         .limited = true,
                         .upper = 1.42},
            (clab_vec2){4, 2}, (clab_vec2){5, 1});
    join_at(builder, (clab_joint){.type = CLAB_JOINT_DISTANCE, .body_b = weight, .length = 1},
            (clab_vec2){6, 3.1}, (clab_vec2){6, 2.1});
}

#endif
