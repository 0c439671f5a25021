/* Stepping a world: forces, kinematic bodies, distance from the origin, and what goes wrong. */
#include "simulation.h"

#include <stdlib.h>

static void build_lone_box(scene_builder *builder) {
    builder_add_dynamic(builder, 0, 0, clab_box(2, 1));
    builder_add_static(builder, 100, 0, clab_box(1, 1));
}

/* The box has a mass of 2 and an inertia of 5/6. */
TEST(forces_add_up_and_last_for_one_step) {
    for (size_t i = 0; solver_name_at(i); i++) {
        simulation run = start((setup){.build = build_lone_box, .solver = solver_name_at(i)});
        assert_ok(clab_world_apply_force(run.world, 0, (clab_vec2){4, 20}, 2, &error));
        assert_ok(clab_world_apply_force(run.world, 0, (clab_vec2){2, 0}, 3, &error));
        advance(&run, 3);
        assert_near(run.bodies->vx[0], 3 * DT, 1e-6);
        assert_near(run.bodies->vy[0], -20 * DT, 1e-6);
        assert_near(run.bodies->omega[0], 6 * DT, 1e-6);
        finish(&run);
    }
}

TEST(si_moves_bodies_by_explicit_euler) {
    enum { STEPS = 60 };
    simulation run = start((setup){.build = build_lone_box, .precision = CLAB_F64});
    for (int step = 0; step < STEPS; step++) {
        assert_ok(clab_world_apply_force(run.world, 0, (clab_vec2){6, 0}, 5, &error));
        advance(&run, 1);
    }
    const double reach = DT * DT * STEPS * (STEPS - 1) / 2;
    assert_near(run.bodies->x[0], 3 * reach, 1e-12);
    assert_near(run.bodies->y[0], -10 * reach, 1e-12);
    assert_near(run.bodies->angle[0], 6 * reach, 1e-12);
    finish(&run);
}

static double speed_when_pushed(double force) {
    simulation run = start((setup){.scene = "incline:0,friction=0.5"});
    const double mass = clab_scene_body(run.opened.scene, 1)->mass;
    for (int step = 0; step < 60; step++) {
        assert_ok(clab_world_apply_force(run.world, 1, (clab_vec2){force * mass, 0}, 0, &error));
        advance(&run, 1);
    }
    const double speed = run.bodies->vx[1];
    finish(&run);
    return speed;
}

TEST(a_pushed_box_moves_only_past_the_friction_limit) {
    assert_near(speed_when_pushed(4.9), 0, 1e-4);
    assert_near(speed_when_pushed(7), 2, 1e-3);
}

TEST(a_force_needs_a_dynamic_body_and_finite_values) {
    simulation run = start((setup){.build = build_lone_box});
    const clab_vec2 force = {1, 0};
    assert_refused(clab_world_apply_force(run.world, 1, force, 0, &error), CLAB_INVALID, "dynamic");
    assert_refused(clab_world_apply_force(run.world, 2, force, 0, &error), CLAB_INVALID, "dynamic");
    assert_refused(clab_world_apply_force(run.world, 0, force, NAN, &error), CLAB_INVALID,
                   "finite");
    advance(&run, 1);
    assert_near(run.bodies->vx[0], 0, 0);
    finish(&run);
}

enum { BELT, PARCEL, LIFT, RIDER, WHEEL };

static void build_machines(scene_builder *builder) {
    const clab_body_type type = CLAB_BODY_KINEMATIC;
    builder_add(builder, (clab_body_def){type, {0, -0.5}, .velocity = {3, 0}}, clab_box(20, 1));
    builder_add_dynamic(builder, 0, 0.125, clab_box(1, 0.25));
    builder_add(builder, (clab_body_def){type, {50, -0.5}, .velocity = {0, 1}}, clab_box(4, 1));
    builder_add_dynamic(builder, 50, 0.5, clab_box(1, 1));
    builder_add(builder, (clab_body_def){type, {-5, -1}, .angular_velocity = 2}, clab_box(2, 2));
}

TEST(kinematic_bodies_keep_their_motion_and_carry_others) {
    for (size_t i = 0; solver_name_at(i); i++) {
        simulation run = start((setup){.build = build_machines, .solver = solver_name_at(i)});
        const clab_bodies *b = run.bodies;
        advance(&run, 15);
        assert_near(b->vx[PARCEL], 0.6 * 10 * 15 * DT, 0.01);
        advance(&run, 105);
        assert_near(b->vx[PARCEL], 3, 1e-3);
        assert_near(b->vy[RIDER], 1, 1e-3);
        assert_near(b->y[RIDER], 2.5, 0.02);
        assert_near(b->x[BELT], 6, 1e-9);
        assert_near(b->y[LIFT], 1.5, 1e-9);
        assert_near(b->angle[WHEEL], 4, 1e-9);
        assert_near(b->y[WHEEL], -1, 0);
        finish(&run);
    }
}

static bool has_residual(simulation *run) {
    double residual = 0;
    clab_world_audit(run->world, true);
    advance(run, 1);
    return clab_world_residual(run->world, &residual, NULL, NULL) == CLAB_OK;
}

static void build_long_drop(scene_builder *builder) {
    builder_add_static(builder, 0, 0, clab_box(1, 1));
    builder_add_dynamic(builder, 0, 20, clab_box(1, 1));
}

TEST(a_square_dropped_on_its_twin_rests_unturned) {
    for (size_t i = 0; solver_name_at(i / 2); i++) {
        simulation run = start((setup){.build = build_long_drop,
                                       .solver = solver_name_at(i / 2),
                                       .narrowphase = i % 2 ? &clab_narrowphase_gjk_epa : NULL});
        advance(&run, 300);
        /* With one sweep a substep, the corner that is solved first takes more of the blow. */
        assert_near(run.bodies->x[1], 0, has_residual(&run) ? 1e-3 : 0.05);
        assert_near(run.bodies->y[1], 1, 0.01);
        assert_near(run.bodies->angle[1], 0, 1e-3);
        finish(&run);
    }
}

static void build_small_pyramid(scene_builder *builder) {
    builder_add_ground(builder, 40);
    builder_add_pyramid(builder, 8, (clab_vec2){0, 0}, 1);
}

static void assert_shift_changes_nothing(setup wanted, int steps, double tolerance) {
    simulation near = start(wanted);
    wanted.shift = 1e5;
    simulation far = start(wanted);
    advance(&near, steps);
    advance(&far, steps);
    for (size_t i = 0; i < near.bodies->count; i++) {
        assert_near(far.bodies->x[i] - wanted.shift, near.bodies->x[i], tolerance);
        assert_near(far.bodies->y[i] - wanted.shift, near.bodies->y[i], tolerance);
        assert_near(far.bodies->angle[i], near.bodies->angle[i], tolerance);
    }
    finish(&near);
    finish(&far);
}

/* It touches only to within the rounding of its position. */
static void build_box_on_slope(scene_builder *builder) {
    const double angle = 0.5;
    const clab_body_def box = {.position = {-1.25 * sin(angle), 1.25 * cos(angle)}, .angle = angle};
    builder_add(builder, (clab_body_def){.type = CLAB_BODY_STATIC, .angle = angle},
                clab_box(20, 2));
    builder_add(builder, box, with_friction(clab_box(1, 0.5), 0.2));
}

/* A position in f32 would be rounded by 4 mm there. */
TEST(a_scene_moved_100_km_behaves_the_same) {
    for (size_t i = 0; solver_name_at(i / 4); i++) {
        setup wanted = {.solver = solver_name_at(i / 4),
                        .narrowphase = i % 2 ? &clab_narrowphase_gjk_epa : NULL,
                        .precision = i / 2 % 2 ? CLAB_F64 : CLAB_F32};
        wanted.build = build_medley;
        assert_shift_changes_nothing(wanted, 20, 1e-4);
        wanted.build = build_box_on_slope;
        assert_shift_changes_nothing(wanted, 60, 1e-4);
        wanted.build = build_small_pyramid; /* which is near lemke's limit, and slow there */
        assert_shift_changes_nothing(wanted, strcmp(wanted.solver, "lemke") == 0 ? 1 : 60, 1e-4);
    }
}

static void build_nothing(scene_builder *builder) {
    (void)builder;
}

static void build_only_walls(scene_builder *builder) {
    builder_add_ground(builder, 10);
    builder_add_static(builder, 0, 0, clab_circle(1));
}

TEST(a_scene_without_dynamic_bodies_steps_freezes_and_saves) {
    for (size_t i = 0; solver_name_at(i / 4); i++) {
        simulation run = start((setup){.build = i % 2 ? build_nothing : build_only_walls,
                                       .solver = solver_name_at(i / 4),
                                       .threads = 1 + (int)(i / 2 % 2)});
        const uint64_t hash = clab_world_hash(run.world);
        advance(&run, 2);
        clab_problem_destroy(freeze(&run, false));
        const snapshot saved = save(&run);
        restore(&run, saved);
        advance(&run, 1);
        assert_int_equal(contacts_of(&run)->count, 0);
        assert_int_equal(clab_world_hash(run.world), hash);
        free(saved.bytes);
        finish(&run);
    }
}

TEST(a_bad_dt_is_refused_and_does_no_harm) {
    static const double steps[] = {0, -DT, NAN, INFINITY, 1e-300};
    const setup stack = {.scene = "stack:2"};
    simulation run = start(stack);
    for (size_t i = 0; i < CLAB_COUNT_OF(steps); i++)
        assert_refused(clab_world_step(run.world, steps[i], &error), CLAB_INVALID, "dt must be");
    advance(&run, 3);
    assert_int_equal(clab_world_hash(run.world), hash_after(stack, 3));
    finish(&run);
}

static void assert_diverges_and_recovers(setup wanted, size_t array, double value) {
    simulation run = start(wanted);
    const clab_bodies *b = run.bodies;
    double *const arrays[] = {b->x, b->angle, b->vy, b->omega};
    advance(&run, 10);
    const snapshot saved = save(&run);
    arrays[array][5] = value;
    assert_refused(clab_world_step(run.world, DT, &error), CLAB_DIVERGED, "diverged");
    assert_refused(clab_world_step(run.world, DT, &error), CLAB_INVALID, "restore");
    restore(&run, saved);
    advance(&run, 5);
    assert_int_equal(clab_world_hash(run.world), hash_after(wanted, 15));
    free(saved.bytes);
    finish(&run);
}

TEST(divergence_is_reported_and_a_restore_recovers_from_it) {
    static const double values[] = {NAN, INFINITY, -1e300};
    const setup setups[] = {{.build = build_medley},
                            {.build = build_medley,
                             .solver = "pgs:margin=0.02",
                             .narrowphase = &clab_narrowphase_gjk_epa}};
    for (size_t s = 0; s < CLAB_COUNT_OF(setups); s++)
        for (size_t i = 0; i < 4 * CLAB_COUNT_OF(values); i++)
            assert_diverges_and_recovers(setups[s], i % 4, values[i / 4]);
}

/* It lies across the corner of four cells, so that only the search can count its pairs. */
static void build_one_heap(scene_builder *builder) {
    for (int i = 0; i < 1500; i++)
        builder_add_dynamic(builder, i & 1 ? 0.1 : -0.1, i & 2 ? 0.1 : -0.1, clab_circle(1));
}

TEST(too_many_pairs_are_refused_with_the_limit) {
    for (int threads = 1; threads <= 2; threads++) {
        simulation run = start((setup){.build = build_one_heap, .threads = threads});
        assert_refused(clab_world_step(run.world, DT, &error), CLAB_LIMIT, "1036000 pairs");
        finish(&run);
    }
}

TEST(resting_points_find_their_predecessors) {
    simulation run = start((setup){.scene = "stack:3", .solver = "si:margin=0.02"});
    const clab_world_stats *stats = clab_world_statistics(run.world);
    advance(&run, 1);
    assert_int_equal(stats->manifolds, 3);
    assert_int_equal(stats->points, 6);
    assert_int_equal(stats->matched_points, 0);
    advance(&run, 30);
    assert_int_equal(stats->matched_points, 6);
    finish(&run);
}

TEST(a_bad_execution_is_refused) {
    static const clab_execution executions[] = {{0, CLAB_F32, CLAB_ISA_AUTO},
                                                {CLAB_MAX_THREADS + 1, CLAB_F32, CLAB_ISA_AUTO},
                                                {1, (clab_precision)2, CLAB_ISA_AUTO},
                                                {1, CLAB_F32, (clab_isa)9}};
    simulation run = start((setup){.scene = "stack:1"});
    const clab_solver_config si = config_of(&run, "si");
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    clab_world *world = NULL;
    for (size_t i = 0; i < CLAB_COUNT_OF(executions); i++) {
        options.execution = executions[i];
        assert_int_not_equal(clab_world_create(run.opened.scene, &si, &options, &world, NULL), 0);
        assert_null(world);
    }
    finish(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forces_add_up_and_last_for_one_step),
        cmocka_unit_test(si_moves_bodies_by_explicit_euler),
        cmocka_unit_test(a_pushed_box_moves_only_past_the_friction_limit),
        cmocka_unit_test(a_force_needs_a_dynamic_body_and_finite_values),
        cmocka_unit_test(kinematic_bodies_keep_their_motion_and_carry_others),
        cmocka_unit_test(a_square_dropped_on_its_twin_rests_unturned),
        cmocka_unit_test(a_scene_moved_100_km_behaves_the_same),
        cmocka_unit_test(a_scene_without_dynamic_bodies_steps_freezes_and_saves),
        cmocka_unit_test(a_bad_dt_is_refused_and_does_no_harm),
        cmocka_unit_test(divergence_is_reported_and_a_restore_recovers_from_it),
        cmocka_unit_test(too_many_pairs_are_refused_with_the_limit),
        cmocka_unit_test(resting_points_find_their_predecessors),
        cmocka_unit_test(a_bad_execution_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
