#include "puppets.h"

/* Body 0 is a disc of mass pi at the origin, thrown up and to the side. */
static puppets thrown_disc(void) {
    puppets show = puppets_create();
    const clab_shape_def disc = clab_circle(1);
    puppets_add_body(&show, (clab_body_def){.velocity = {1, 6}}, &disc, 1);
    return show;
}

/* With 0 substeps it is a step of explicit Euler, and otherwise some of semi-implicit Euler. */
static void fly(puppets *show, int substeps) {
    const clab_bodies *disc = &show->bodies;
    disc->x[0] += disc->vx[0] * PUPPET_DT;
    if (substeps == 0) {
        disc->y[0] += disc->vy[0] * PUPPET_DT;
        disc->vy[0] -= 10 * PUPPET_DT;
    }
    for (int i = 0; i < substeps; i++) {
        disc->vy[0] -= 10 * PUPPET_DT / substeps;
        disc->y[0] += disc->vy[0] * PUPPET_DT / substeps;
    }
}

TEST(free_flight_gains_nothing_under_any_euler_scheme) {
    for (int substeps = 0; substeps <= 8; substeps++) {
        puppets show = thrown_disc();
        puppets_start(&show, 600);
        for (int step = 0; step < 600; step++) {
            fly(&show, substeps);
            puppets_step(&show);
        }
        const metrics_summary summary = puppets_finish(&show);
        assert_near(summary.energy_gain, 0, 1e-9);
        assert_near(summary.energy_change, 0, 1e-9);
    }
}

/* Its speed across gravity, 1 m/s, is taken away. */
TEST(the_change_of_energy_shows_what_damping_took) {
    puppets show = thrown_disc();
    puppets_start(&show, 1);
    show.bodies.vx[0] = 0;
    puppets_step(&show);
    assert_near(puppets_finish(&show).energy_change, -0.5, 1e-12);
}

/* The disc stops at the top of its flight, is raised 1 cm, and falls. */
TEST(a_small_gain_is_not_lost_in_the_integrators_error) {
    for (int substeps = 0; substeps <= 1; substeps++) {
        puppets show = thrown_disc();
        puppets_start(&show, 300);
        for (int step = 0; step < 300; step++) {
            if (step == 36)
                show.bodies.y[0] += 0.01;
            else
                fly(&show, substeps);
            puppets_step(&show);
        }
        assert_near(puppets_finish(&show).energy_gain, 0.1, 1e-9);
    }
}

TEST(the_gain_counts_from_the_running_minimum_and_per_kilogram_of_all_bodies) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_DYNAMIC, 0, 0, clab_box(1, 1));
    puppets_add(&show, CLAB_BODY_DYNAMIC, 9, 0, clab_box(3, 1));
    puppets_start(&show, 4);
    const double heights[] = {-4, -3.5, -3, -5};
    for (int step = 0; step < 4; step++) {
        show.bodies.y[0] = heights[step];
        puppets_step(&show);
    }
    assert_near(puppets_finish(&show).energy_gain, 10.0 / 4, 1e-12);
}

TEST(energy_is_that_of_motion_spin_and_height) {
    puppets show = thrown_disc();
    puppets_start(&show, 1);
    show.bodies.y[0] = 2;
    show.bodies.omega[0] = 4;
    puppets_step(&show);
    assert_near(metrics_now(show.metrics).energy, 37.0 / 2 + 16.0 / 4 + 20, 1e-12);
    puppets_finish(&show);
}

/* Two equal discs without gravity, at these speeds from the start on. */
static double gain_of_speeds(double restitution, const double speeds[5][2]) {
    puppets show = puppets_create();
    assert_ok(clab_scene_set_gravity(show.scene, (clab_vec2){0, 0}, &error));
    clab_shape_def disc = clab_circle(1);
    disc.restitution = restitution;
    for (int i = 0; i < 2; i++)
        puppets_add_body(&show,
                         (clab_body_def){.position = {9.0 * i, 0}, .velocity = {speeds[0][i], 0}},
                         &disc, 1);
    puppets_start(&show, 4);
    for (int step = 1; step <= 4; step++) {
        show.bodies.vx[0] = speeds[step][0];
        show.bodies.vx[1] = speeds[step][1];
        puppets_step(&show);
    }
    return puppets_finish(&show).energy_gain;
}

TEST(a_bounce_that_comes_a_step_late_is_no_gain_and_hides_none) {
    static const double in_turn[5][2] = {{5, 4}, {1, 4}, {-5, 2}, {-5, -4}, {-5, -4}};
    static const double passed_on[5][2] = {{4, 0}, {3, 1}, {0, 4}, {0, 4}, {0, 4}};
    static const double too_fast[5][2] = {{5, 0}, {1, 0}, {-6, 0}, {-6, 0}, {-6, 0}};
    static const double kicked_later[5][2] = {{5, 0}, {1, 0}, {1, 0}, {-5, 0}, {-5, 0}};
    assert_near(gain_of_speeds(1, in_turn), 0, 1e-12);
    assert_near(gain_of_speeds(1, passed_on), 0, 1e-12);
    assert_near(gain_of_speeds(1, too_fast), (36.0 - 25) / 4, 1e-12);
    assert_near(gain_of_speeds(1, kicked_later), (25.0 - 1) / 4, 1e-12);
    assert_near(gain_of_speeds(0, too_fast), (36.0 - 1) / 4, 1e-12);
}

static double gain_beside(clab_body_def other, bool loaded) {
    puppets show = thrown_disc();
    const clab_shape_def box = clab_box(1, 1);
    puppets_add_body(&show, other, &box, 1);
    show.plan.loaded = loaded;
    puppets_start(&show, 1);
    puppets_step(&show);
    return puppets_finish(&show).energy_gain;
}

TEST(the_gain_does_not_apply_where_work_is_done_from_outside) {
    const clab_body_def parked = {.type = CLAB_BODY_KINEMATIC};
    const clab_body_def turning = {.type = CLAB_BODY_KINEMATIC, .angular_velocity = 1};
    const clab_body_def sliding = {.type = CLAB_BODY_KINEMATIC, .velocity = {0, -1}};
    assert_near(gain_beside(parked, false), 0, 0);
    assert_true(isnan(gain_beside(parked, true)));
    assert_true(isnan(gain_beside(turning, false)));
    assert_true(isnan(gain_beside(sliding, false)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_flight_gains_nothing_under_any_euler_scheme),
        cmocka_unit_test(the_change_of_energy_shows_what_damping_took),
        cmocka_unit_test(a_small_gain_is_not_lost_in_the_integrators_error),
        cmocka_unit_test(the_gain_counts_from_the_running_minimum_and_per_kilogram_of_all_bodies),
        cmocka_unit_test(energy_is_that_of_motion_spin_and_height),
        cmocka_unit_test(a_bounce_that_comes_a_step_late_is_no_gain_and_hides_none),
        cmocka_unit_test(the_gain_does_not_apply_where_work_is_done_from_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
