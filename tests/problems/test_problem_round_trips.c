/* Reading what we wrote. */
#include "common/random.h"
#include "problems/files.h"
#include "solvers/linkages.h"

#include <stdlib.h>

static bool hash_iterate(void *context, const clab_iterate *iterate) {
    uint64_t *hash = context;
    *hash = clab_hash_double(*hash, iterate->residual);
    return true;
}

/* Of every residual, and of the last impulses. */
static uint64_t hash_of_solve(const clab_problem *problem, const clab_solver_config *solver) {
    const size_t rows = 2 * clab_problem_point_count(problem);
    double *impulses = calloc(rows, sizeof *impulses);
    uint64_t hash = 0;
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.max_iterations = 5;
    options.observer = hash_iterate;
    options.context = &hash;
    clab_solve_result result;
    assert_ok(clab_problem_solve(problem, solver, &options, impulses, &result, &error));
    hash = clab_hash_bytes(hash, impulses, rows * sizeof *impulses);
    free(impulses);
    return hash;
}

static void assert_same_iterates(setup wanted, int steps, bool push_out) {
    static const char *const specs[] = {"si", "si-cold", "si:order=sequential", "si:order=shuffled",
                                        "pgs"};
    clab_problem *frozen = write_frozen(wanted, steps, push_out);
    clab_problem *read = read_back();
    simulation run = start(wanted);
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
        const clab_solver_config solver = config_of(&run, specs[i]);
        assert_int_equal(hash_of_solve(read, &solver), hash_of_solve(frozen, &solver));
    }
    finish(&run);
    clab_problem_destroy(frozen);
    clab_problem_destroy(read);
}

static void build_crowded_plank(scene_builder *builder) {
    add_loaded_plank(builder, 40);
}

TEST(a_frozen_file_gives_the_iterates_of_its_scene_to_the_last_bit) {
    for (int in_double = 0; in_double < 2; in_double++) {
        const clab_precision precision = in_double ? CLAB_F64 : CLAB_F32;
        const setup scenes[] = {
            {.scene = "pyramid:rows=6,shift=100000", .precision = precision},
            {.scene = "mass-ratio:1000000", .precision = precision},
            {.build = build_medley, .gravity = 10, .precision = precision},
            {.build = build_crowded_plank, .gravity = 10, .precision = precision},
        };
        for (size_t i = 0; i < CLAB_COUNT_OF(scenes); i++)
            assert_same_iterates(scenes[i], scenes[i].build ? 60 : 5, in_double);
    }
}

static void build_upright_blocks(scene_builder *builder) {
    builder_add_ground(builder, 10);
    fix_rotation(builder, add_block(builder, 0, 0.249, 1));
    fix_rotation(builder, add_block(builder, 0.4, 0.748, 2));
}

TEST(so_does_one_with_joints_or_with_bodies_that_cannot_turn) {
    void (*const builds[])(scene_builder *) = {build_machine, build_chain, build_upright_blocks};
    for (size_t i = 0; i < 2 * CLAB_COUNT_OF(builds); i++)
        assert_same_iterates(
            (setup){.build = builds[i / 2], .precision = i % 2 ? CLAB_F64 : CLAB_F32}, 20, i % 2);
}

/* The velocities of the solution. */
static void solve_tightly(const clab_problem *problem, const clab_solver_config *solver,
                          double *velocities) {
    double *impulses = calloc(2 * clab_problem_point_count(problem), sizeof *impulses);
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.tolerance = 1e-11;
    options.max_iterations = 100000;
    clab_solve_result result;
    assert_ok(clab_problem_solve(problem, solver, &options, impulses, &result, &error));
    assert_true(result.converged);
    assert_ok(clab_problem_velocities(problem, impulses, velocities, &error));
    free(impulses);
}

TEST(without_our_group_limits_and_motors_are_contacts_with_the_same_solution) {
    enum { MOST_ROWS = 64 };
    const setup wanted = {.build = build_machine};
    clab_problem *frozen = write_frozen(wanted, 20, false);
    remove_entry("/contactlab");
    clab_problem *bare = read_back();
    const size_t rows = 2 * clab_problem_point_count(bare);
    assert_true(rows <= MOST_ROWS && rows == 2 * clab_problem_point_count(frozen));
    assert_int_equal(clab_problem_contact_point_count(bare),
                     clab_problem_contact_point_count(frozen) + 8);
    simulation run = start(wanted);
    double expected[MOST_ROWS], found[MOST_ROWS];
    for (size_t i = 0; solver_name_at(i); i++) {
        const clab_solver_config solver = config_of(&run, solver_name_at(i));
        if (~clab_solver_capabilities(solver.solver) & (CLAB_SOLVES_PROBLEMS | CLAB_TAKES_JOINTS))
            continue;
        solve_tightly(frozen, &solver, expected);
        solve_tightly(bare, &solver, found);
        for (size_t row = 0; row < rows; row++)
            assert_near(found[row], expected[row], 1e-7);
    }
    finish(&run);
    clab_problem_destroy(frozen);
    clab_problem_destroy(bare);
}

TEST(without_our_group_the_file_holds_the_same_problem) {
    clab_problem *frozen = write_frozen((setup){.build = build_medley, .gravity = 10}, 60, false);
    remove_entry("/contactlab");
    clab_problem *bare = read_back();
    const size_t rows = 2 * clab_problem_point_count(frozen);
    const double *impulses = clab_problem_warm_impulses(frozen);
    double *velocities = calloc(2 * rows, sizeof *velocities);
    assert_ok(clab_problem_velocities(frozen, impulses, velocities, &error));
    assert_ok(clab_problem_velocities(bare, impulses, velocities + rows, &error));
    for (size_t row = 0; row < rows; row++) {
        assert_near(velocities[rows + row], velocities[row], 1e-10);
        assert_true(clab_problem_warm_impulses(bare)[row] == 0);
    }
    free(velocities);
    clab_problem_destroy(frozen);
    clab_problem_destroy(bare);
}

TEST(a_bare_matrix_is_written_as_it_was_read) {
    example lopsided = make_example(3, 1);
    lopsided.delassus[1] += 1;
    lopsided.delassus[4] += 1;
    write_local(&lopsided, COMPRESSED_ROWS);
    clab_problem *problem = read_back();
    assert_ok(problem_file_write(PROBLEM, problem, "again", lopsided.q, &error));
    assert_reads_as(&lopsided);
    assert_int_equal(scratch_file_count(), 1);
    assert_refused(problem_file_write("no/folder.hdf5", problem, "", NULL, &error), CLAB_IO,
                   "no/folder.hdf5");
    clab_problem_destroy(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_frozen_file_gives_the_iterates_of_its_scene_to_the_last_bit),
        scratch_test(so_does_one_with_joints_or_with_bodies_that_cannot_turn),
        scratch_test(without_our_group_limits_and_motors_are_contacts_with_the_same_solution),
        scratch_test(without_our_group_the_file_holds_the_same_problem),
        scratch_test(a_bare_matrix_is_written_as_it_was_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
