/* Siconos's own error function as a judge of our solvers and of our measure. */
#include "dynamics/simulation.h"

#ifdef HAVE_SICONOS

#include "common/random.h"
#include "formats/problem_file.h"
#include "siconos_problem.h"

#include <fc2d_compute_error.h>
#include <fc3d_compute_error.h>
#include <stdlib.h>

enum { MOST_ROWS = 256 };

/* Sticking, sliding, and unequal bodies on a moving one. */
static const struct sample {
    setup world;
    int steps;
} SAMPLES[] = {{{.scene = "pyramid:3"}, 5},
               {{.scene = "incline:angle=30,friction=0.2"}, 5},
               {{.build = build_medley}, 60}};

typedef struct judge {
    simulation run;
    clab_problem *problem;
    siconos_problem copy;
    size_t rows;
} judge;

/* Only a solver is shown the matrix. */
static clab_status copy_for_siconos(void *state, clab_solve *solve, clab_error *error) {
    const clab_matrix *matrix = NULL;
    CLAB_TRY(clab_solve_matrix(solve, &matrix, error));
    return siconos_problem_fill(state, clab_solve_problem(solve), matrix, false, error);
}

static judge judged;

static clab_status create_copier(const clab_solver_setup *given, clab_solver_needs *needs,
                                 void **state, clab_error *error) {
    (void)given, (void)needs, (void)error;
    *state = &judged.copy;
    return CLAB_OK;
}

static void copy_problem(void) {
    static const clab_solver copier = {.size = sizeof copier,
                                       .capabilities = CLAB_TAKES_3D,
                                       .create = create_copier,
                                       .solve = copy_for_siconos};
    const clab_solver_config config = {.name = "copier", .solver = &copier};
    clab_solve_result result;
    assert_ok(clab_problem_solve(judged.problem, &config, NULL, NULL, &result, &error));
}

static void open_sample(const struct sample *sample) {
    judged.run = start(sample->world);
    advance(&judged.run, sample->steps);
    judged.problem = freeze(&judged.run, false);
    judged.rows = 2 * clab_problem_point_count(judged.problem);
    assert_in_range(judged.rows, 2, MOST_ROWS);
    copy_problem();
}

static void close_sample(void) {
    siconos_problem_release(&judged.copy);
    clab_problem_destroy(judged.problem);
    finish(&judged.run);
}

static double length_of(const double *vector) {
    double sum = 0;
    for (size_t i = 0; i < judged.rows; i++)
        sum += vector[i] * vector[i];
    return sqrt(sum);
}

static double siconos_error(double *impulses) {
    double found = NAN;
    (void)fc2d_compute_error(&judged.copy.contact, impulses, judged.copy.velocities, 1,
                             length_of(judged.copy.contact.q), &found);
    return found;
}

/* Says whether the solver claimed a solution. */
static bool confirm(const char *name) {
    const clab_solver_config config = config_of(&judged.run, name);
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    clab_solve_result result;
    double impulses[MOST_ROWS] = {0};
    options.tolerance = 1e-10;
    if (!config.solver->solve)
        return false;
    assert_ok(clab_problem_solve(judged.problem, &config, &options, impulses, &result, &error));
    if (result.converged && !(siconos_error(impulses) <= 1e-8))
        fail_msg("Siconos finds an error of %g in the solution of %s", siconos_error(impulses),
                 name);
    return result.converged;
}

TEST(siconos_confirms_every_solution_that_our_solvers_claim) {
    for (size_t i = 0; i < CLAB_COUNT_OF(SAMPLES); i++) {
        open_sample(&SAMPLES[i]);
        double zeros[MOST_ROWS] = {0};
        assert_true(siconos_error(zeros) > 1e-3);
        int confirmed = 0;
        for (size_t solver = 0; solver_name_at(solver); solver++)
            confirmed += confirm(solver_name_at(solver));
        assert_true(confirmed >= 3);
        close_sample();
    }
}

/* FCLIB divides by |q|, and Siconos by the largest of |q|, |r| and |v|. */
static void compare_errors(double *impulses) {
    double ours = NAN;
    double velocities[MOST_ROWS];
    assert_ok(clab_problem_fclib_error(judged.problem, impulses, &ours, &error));
    assert_ok(clab_problem_velocities(judged.problem, impulses, velocities, &error));
    const double q = length_of(clab_problem_q(judged.problem));
    const double scale = fmax(q, fmax(length_of(impulses), length_of(velocities)));
    assert_near(siconos_error(impulses), ours * q / scale, 1e-12);
}

TEST(the_two_errors_differ_only_in_what_they_are_divided_by) {
    clab_random random = {1};
    for (size_t i = 0; i < CLAB_COUNT_OF(SAMPLES); i++) {
        open_sample(&SAMPLES[i]);
        for (int trial = 0; trial < 60; trial++) {
            double impulses[MOST_ROWS] = {0};
            for (size_t row = 0; row < judged.rows; row++)
                impulses[row] = pow(10, trial % 6 - 4) * clab_random_uniform(&random, -1, 1);
            compare_errors(impulses);
        }
        close_sample();
    }
}

static void confirm_file(const char *path) {
    judged.run = start((setup){.scene = "stack:1"});
    assert_ok(problem_file_read(path, &judged.problem, &error));
    judged.rows = 3 * clab_problem_point_count(judged.problem);
    copy_problem();
    const clab_solver_config newton = config_of(&judged.run, "newton");
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.measure = CLAB_MEASURE_FCLIB_ERROR;
    clab_solve_result result;
    double *impulses = calloc(judged.rows, sizeof *impulses), found = NAN;
    assert_ok(clab_problem_solve(judged.problem, &newton, &options, impulses, &result, &error));
    (void)fc3d_compute_error(&judged.copy.contact, impulses, judged.copy.velocities, 1, NULL,
                             length_of(judged.copy.contact.q), &found);
    assert_near(found, 0, 1e-8);
    free(impulses);
    close_sample();
}

TEST(siconos_confirms_newton_on_the_3d_problems) {
    arena memory = {0};
    list files = {.memory = &memory};
    const char *folder = getenv("CLAB_TEST_DATA");
    const char *path = arena_format(&memory, "%s/fclib3d", folder ? folder : ".");
    const bool there = problem_folder_list(path, &files, NULL) == CLAB_OK;
    FOR_EACH(const char, file, files)
        confirm_file(file);
    arena_release(&memory);
    if (!there) {
        print_message("CLAB_TEST_DATA has no fclib3d/\n");
        skip();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(siconos_confirms_newton_on_the_3d_problems),
        cmocka_unit_test(siconos_confirms_every_solution_that_our_solvers_claim),
        cmocka_unit_test(the_two_errors_differ_only_in_what_they_are_divided_by),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

TEST(siconos_judges_our_solutions) {
    print_message("Siconos is not installed (Debian: libsiconos-numerics-dev)\n");
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(siconos_judges_our_solutions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
