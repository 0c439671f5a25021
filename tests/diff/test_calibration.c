#include "../run/trial.h"
#include "run/calibration.h"

TEST(a_machine_that_slows_halfway_leaves_the_calibrated_step_as_it_was) {
    calibration taken = {0};
    for (int step = 0; step < 100; step++) {
        const double slowness = step < 50 ? 1 : 3;
        calibration_add(&taken, 7e-6 * slowness, (calibration_slice){1e-6 * slowness, slowness});
    }
    const calibration_figures figures = calibration_summarise(&taken);
    assert_near(figures.step, 7, 1e-9);
    assert_near(figures.slice_ms, 2e-3, 1e-12);
    assert_near(figures.load, sqrt(3), 1e-9);
}

TEST(an_interrupted_step_counts_as_two_even_if_it_is_alone_in_the_last_block) {
    calibration taken = {0};
    for (int step = 1; step <= 33; step++)
        calibration_add(&taken, step == 5 || step == 33 ? 1000 : 1, (calibration_slice){1, 1});
    assert_near(calibration_summarise(&taken).step, 35.0 / 33, 1e-12);
}

TEST(a_costly_stretch_counts_in_full_though_it_is_a_minority) {
    calibration taken = {0};
    for (int step = 0; step < 64; step++)
        calibration_add(&taken, step < 48 ? 1 : 9, (calibration_slice){1, 1});
    assert_near(calibration_summarise(&taken).step, 3, 1e-12);
}

TEST(calibration_fills_its_keys_and_changes_no_result) {
    static const char *const keys[] = {"calibration_ms", "calibration_ms_ratio", "step_ms_ratio"};
    json_t *bare = trial_run((trial){.scene = "stack:3", .steps = 20});
    json_t *calibrated = trial_run((trial){.scene = "stack:3", .steps = 20, .calibrate = true});
    json_t *too_short = trial_run((trial){.scene = "stack:3", .steps = 1, .calibrate = true});
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        assert_null_figure(bare, keys[i]);
        assert_null_figure(too_short, keys[i]);
        assert_true(figure_of(calibrated, keys[i]) > 0);
    }
    assert_string_equal(text_of(bare, "state_hash"), text_of(calibrated, "state_hash"));
    json_decref(bare);
    json_decref(calibrated);
    json_decref(too_short);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_machine_that_slows_halfway_leaves_the_calibrated_step_as_it_was),
        cmocka_unit_test(an_interrupted_step_counts_as_two_even_if_it_is_alone_in_the_last_block),
        cmocka_unit_test(a_costly_stretch_counts_in_full_though_it_is_a_minority),
        cmocka_unit_test(calibration_fills_its_keys_and_changes_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
