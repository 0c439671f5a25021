/* Throws seeded random worlds at every solver and narrowphase. CLAB_TEST_WORLDS=N tries N worlds of
 * each kind, and CLAB_TEST_SEED=S starts with the one that a failure names. */
#include "brief.h"
#include "dynamics/simulation.h"
#include "instrumentation.h"
#include "laws.h"
#include "random_scene.h"

#include <stdlib.h>

#ifdef CLAB_SANITIZE
enum { USUAL_WORLDS = 2, CROWD = 500 };
#else
enum { USUAL_WORLDS = 12, CROWD = 1600 };
#endif
enum { WORLDS_PER_CROWD = 100 };

/* Some thousand roundings, of a step's sweeps and substeps. */
static const double ROUNDING[] = {[CLAB_F32] = 2e-4, [CLAB_F64] = 1e-11};

typedef struct family {
    scene_kind kind;
    int steps;
    int most_count; /* of iterations and the like; 0 leaves the defaults */
    bool may_fail;  /* by diverging, or by being too large for the solver */
} family;

typedef struct trial {
    const family *family;
    uint64_t seed;
    const clab_scene *scene;
    clab_solver_config solver;
    clab_world_options options;
} trial;

static int failures;

static void complain(const trial *self, const char *cause) {
    print_error("seed %llu, %s, %s, f%d: %s\n", (unsigned long long)self->seed, self->solver.name,
                self->options.narrowphase->name,
                self->options.execution.precision == CLAB_F32 ? 32 : 64, cause);
    failures++;
}

static clab_world *open_world(const trial *self, int threads, clab_isa isa) {
    clab_world_options options = self->options;
    options.execution.threads = threads;
    options.execution.isa = isa;
    clab_world *world = NULL;
    assert_ok(clab_world_create(self->scene, &self->solver, &options, &world, &error));
    return world;
}

static friction_turn friction_turn_of(const clab_solver *solver) {
    return strcmp(solver->name, "ngs") == 0 ? FRICTION_BEFORE_NORMALS : FRICTION_LAST;
}

static const char *judge(const trial *self, clab_world *world, const motion *before) {
    double residual = 0;
    observed_step step = {.scene = self->scene,
                          .before = before,
                          .bodies = clab_world_bodies(world),
                          .dt = DT,
                          .time = DT * (double)clab_world_statistics(world)->steps,
                          .rounding = ROUNDING[self->options.execution.precision],
                          .friction = friction_turn_of(self->solver.solver),
                          .rigid = clab_world_residual(world, &residual, NULL, NULL) == CLAB_OK};
    assert_ok(clab_world_contacts(world, &step.contacts, &error));
    assert_ok(clab_world_joints(world, &step.joints, &error));
    return broken_law(&step);
}

static motion damped_motion(const clab_scene *scene, const clab_bodies *bodies, size_t i) {
    const clab_body_traits *traits = clab_scene_traits(scene, i);
    const double linear = 1 + DT * traits->linear_damping;
    return (motion){bodies->vx[i] / linear, bodies->vy[i] / linear,
                    bodies->omega[i] / (1 + DT * traits->angular_damping)};
}

/* False if there is no use in going on. */
static bool take_lawful_step(const trial *self, clab_world *world) {
    const clab_bodies *bodies = clab_world_bodies(world);
    motion *before = test_calloc(bodies->count, sizeof *before);
    for (size_t i = 0; i < bodies->count; i++)
        before[i] = damped_motion(self->scene, bodies, i);
    clab_error error;
    const clab_status status = clab_world_step(world, DT, &error);
    const bool excused =
        self->family->may_fail && (status == CLAB_DIVERGED || status == CLAB_LIMIT);
    const char *fault = status == CLAB_OK ? judge(self, world, before) : error.message;
    test_free(before);
    if (fault && !excused)
        complain(self, fault);
    return !fault;
}

static void hand_over(const clab_world *from, clab_world *to) {
    const size_t size = clab_world_save_size(from);
    void *bytes = test_malloc(size);
    assert_ok(clab_world_save(from, bytes, size, &error));
    assert_ok(clab_world_restore(to, bytes, size, &error));
    test_free(bytes);
}

/* From halfway, a twin on other threads and instructions goes on from the saved state. */
static size_t run_trial(const trial *self) {
    const int halfway = self->family->steps / 2;
    clab_world *world = open_world(self, 1, CLAB_ISA_AUTO);
    clab_world *twin = open_world(self, 2, CLAB_ISA_BASELINE);
    clab_world_audit(world, true);
    size_t points = 0;
    for (int step = 1; step <= self->family->steps && take_lawful_step(self, world); step++) {
        points += clab_world_statistics(world)->points;
        if (step == halfway)
            hand_over(world, twin);
        if (step > halfway && (clab_world_step(twin, DT, NULL) != CLAB_OK ||
                               clab_world_hash(twin) != clab_world_hash(world))) {
            complain(self, "the twin has other bits");
            break;
        }
    }
    clab_world_destroy(twin);
    clab_world_destroy(world);
    return points;
}

/* Returns the number of contact points that were met. */
static size_t try_world(const clab_registry *registry, const family *wanted, uint64_t seed) {
    clab_scene *scene = random_scene(wanted->kind, seed);
    trial next = {wanted, seed, scene, .options = CLAB_WORLD_DEFAULTS};
    next.options.execution.precision = seed % 2 ? CLAB_F32 : CLAB_F64;
    size_t points = 0;
    for (size_t i = 0; clab_registry_solver(registry, i); i++) {
        assert_ok(
            clab_solver_configure(clab_registry_solver(registry, i), NULL, &next.solver, &error));
        if (clab_solver_lacks(next.solver.solver, clab_scene_demands(scene)))
            continue;
        if (wanted->most_count > 0)
            next.solver = brief(next.solver, wanted->most_count);
        for (size_t k = 0; (next.options.narrowphase = clab_registry_narrowphase(registry, k)); k++)
            points += run_trial(&next);
    }
    clab_scene_destroy(scene);
    return points;
}

static uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

static void try_family(family wanted, uint64_t one_in) {
    const uint64_t first = setting("CLAB_TEST_SEED", 1);
    const uint64_t count = (setting("CLAB_TEST_WORLDS", USUAL_WORLDS) + one_in - 1) / one_in;
    clab_registry *registry = NULL;
    assert_ok(clab_registry_create(&registry, &error));
    size_t points = 0;
    failures = 0;
    for (uint64_t seed = first; seed < first + count; seed++)
        points += try_world(registry, &wanted, seed);
    clab_registry_destroy(registry);
    assert_int_equal(failures, 0);
    assert_true(points > 0);
}

TEST(ordinary_worlds_obey_the_laws) {
    try_family((family){{.most_bodies = 10, .spread = 4, .speed = 3}, .steps = 12}, 1);
}

TEST(isolated_worlds_obey_the_laws) {
    try_family(
        (family){{.most_bodies = 10, .spread = 4, .speed = 5, .isolated = true}, .steps = 12}, 1);
}

TEST(extreme_worlds_obey_the_laws_or_report_that_they_diverged) {
    try_family(
        (family){{.most_bodies = 6, .spread = 300, .speed = 100}, .steps = 6, .may_fail = true}, 1);
}

/* Only these are large enough to be shared between threads. */
TEST(crowds_obey_the_laws) {
    try_family((family){{.most_bodies = CROWD, .spread = 2, .speed = 3},
                        .steps = 2,
                        .most_count = 2,
                        .may_fail = true},
               WORLDS_PER_CROWD);
}

TEST(round_shapes_with_filters_and_traits_obey_the_laws) {
    try_family((family){{.most_bodies = 10, .spread = 4, .speed = 3, .round = true}, .steps = 8},
               1);
}

TEST(joined_worlds_obey_the_laws) {
    scene_kind kind = {.most_bodies = 10, .spread = 4, .speed = 3, .round = true, .joined = true};
    try_family((family){kind, .steps = 8}, 1);
    kind.isolated = true;
    try_family((family){kind, .steps = 8}, 2);
}

TEST(extreme_joined_worlds_obey_the_laws_or_report_that_they_diverged) {
    const scene_kind kind = {
        .most_bodies = 6, .spread = 300, .speed = 100, .round = true, .joined = true};
    try_family((family){kind, .steps = 6, .may_fail = true}, 2);
}

TEST(joined_crowds_obey_the_laws) {
    const scene_kind kind = {
        .most_bodies = CROWD, .spread = 2, .speed = 3, .round = true, .joined = true};
    try_family((family){kind, .steps = 2, .most_count = 2, .may_fail = true}, WORLDS_PER_CROWD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_worlds_obey_the_laws),
        cmocka_unit_test(isolated_worlds_obey_the_laws),
        cmocka_unit_test(extreme_worlds_obey_the_laws_or_report_that_they_diverged),
        cmocka_unit_test(crowds_obey_the_laws),
        cmocka_unit_test(round_shapes_with_filters_and_traits_obey_the_laws),
        cmocka_unit_test(joined_worlds_obey_the_laws),
        cmocka_unit_test(extreme_joined_worlds_obey_the_laws_or_report_that_they_diverged),
        cmocka_unit_test(joined_crowds_obey_the_laws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
