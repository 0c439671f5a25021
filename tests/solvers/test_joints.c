/* Every solver that takes joints, against the formulas of mechanics. */
#include "common/vec2.h"
#include "dynamics/simulation.h"

#include <stdlib.h>

static const clab_joint USUAL = CLAB_JOINT_DEFAULTS;

/* Joins two bodies that are not turned, at a point of the world. */
static void join(scene_builder *builder, clab_joint joint, int a, int b, clab_vec2 at) {
    clab_scene *scene = builder->target->scene;
    joint.body_a = a;
    joint.body_b = b;
    joint.anchor_a = vec2_sub(at, clab_scene_body(scene, (size_t)a)->center);
    joint.anchor_b = vec2_sub(at, clab_scene_body(scene, (size_t)b)->center);
    assert_ok(clab_scene_add_joint(scene, &joint, &error));
}

/* The joint of build_one. */
static clab_joint under_test;

/* A box of 1 kg, joined at its centre to a post. */
static void build_one(scene_builder *builder) {
    builder_add_static(builder, 0, 100, clab_box(0.1, 0.1));
    builder_add_dynamic(builder, 0, 0, clab_box(1, 1));
    join(builder, under_test, 0, 1, (clab_vec2){0, 0});
}

static bool takes_joints(const char *name) {
    simulation run = start((setup){.scene = "stack:1"});
    const bool takes = clab_solver_capabilities(config_of(&run, name).solver) & CLAB_TAKES_JOINTS;
    finish(&run);
    return takes;
}

static void for_each_solver(void (*test)(const char *solver)) {
    for (size_t i = 0; solver_name_at(i); i++) {
        print_message("%s\n", solver_name_at(i));
        if (takes_joints(solver_name_at(i)))
            test(solver_name_at(i));
    }
}

static simulation run_one(const char *solver, clab_joint joint, int steps) {
    under_test = joint;
    const simulation run = start((setup){.build = build_one, .solver = solver});
    advance(&run, steps);
    return run;
}

static clab_joint slider(clab_joint_type type, clab_vec2 axis) {
    clab_joint joint = USUAL;
    joint.type = type;
    joint.axis = axis;
    return joint;
}

static void slide(const char *solver) {
    simulation run = run_one(solver, slider(CLAB_JOINT_PRISMATIC, (clab_vec2){4, 3}), 60);
    assert_near(run.bodies->vx[1], -6 * 0.8, 0.02);
    assert_near(run.bodies->vy[1], -6 * 0.6, 0.02);
    assert_near(run.bodies->angle[1], 0, 1e-4);
    finish(&run);
}

TEST(a_slider_takes_the_part_of_gravity_along_its_axis) {
    for_each_solver(slide);
}

static void stop(const char *solver) {
    for (double sign = -1; sign <= 1; sign += 2) { /* NOLINT(cert-flp30-c): these are exact */
        clab_joint joint = slider(CLAB_JOINT_PRISMATIC, (clab_vec2){0, sign});
        joint.limited = true;
        joint.lower = -0.5;
        joint.upper = 0.25;
        simulation run = run_one(solver, joint, 180);
        assert_near(run.bodies->y[1], sign > 0 ? -0.5 : -0.25, 3e-3);
        finish(&run);
    }
}

TEST(either_limit_holds_a_load) {
    for_each_solver(stop);
}

static void suspend(const char *solver) {
    clab_joint joint = slider(CLAB_JOINT_WHEEL, (clab_vec2){0, 1});
    joint.hertz = 2;
    joint.damping = 1;
    joint.rest = 0.5;
    joint.motor_speed = 3;
    joint.motor_max = 100;
    simulation run = run_one(solver, joint, 180);
    assert_near(run.bodies->y[1], 0.5 - 10 / (16 * M_PI * M_PI), 1e-3);
    assert_near(run.bodies->omega[1], 3, 0.01);
    finish(&run);
}

TEST(a_wheel_sags_by_g_over_omega_squared_while_its_motor_turns_it) {
    for_each_solver(suspend);
}

static void drive(const char *solver) {
    clab_joint joint = USUAL;
    joint.motor_speed = 100;
    joint.motor_max = 0.5;
    simulation run = run_one(solver, joint, 60);
    assert_near(run.bodies->omega[1], 0.5 * 6, 0.01);
    const clab_joint_rows *rows = NULL;
    assert_ok(clab_world_joints(run.world, &rows, &error));
    assert_int_equal(rows->count, 3);
    assert_int_equal(rows->role[2], CLAB_ROLE_MOTOR);
    assert_near(rows->impulse[2] / DT, 0.5, 1e-4);
    assert_near(rows->impulse[1] * rows->direction_y[1] / DT, 10, 0.05);
    finish(&run);
}

TEST(a_weak_motor_gives_its_maximum_and_the_pin_bears_the_weight) {
    for_each_solver(drive);
}

static void hang(const char *solver) {
    clab_joint joint = slider(CLAB_JOINT_DISTANCE, (clab_vec2){1, 0});
    joint.limited = true;
    joint.upper = 2;
    simulation run = run_one(solver, joint, 20);
    assert_near(run.bodies->vy[1], -10 * 20 * DT, 0.01);
    advance(&run, 200);
    assert_near(run.bodies->y[1], -2, 5e-3);
    finish(&run);
}

TEST(a_rope_is_slack_until_it_is_taut) {
    for_each_solver(hang);
}

static void build_bracket(scene_builder *builder) {
    const clab_body_def carrier = {.type = CLAB_BODY_KINEMATIC, .angular_velocity = 0.5};
    builder_add(builder, carrier, clab_box(0.1, 0.1));
    builder_add_dynamic(builder, 1, 0, clab_box(1, 1));
    join(builder, slider(CLAB_JOINT_WELD, (clab_vec2){1, 0}), 0, 1, (clab_vec2){0.5, 0});
}

static void carry(const char *solver) {
    simulation run = start((setup){.build = build_bracket, .solver = solver});
    advance(&run, 120);
    assert_near(run.bodies->angle[1], run.bodies->angle[0], 0.01);
    assert_near(run.bodies->x[1], cos(run.bodies->angle[0]), 0.01);
    assert_near(run.bodies->y[1], sin(run.bodies->angle[0]), 0.01);
    finish(&run);
}

TEST(a_weld_follows_a_kinematic_body) {
    for_each_solver(carry);
}

static clab_joint assorted(int index) {
    clab_joint joint = slider((clab_joint_type)(index % 7 % 5), (clab_vec2){1, 0.2});
    const bool driven = joint.type != CLAB_JOINT_WELD;
    joint.limited = driven && index % 3 != 0;
    joint.lower = -0.1;
    joint.upper = joint.length = 0.2;
    joint.motor_max = driven && index % 4 == 1 ? 0.5 : 0;
    joint.hertz = index % 5 == 2 || joint.type == CLAB_JOINT_DISTANCE ? 5 : 0;
    return joint;
}

/* Short chains of all types fall on the ground. One body has more joints than there are colours,
 * and one chain is long enough for threads to share. */
static void build_assortment(scene_builder *builder) {
    enum { CHAINS = 60, LINKS = 6, SPOKES = 30, LONG_CHAIN = 1700 };
    builder_add_ground(builder, 10000);
    int body = 1;
    for (int chain = 0; chain <= CHAINS; chain++) {
        for (int link = 0; link < (chain < CHAINS ? LINKS : LONG_CHAIN); link++, body++) {
            const clab_vec2 at = {8.0 * chain + link, 0.12 + 0.02 * (link % 3)};
            builder_add_dynamic(builder, at.x, at.y, clab_box(0.8, 0.2));
            if (link > 0)
                join(builder, assorted(body), body - 1, body, (clab_vec2){at.x - 0.5, at.y});
        }
    }
    builder_add_dynamic(builder, -50, 3, clab_box(40, 1));
    for (int spoke = 1; spoke <= SPOKES; spoke++) {
        builder_add_dynamic(builder, spoke - 65.0, 2, clab_circle(0.3));
        join(builder, assorted(spoke), body, body + spoke, (clab_vec2){spoke - 64.8, 2.5});
    }
}

static void agree(const char *solver) {
    enum { STEPS = 8 };
    const char *spec = strcmp(solver, "newton") == 0 ? "newton:iterations=2" : solver;
    const setup usual = {.build = build_assortment, .solver = spec};
    simulation run = start(usual);
    advance(&run, STEPS / 2);
    const snapshot half = save(&run);
    advance(&run, STEPS / 2);
    setup other = usual;
    other.threads = 3;
    other.isa = CLAB_ISA_BASELINE;
    assert_int_equal(hash_after(other, STEPS), clab_world_hash(run.world));

    simulation resumed = start(usual);
    restore(&resumed, half);
    advance(&resumed, STEPS / 2);
    assert_int_equal(clab_world_hash(resumed.world), clab_world_hash(run.world));
    finish(&resumed);
    finish(&run);
    free(half.bytes);
}

TEST(threads_lanes_and_a_saved_state_change_no_bit) {
    for_each_solver(agree);
}

static void build_drifters(scene_builder *builder) {
    const clab_body_traits traits[] = {{sizeof *traits, "damped", 2, 1, 0, false},
                                       {sizeof *traits, NULL, 0, 0, -0.5, true}};
    for (size_t i = 0; i < 2; i++) {
        const clab_body_def body = {
            .position = {10.0 * (double)i, 0}, .velocity = {1, 0}, .angular_velocity = i == 0};
        builder_add(builder, body, clab_box(1, 1));
        assert_ok(clab_scene_set_traits(builder->target->scene, i, &traits[i], &error));
    }
}

TEST(every_solver_honours_damping_gravity_scale_and_fixed_rotation) {
    for (size_t i = 0; solver_name_at(i); i++) {
        simulation run = start((setup){.build = build_drifters, .solver = solver_name_at(i)});
        for (int step = 0; step < 60; step++) {
            assert_ok(clab_world_apply_force(run.world, 1, (clab_vec2){0, 0}, 5, &error));
            advance(&run, 1);
        }
        assert_near(run.bodies->vx[0], exp(-2), 0.005);
        assert_near(run.bodies->omega[0], exp(-1), 0.005);
        assert_near(run.bodies->vy[0], 0, 1e-9);
        assert_near(run.bodies->vy[1], 5, 1e-3);
        assert_near(run.bodies->angle[1], 0, 1e-9);
        finish(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slider_takes_the_part_of_gravity_along_its_axis),
        cmocka_unit_test(either_limit_holds_a_load),
        cmocka_unit_test(a_wheel_sags_by_g_over_omega_squared_while_its_motor_turns_it),
        cmocka_unit_test(a_weak_motor_gives_its_maximum_and_the_pin_bears_the_weight),
        cmocka_unit_test(a_rope_is_slack_until_it_is_taut),
        cmocka_unit_test(a_weld_follows_a_kinematic_body),
        cmocka_unit_test(threads_lanes_and_a_saved_state_change_no_bit),
        cmocka_unit_test(every_solver_honours_damping_gravity_scale_and_fixed_rotation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
