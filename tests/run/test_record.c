#include "system/system.h"
#include "trial.h"

#include <stdio.h>

TEST(the_record_keeps_the_released_keys_in_their_order) {
    char promised[] =
        "format version scene solver narrowphase steps dt threads seed precision isa machine "
        "bodies contacts status collapse_time step_ms step_ms_p50 step_ms_p99 step_ms_max "
        "step_jitter_ms first_step_ms phase_ms drift_peak drift_max drift_sag drift_lateral "
        "drift_tilt creep jitter_linear jitter_angular penetration_max penetration_mean escaped "
        "energy_gain energy_change answer_error residual warm_hit_rate joint_gap_peak "
        "joint_gap_mean joint_angle_peak peak_memory_mb state_hash "
        "scene_hash build steps_done answer from_step stands calibration_ms calibration_ms_ratio "
        "step_ms_ratio threads_used divergence warnings joints path";
    json_t *record = trial_run((trial){.scene = "stack:3", .steps = 10});
    void *at = json_object_iter(record);
    for (const char *key = strtok(promised, " "); key; key = strtok(NULL, " ")) {
        while (at && strcmp(json_object_iter_key(at), key) != 0)
            at = json_object_iter_next(record, at);
        if (!at)
            fail_msg("%s is missing, or out of order", key);
    }
    json_decref(record);
}

TEST(the_record_says_what_was_run_and_where) {
    json_t *record = trial_run((trial){.scene = "stack:3", .steps = 10, .spec = "si:slop=0.004"});
    assert_near(figure_of(record, "format"), 1, 0);
    assert_near(figure_of(record, "bodies"), 4, 0);
    assert_near(figure_of(record, "steps_done"), 10, 0);
    assert_string_equal(text_of(record, "scene"), "stack:3");
    assert_non_null(strstr(text_of(record, "solver"), "iterations=30"));
    assert_non_null(strstr(text_of(record, "solver"), "slop=0.004"));
    assert_string_equal(text_of(record, "precision"), "f32");
    assert_string_equal(text_of(record, "isa"), clab_isa_name(clab_isa_best()));
    assert_int_equal(strspn(text_of(record, "state_hash"), "0123456789abcdef"), 16);
    assert_in_range(strspn(text_of(record, "build"), "0123456789abcdef"), 16, 64);
    const json_t *machine = json_object_get(record, "machine");
    assert_non_null(strstr(text_of(machine, "flags"), "-ffp-contract=off"));
    assert_true(text_of(machine, "cpu")[0] && figure_of(machine, "cores") >= 1);
    json_decref(record);
}

TEST(a_resting_stack_stands_with_warm_contacts_and_a_small_residual) {
    json_t *record = trial_run((trial){.scene = "stack:3", .steps = 300, .spec = "si:margin=0.02"});
    assert_string_equal(text_of(record, "status"), "ok");
    assert_null_figure(record, "collapse_time");
    assert_null_figure(record, "answer");
    assert_near(figure_of(record, "contacts"), 3, 0);
    assert_between(figure_of(record, "warm_hit_rate"), 0.99, 1);
    assert_between(figure_of(record, "residual"), 0, 1e-4);
    assert_between(figure_of(record, "penetration_max"), 0, 0.008);
    assert_between(figure_of(json_object_get(record, "phase_ms"), "solve"), 1e-9,
                   figure_of(record, "step_ms"));
    json_decref(record);
}

TEST(a_body_in_free_fall_has_no_figure_of_contacts_and_gains_no_energy) {
    scratch_write("fall.yaml", "format: 1\nbodies: [{shapes: [{circle: 1}]}]\n");
    json_t *record = trial_run((trial){.scene = "fall.yaml", .steps = 60});
    assert_null_figure(record, "warm_hit_rate");
    assert_null_figure(record, "residual");
    assert_near(figure_of(record, "drift_sag"), 10.0 * 59 / 120, 1e-5);
    assert_near(figure_of(record, "energy_gain"), 0, 1e-4);
    json_decref(record);
}

TEST(a_box_over_the_edge_collapses_and_a_bullet_escapes) {
    scratch_write("mishaps.yaml",
                  "format: 1\nstands: true\nbodies:\n"
                  "- {type: static, position: [0, -0.05], shapes: [{box: [10, 0.1]}]}\n"
                  "- {position: [5.3, 0.5], shapes: [{box: [1, 1]}]}\n"
                  "- {position: [0, 1], velocity: [0, -200], shapes: [{circle: 0.1}]}\n");
    json_t *record = trial_run((trial){.scene = "mishaps.yaml", .steps = 120});
    assert_string_equal(text_of(record, "status"), "collapsed");
    assert_between(figure_of(record, "collapse_time"), sqrt(2 * 0.5 / 10), 1);
    assert_near(figure_of(record, "escaped"), 1, 0);
    json_decref(record);
}

TEST(a_scene_with_a_formula_reports_its_error) {
    json_t *record = trial_run((trial){.scene = "incline:angle=30,friction=0.2", .steps = 60});
    const json_t *answer = json_object_get(record, "answer");
    assert_near(figure_of(answer, "expected"), 3.26795, 1e-5);
    assert_near(figure_of(answer, "error"),
                figure_of(answer, "measured") - figure_of(answer, "expected"), 0);
    json_decref(record);
}

TEST(a_run_of_one_step_or_none_has_no_mean_time) {
    for (long steps = 0; steps <= 1; steps++) {
        json_t *record = trial_run((trial){.scene = "stack:3", .steps = steps});
        assert_null_figure(record, "step_ms");
        assert_null_figure(json_object_get(record, "phase_ms"), "solve");
        assert_int_equal(json_is_real(json_object_get(record, "first_step_ms")), steps);
        json_decref(record);
    }
}

TEST(a_solver_that_is_not_rigid_has_no_residual) {
    json_t *record = trial_run((trial){.scene = "stack:3", .steps = 5, .solver = &breaking_solver});
    assert_near(figure_of(record, "contacts"), 3, 0);
    assert_null_figure(record, "residual");
    json_decref(record);
}

TEST(a_diverged_run_keeps_what_it_measured_and_saves_no_state) {
    scratch_write("state", "old");
    const run_files files = {.save_state = "state", .series = "series", .contacts = "contacts"};
    json_t *record = trial_run(
        (trial){.scene = "stack:3", .steps = 100, .solver = &breaking_solver, .files = files});
    assert_string_equal(text_of(record, "status"), "diverged");
    assert_near(figure_of(record, "steps_done"), 9, 0);
    assert_near(figure_of(record, "drift_max"), 0, 0);
    assert_true(figure_of(record, "step_ms") > 0);
    assert_null_figure(record, "jitter_linear");
    assert_file_holds("state", "old");
    assert_int_equal(scratch_file_count(), 3);
    json_decref(record);
}

TEST(a_scene_name_that_is_not_utf8_is_escaped) {
    scratch_write("caf\xe9.yaml", "format: 1\nbodies: [{shapes: [{circle: 1}]}]\n");
    json_t *record = trial_run((trial){.scene = "caf\xe9.yaml", .steps = 1});
    assert_string_equal(text_of(record, "scene"), "caf\\xe9.yaml");
    json_decref(record);
}

int main(int argc, char **argv) {
    (void)argc;
    system_start(argv[0]);
    const struct CMUnitTest tests[] = {
        scratch_test(the_record_keeps_the_released_keys_in_their_order),
        scratch_test(the_record_says_what_was_run_and_where),
        scratch_test(a_resting_stack_stands_with_warm_contacts_and_a_small_residual),
        scratch_test(a_body_in_free_fall_has_no_figure_of_contacts_and_gains_no_energy),
        scratch_test(a_box_over_the_edge_collapses_and_a_bullet_escapes),
        scratch_test(a_scene_with_a_formula_reports_its_error),
        scratch_test(a_run_of_one_step_or_none_has_no_mean_time),
        scratch_test(a_solver_that_is_not_rigid_has_no_residual),
        scratch_test(a_diverged_run_keeps_what_it_measured_and_saves_no_state),
        scratch_test(a_scene_name_that_is_not_utf8_is_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
