/* What a search may try, and what descriptors may declare. */
#include "common/random.h"
#include "testing.h"
#include "tune/space.h"

static clab_registry *registry;

static tune_space space_for(const char *spec) {
    clab_solver_config config;
    assert_ok(clab_registry_find_solver(registry, spec, &config, &error));
    return space_of(registry, &config, spec);
}

static bool searches(const tune_space *space, const char *name) {
    for (size_t i = 0; i < space->count; i++)
        if (space->dimensions[i].parameter == clab_solver_parameter(space->start.solver, name))
            return true;
    return false;
}

TEST(every_setting_drawn_is_in_range_and_reads_back_from_its_spec) {
    clab_random random = {1};
    for (size_t solver = 0; clab_registry_solver(registry, solver); solver++) {
        const tune_space space = space_for(clab_registry_solver(registry, solver)->name);
        assert_true(space.count > 0);
        for (int draw = 0; draw < 100; draw++) {
            clab_solver_config setting = space.start, read;
            for (const dimension *along = space.dimensions; along < space.dimensions + space.count;
                 along++) {
                const double value =
                    space_value(&space, along, clab_random_uniform(&random, -0.1, 1.1));
                assert_between(value, along->low, along->high);
                if (!space_is_nominal(&space, along))
                    assert_near(space_value(&space, along, space_place(along, value)), value, 0);
                setting.values[along->parameter] = value;
            }
            assert_ok(
                clab_registry_find_solver(registry, space_spec(&setting).text, &read, &error));
            assert_memory_equal(read.values, setting.values, sizeof read.values);
        }
    }
}

TEST(what_a_spec_or_a_preset_gives_stays_fixed_but_for_a_presets_work) {
    const tune_space given = space_for("soft:substeps=4,hertz=50");
    assert_int_equal(given.work.parameter, CLAB_NO_PARAMETER);
    assert_true(!searches(&given, "hertz") && searches(&given, "damping"));
    const tune_space preset = space_for("soft-stiff");
    assert_int_equal(preset.work.parameter, clab_solver_parameter(preset.start.solver, "substeps"));
    assert_true(!searches(&preset, "settle") && searches(&preset, "margin"));
}

TEST(a_limit_of_size_is_not_taken_for_the_work) {
    assert_int_equal(space_for("lemke").work.parameter, CLAB_NO_PARAMETER);
}

TEST(an_end_of_the_range_is_an_edge_only_if_the_parameter_could_go_on) {
    const tune_space space = space_for("si:max_push=1,margin=0,keep=0,friction=split");
    clab_solver_config setting = space.start;
    const dimension *slop = &space.dimensions[0];
    assert_false(space_on_edge(&space, slop, &setting));
    setting.values[slop->parameter] = slop->high;
    assert_true(space_on_edge(&space, slop, &setting));
    setting.values[slop->parameter] = 0;
    assert_false(space_on_edge(&space, slop, &setting));
}

static void assert_descriptor_refused(clab_solver solver, const char *cause) {
    clab_error error;
    solver.name = "mine";
    assert_int_equal(clab_registry_add_solver(registry, &solver, &error), CLAB_INVALID);
    assert_non_null(strstr(error.message, cause));
}

TEST(a_descriptor_that_declares_nonsense_is_refused) {
    static const struct {
        clab_tunable range;
        const char *cause;
    } wrong[] = {{{"slope", 0, 1, CLAB_SCALE_LOG}, "no parameter 'slope'"},
                 {{"slop", 1, 0, CLAB_SCALE_LOG}, "must rise"},
                 {{"friction", 0, 2, CLAB_SCALE_LINEAR}, "within 0 to 1"},
                 {{"iterations", 1, 2.5, CLAB_SCALE_LINEAR}, "whole numbers"}};
    clab_solver solver = *space_for("si").start.solver;
    solver.tunable_count = 1;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        solver.tunables = &wrong[i].range;
        assert_descriptor_refused(solver, wrong[i].cause);
    }
    solver.work = "slop";
    assert_descriptor_refused(solver, "whole-number");
}

TEST(a_descriptor_of_the_first_release_has_its_first_whole_number_as_its_work) {
    clab_solver old = *space_for("lemke").start.solver;
    old.size = offsetof(clab_solver, capabilities);
    assert_int_equal(clab_solver_work(&old), 0);
    assert_null(clab_solver_tunable(&old, 0));
    assert_int_equal(clab_solver_capabilities(&old), CLAB_STEPS_SCENES | CLAB_SOLVES_PROBLEMS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_drawn_is_in_range_and_reads_back_from_its_spec),
        cmocka_unit_test(what_a_spec_or_a_preset_gives_stays_fixed_but_for_a_presets_work),
        cmocka_unit_test(a_limit_of_size_is_not_taken_for_the_work),
        cmocka_unit_test(an_end_of_the_range_is_an_edge_only_if_the_parameter_could_go_on),
        cmocka_unit_test(a_descriptor_that_declares_nonsense_is_refused),
        cmocka_unit_test(a_descriptor_of_the_first_release_has_its_first_whole_number_as_its_work),
    };
    if (clab_registry_create(&registry, NULL) != CLAB_OK)
        return 1;
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    clab_registry_destroy(registry);
    return failed;
}
