/* The assembled matrix, and problems that come as nothing else. */
#include "common/random.h"
#include "dynamics/matrix.h"
#include "dynamics/simulation.h"

#include <stdlib.h>

TEST(the_assembled_matrix_gives_the_velocities_of_its_factors) {
    simulation run = start((setup){.build = build_medley, .precision = CLAB_F64});
    advance(&run, 90);
    clab_problem *frozen = freeze(&run, false);
    clab_problem *bare = NULL;
    clab_matrix_store store = {0};
    const clab_matrix *matrix = NULL;
    assert_ok(clab_problem_matrix(frozen, &store, &matrix, &error));
    assert_ok(clab_problem_create(matrix, clab_problem_q(frozen), clab_problem_friction(frozen),
                                  NULL, &bare, &error));

    const size_t rows = 2 * clab_problem_point_count(frozen);
    assert_true(rows > 20);
    double *impulses = calloc(3 * rows + 1, sizeof *impulses);
    clab_random random = {1};
    for (size_t i = 0; i < rows; i++)
        impulses[i] = clab_random_uniform(&random, -0.01, 0.01);
    assert_ok(clab_problem_velocities(frozen, impulses, impulses + rows, &error));
    assert_ok(clab_problem_velocities(bare, impulses, impulses + 2 * rows, &error));
    for (size_t i = 0; i < rows; i++)
        assert_near(impulses[rows + i], impulses[2 * rows + i], 1e-10);
    free(impulses);
    clab_matrix_store_destroy(&store);
    clab_problem_destroy(bare);
    clab_problem_destroy(frozen);
    finish(&run);
}

static const size_t FIRST[] = {0, 1};
static const int32_t COLUMNS[] = {0};
static const double UNIT[] = {1, 0, 0, 1}, Q[] = {-3, 4}, FRICTION[] = {0.5};

/* Without impulses r - v' is (1, -4), which projects on the cone's edge at (2.4, -1.2). */
TEST(the_fclib_error_is_the_distance_to_the_projection) {
    clab_problem *problem = NULL;
    double found = 0;
    assert_ok(clab_problem_create(&(clab_matrix){1, FIRST, COLUMNS, UNIT}, Q, FRICTION, NULL,
                                  &problem, &error));
    assert_ok(clab_problem_fclib_error(problem, (double[]){0, 0}, &found, &error));
    assert_near(found, hypot(2.4, 1.2) / 5, 1e-15);
    assert_ok(clab_problem_fclib_error(problem, (double[]){3, -1.5}, &found, &error));
    assert_near(found, 0, 1e-15);
    clab_problem_destroy(problem);
}

static clab_status create(const int32_t *columns, const double *blocks, const double *friction,
                          clab_error *error) {
    clab_problem *problem = NULL;
    return clab_problem_create(&(clab_matrix){1, FIRST, columns, blocks}, Q, friction, NULL,
                               &problem, error);
}

TEST(a_wrong_problem_is_refused) {
    assert_refused(create((int32_t[]){1}, UNIT, FRICTION, &error), CLAB_INVALID, "in range");
    assert_refused(create(COLUMNS, (double[]){0, 0, 0, 1}, FRICTION, &error), CLAB_INVALID,
                   "diagonal");
    assert_refused(create(COLUMNS, (double[]){1, NAN, 0, 1}, FRICTION, &error), CLAB_INVALID,
                   "not finite");
    assert_refused(create(COLUMNS, UNIT, (double[]){-1}, &error), CLAB_INVALID, "negative");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_assembled_matrix_gives_the_velocities_of_its_factors),
        cmocka_unit_test(the_fclib_error_is_the_distance_to_the_projection),
        cmocka_unit_test(a_wrong_problem_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
