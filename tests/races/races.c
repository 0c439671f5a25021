/* Takes every parallel path, for ThreadSanitizer to watch. An argument chooses tests by pattern. */
#include "brief.h"
#include "dynamics/plug_ins.h"
#include "dynamics/simulation.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    FEWEST_THREADS = 2,
    MOST_THREADS = 4,
    TURNS = MOST_THREADS - FEWEST_THREADS + 1,
    STEPS = 2,
    ITERATIONS = 2
};

static int threads_in_turn(size_t turn) {
    return FEWEST_THREADS + (int)(turn % TURNS);
}

/* Two islands that all threads share, one on a plank with more contacts than there are colours. */
static void build_large_islands(scene_builder *builder) {
    builder_add_static(builder, 160, -1, clab_box(140, 2));
    builder_add_dynamic(builder, 200, 0.25, clab_box(50, 0.5));
    builder_add_pyramid(builder, 42, (clab_vec2){200, 0.5}, 1);
    builder_add_pyramid(builder, 42, (clab_vec2){130, 0}, 1);
    for (int i = 0; i < 20; i++)
        builder_add_pyramid(builder, 6, (clab_vec2){-10 - 8 * i, 50}, 0.99);
    build_medley(builder);
}

/* Enough bodies and pairs for the coarsest loop to be split. They touch no ground, and part fast
 * enough for the tree to be refitted and for pairs to be lost. */
static void build_small_islands(scene_builder *builder) {
    enum { SIDE = 54, GROUP = 3 };
    for (int i = 0; i < SIDE * SIDE * GROUP; i++) {
        const div_t place = div(i / GROUP, SIDE);
        const double side = i % GROUP - 1;
        const clab_body_def body = {.position = {4 * place.rem + 0.4 * side, 2 * place.quot},
                                    .velocity = {20 * side, 0}};
        builder_add(builder, body, i % 2 ? clab_box(1, 1) : clab_circle(0.5));
    }
}

static clab_solver_config brief_config(const simulation *run, const char *spec) {
    return brief(config_of(run, spec), ITERATIONS);
}

static void step_world(const simulation *run, const char *spec, size_t turn) {
    const clab_solver_config solver = brief_config(run, spec);
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.execution.threads = threads_in_turn(turn);
    options.execution.precision = turn / 2 % 2 ? CLAB_F64 : CLAB_F32;
    options.narrowphase = turn % 2 ? &clab_narrowphase_gjk_epa : &clab_narrowphase_sat;
    clab_world *world = NULL;
    assert_ok(clab_world_create(run->opened.scene, &solver, &options, &world, &error));
    for (int step = 0; step < STEPS; step++) {
        clab_world_audit(world, step > 0);
        const clab_status status = clab_world_step(world, DT, NULL);
        if (status == CLAB_LIMIT) /* lemke, on a large island */
            break;
        assert_int_equal(status, CLAB_OK);
    }
    clab_world_destroy(world);
}

static void step_each_solver(setup scene) {
    scene.plug_in = &plain_solver;
    simulation run = start(scene);
    for (size_t i = 0; clab_registry_solver(run.registry, i / TURNS); i++)
        step_world(&run, clab_registry_solver(run.registry, i / TURNS)->name, i);
    finish(&run);
}

TEST(each_solver_on_large_islands) {
    step_each_solver((setup){.build = build_large_islands});
}

TEST(each_solver_on_small_islands) {
    step_each_solver((setup){.build = build_small_islands});
}

TEST(other_parameters) {
    static const char *const specs[] = {"si:friction=split,keep=0.01", "si:order=sequential",
                                        "pgs:order=shuffled",          "pgs:tolerance=0.3",
                                        "jacobi:order=sequential",     "nncg:order=shuffled",
                                        "apgd:law=relaxed,decay=0.9",  "ngs:block=false"};
    simulation run = start((setup){.build = build_large_islands});
    for (size_t i = 0; i < TURNS * CLAB_COUNT_OF(specs); i++)
        step_world(&run, specs[i / TURNS], i);
    finish(&run);
}

/* Islands merge and are found anew, the tree is rebuilt, and the pairs are compacted. */
TEST(changing_contacts) {
    const setup smash = {.scene = "smash:28", .solver = "si:iterations=1", .threads = 3};
    assert_true(drift_after(smash, 150) > 1);
}

TEST(a_plug_in_narrowphase) {
    const setup discs = {.build = build_small_islands,
                         .solver = "si:iterations=1",
                         .narrowphase = &disc_narrowphase,
                         .threads = 2};
    assert_true(drift_after(discs, STEPS) > 0);
}

static clab_status solve(const clab_problem *problem, const clab_solver_config *solver,
                         int threads) {
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.execution.threads = threads;
    options.max_iterations = ITERATIONS;
    clab_solve_result result;
    return clab_problem_solve(problem, solver, &options, NULL, &result, NULL);
}

static void solve_with_each_solver(setup scene) {
    simulation run = start(scene);
    clab_problem *problem = freeze(&run, true);
    for (size_t i = 0; solver_name_at(i / TURNS); i++) {
        const clab_solver_config solver = brief_config(&run, solver_name_at(i / TURNS));
        const clab_status status = solve(problem, &solver, threads_in_turn(i));
        assert_true(status == CLAB_OK || status == CLAB_LIMIT || !solver.solver->solve);
    }
    clab_problem_destroy(problem);
    finish(&run);
}

TEST(frozen_solves) {
    solve_with_each_solver(
        (setup){.build = build_large_islands, .solver = "si:iterations=1", .threads = 3});
    solve_with_each_solver((setup){.scene = "pyramids:5", .solver = "si:iterations=1"});
}

typedef struct shared {
    const clab_scene *scene;
    const clab_problem *problem;
    clab_solver_config solver;
} shared;

/* Returns NULL after a failure. */
static void *use_shared(void *context) {
    const shared *self = context;
    clab_world *world = NULL;
    const bool done =
        clab_world_create(self->scene, &self->solver, NULL, &world, NULL) == CLAB_OK &&
        clab_world_step(world, DT, NULL) == CLAB_OK &&
        (!self->solver.solver->solve || !solve(self->problem, &self->solver, 1));
    clab_world_destroy(world);
    return done ? context : NULL;
}

TEST(a_programs_own_threads_share_a_scene_and_a_problem) {
    simulation run = start((setup){.scene = "pyramid:4"});
    clab_problem *problem = freeze(&run, false);
    for (size_t i = 0; solver_name_at(i); i++) {
        shared both = {run.opened.scene, problem, brief_config(&run, solver_name_at(i))};
        pthread_t other = 0;
        assert_int_equal(pthread_create(&other, NULL, use_shared, &both), 0);
        const void *ours = use_shared(&both);
        void *theirs = NULL;
        assert_int_equal(pthread_join(other, &theirs), 0);
        assert_true(ours && theirs);
    }
    clab_problem_destroy(problem);
    finish(&run);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_solver_on_large_islands),
        cmocka_unit_test(each_solver_on_small_islands),
        cmocka_unit_test(other_parameters),
        cmocka_unit_test(changing_contacts),
        cmocka_unit_test(a_plug_in_narrowphase),
        cmocka_unit_test(frozen_solves),
        cmocka_unit_test(a_programs_own_threads_share_a_scene_and_a_problem),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
