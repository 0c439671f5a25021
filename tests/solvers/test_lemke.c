/* Pivoting against the contact law, and the iterative solvers against pivoting. */
#include "common/random.h"
#include "dynamics/simulation.h"

#include <stdlib.h>

enum { MOST_POINTS = 64, MOST_ROWS = 2 * MOST_POINTS };

typedef struct recipe {
    size_t points, freedoms; /* W = J J^T is singular with fewer freedoms than rows */
    double most_friction;
    double diagonal; /* added to W */
    bool twins;      /* every second point repeats the one before */
    bool whole;      /* J and v hold only -1, 0 and 1, which makes many ties */
} recipe;

static double draw(clab_random *random, const recipe *how) {
    return how->whole ? clab_random_below(random, 3) - 1.0 : clab_random_uniform(random, -1, 1);
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* q = J v, for which a solution always exists. */
static clab_problem *draw_problem(recipe how, uint64_t seed) {
    static double jacobian[MOST_ROWS][MOST_ROWS], blocks[MOST_ROWS * MOST_ROWS];
    static int32_t columns[MOST_POINTS * MOST_POINTS];
    double velocity[MOST_ROWS], q[MOST_ROWS], friction[MOST_POINTS];
    size_t first[MOST_POINTS + 1] = {0};
    clab_random random = {seed};
    for (size_t k = 0; k < how.freedoms; k++)
        velocity[k] = draw(&random, &how);
    for (size_t i = 0; i < 2 * how.points; i++) {
        for (size_t k = 0; k < how.freedoms; k++)
            jacobian[i][k] = how.twins && i / 2 % 2 ? jacobian[i - 2][k] : draw(&random, &how);
        if (dot(jacobian[i], jacobian[i], how.freedoms) == 0)
            jacobian[i][0] = 1;
        q[i] = dot(jacobian[i], velocity, how.freedoms);
    }
    for (size_t p = 0; p < how.points; p++) {
        friction[p] = how.most_friction * fabs(draw(&random, &how));
        first[p + 1] = (p + 1) * how.points;
    }
    for (size_t k = 0; k < 4 * how.points * how.points; k++) {
        const size_t row = 2 * (k / 4 / how.points) + k / 2 % 2;
        const size_t column = 2 * (k / 4 % how.points) + k % 2;
        columns[k / 4] = (int32_t)(column / 2);
        blocks[k] =
            dot(jacobian[row], jacobian[column], how.freedoms) + how.diagonal * (row == column);
    }
    clab_problem *problem = NULL;
    assert_ok(clab_problem_create(&(clab_matrix){how.points, first, columns, blocks}, q, friction,
                                  NULL, &problem, &error));
    return problem;
}

static clab_status solve(const clab_problem *problem, const char *spec, double *impulses,
                         clab_solve_result *result, clab_error *error) {
    clab_registry *registry = NULL;
    clab_solver_config config;
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.tolerance = 1e-10;
    CLAB_TRY(clab_registry_create(&registry, error));
    clab_status status = clab_registry_find_solver(registry, spec, &config, error);
    if (status == CLAB_OK)
        status = clab_problem_solve(problem, &config, &options, impulses, result, error);
    clab_registry_destroy(registry);
    return status;
}

/* The law as it is written, without the library's residual. */
static void assert_lemke_meets_the_law(const clab_problem *problem) {
    const double slack = 1e-8;
    const size_t rows = 2 * clab_problem_point_count(problem);
    double *r = calloc(2 * rows + 1, sizeof *r);
    double *v = r + rows;
    clab_solve_result result = {0};
    assert_ok(solve(problem, "lemke", r, &result, &error));
    assert_ok(clab_problem_velocities(problem, r, v, &error));
    for (size_t n = 0, t = 1; n < rows; n += 2, t += 2) {
        const double bound = clab_problem_friction(problem)[n / 2] * r[n];
        assert_between(r[n], 0, INFINITY);
        assert_between(v[n], -slack, r[n] > slack ? slack : INFINITY);
        assert_between(r[t], -bound, bound);
        if (fabs(v[t]) > slack)
            assert_near(r[t], -copysign(bound, v[t]), slack);
    }
    free(r);
}

TEST(seeded_problems_meet_the_contact_law) {
    for (uint64_t seed = 0; seed < 1200; seed++) {
        const recipe how = {.points = 1 + seed % 11,
                            .freedoms = 3 + seed % 13,
                            .most_friction = seed % 3 ? 1 : 3,
                            .twins = seed % 2,
                            .whole = seed / 2 % 2};
        clab_problem *problem = draw_problem(how, seed);
        assert_lemke_meets_the_law(problem);
        clab_problem_destroy(problem);
    }
}

TEST(so_do_64_points_that_all_act_on_each_other) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        clab_problem *problem =
            draw_problem((recipe){MOST_POINTS, 90, .most_friction = 1, .twins = seed % 2}, seed);
        assert_lemke_meets_the_law(problem);
        clab_problem_destroy(problem);
    }
}

static clab_problem *freeze_after(setup wanted, int steps) {
    wanted.precision = CLAB_F64;
    simulation run = start(wanted);
    advance(&run, steps);
    clab_problem *problem = freeze(&run, false);
    finish(&run);
    return problem;
}

TEST(so_do_the_redundant_contacts_of_scenes) {
    static const char *const scenes[] = {"stack:32", "pyramid:6", "mass-ratio:10000", "pile:40",
                                         "tumbler:6"};
    for (size_t i = 0; i < 3 * CLAB_COUNT_OF(scenes); i++) {
        clab_problem *problem = freeze_after((setup){.scene = scenes[i / 3]}, (int)(i % 3) * 60);
        assert_lemke_meets_the_law(problem);
        clab_problem_destroy(problem);
    }
}

static void build_two_columns(scene_builder *builder) {
    builder_add_ground(builder, 20);
    for (int i = 0; i < 8; i++)
        builder_add_dynamic(builder, i < 5 ? -3 : 3, 0.5 + i % 5, clab_box(1, 1));
}

TEST(the_limit_is_on_the_largest_connected_part_and_is_named) {
    clab_problem *problem = freeze_after((setup){.build = build_two_columns}, 0);
    clab_solve_result result = {0};
    assert_int_equal(clab_problem_point_count(problem), 16);
    assert_ok(solve(problem, "lemke:max_points=10", NULL, &result, &error));
    assert_true(result.converged);
    assert_refused(solve(problem, "lemke:max_points=9", NULL, &result, &error), CLAB_LIMIT,
                   "at most 9 connected");
    clab_problem_destroy(problem);

    simulation run = start((setup){.scene = "pyramid:20", .solver = "lemke"});
    assert_refused(clab_world_step(run.world, DT, &error), CLAB_LIMIT, "at most 256 connected");
    finish(&run);
}

/* Two walls that both must push a body away. */
TEST(a_problem_without_a_solution_ends_finite_and_unconverged) {
    const double blocks[] = {1, 0, 0, 1, -1, 0, 0, -1, -1, 0, 0, -1, 1, 0, 0, 1};
    const clab_matrix matrix = {2, (size_t[]){0, 2, 4}, (int32_t[]){0, 1, 0, 1}, blocks};
    clab_problem *problem = NULL;
    clab_solve_result result = {0};
    assert_ok(clab_problem_create(&matrix, (double[]){-1, 0, -3, 0}, (double[]){0.5, 0.5}, NULL,
                                  &problem, &error));
    assert_ok(solve(problem, "lemke", NULL, &result, &error));
    assert_false(result.converged);
    assert_between(result.residual, 2 - 1e-6, 3);
    clab_problem_destroy(problem);
}

/* Compares impulses, or else velocities. Returns whether the solver takes the problem. */
static bool agrees(const clab_problem *problem, const char *solver, bool by_impulses) {
    double impulses[2][MOST_ROWS], velocities[2][MOST_ROWS];
    clab_solve_result result = {0};
    if (solve(problem, solver, impulses[0], &result, NULL) == CLAB_UNSUPPORTED)
        return false;
    assert_ok(solve(problem, solver, impulses[0], &result, &error));
    assert_ok(solve(problem, "lemke", impulses[1], &result, &error));
    for (int k = 0; k < 2; k++)
        assert_ok(clab_problem_velocities(problem, impulses[k], velocities[k], &error));
    double(*found)[MOST_ROWS] = by_impulses ? impulses : velocities;
    for (size_t i = 0; i < 2 * clab_problem_point_count(problem); i++)
        if (!(fabs(found[0][i] - found[1][i]) <= 1e-7))
            fail_msg("%s has %.9g in row %zu, and lemke %.9g", solver, found[0][i], i, found[1][i]);
    return true;
}

/* Returns the number of solvers that took it. */
static int compare_every_solver(clab_problem *problem, bool by_impulses) {
    int count = 0;
    for (size_t i = 0; solver_name_at(i); i++)
        count += agrees(problem, solver_name_at(i), by_impulses);
    clab_problem_destroy(problem);
    return count;
}

/* With mu below 1 / cond(W), the map from friction bounds to normal impulses and back contracts,
 * so there is one solution. Here cond(W) <= 1 + trace(J J^T) / diagonal <= 3. */
TEST(every_solver_agrees_on_a_matrix_with_one_solution) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        const size_t points = 1 + seed % 8;
        const recipe how = {points, 4, .most_friction = 0.33, .diagonal = 4.0 * (double)points};
        assert_true(compare_every_solver(draw_problem(how, seed), true) >= 4);
    }
}

static uint64_t scene_seed;

/* Two frictionless columns, or else one rough disc on the ground; all thrown about. */
static void build_thrown_bodies(scene_builder *builder) {
    clab_random random = {scene_seed};
    const bool rough = scene_seed % 2;
    builder_add_ground(builder, 20);
    for (int i = 0; i < (rough ? 1 : 6); i++) {
        const clab_body_def body = {
            .position = {i < 3 ? 0 : 0.999, 0.499 + 0.999 * (i % 3)},
            .velocity = {clab_random_uniform(&random, -2, 2), clab_random_uniform(&random, -2, 0)},
            .angular_velocity = clab_random_uniform(&random, -2, 2)};
        const bool round = rough || clab_random_below(&random, 2);
        clab_shape_def shape = with_friction(round ? clab_circle(0.5) : clab_box(1, 1), rough);
        shape.density = clab_random_uniform(&random, 1, 3);
        builder_add(builder, body, shape);
    }
}

static void stay_in_place(void *state, clab_step *step) {
    (void)state, (void)step;
}

static clab_status do_nothing(void *state, clab_step *step, clab_error *error) {
    (void)state, (void)step, (void)error;
    return CLAB_OK;
}

/* Without friction the velocities minimise a strictly convex energy, and a disc's two rows do not
 * act on each other. Redundant contacts leave the impulses open. */
TEST(every_solver_agrees_on_the_velocities_of_bodies) {
    static const clab_solver still = {.interface_version = CLAB_INTERFACE_VERSION,
                                      .size = sizeof(clab_solver),
                                      .name = "still",
                                      .summary = "leaves the bodies as they were built",
                                      .advance = stay_in_place,
                                      .step = do_nothing};
    for (scene_seed = 0; scene_seed < 20; scene_seed++) {
        clab_problem *problem =
            freeze_after((setup){.build = build_thrown_bodies, .plug_in = &still}, 0);
        assert_true(clab_problem_point_count(problem) > 0);
        assert_true(compare_every_solver(problem, false) >= 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_problems_meet_the_contact_law),
        cmocka_unit_test(so_do_64_points_that_all_act_on_each_other),
        cmocka_unit_test(so_do_the_redundant_contacts_of_scenes),
        cmocka_unit_test(the_limit_is_on_the_largest_connected_part_and_is_named),
        cmocka_unit_test(a_problem_without_a_solution_ends_finite_and_unconverged),
        cmocka_unit_test(every_solver_agrees_on_a_matrix_with_one_solution),
        cmocka_unit_test(every_solver_agrees_on_the_velocities_of_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
