/* The conformance cases, on every solver, and on solvers that should fail them. */
#include "cases/cases.h"
#include "dynamics/plug_ins.h"
#include "dynamics/simulation.h"
#include "metrics/metrics.h"

static const physics_case *case_named(const char *name) {
    size_t i = 0;
    while (case_at(i) && strcmp(case_at(i)->name, name) != 0)
        i++;
    assert_non_null(case_at(i));
    return case_at(i);
}

static case_result check(const physics_case *which, const clab_solver *solver,
                         const char *parameters, const clab_world_options *options) {
    clab_solver_config config;
    case_result result;
    assert_ok(clab_solver_configure(solver, parameters, &config, &error));
    assert_ok(case_check(which, &config, options, &result, &error));
    return result;
}

/* Over every narrowphase and precision. */
static int count_verdicts(const clab_registry *registry, const physics_case *which,
                          const clab_solver *solver, case_verdict wanted) {
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    int count = 0;
    for (size_t i = 0; (options.narrowphase = clab_registry_narrowphase(registry, i / 2)); i++) {
        options.execution.precision = i % 2 ? CLAB_F64 : CLAB_F32;
        const case_result result = check(which, solver, NULL, &options);
        count += result.verdict == wanted;
        if (result.verdict == CASE_FAILED)
            print_error("%s, %s, %s, f%d: %g, not %g +- %g %s\n", which->name, solver->name,
                        options.narrowphase->name, i % 2 ? 64 : 32, result.measured,
                        result.expected, result.tolerance, which->unit);
    }
    return count;
}

TEST(every_solver_passes_every_case_or_has_its_reason) {
    clab_registry *registry = NULL;
    assert_ok(clab_registry_create(&registry, &error));
    int failures = 0;
    for (size_t s = 0; clab_registry_solver(registry, s); s++)
        for (size_t i = 0; case_at(i); i++)
            failures += count_verdicts(registry, case_at(i), clab_registry_solver(registry, s),
                                       CASE_FAILED);
    clab_registry_destroy(registry);
    assert_int_equal(failures, 0);
}

static const clab_solver *solver_named(const clab_registry *registry, const char *name) {
    size_t i = 0;
    while (solver_name_at(i) && strcmp(solver_name_at(i), name) != 0)
        i++;
    assert_non_null(solver_name_at(i));
    return clab_registry_solver(registry, i);
}

static case_result check_spec(const char *name, const char *solver, const char *parameters) {
    clab_registry *registry = NULL;
    assert_ok(clab_registry_create(&registry, &error));
    const case_result result =
        check(case_named(name), solver_named(registry, solver), parameters, NULL);
    clab_registry_destroy(registry);
    return result;
}

static int count_failures(const clab_solver_config *config) {
    int failures = 0;
    for (size_t i = 0; case_at(i); i++) {
        case_result result;
        assert_ok(case_check(case_at(i), config, NULL, &result, &error));
        failures += result.verdict == CASE_FAILED;
    }
    return failures;
}

TEST(honest_solvers_at_small_work_fail_nothing) {
    static const char *const specs[][2] = {{"si", "iterations=1"},   {"si-cold", "iterations=4"},
                                           {"nncg", "iterations=4"}, {"apgd", "iterations=8"},
                                           {"soft", "substeps=2"},   {"xpbd", "substeps=2"}};
    clab_registry *registry = NULL;
    assert_ok(clab_registry_create(&registry, &error));
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
        clab_solver_config config;
        assert_ok(clab_solver_configure(solver_named(registry, specs[i][0]), specs[i][1], &config,
                                        &error));
        config.name = "a-rival";
        assert_int_equal(count_failures(&config), 0);
    }
    clab_registry_destroy(registry);
}

TEST(a_limit_is_excused_only_while_easing_it_helps) {
    static const struct {
        const char *name, *solver, *parameters;
        case_verdict verdict;
    } trials[] = {
        {"heavy-load-sag", "nncg", "iterations=4", CASE_EXCUSED},
        {"heavy-load-sag", "xpbd", "compliance=1e-3", CASE_FAILED},
        {"near-miss", "si", "margin=0.05", CASE_EXCUSED},
        {"near-miss", "si", "margin=0.06", CASE_FAILED},
        {"near-miss", "soft", "margin=1", CASE_FAILED},
        {"seam-catch", "si", "margin=0.06", CASE_FAILED},
        {"dead-ball", "si", NULL, CASE_PASSED},
        {"dead-ball", "soft", NULL, CASE_PASSED},
        {"dead-ball", "si", "max_push=3", CASE_FAILED},
        {"dead-ball", "avbd", NULL, CASE_EXCUSED},
        {"weighted-wheel", "si", NULL, CASE_PASSED},
        {"weighted-wheel", "xpbd", NULL, CASE_EXCUSED},
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(trials); i++)
        assert_int_equal(check_spec(trials[i].name, trials[i].solver, trials[i].parameters).verdict,
                         trials[i].verdict);
}

TEST(an_outside_solver_with_another_integrator_passes) {
    assert_int_equal(count_failures(&(clab_solver_config){"plain", &plain_solver, {0}}), 0);
}

enum { DRAG, SPIN_DRAG, LIFT, BLOW_UP, REFUSE, STAND_STILL, CONTACT_DRAG, FREEZE };

/* The tricks that make a heap look steady. They act only where there are contacts. */
static void steady_wrongly(int fault, const clab_bodies *bodies, const clab_contacts *contacts) {
    const size_t last = bodies->count - 1;
    const bool frozen = fault == FREEZE && hypot(bodies->vx[last], bodies->vy[last]) < 1e-3;
    const double kept = frozen ? 0 : (fault == CONTACT_DRAG ? 0.999 : 1);
    if (contacts->count == 0)
        return;
    bodies->vx[last] *= kept;
    bodies->omega[last] *= kept;
}

/* The plain solver with the fault that `state` points at. */
static clab_status step_wrongly(void *state, clab_step *step, clab_error *error) {
    const int fault = *(const int *)state;
    const clab_bodies *bodies = clab_step_bodies(step);
    const size_t last = bodies->count - 1;
    if (fault == REFUSE)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "not today");
    if (fault == STAND_STILL)
        return CLAB_OK;
    const clab_contacts *contacts = NULL;
    CLAB_TRY(plain_solver.step(NULL, step, error));
    CLAB_TRY(clab_step_contacts(step, &contacts, error));
    steady_wrongly(fault, bodies, contacts);
    bodies->vx[last] *= fault == DRAG ? 0.999 : 1;
    bodies->omega[last] *= fault == SPIN_DRAG ? 0.99 : 1;
    bodies->vy[last] += fault == LIFT ? 1e-3 : 0;
    bodies->x[last] += fault == BLOW_UP ? NAN : 0;
    return CLAB_OK;
}

static clab_status create_wrong(const clab_solver_setup *given, clab_solver_needs *needs,
                                void **state, clab_error *error) {
    static int fault;
    fault = (int)given->values[0];
    *state = &fault;
    return plain_solver.create(given, needs, NULL, error);
}

static clab_status check_fault(const char *name, int fault, case_result *result,
                               clab_error *error) {
    static const clab_solver wrong = {.create = create_wrong, .step = step_wrongly};
    const clab_solver_config config = {"wrong", &wrong, {fault}};
    return case_check(case_named(name), &config, NULL, result, error);
}

TEST(a_slight_fault_fails_its_case) {
    static const struct {
        const char *name;
        int fault;
    } faults[] = {{"momentum", DRAG},     {"roll", DRAG},
                  {"seam-catch", DRAG},   {"angular-momentum", SPIN_DRAG},
                  {"fall-speed", LIFT},   {"slope-slides", DRAG},
                  {"finite", BLOW_UP},    {"fall-distance", STAND_STILL},
                  {"roll", CONTACT_DRAG}, {"weighted-wheel", CONTACT_DRAG},
                  {"slow-roll", FREEZE}};
    for (size_t i = 0; i < CLAB_COUNT_OF(faults); i++) {
        case_result result;
        assert_ok(check_fault(faults[i].name, faults[i].fault, &result, &error));
        assert_int_equal(result.verdict, CASE_FAILED);
        assert_int_equal(isnan(result.measured) != 0, faults[i].fault == BLOW_UP);
    }
}

TEST(a_case_demands_what_its_scene_does) {
    for (size_t i = 0; case_at(i); i++) {
        if (!case_at(i)->build) {
            assert_int_equal(case_at(i)->demands & CASE_DEMANDS, 0);
            continue;
        }
        simulation run = start((setup){.build = case_at(i)->build});
        assert_int_equal(clab_scene_demands(run.opened.scene), case_at(i)->demands);
        assert_int_equal(case_at(i)->demands & ~(uint64_t)CASE_DEMANDS, 0);
        finish(&run);
    }
}

TEST(a_solver_without_joints_is_spared_their_cases) {
    for (size_t i = 0; case_at(i); i++)
        if (case_at(i)->demands & CLAB_TAKES_JOINTS)
            assert_int_equal(check(case_at(i), &plain_solver, NULL, NULL).verdict,
                             CASE_NOT_APPLICABLE);
}

TEST(so_is_a_narrowphase_without_round_shapes) {
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.narrowphase = &disc_narrowphase;
    assert_int_equal(check(case_named("chain-box-hop"), &plain_solver, NULL, &options).verdict,
                     CASE_NOT_APPLICABLE);
}

TEST(a_solver_that_refuses_gives_an_error_and_no_verdict) {
    case_result result;
    assert_refused(check_fault("roll", REFUSE, &result, &error), CLAB_UNSUPPORTED,
                   "case roll: not today");
}

TEST(a_wide_margin_shows_in_the_near_miss) {
    simulation run = start((setup){.scene = "stack:1"});
    const clab_solver *si = solver_named(run.registry, "si");
    const case_result result = check(case_named("near-miss"), si, "margin=0.02", NULL);
    assert_between(result.measured, 0.01, 2);
    assert_int_equal(result.verdict, CASE_EXCUSED);
    finish(&run);
}

TEST(without_a_margin_the_position_solvers_let_the_near_miss_by) {
    simulation run = start((setup){.scene = "stack:1"});
    for (int i = 0; i < 2; i++) {
        const clab_solver *solver = solver_named(run.registry, i ? "xpbd" : "ngs");
        assert_int_equal(check(case_named("near-miss"), solver, "margin=0", NULL).verdict,
                         CASE_PASSED);
    }
    finish(&run);
}

TEST(more_sweeps_hold_the_heavy_load_as_its_excuse_says) {
    simulation run = start((setup){.scene = "stack:1"});
    for (int i = 0; i < 2; i++) {
        const clab_solver *solver = solver_named(run.registry, i ? "pgs" : "si");
        assert_int_equal(
            check(case_named("heavy-load-sag"), solver, "iterations=100", NULL).verdict,
            CASE_PASSED);
    }
    finish(&run);
}

TEST(the_metrics_show_a_load_that_sinks) {
    enum { STEPS = 600 };
    simulation run =
        start((setup){.build = case_named("heavy-load-sag")->build, .solver = "si-cold"});
    const metrics_plan plan = {.scene = run.opened.scene, .stands = true, .steps = STEPS, .dt = DT};
    metrics *watch = NULL;
    assert_ok(metrics_create(&plan, run.bodies, &watch, &error));
    for (int step = 0; step < STEPS; step++) {
        advance(&run, 1);
        assert_ok(
            metrics_observe(watch, run.bodies, clab_world_statistics(run.world)->time, &error));
    }
    const metrics_summary summary = metrics_summarise(watch);
    assert_between(summary.drift.sag, 0.05, INFINITY);
    assert_between(summary.collapse_time, 0, STEPS * DT);
    metrics_destroy(watch);
    finish(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_solver_passes_every_case_or_has_its_reason),
        cmocka_unit_test(honest_solvers_at_small_work_fail_nothing),
        cmocka_unit_test(a_limit_is_excused_only_while_easing_it_helps),
        cmocka_unit_test(an_outside_solver_with_another_integrator_passes),
        cmocka_unit_test(a_slight_fault_fails_its_case),
        cmocka_unit_test(a_case_demands_what_its_scene_does),
        cmocka_unit_test(a_solver_without_joints_is_spared_their_cases),
        cmocka_unit_test(so_is_a_narrowphase_without_round_shapes),
        cmocka_unit_test(a_solver_that_refuses_gives_an_error_and_no_verdict),
        cmocka_unit_test(a_wide_margin_shows_in_the_near_miss),
        cmocka_unit_test(without_a_margin_the_position_solvers_let_the_near_miss_by),
        cmocka_unit_test(more_sweeps_hold_the_heavy_load_as_its_excuse_says),
        cmocka_unit_test(the_metrics_show_a_load_that_sinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
