/* FCLIB's own library reads our files, and we read its. */
#include "problems/files.h"
#include "solvers/linkages.h"

#include <fclib.h>
#include <stdlib.h>
#include <unistd.h>

/* u = W r + q, from libfclib's arrays alone. */
static void assert_consistent(const struct fclib_local *local, const struct fclib_solution *found) {
    const struct fclib_matrix *w = local->W;
    double *sum = calloc((size_t)w->m, sizeof *sum);
    for (int column = 0; column < w->n; column++)
        for (int k = w->p[column]; k < w->p[column + 1]; k++)
            sum[w->i[k]] += w->x[k] * found->r[column];
    for (int row = 0; row < w->m; row++)
        assert_near(sum[row] + local->q[row], found->u[row], 1e-10);
    free(sum);
}

TEST(it_reads_our_problem_and_solution) {
    clab_problem *problem = write_frozen((setup){.build = build_medley, .gravity = 10}, 60, false);
    const size_t points = clab_problem_point_count(problem);
    const double *impulses = clab_problem_warm_impulses(problem);
    assert_ok(problem_file_write(PROBLEM, problem, "a medley", impulses, &error));
    struct fclib_local *local = fclib_read_local(PROBLEM);
    struct fclib_solution *found = fclib_read_solution(PROBLEM);
    assert_true(local->spacedim == 2 && local->W->nz == -1);
    assert_int_equal(local->W->m, 2 * points);
    assert_string_equal(local->info->title, "a medley");
    assert_memory_equal(local->mu, clab_problem_friction(problem), points * sizeof(double));
    assert_memory_equal(found->r, impulses, 2 * points * sizeof(double));
    assert_consistent(local, found);
    fclib_delete_solutions(found, 1);
    fclib_delete_local(local);
    free(local);
    clab_problem_destroy(problem);
}

/* sum += matrix vector, or the same with its transpose. */
static void add_product(const struct fclib_matrix *matrix, bool transposed, const double *vector,
                        double *sum) {
    for (int j = 0; j < matrix->n; j++)
        for (int k = matrix->p[j]; k < matrix->p[j + 1]; k++)
            sum[transposed ? j : matrix->i[k]] +=
                matrix->x[k] * vector[transposed ? matrix->i[k] : j];
}

/* The mixed problem as FCLIB's header states it. It uses up q and s. */
static void assert_solves(const struct fclib_local *local, const struct fclib_solution *found) {
    const double slack = 1e-9;
    add_product(local->W, false, found->r, local->q);
    add_product(local->V, false, found->l, local->q);
    add_product(local->V, true, found->r, local->s);
    add_product(local->R, false, found->l, local->s);
    for (int row = 0; row < local->R->m; row++)
        assert_near(local->s[row], 0, slack);
    for (size_t contact = 0; contact < (size_t)local->W->m / 2; contact++) {
        const double *u = local->q + 2 * contact, *r = found->r + 2 * contact;
        const double mu = local->mu[contact];
        assert_near(found->u[2 * contact], u[0], slack);
        assert_near(found->u[2 * contact + 1], u[1], slack);
        assert_true(u[0] >= -slack && r[0] >= 0 && fabs(r[1]) <= mu * r[0] + slack);
        assert_near((u[0] + mu * fabs(u[1])) * r[0] + u[1] * r[1], 0, slack);
    }
}

TEST(our_solution_with_joints_solves_the_mixed_problem_that_it_reads) {
    const setup wanted = {.build = build_machine};
    clab_problem *problem = write_frozen(wanted, 20, false);
    simulation run = start(wanted);
    const clab_solver_config solver = config_of(&run, "nncg");
    double *impulses = calloc(2 * clab_problem_point_count(problem), sizeof *impulses);
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.tolerance = 1e-11;
    clab_solve_result result;
    assert_ok(clab_problem_solve(problem, &solver, &options, impulses, &result, &error));
    assert_ok(problem_file_write(PROBLEM, problem, "a machine", impulses, &error));
    struct fclib_local *local = fclib_read_local(PROBLEM);
    struct fclib_solution *found = fclib_read_solution(PROBLEM);
    assert_int_equal(local->R->m, 9);
    assert_solves(local, found);
    fclib_delete_solutions(found, 1);
    fclib_delete_local(local);
    free(local);
    free(impulses);
    finish(&run);
    clab_problem_destroy(problem);
}

TEST(it_reads_joints_without_contacts) {
    clab_problem_destroy(write_frozen((setup){.build = build_chain}, 1, false));
    struct fclib_local *local = fclib_read_local(PROBLEM);
    assert_true(local->W->m == 0 && local->V->n == 2 * LINKS && local->R->m == 2 * LINKS);
    fclib_delete_local(local);
    free(local);
}

TEST(we_read_bilateral_rows_as_it_writes_them) {
    const example made = make_example(3, 1);
    write_mixed_local(&made, 1, 3, COLUMNS);
    struct fclib_local *local = fclib_read_local(PROBLEM);
    write_mixed_global(&made, 1, 3, TRIPLETS);
    struct fclib_global *global = fclib_read_global(PROBLEM);
    for (int form = 0; form < 2; form++) {
        assert_int_equal(unlink(PROBLEM), 0);
        assert_true(form ? fclib_write_global(global, PROBLEM) : fclib_write_local(local, PROBLEM));
        assert_reads_as_mixed(&made, 1, 3);
    }
    fclib_delete_local(local);
    fclib_delete_global(global);
    free(local);
    free(global);
}

TEST(we_read_the_local_form_as_it_writes_it) {
    const example made = make_example(3, 1);
    for (storage kind = 0; kind <= TRIPLETS; kind++) {
        write_local(&made, kind);
        struct fclib_local *local = fclib_read_local(PROBLEM);
        assert_int_equal(unlink(PROBLEM), 0);
        assert_true(fclib_write_local(local, PROBLEM));
        assert_reads_as(&made);
        fclib_delete_local(local);
        free(local);
    }
}

TEST(we_read_the_global_form_as_it_writes_it) {
    const example made = make_example(3, 1);
    write_global(&made, TRIPLETS);
    struct fclib_global *global = fclib_read_global(PROBLEM);
    assert_int_equal(unlink(PROBLEM), 0);
    assert_true(fclib_write_global(global, PROBLEM));
    assert_reads_as(&made);
    fclib_delete_global(global);
    free(global);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_reads_our_problem_and_solution),
        scratch_test(our_solution_with_joints_solves_the_mixed_problem_that_it_reads),
        scratch_test(it_reads_joints_without_contacts),
        scratch_test(we_read_bilateral_rows_as_it_writes_them),
        scratch_test(we_read_the_local_form_as_it_writes_it),
        scratch_test(we_read_the_global_form_as_it_writes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
