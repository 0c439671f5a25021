/* The engine interface and the loader, with a module that knows the public headers only. */
#include "base/fields.h"
#include "common/clock.h"
#include "dynamics/simulation.h"
#include "plugins/peers.h"
#include "run/run.h"

static clab_registry *registry;
static const clab_solver *fake;

static int load_fake(void **state __attribute__((unused))) {
    clab_solver_config config;
    assert_ok(clab_registry_create(&registry, &error));
    assert_ok(plugin_load(registry, FAKE_ENGINE, &error));
    assert_ok(clab_registry_find_solver(registry, "fake", &config, &error));
    fake = config.solver;
    return 0;
}

static int unload_fake(void **state __attribute__((unused))) {
    clab_registry_destroy(registry);
    return 0;
}

static void build_overlapping_boxes(scene_builder *builder) {
    builder_add_dynamic(builder, 0, 0, clab_box(2, 1));
    builder_add_dynamic(builder, 0.5, 0, clab_box(2, 1));
}

static simulation start_fake(const char *spec) {
    return start(
        (setup){.build = build_overlapping_boxes, .plug_in = fake, .solver = spec, .threads = 2});
}

TEST(a_force_reaches_the_engine_for_one_step_and_its_bodies_come_back) {
    simulation run = start_fake("fake");
    for (int i = 0; i < 2; i++)
        assert_ok(clab_world_apply_force(run.world, 0, (clab_vec2){60, 0}, 0, &error));
    advance(&run, 60);
    assert_near(run.bodies->vx[0], 1, 1e-12);
    assert_near(run.bodies->x[0], 1, 1e-12);
    assert_near(clab_world_statistics(run.world)->time, 1, 1e-12);
    finish(&run);
}

/* A sleep lasts at least as long as asked, so this holds on a machine of any speed. */
TEST(reading_is_outside_the_time_of_the_step) {
    simulation run = start_fake("fake:read_seconds=0.02");
    const double began = clab_now();
    advance(&run, 1);
    const double whole = clab_now() - began;
    assert_between(clab_world_statistics(run.world)->seconds, 0, whole - 0.02);
    finish(&run);
}

TEST(the_core_finds_no_contacts_and_refuses_what_needs_them) {
    simulation run = start_fake("fake");
    const clab_contacts *contacts = NULL;
    clab_problem *problem = NULL;
    unsigned char bytes[1024] = {0};
    clab_world *world = run.world;
    assert_refused(clab_world_collide(world, &error), CLAB_UNSUPPORTED, "whole engine");
    assert_refused(clab_world_contacts(world, &contacts, &error), CLAB_UNSUPPORTED, "whole engine");
    assert_refused(clab_world_freeze(world, DT, false, &problem, &error), CLAB_UNSUPPORTED,
                   "freeze");
    assert_refused(clab_world_save(world, bytes, sizeof bytes, &error), CLAB_UNSUPPORTED, "save");
    assert_refused(clab_world_restore(world, bytes, sizeof bytes, &error), CLAB_UNSUPPORTED,
                   "restore");
    advance(&run, 1);
    assert_int_equal(clab_world_statistics(world)->pairs, 0);
    finish(&run);
}

TEST(an_engine_that_runs_away_has_diverged) {
    simulation run = start_fake("fake");
    assert_ok(clab_world_apply_force(run.world, 0, (clab_vec2){1e12, 0}, 0, &error));
    assert_refused(clab_world_step(run.world, DT, &error), CLAB_DIVERGED, "diverged");
    finish(&run);
}

TEST(a_record_has_null_for_what_the_engine_does_not_tell) {
    static const char *const unknown[] = {"narrowphase", "isa", "contacts", "residual",
                                          "warm_hit_rate"};
    simulation run = start_fake("fake");
    run_request request = {.scenario = &run.opened,
                           .solver = config_of(&run, "fake"),
                           .options = CLAB_WORLD_DEFAULTS,
                           .steps = 3,
                           .dt = DT};
    request.options.narrowphase = &clab_narrowphase_sat;
    request.options.execution.threads = 2;
    json_t *record = NULL;
    assert_ok(run_measure(&request, &record, &error));
    for (size_t i = 0; i < CLAB_COUNT_OF(unknown); i++)
        assert_true(json_is_null(json_object_get(record, unknown[i])));
    const json_t *phases = json_object_get(record, "phase_ms");
    assert_true(json_is_null(json_object_get(phases, "solve")));
    assert_near(field_number(phases, "integrate"), 250, 1e-9);
    assert_string_equal(field_text(record, "precision"), "f64");
    assert_near(field_number(record, "threads"), 1, 0);
    json_decref(record);
    finish(&run);
}

TEST(an_incomplete_engine_is_refused) {
    clab_engine engine = *fake->engine;
    clab_solver solver = *fake;
    solver.name = "blind";
    solver.engine = &engine;
    engine.read = NULL;
    assert_refused(clab_registry_add_solver(registry, &solver, &error), CLAB_INVALID, "lacks");
}

TEST(a_descriptor_that_ends_before_the_engine_is_no_engine) {
    clab_solver solver = *fake;
    solver.size = offsetof(clab_solver, engine);
    assert_null(clab_solver_engine(&solver));
}

TEST(a_module_that_cannot_be_used_is_refused_with_the_cause) {
    assert_refused(plugin_load(registry, FUTURE_MODULE, &error), CLAB_UNSUPPORTED,
                   "interface version 2, and this program has 1");
    assert_refused(plugin_load(registry, FAKE_ENGINE, &error), CLAB_INVALID, "fake is taken");
    assert_refused(plugin_load(registry, "absent.so", &error), CLAB_IO, "'absent.so': No such");
    assert_refused(plugin_load(registry, NO_MODULE, &error), CLAB_INVALID, "ELF");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_force_reaches_the_engine_for_one_step_and_its_bodies_come_back),
        cmocka_unit_test(reading_is_outside_the_time_of_the_step),
        cmocka_unit_test(the_core_finds_no_contacts_and_refuses_what_needs_them),
        cmocka_unit_test(an_engine_that_runs_away_has_diverged),
        cmocka_unit_test(a_record_has_null_for_what_the_engine_does_not_tell),
        cmocka_unit_test(an_incomplete_engine_is_refused),
        cmocka_unit_test(a_descriptor_that_ends_before_the_engine_is_no_engine),
        cmocka_unit_test(a_module_that_cannot_be_used_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, load_fake, unload_fake);
}
