/* How si and pgs iterate on a frozen problem. */
#include "dynamics/simulation.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const orders[] = {"colored", "sequential", "shuffled"};
static const char *const rigid_solvers[] = {"si", "pgs"};

typedef struct frozen {
    simulation run;
    clab_problem *problem;
    size_t rows;
} frozen;

static frozen freeze_after(setup wanted, int steps, bool push_out) {
    frozen self = {.run = start(wanted)};
    advance(&self.run, steps);
    self.problem = freeze(&self.run, push_out);
    self.rows = 2 * clab_problem_point_count(self.problem);
    return self;
}

static void thaw(frozen *self) {
    clab_problem_destroy(self->problem);
    finish(&self->run);
}

static clab_solve_result solve(const frozen *self, const char *spec,
                               const clab_solve_options *options, double *impulses) {
    const clab_solver_config solver = config_of(&self->run, spec);
    clab_solve_result result;
    assert_ok(clab_problem_solve(self->problem, &solver, options, impulses, &result, &error));
    return result;
}

typedef struct history {
    size_t rows;
    double *impulses;
} history;

static bool remember(void *context, const clab_iterate *iterate) {
    const history *self = context;
    memcpy(self->impulses + (size_t)iterate->iteration * self->rows, iterate->impulses,
           self->rows * sizeof(double));
    return true;
}

/* The start and every iterate, for free(). */
static double *iterates_of(const frozen *self, const char *spec, int iterations,
                           clab_execution execution) {
    history seen = {self->rows, calloc((size_t)(iterations + 1) * self->rows, sizeof(double))};
    const clab_solve_options options = {
        sizeof options, execution, 1, 0, iterations, remember, &seen, 0, CLAB_MEASURE_RESIDUAL};
    assert_int_equal(solve(self, spec, &options, NULL).iterations, iterations);
    return seen.impulses;
}

static const clab_execution IN_DOUBLE = {1, CLAB_F64, CLAB_ISA_AUTO};

static void assert_all_near(const double *values, const double *expected, size_t count,
                            double tolerance) {
    for (size_t i = 0; i < count; i++)
        assert_near(values[i], expected[i], tolerance);
}

/* Overlapping boxes and discs of unequal mass, on a plank that has more contacts than colours. */
static void build_slippery_heap(scene_builder *builder) {
    builder_add_static(builder, 0, -1, with_friction(clab_box(50, 2), 0));
    builder_add_dynamic(builder, 0, 0.24, with_friction(clab_box(40, 0.5), 0));
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 30; i++) {
            clab_shape_def shape = with_friction(i % 3 ? clab_box(1, 1) : clab_circle(0.5), 0);
            shape.density = 1 + (i + row) % 4;
            const clab_vec2 place = {0.99 * i + 0.3 * row - 15, 0.97 * (row + 1)};
            builder_add(builder, (clab_body_def){.position = place, .angle = 0.01 * (i % 2)},
                        shape);
        }
    }
}

static void assert_same_iterates(const frozen *self, const char *first, const char *second) {
    enum { ITERATIONS = 20 };
    double *expected = iterates_of(self, first, ITERATIONS, IN_DOUBLE);
    double *found = iterates_of(self, second, ITERATIONS, IN_DOUBLE);
    assert_all_near(found, expected, (ITERATIONS + 1) * self->rows, 1e-11);
    assert_memory_not_equal(found, found + ITERATIONS * self->rows, self->rows * sizeof *found);
    free(expected);
    free(found);
}

TEST(without_friction_si_and_pgs_give_the_same_iterates) {
    frozen heap = freeze_after((setup){.build = build_slippery_heap}, 2, true);
    assert_true(heap.rows > 400);
    for (size_t i = 0; i < 2 * CLAB_COUNT_OF(orders); i++) {
        char specs[2][64];
        for (int k = 0; k < 2; k++)
            snprintf(specs[k], sizeof specs[k], "%s:order=%s,warm_start=%s", rigid_solvers[k],
                     orders[i / 2], i % 2 ? "true" : "false");
        assert_same_iterates(&heap, specs[0], specs[1]);
    }
    thaw(&heap);
}

/* Both then solve a point's normal row and its friction row in turn. */
TEST(with_split_friction_they_do_so_with_friction_too) {
    frozen medley = freeze_after((setup){.build = build_medley}, 40, true);
    assert_same_iterates(&medley, "si:friction=split", "pgs");
    thaw(&medley);
}

static double mass_ratio;

static void build_two_discs(scene_builder *builder) {
    clab_shape_def disc = with_friction(clab_circle(0.5), 0);
    disc.density = 4 / M_PI;
    builder_add_ground(builder, 10);
    builder_add_dynamic(builder, 0, 0.5, disc);
    disc.density *= mass_ratio;
    builder_add_dynamic(builder, 0, 1.5, disc);
}

static void assert_rate(const frozen *discs, const char *spec, int sweeps) {
    const double weight = (1 + mass_ratio) * 10 * DT;
    double *iterates = iterates_of(discs, spec, sweeps, IN_DOUBLE);
    for (int sweep = 1; sweep <= sweeps; sweep++) {
        const double *impulses = iterates + 4 * sweep;
        const double shortfall = 1 - fmax(impulses[0], impulses[2]) / weight;
        assert_near(shortfall, pow(mass_ratio / (mass_ratio + 1), sweep), 1e-9);
        assert_int_equal(shortfall <= 0.01, sweep == sweeps);
    }
    free(iterates);
}

TEST(two_stacked_bodies_converge_by_r_over_r_plus_1_in_each_sweep) {
    static const int sweeps_to_one_per_cent[] = {7, 49, 463, 4608};
    static const char *const specs[] = {"si", "si:order=sequential", "pgs", "pgs:order=sequential"};
    for (int power = 0; power < 4; power++) {
        mass_ratio = pow(10, power);
        frozen discs =
            freeze_after((setup){.build = build_two_discs, .precision = CLAB_F64}, 0, false);
        assert_int_equal(discs.rows, 4);
        for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++)
            assert_rate(&discs, specs[i], sweeps_to_one_per_cent[power]);
        thaw(&discs);
    }
}

/* With all twenty points closed, the column's slowest bending takes some 40,000 sweeps. */
TEST(si_and_pgs_solve_a_frozen_stack_warm_and_cold) {
    static const char *const specs[] = {"si", "si-cold", "pgs", "pgs:warm_start=false"};
    static const int steps[] = {0, 59};
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.max_iterations = 100000;
    for (size_t at = 0; at < CLAB_COUNT_OF(steps); at++) {
        frozen stack = freeze_after((setup){.scene = "stack:10"}, steps[at], false);
        double impulses[40];
        for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
            const clab_solve_result result = solve(&stack, specs[i], &options, impulses);
            double residual = NAN;
            assert_ok(clab_problem_residual(stack.problem, impulses, &residual, &error));
            assert_true(result.converged);
            assert_between(residual, 0, 1e-8);
        }
        thaw(&stack);
    }
}

static void assert_step_is_its_frozen_problem(const char *spec, clab_precision precision) {
    enum { ITERATIONS = 30 };
    frozen medley = freeze_after(
        (setup){.build = build_medley, .solver = spec, .precision = precision}, 40, true);
    double *iterates =
        iterates_of(&medley, spec, ITERATIONS, (clab_execution){1, precision, CLAB_ISA_AUTO});
    const double *solved = iterates + ITERATIONS * medley.rows;
    const clab_contacts *contacts = contacts_of(&medley.run);
    const double tolerance = precision == CLAB_F64 ? 1e-11 : 1e-4;
    assert_int_equal(2 * contacts->point_count, medley.rows);
    for (size_t p = 0; p < contacts->point_count; p++) {
        assert_near(solved[2 * p], contacts->normal_impulse[p], tolerance);
        assert_near(solved[2 * p + 1], contacts->tangent_impulse[p], tolerance);
    }
    free(iterates);
    thaw(&medley);
}

TEST(a_steps_impulses_are_those_of_solving_its_frozen_problem) {
    static const char *const specs[] = {
        "si",  "si-cold",       "si:order=sequential", "si:order=shuffled", "si:margin=0.02",
        "pgs", "pgs:omega=1.3", "pgs:order=shuffled",  "si:friction=split"};
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
        assert_step_is_its_frozen_problem(specs[i], CLAB_F64);
        assert_step_is_its_frozen_problem(specs[i], CLAB_F32);
    }
}

TEST(freezing_a_step_does_not_change_it) {
    frozen medley = freeze_after((setup){.build = build_medley}, 20, false);
    advance(&medley.run, 9);
    assert_int_equal(clab_world_hash(medley.run.world),
                     hash_after((setup){.build = build_medley}, 30));
    thaw(&medley);
}

TEST(iterates_do_not_depend_on_threads_or_instruction_set) {
    enum { ITERATIONS = 3 };
    frozen pyramid = freeze_after((setup){.scene = "pyramid:45"}, 1, false);
    for (size_t i = 0; i < CLAB_COUNT_OF(rigid_solvers); i++) {
        double *alone = iterates_of(&pyramid, rigid_solvers[i], ITERATIONS, IN_DOUBLE);
        double *shared = iterates_of(&pyramid, rigid_solvers[i], ITERATIONS,
                                     (clab_execution){3, CLAB_F64, CLAB_ISA_BASELINE});
        assert_all_near(shared, alone, (ITERATIONS + 1) * pyramid.rows, 0);
        free(alone);
        free(shared);
    }
    thaw(&pyramid);
}

/* For two discs, Young's best factor is 2 / (1 + sqrt(1 - R/(R+1))), and the rate is 1 less. */
TEST(over_relaxation_speeds_pgs_up_as_theory_says) {
    mass_ratio = 99;
    frozen discs = freeze_after((setup){.build = build_two_discs}, 0, false);
    const int plain = solve(&discs, "pgs", NULL, NULL).iterations;
    const int best = solve(&discs, "pgs:omega=1.81818", NULL, NULL).iterations;
    assert_between((double)plain / best, 0.7 * log(0.81818) / log(0.99), log(0.81818) / log(0.99));
    assert_true(solve(&discs, "pgs:omega=0.5", NULL, NULL).iterations > 2 * plain);
    thaw(&discs);
}

static bool stop_at_five(void *context, const clab_iterate *iterate) {
    assert_int_equal(iterate->iteration, (*(int *)context)++);
    return iterate->iteration < 5;
}

TEST(the_observer_and_the_iteration_limit_stop_a_solve) {
    frozen stack = freeze_after((setup){.scene = "stack:10"}, 0, false);
    int calls = 0;
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.observer = stop_at_five;
    options.context = &calls;
    const clab_solve_result stopped = solve(&stack, "si", &options, NULL);
    assert_int_equal(stopped.iterations, 5);
    assert_false(stopped.converged);
    calls = options.max_iterations = 0;
    assert_near(solve(&stack, "pgs", &options, NULL).residual, 10 * DT, 1e-6);
    assert_int_equal(calls, 1);
    thaw(&stack);
}

TEST(a_problem_without_contacts_is_solved_at_once) {
    frozen falling = freeze_after((setup){.scene = "bounce"}, 0, true);
    assert_int_equal(falling.rows, 0);
    for (size_t i = 0; i < CLAB_COUNT_OF(rigid_solvers); i++) {
        const clab_solve_result result = solve(&falling, rigid_solvers[i], NULL, NULL);
        assert_true(result.converged);
        assert_int_equal(result.iterations, 0);
    }
    thaw(&falling);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_friction_si_and_pgs_give_the_same_iterates),
        cmocka_unit_test(with_split_friction_they_do_so_with_friction_too),
        cmocka_unit_test(two_stacked_bodies_converge_by_r_over_r_plus_1_in_each_sweep),
        cmocka_unit_test(si_and_pgs_solve_a_frozen_stack_warm_and_cold),
        cmocka_unit_test(a_steps_impulses_are_those_of_solving_its_frozen_problem),
        cmocka_unit_test(freezing_a_step_does_not_change_it),
        cmocka_unit_test(iterates_do_not_depend_on_threads_or_instruction_set),
        cmocka_unit_test(over_relaxation_speeds_pgs_up_as_theory_says),
        cmocka_unit_test(the_observer_and_the_iteration_limit_stop_a_solve),
        cmocka_unit_test(a_problem_without_contacts_is_solved_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
