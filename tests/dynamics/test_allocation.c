/* The linker sends the library's allocations through the functions here. */
#include "plug_ins.h"
#include "simulation.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static atomic_long allocations;
static long failing_allocation; /* its number; 0 for none */

static bool is_granted(void) {
    return ++allocations != failing_allocation;
}

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    return is_granted() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return is_granted() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size) {
    return is_granted() ? __real_realloc(memory, size) : NULL;
}

/* The linker cannot reach into SuiteSparse's shared libraries, so this replaces its allocator. */
static long sparse_allocations;

#pragma GCC visibility push(default)
void *SuiteSparse_malloc(size_t count, size_t size);
#pragma GCC visibility pop

void *SuiteSparse_malloc(size_t count, size_t size) {
    sparse_allocations++;
    return calloc(clab_max_size(count, 1), size);
}

static void assert_steady_steps_allocate_nothing(setup wanted) {
    allocations = 0;
    simulation run = start(wanted);
    clab_world_audit(run.world, true);
    advance(&run, 80);
    assert_true(allocations > 0);
    allocations = 0;
    for (int step = 0; step < 80; step++) {
        assert_ok(clab_world_apply_force(run.world, 1, (clab_vec2){0, -1}, 0, &error));
        advance(&run, 1);
    }
    assert_int_equal(allocations, 0);
    finish(&run);
}

/* These freeze each step into a new problem, and an ordering allocates too. */
static bool steps_by_solving(const char *solver) {
    return strcmp(solver, "newton") == 0 || strcmp(solver, "lemke") == 0 ||
           strcmp(solver, "admm") == 0 || strcmp(solver, "convex") == 0;
}

TEST(a_steady_step_allocates_nothing) {
    for (size_t i = 0; solver_name_at(i); i++)
        if (!steps_by_solving(solver_name_at(i)))
            assert_steady_steps_allocate_nothing(
                (setup){.scene = "pyramid:8", .solver = solver_name_at(i)});
    const setup others[] = {{.scene = "pyramid:8", .solver = "si:order=shuffled"},
                            {.scene = "pyramid:8", .narrowphase = &clab_narrowphase_gjk_epa},
                            {.scene = "pyramid:8", .plug_in = &plain_solver},
                            {.scene = "pyramids:3", .solver = "si:margin=0.02", .threads = 2}};
    for (size_t i = 0; i < CLAB_COUNT_OF(others); i++)
        assert_steady_steps_allocate_nothing(others[i]);
}

/* Whatever the library makes, for one use of all of it. */
typedef struct objects {
    clab_registry *registry;
    clab_scene *scene;
    clab_world *world;
    clab_problem *frozen, *bare;
} objects;

static void destroy_objects(const objects *made) {
    clab_problem_destroy(made->bare);
    clab_problem_destroy(made->frozen);
    clab_world_destroy(made->world);
    clab_scene_destroy(made->scene);
    clab_registry_destroy(made->registry);
}

static clab_status use_scene(objects *made) {
    static const clab_vec2 triangle[] = {{0, 0}, {1, 0}, {0, 1}};
    const clab_shape_def shapes[] = {clab_polygon(triangle, 3), clab_box(1, 2), clab_circle(1)};
    CLAB_TRY(clab_scene_create(&made->scene, NULL));
    return clab_scene_add_body(made->scene, &(clab_body_def){0}, shapes, 3, NULL);
}

static clab_status use_world(objects *made, snapshot saved) {
    const clab_contacts *contacts = NULL;
    double residual = 0;
    CLAB_TRY(clab_world_collide(made->world, NULL));
    CLAB_TRY(clab_world_step(made->world, DT, NULL));
    CLAB_TRY(clab_world_restore(made->world, saved.bytes, saved.size, NULL));
    CLAB_TRY(clab_world_freeze(made->world, DT, false, &made->frozen, NULL));
    const clab_status status = clab_world_residual(made->world, &residual, NULL, NULL);
    CLAB_TRY(status == CLAB_UNSUPPORTED ? CLAB_OK : status);
    CLAB_TRY(clab_world_contacts(made->world, &contacts, NULL));
    const size_t size = clab_world_save_size(made->world);
    void *bytes = __real_malloc(size);
    const clab_status saving = clab_world_save(made->world, bytes, size, NULL);
    free(bytes);
    return saving;
}

static clab_status use_problems(objects *made, const clab_solver_config *solver,
                                clab_execution execution) {
    const clab_matrix matrix = {1, (size_t[]){0, 1}, (int32_t[]){0}, (double[]){1, 0, 0, 1}};
    const double q[] = {-1, 0.25};
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    clab_solve_result result;
    options.execution = execution;
    options.max_iterations = 2;
    const double *warm = clab_problem_warm_impulses(made->frozen);
    CLAB_TRY(clab_problem_residual(made->frozen, warm, &result.residual, NULL));
    CLAB_TRY(clab_problem_fclib_error(made->frozen, warm, &result.residual, NULL));
    if (!solver->solver->solve)
        return CLAB_OK;
    CLAB_TRY(clab_problem_solve(made->frozen, solver, &options, NULL, &result, NULL));
    CLAB_TRY(clab_problem_create(&matrix, q, (double[]){0.5}, NULL, &made->bare, NULL));
    const clab_status status =
        clab_problem_solve(made->bare, solver, &options, NULL, &result, NULL);
    return status == CLAB_UNSUPPORTED ? CLAB_OK : status;
}

static clab_status use_everything(objects *made, const setup *wanted, const clab_scene *scene,
                                  snapshot saved) {
    clab_solver_config solver;
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.execution.threads = wanted->threads;
    options.narrowphase = wanted->narrowphase;
    CLAB_TRY(clab_registry_create(&made->registry, NULL));
    CLAB_TRY(clab_registry_add_solver(made->registry, &plain_solver, NULL));
    CLAB_TRY(clab_registry_find_solver(made->registry, wanted->solver, &solver, NULL));
    CLAB_TRY(use_scene(made));
    CLAB_TRY(clab_world_create(scene, &solver, &options, &made->world, NULL));
    CLAB_TRY(use_world(made, saved));
    return use_problems(made, &solver, options.execution);
}

static uint64_t hash_after_restoring(clab_world *world, snapshot saved) {
    assert_ok(clab_world_restore(world, saved.bytes, saved.size, &error));
    assert_ok(clab_world_step(world, DT, &error));
    return clab_world_hash(world);
}

/* The sanitizers see to it that nothing leaks. */
static void assert_any_allocation_may_fail(setup wanted) {
    wanted.plug_in = &plain_solver;
    simulation run = start(wanted);
    advance(&run, 2);
    const snapshot saved = save(&run);
    const uint64_t expected = hash_after_restoring(run.world, saved);
    bool failed = true;
    for (long number = 1; failed; number++) {
        objects made = {0};
        allocations = 0;
        failing_allocation = number;
        const clab_status status = use_everything(&made, &wanted, run.opened.scene, saved);
        failing_allocation = 0;
        failed = allocations >= number;
        if (status != (failed ? CLAB_NO_MEMORY : CLAB_OK))
            fail_msg("%s gave status %d for allocation %ld", wanted.solver, status, number);
        if (made.world && hash_after_restoring(made.world, saved) != expected)
            fail_msg("%s did not recover from allocation %ld", wanted.solver, number);
        destroy_objects(&made);
    }
    free(saved.bytes);
    finish(&run);
}

TEST(any_allocation_may_fail_with_every_solver) {
    for (size_t i = 0; solver_name_at(i); i++) {
        assert_any_allocation_may_fail(
            (setup){.scene = "overlap:2", .solver = solver_name_at(i), .threads = 1});
        if (strcmp(solver_name_at(i), "admm") != 0)
            continue;
        assert_any_allocation_may_fail(
            (setup){.scene = "pyramid:20", .solver = "admm:iterations=1", .threads = 1});
        assert_true(sparse_allocations > 0);
    }
}

TEST(any_allocation_may_fail_with_other_narrowphases_plug_ins_and_threads) {
    const setup setups[] = {{.build = build_medley,
                             .solver = "si:order=shuffled",
                             .threads = 1,
                             .narrowphase = &clab_narrowphase_gjk_epa},
                            {.scene = "overlap:2", .solver = plain_solver.name, .threads = 1},
                            {.scene = "pyramid:30", .solver = "pgs:iterations=1", .threads = 2}};
    for (size_t i = 0; i < CLAB_COUNT_OF(setups); i++)
        assert_any_allocation_may_fail(setups[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(any_allocation_may_fail_with_every_solver),
        cmocka_unit_test(any_allocation_may_fail_with_other_narrowphases_plug_ins_and_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
