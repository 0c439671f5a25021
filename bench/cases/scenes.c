#include "cases/scenes.h"

#include "cases/case_run.h"

static clab_shape_def unit_box_of_mass(double mass) {
    clab_shape_def box = clab_box(1, 1);
    box.density = mass;
    return box;
}

void build_free_fall(scene_builder *builder) {
    builder_add(builder, (clab_body_def){.velocity = {1, 0}, .angular_velocity = 2},
                clab_box(1, 1));
}

void build_degenerate(scene_builder *builder) {
    builder_add_ground(builder, 100);
    for (int twin = 0; twin < 2; twin++) {
        builder_add_dynamic(builder, -10, 0.5, clab_circle(0.5));
        builder_add_dynamic(builder, -5, 0.5, clab_box(1, 1));
        builder_add_static(builder, twin ? 0.9 : -0.9, 1, clab_box(1, 2));
    }
    builder_add_dynamic(builder, 0, 0.5, clab_box(1, 1));
    builder_add_dynamic(builder, 5, 0.01, clab_circle(0.01));
    builder_add_dynamic(builder, 5, 0.52, unit_box_of_mass(100));
}

void build_collision(scene_builder *builder) {
    clab_shape_def striker = unit_box_of_mass(1);
    striker.restitution = 0.5;
    builder_set_gravity(builder, (clab_vec2){0, 0});
    builder_add(builder, (clab_body_def){.position = {-1.5, 0.7}, .angle = 0.3, .velocity = {1, 0}},
                striker);
    builder_add_dynamic(builder, 0, 0, unit_box_of_mass(3));
}

void build_heavy_load(scene_builder *builder) {
    builder_add_ground(builder, 20);
    builder_add_dynamic(builder, 0, 0.5, unit_box_of_mass(1));
    builder_add_dynamic(builder, 0, 1.5, unit_box_of_mass(100));
}

void build_slow_roll(scene_builder *builder) {
    const double radius = 0.5;
    builder_add_ground(builder, 20);
    builder_add(builder,
                (clab_body_def){.position = {0, radius},
                                .velocity = {SLOW_ROLL_SPEED, 0},
                                .angular_velocity = -SLOW_ROLL_SPEED / radius},
                clab_circle(radius));
}

/* The ball is this deep in the wall after six steps. */
static void add_dead_ball(scene_builder *builder, double depth) {
    const double radius = 0.16;
    const double speed = 20;
    const double start = depth - 2 * radius - 6 * speed * CASE_DT;
    builder_set_gravity(builder, (clab_vec2){0, 0});
    builder_add_static(builder, 0, 0, clab_box(2 * radius, 4));
    builder_add(builder, (clab_body_def){.position = {start, radius}, .velocity = {speed, 0}},
                clab_circle(radius));
}

void build_dead_ball(scene_builder *builder) {
    add_dead_ball(builder, 0.27);
}

void build_shallow_dead_ball(scene_builder *builder) {
    add_dead_ball(builder, 0.07);
}

/* The heights span one step's fall at the corner, so that no solver passes by lucky timing. */
static void add_misses(scene_builder *builder, double clearance, double speed, double step_fall) {
    enum { BALLS = 8 };
    const double radius = 0.0135;
    for (int i = 0; i < BALLS; i++) {
        const double corner = 2.0 * i;
        const clab_vec2 start = {corner + radius + clearance, 0.2 + step_fall * i / BALLS};
        builder_add_static(builder, corner - 0.5, -0.5, clab_box(1, 1));
        builder_add(builder, (clab_body_def){.position = start, .velocity = {0, -speed}},
                    clab_circle(radius));
    }
}

void build_near_miss(scene_builder *builder) {
    add_misses(builder, NEAR_MISS_CLEARANCE, 0, 0.035);
}

/* Across a wide gap only a fast ball is stopped. */
void build_wide_miss(scene_builder *builder) {
    const double speed = 12;
    add_misses(builder, WIDEST_MARGIN, speed, speed * CASE_DT);
}

void build_seam(scene_builder *builder) {
    const double friction = 0.1;
    builder_add_static(builder, -5, -1, with_friction(clab_box(10, 2), friction));
    builder_add_static(builder, 5, -1, with_friction(clab_box(10, 2), friction));
    builder_add(builder, (clab_body_def){.position = {-4.6, 0.5}, .velocity = {4, 0}},
                with_friction(clab_box(1, 1), friction));
}
