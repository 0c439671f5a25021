#include "metrics/step_times.h"
#include "puppets.h"

/* Body 0 is kinematic, and bodies 1 and 2 are dynamic, at (0, 0) and (10, 0). */
static puppets three_bodies(clab_vec2 gravity, long steps) {
    puppets show = puppets_create();
    assert_ok(clab_scene_set_gravity(show.scene, gravity, &error));
    puppets_add(&show, CLAB_BODY_KINEMATIC, 0, 100, clab_box(1, 1));
    puppets_add(&show, CLAB_BODY_DYNAMIC, 0, 0, clab_box(1, 1));
    puppets_add(&show, CLAB_BODY_DYNAMIC, 10, 0, clab_circle(1));
    puppets_start(&show, steps);
    return show;
}

static drift_figures drift_under(clab_vec2 gravity) {
    puppets show = three_bodies(gravity, 2);
    puppets_place(&show, 1, -9, -9, 9);
    puppets_step(&show);
    puppets_place(&show, 0, 50, 50, 50);
    puppets_place(&show, 1, -3, 4, 0.25);
    puppets_place(&show, 2, 11, -2, -0.5);
    puppets_step(&show);
    return puppets_finish(&show).drift;
}

TEST(drift_is_the_largest_move_of_a_dynamic_body_at_the_last_step) {
    const drift_figures drift = drift_under((clab_vec2){0, -10});
    assert_near(drift.max, 5, 1e-14);
    assert_near(drift.sag, 2, 1e-14);
    assert_near(drift.lateral, 3, 1e-14);
    assert_near(drift.tilt, 0.5, 1e-14);
}

TEST(the_peak_of_drift_is_kept_when_a_body_comes_back) {
    puppets show = three_bodies((clab_vec2){0, -10}, 2);
    puppets_place(&show, 0, 50, 50, 50);
    puppets_place(&show, 2, 13, -4, 0);
    puppets_step(&show);
    puppets_place(&show, 2, 10, 0, 0);
    puppets_step(&show);
    const metrics_summary summary = puppets_finish(&show);
    assert_near(summary.drift_peak, 5, 1e-14);
    assert_near(summary.drift.max, 0, 0);
}

TEST(sag_follows_the_direction_of_gravity) {
    const drift_figures drift = drift_under((clab_vec2){-2, 0});
    assert_near(drift.sag, 3, 1e-14);
    assert_near(drift.lateral, 4, 1e-14);
}

TEST(without_gravity_there_is_no_sag_and_no_lateral_drift) {
    const drift_figures drift = drift_under((clab_vec2){0, 0});
    assert_true(isnan(drift.sag) && isnan(drift.lateral));
    assert_near(drift.max, 5, 1e-14);
}

TEST(a_body_that_shakes_in_place_jitters_and_does_not_creep) {
    puppets show = three_bodies((clab_vec2){0, -10}, 50);
    for (int step = 1; step <= 50; step++) {
        const double size = step < 40 ? 1 : 0.001;
        puppets_place(&show, 0, step, 100, step);
        puppets_place(&show, 1, 0, size * (step % 2), 3 * size * (step % 2));
        puppets_step(&show);
    }
    assert_near(metrics_now(show.metrics).jitter.linear, 0.06 / sqrt(2), 1e-12);
    const metrics_summary summary = puppets_finish(&show);
    assert_near(summary.jitter.linear, 0.06 / sqrt(2), 1e-12);
    assert_near(summary.jitter.angular, 0.18 / sqrt(2), 1e-12);
    assert_near(summary.creep, 0, 0);
}

TEST(creep_is_the_net_move_over_the_last_fifth_per_second) {
    puppets show = three_bodies((clab_vec2){0, -10}, 100);
    for (int step = 1; step <= 100; step++) {
        puppets_place(&show, 1, -1e-4 * step * step, 0, 0);
        puppets_step(&show);
    }
    assert_near(puppets_finish(&show).creep, (1 - 0.64) / (20 * PUPPET_DT) / sqrt(2), 1e-12);
}

TEST(a_run_cut_short_of_its_window_has_drift_but_no_figure_of_the_window) {
    puppets show = three_bodies((clab_vec2){0, -10}, 100);
    puppets_place(&show, 1, 0, -1, 0);
    puppets_step(&show);
    const metrics_summary summary = puppets_finish(&show);
    assert_near(summary.drift.sag, 1, 0);
    assert_true(isnan(summary.jitter.linear) && isnan(summary.creep));
    assert_true(isnan(summary.penetration_max) && isnan(summary.penetration_mean));
}

TEST(no_figure_applies_without_dynamic_bodies) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_STATIC, 0, 0, clab_box(1, 1));
    puppets_start(&show, 1);
    puppets_step(&show);
    const metrics_summary summary = puppets_finish(&show);
    assert_true(isnan(summary.drift.max) && isnan(summary.jitter.linear) && isnan(summary.creep));
    assert_true(isnan(summary.penetration_max) && isnan(summary.energy_gain));
}

TEST(the_first_step_is_timed_apart) {
    double times[] = {100, 4, 2, 9, 4, 5, 4, 7, 5};
    const step_time_figures figures = step_times_summarise(times, 9);
    assert_near(figures.first, 100, 0);
    assert_near(figures.mean, 5, 1e-14);
    assert_near(figures.median, 4.5, 1e-14);
    assert_near(figures.p99, 8.86, 1e-14);
    assert_near(figures.max, 9, 0);
    assert_near(figures.deviation, 2, 1e-14);
    assert_true(isnan(step_times_summarise(times, 1).mean));
    assert_true(isnan(step_times_summarise(times, 0).first));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drift_is_the_largest_move_of_a_dynamic_body_at_the_last_step),
        cmocka_unit_test(the_peak_of_drift_is_kept_when_a_body_comes_back),
        cmocka_unit_test(sag_follows_the_direction_of_gravity),
        cmocka_unit_test(without_gravity_there_is_no_sag_and_no_lateral_drift),
        cmocka_unit_test(a_body_that_shakes_in_place_jitters_and_does_not_creep),
        cmocka_unit_test(creep_is_the_net_move_over_the_last_fifth_per_second),
        cmocka_unit_test(a_run_cut_short_of_its_window_has_drift_but_no_figure_of_the_window),
        cmocka_unit_test(no_figure_applies_without_dynamic_bodies),
        cmocka_unit_test(the_first_step_is_timed_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
