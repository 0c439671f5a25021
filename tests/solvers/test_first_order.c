/* si, pgs, jacobi, nncg and apgd on bare matrices, and what sets the last three apart. */
#include "common/random.h"
#include "dynamics/matrix.h"
#include "dynamics/simulation.h"

#include <stdlib.h>

static const char *const specs[] = {
    "si", "si:friction=split", "pgs", "pgs:omega=1.2", "jacobi", "nncg", "apgd", "apgd:decay=0.9"};

static clab_solve_result solve_with(const clab_problem *problem, const char *spec,
                                    clab_solve_options options, double *impulses) {
    clab_registry *registry = NULL;
    clab_solver_config solver;
    clab_solve_result result;
    assert_ok(clab_registry_create(&registry, &error));
    assert_ok(clab_registry_find_solver(registry, spec, &solver, &error));
    assert_ok(clab_problem_solve(problem, &solver, &options, impulses, &result, &error));
    clab_registry_destroy(registry);
    return result;
}

/* Returns the iterations that it took. */
static int converge(const clab_problem *problem, const char *spec, double *impulses) {
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.max_iterations = 100000;
    const clab_solve_result result = solve_with(problem, spec, options, impulses);
    if (!result.converged)
        fail_msg("%s stopped at a residual of %g", spec, result.residual);
    return result.iterations;
}

static void assert_all_near(const double *values, const double *expected, size_t count,
                            double tolerance) {
    for (size_t i = 0; i < count; i++)
        assert_near(values[i], expected[i], tolerance);
}

enum { POINTS = 9, ROWS = 2 * POINTS };

/* A chain of points with a dominant diagonal, which is not quite symmetric. */
typedef struct chain {
    size_t first[POINTS + 1];
    int32_t columns[3 * POINTS];
    double blocks[3 * POINTS][4];
    double q[ROWS], friction[POINTS], answer[ROWS];
} chain;

static void link_chain(chain *self, clab_random *random) {
    size_t k = 0;
    for (int row = 0; row < POINTS; row++) {
        for (int column = row > 0 ? row - 1 : 0; column <= row + 1 && column < POINTS; column++) {
            const double own[4] = {2, 0.3, 0.3, 3};
            const double other[4] = {-0.6, 0.1, 0.1, 0.5};
            for (int i = 0; i < 4; i++)
                self->blocks[k][i] =
                    (column == row ? own[i] : other[i]) + clab_random_uniform(random, -0.01, 0.01);
            self->columns[k++] = column;
        }
        self->first[row + 1] = k;
    }
}

/* Each point is chosen to part, stick or slide, and q follows from that. */
static clab_problem *plant_answer(chain *self, uint64_t seed, bool warm) {
    clab_random random = {seed};
    double velocities[ROWS] = {0};
    *self = (chain){0};
    link_chain(self, &random);
    for (size_t p = 0; p < POINTS; p++) {
        const double normal = clab_random_uniform(&random, 0.1, 1);
        const double slip = clab_random_uniform(&random, -1, 1);
        const double bound = normal * (self->friction[p] = clab_random_uniform(&random, 0, 0.8));
        const double states[3][4] = {{0, 0, normal, slip},
                                     {normal, slip * bound, 0, 0},
                                     {normal, -copysign(bound, slip), 0, slip}};
        const double *state = states[clab_random_below(&random, 3)];
        memcpy(self->answer + 2 * p, state, 2 * sizeof *state);
        memcpy(velocities + 2 * p, state + 2, 2 * sizeof *state);
    }
    const clab_matrix matrix = {POINTS, self->first, self->columns, (const double *)self->blocks};
    clab_matrix_multiply(&matrix, 2, self->answer, self->q);
    for (size_t i = 0; i < ROWS; i++)
        self->q[i] = velocities[i] - self->q[i];
    clab_problem *problem = NULL;
    assert_ok(clab_problem_create(&matrix, self->q, self->friction, warm ? self->answer : NULL,
                                  &problem, &error));
    return problem;
}

TEST(each_finds_the_answer_planted_in_an_unsymmetric_matrix) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        chain planted;
        clab_problem *problem = plant_answer(&planted, seed, false);
        for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
            double impulses[ROWS];
            converge(problem, specs[i], impulses);
            assert_all_near(impulses, planted.answer, ROWS, 1e-7);
        }
        clab_problem_destroy(problem);
    }
}

TEST(a_bare_matrix_starts_warm_unless_told_not_to) {
    chain planted;
    clab_problem *problem = plant_answer(&planted, 1, true);
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++)
        assert_int_equal(converge(problem, specs[i], NULL), 0);
    assert_true(converge(problem, "nncg:warm_start=false", NULL) > 0);
    clab_problem_destroy(problem);
}

static clab_problem *one_point(const double block[4], double normal, double tangent) {
    clab_problem *problem = NULL;
    assert_ok(clab_problem_create(&(clab_matrix){1, (size_t[]){0, 1}, (int32_t[]){0}, block},
                                  (double[]){normal, tangent}, (double[]){0.5}, NULL, &problem,
                                  &error));
    return problem;
}

/* Neither point can stop sliding, so rt = -rn / 2, and vn = 0 gives rn = 2. */
TEST(a_singular_diagonal_block_is_solved) {
    static const double blocks[][4] = {{1.5, 0, 0, 0}, {2, 1, 1, 0.5}};
    for (size_t at = 0; at < CLAB_COUNT_OF(blocks); at++) {
        clab_problem *problem = one_point(blocks[at], -3, 4);
        for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
            double impulses[2];
            converge(problem, specs[i], impulses);
            assert_near(impulses[0], 2, 1e-7);
            assert_near(impulses[1], -1, 1e-7);
        }
        clab_problem_destroy(problem);
    }
}

/* The slip is 4 whatever the impulses are, so friction is at its bound. */
TEST(a_row_with_next_to_no_diagonal_counts_for_every_solver) {
    static const double diagonals[] = {0, 1e-30, 1e-12};
    clab_registry *registry = NULL;
    assert_ok(clab_registry_create(&registry, &error));
    for (size_t at = 0; at < CLAB_COUNT_OF(diagonals); at++) {
        clab_problem *problem = one_point((double[]){1, 0, 0, diagonals[at]}, -1, 4);
        double impulses[2] = {1, 0};
        double residual = 0;
        assert_ok(clab_problem_residual(problem, impulses, &residual, &error));
        assert_near(residual, 0.5, 1e-12);
        for (size_t i = 0; clab_registry_solver(registry, i); i++) {
            if (!(clab_solver_capabilities(clab_registry_solver(registry, i)) &
                  CLAB_SOLVES_PROBLEMS) ||
                strcmp(clab_registry_solver(registry, i)->name, "convex") == 0)
                continue;
            converge(problem, clab_registry_solver(registry, i)->name, impulses);
            assert_all_near(impulses, (double[]){1, -0.5}, 2, 1e-7);
        }
        clab_problem_destroy(problem);
    }
    clab_registry_destroy(registry);
}

static void build_rough_pyramid(scene_builder *builder) {
    const clab_shape_def box = with_friction(clab_box(1, 1), 100);
    builder_add_static(builder, 0, -1, with_friction(clab_box(200, 2), 100));
    builder_add_dynamic(builder, -0.5, 0.5, box);
    builder_add_dynamic(builder, 0.5, 0.5, box);
    builder_add_dynamic(builder, 0, 1.5, box);
}

TEST(every_solver_rests_at_a_high_friction) {
    for (size_t i = 0; solver_name_at(i); i++)
        assert_between(
            drift_after((setup){.build = build_rough_pyramid, .solver = solver_name_at(i)}, 200), 0,
            0.01);
}

TEST(each_solves_a_frozen_problem_of_high_friction) {
    simulation run = start((setup){.build = build_rough_pyramid});
    clab_problem *bodies = freeze(&run, true);
    clab_matrix_store store = {0};
    const clab_matrix *matrix = NULL;
    clab_problem *bare = NULL;
    assert_ok(clab_problem_matrix(bodies, &store, &matrix, &error));
    assert_ok(clab_problem_create(matrix, clab_problem_q(bodies), clab_problem_friction(bodies),
                                  NULL, &bare, &error));
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
        converge(bodies, specs[i], NULL);
        converge(bare, specs[i], NULL);
    }
    clab_matrix_store_destroy(&store);
    clab_problem_destroy(bare);
    clab_problem_destroy(bodies);
    finish(&run);
}

/* With W = 1 the relaxation's answer is the projection of -q on the cone. */
TEST(relaxed_apgd_parts_a_sliding_point_at_mu_times_its_slip) {
    clab_problem *problem = one_point((double[]){1, 0, 0, 1}, -3, 4);
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.max_iterations = 200;
    double impulses[2];
    assert_false(solve_with(problem, "apgd:law=relaxed", options, impulses).converged);
    assert_all_near(impulses, (double[]){4, -2}, 2, 1e-9);
    converge(problem, "apgd", impulses);
    assert_all_near(impulses, (double[]){3, -1.5}, 2, 1e-7);
    clab_problem_destroy(problem);
}

static clab_problem *frozen_after(setup wanted, int steps) {
    simulation run = start(wanted);
    advance(&run, steps);
    clab_problem *problem = freeze(&run, false);
    finish(&run);
    return problem;
}

static clab_problem *without_bodies(const clab_problem *problem) {
    clab_problem *bare = NULL;
    clab_matrix_store store = {0};
    const clab_matrix *matrix = NULL;
    assert_ok(clab_problem_matrix(problem, &store, &matrix, &error));
    assert_ok(clab_problem_create(matrix, clab_problem_q(problem), clab_problem_friction(problem),
                                  clab_problem_warm_impulses(problem), &bare, &error));
    clab_matrix_store_destroy(&store);
    return bare;
}

/* For free(). */
static double *iterate(const clab_problem *problem, const char *spec, int iterations,
                       clab_execution execution) {
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.execution = execution;
    options.tolerance = 0;
    options.max_iterations = iterations;
    double *impulses = calloc(2 * clab_problem_point_count(problem) + 1, sizeof *impulses);
    solve_with(problem, spec, options, impulses);
    return impulses;
}

static const clab_execution IN_DOUBLE = {1, CLAB_F64, CLAB_ISA_AUTO};

static void assert_same(double *first, double *second, const clab_problem *problem,
                        double tolerance) {
    assert_all_near(first, second, 2 * clab_problem_point_count(problem), tolerance);
    free(first);
    free(second);
}

/* A frozen problem lists its points colour by colour. */
TEST(sweeping_a_matrix_gives_the_iterates_of_its_bodies) {
    static const char *const sweeping[] = {"si", "si:friction=split", "pgs:omega=1.3", "nncg"};
    clab_problem *medley = frozen_after((setup){.build = build_medley}, 90);
    clab_problem *bare = without_bodies(medley);
    for (size_t i = 0; i < CLAB_COUNT_OF(sweeping); i++)
        assert_same(iterate(medley, sweeping[i], 10, IN_DOUBLE),
                    iterate(bare, sweeping[i], 10, IN_DOUBLE), medley, 1e-7);
    clab_problem_destroy(bare);
    clab_problem_destroy(medley);
}

/* Point 1 reads point 2, which does not read it, and must not go first. */
TEST(the_first_sweep_of_nncg_keeps_the_order_of_an_unsymmetric_pattern) {
    static const double blocks[] = {1, 0, 0, 1, 0.5, 0, 0, 0, 1, 0, 0, 1, 0.5, 0, 0, 0, 1, 0, 0, 1};
    const clab_matrix matrix = {3, (size_t[]){0, 1, 4, 5}, (int32_t[]){0, 0, 1, 2, 2}, blocks};
    clab_problem *problem = NULL;
    assert_ok(clab_problem_create(&matrix, (double[]){-1, 0, -1, 0, -1, 0}, (double[]){0, 0, 0},
                                  NULL, &problem, &error));
    double *impulses = iterate(problem, "nncg", 1, IN_DOUBLE);
    assert_all_near(impulses, (double[]){1, 0, 0.5, 0, 1, 0}, 6, 1e-15);
    free(impulses);
    clab_problem_destroy(problem);
}

TEST(a_matrix_without_points_is_solved_at_once) {
    clab_problem *problem = NULL;
    assert_ok(clab_problem_create(&(clab_matrix){0, (size_t[]){0}, NULL, NULL}, NULL, NULL, NULL,
                                  &problem, &error));
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++)
        assert_int_equal(converge(problem, specs[i], NULL), 0);
    clab_problem_destroy(problem);
}

TEST(jacobi_does_not_depend_on_the_order) {
    clab_problem *medley = frozen_after((setup){.build = build_medley}, 90);
    assert_same(iterate(medley, "jacobi", 20, IN_DOUBLE),
                iterate(medley, "jacobi:order=shuffled", 20, IN_DOUBLE), medley, 1e-12);
    clab_problem_destroy(medley);
}

/* A ball of 1 kg on the ground bears another. */
static void build_two_balls(scene_builder *builder) {
    clab_shape_def ball = clab_circle(0.5);
    ball.density = 4 / M_PI;
    builder_add_static(builder, 0, -1, clab_box(10, 2));
    builder_add_dynamic(builder, 0, 0.499, ball);
    builder_add_dynamic(builder, 0, 1.498, ball);
}

TEST(jacobi_first_stops_half_of_a_body_with_two_contacts) {
    clab_problem *balls = frozen_after((setup){.build = build_two_balls}, 0);
    double *impulses = iterate(balls, "jacobi", 1, IN_DOUBLE);
    assert_near(fmax(impulses[0], impulses[2]), 0.5 * 10 * DT, 1e-7);
    assert_near(fmin(impulses[0], impulses[2]), 0, 1e-7);
    free(impulses);
    clab_problem_destroy(balls);
}

TEST(momentum_saves_most_of_the_iterations_on_a_pyramid) {
    clab_problem *forms[2] = {frozen_after((setup){.scene = "pyramid:8"}, 0)};
    forms[1] = without_bodies(forms[0]);
    for (size_t i = 0; i < CLAB_COUNT_OF(forms); i++) {
        assert_true(3 * converge(forms[i], "nncg", NULL) < converge(forms[i], "si", NULL));
        assert_true(3 * converge(forms[i], "apgd", NULL) < converge(forms[i], "jacobi", NULL));
        clab_problem_destroy(forms[i]);
    }
}

TEST(sums_over_all_contacts_do_not_depend_on_threads_or_instruction_set) {
    static const char *const summing[] = {"nncg", "apgd"};
    clab_problem *pyramid = frozen_after((setup){.scene = "pyramid:45"}, 1);
    clab_problem *bare = without_bodies(pyramid);
    assert_same(iterate(bare, "nncg", 12, IN_DOUBLE),
                iterate(bare, "nncg", 12, (clab_execution){1, CLAB_F32, CLAB_ISA_BASELINE}), bare,
                0);
    clab_problem_destroy(bare);
    for (size_t i = 0; i < CLAB_COUNT_OF(summing); i++)
        assert_same(
            iterate(pyramid, summing[i], 12, IN_DOUBLE),
            iterate(pyramid, summing[i], 12, (clab_execution){3, CLAB_F64, CLAB_ISA_BASELINE}),
            pyramid, 0);
    clab_problem_destroy(pyramid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_finds_the_answer_planted_in_an_unsymmetric_matrix),
        cmocka_unit_test(a_bare_matrix_starts_warm_unless_told_not_to),
        cmocka_unit_test(a_singular_diagonal_block_is_solved),
        cmocka_unit_test(a_row_with_next_to_no_diagonal_counts_for_every_solver),
        cmocka_unit_test(every_solver_rests_at_a_high_friction),
        cmocka_unit_test(each_solves_a_frozen_problem_of_high_friction),
        cmocka_unit_test(relaxed_apgd_parts_a_sliding_point_at_mu_times_its_slip),
        cmocka_unit_test(sweeping_a_matrix_gives_the_iterates_of_its_bodies),
        cmocka_unit_test(the_first_sweep_of_nncg_keeps_the_order_of_an_unsymmetric_pattern),
        cmocka_unit_test(a_matrix_without_points_is_solved_at_once),
        cmocka_unit_test(jacobi_does_not_depend_on_the_order),
        cmocka_unit_test(jacobi_first_stops_half_of_a_body_with_two_contacts),
        cmocka_unit_test(momentum_saves_most_of_the_iterations_on_a_pyramid),
        cmocka_unit_test(sums_over_all_contacts_do_not_depend_on_threads_or_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
