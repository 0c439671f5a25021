/* The narrowphases as a world runs them: pairs of all kinds side by side in the vector lanes, in
 * each precision and instruction set. */
#include "narrowphases.h"
#include "samples.h"

#include "common/memory.h"
#include "common/random.h"

#include <contactlab/world.h>
#include <float.h>

enum { COLUMNS = 100, PAIRS = 10000, FIRST_SEED = 1000000 };

/* `touch` is the gap in metres that a world takes for touching, and the overlap of two edges that
 * it takes for one point. */
static const struct {
    double epsilon, touch;
} PRECISIONS[] = {[CLAB_F32] = {FLT_EPSILON, 1e-6}, [CLAB_F64] = {DBL_EPSILON, 1e-9}};

static const struct {
    const char *solver;
    double margin;
} MARGINS[] = {{"si:margin=0", 0}, {"si:margin=0.05", 0.05}};

/* Sample i is bodies 2 i and 2 i + 1. */
typedef struct field {
    clab_scene *scene;
    size_t first_seed;
    const char *families[PAIRS];
    reference_contact expected[PAIRS];
    clab_manifold found[PAIRS];
} field;

static void draw_field(field *drawn) {
    assert_ok(clab_scene_create(&drawn->scene, &error));
    for (size_t i = 0; i < PAIRS; i++) {
        const size_t row = i / COLUMNS;
        const clab_vec2 place = {SAMPLE_SPACING * (double)(i % COLUMNS),
                                 SAMPLE_SPACING * (double)row};
        drawn->families[i] = add_sample(drawn->scene, drawn->first_seed + i, place);
        const clab_shape_pair pair = pair_in_scene(drawn->scene, 2 * i);
        drawn->expected[i] = reference_collide(&pair);
    }
}

/* With its normal from the lower body to the higher. */
static clab_manifold manifold_of(const clab_contacts *contacts, const clab_bodies *bodies,
                                 size_t index) {
    const int32_t b = contacts->body_b[index];
    const double sign = contacts->body_a[index] < b ? 1 : -1;
    clab_manifold manifold = {
        .normal = {sign * contacts->normal_x[index], sign * contacts->normal_y[index]}};
    for (int32_t p = contacts->first_point[index]; p < contacts->first_point[index + 1]; p++)
        manifold.points[manifold.point_count++] = (clab_manifold_point){
            {bodies->x[b] + contacts->anchor_bx[p], bodies->y[b] + contacts->anchor_by[p]},
            contacts->depth[p],
            contacts->feature[p]};
    return manifold;
}

static void collide_field(field *drawn, const clab_solver_config *solver,
                          const clab_world_options *options) {
    clab_world *world = NULL;
    const clab_contacts *contacts = NULL;
    assert_ok(clab_world_create(drawn->scene, solver, options, &world, &error));
    assert_ok(clab_world_collide(world, &error));
    assert_ok(clab_world_contacts(world, &contacts, &error));
    memset(drawn->found, 0, sizeof drawn->found);
    for (size_t i = 0; i < contacts->count; i++) {
        assert_int_equal(contacts->body_a[i] / 2, contacts->body_b[i] / 2);
        drawn->found[contacts->body_a[i] / 2] = manifold_of(contacts, clab_world_bodies(world), i);
    }
    clab_world_destroy(world);
}

static uint64_t hash_manifold(uint64_t hash, const clab_manifold *manifold) {
    hash = clab_hash_double(clab_hash_double(hash, manifold->normal.x), manifold->normal.y);
    for (int k = 0; k < manifold->point_count; k++) {
        const clab_manifold_point *point = &manifold->points[k];
        hash = clab_hash_double(clab_hash_double(hash, point->position.x), point->position.y);
        hash = clab_hash_word(clab_hash_double(hash, point->depth), point->feature);
    }
    return hash;
}

/* Returns a hash of all that was found. */
static uint64_t check_field(const field *drawn, const clab_world_options *options, double margin) {
    const clab_precision precision = options->execution.precision;
    uint64_t hash = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        const clab_shape_pair pair = pair_in_scene(drawn->scene, 2 * i);
        const double tolerance = 2 * PRECISIONS[precision].touch +
                                 rounding_allowance(&pair, PRECISIONS[precision].epsilon);
        const clab_manifold *found = &drawn->found[i];
        const char *fault = manifold_fault(&pair, &drawn->expected[i], found, margin, tolerance);
        if (fault)
            fail_msg("%s, %s, %s, %s sample %zu, margin %g: %s (depth %.15g, expected %.15g)",
                     options->narrowphase->name, precision == CLAB_F32 ? "f32" : "f64",
                     clab_isa_name(options->execution.isa), drawn->families[i],
                     drawn->first_seed + i, margin, fault, found->points[0].depth,
                     drawn->expected[i].depth);
        hash = hash_manifold(hash, found);
    }
    return hash;
}

static void check_instruction_sets(field *drawn, const clab_solver_config *solver,
                                   clab_world_options options, double margin) {
    uint64_t baseline = 0;
    for (clab_isa isa = CLAB_ISA_BASELINE; clab_isa_name(isa); isa++) {
        if (!clab_isa_available(isa))
            continue;
        options.execution.isa = isa;
        collide_field(drawn, solver, &options);
        const uint64_t hash = check_field(drawn, &options, margin);
        baseline = isa == CLAB_ISA_BASELINE ? hash : baseline;
        assert_int_equal(hash, baseline);
    }
}

static void check_worlds(void **state, size_t first_seed) {
    static field drawn;
    drawn.first_seed = first_seed;
    draw_field(&drawn);
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    for (size_t m = 0; m < CLAB_COUNT_OF(MARGINS); m++) {
        clab_solver_config solver;
        assert_ok(clab_registry_find_solver(*state, MARGINS[m].solver, &solver, &error));
        for (size_t n = 0; narrowphase_at(state, n); n++) {
            options.narrowphase = narrowphase_at(state, n);
            for (size_t p = 0; p < CLAB_COUNT_OF(PRECISIONS); p++) {
                options.execution.precision = (clab_precision)p;
                check_instruction_sets(&drawn, &solver, options, MARGINS[m].margin);
            }
        }
    }
    clab_scene_destroy(drawn.scene);
}

TEST(worlds_agree_with_brute_force_and_to_the_bit_across_instruction_sets) {
    check_worlds(state, FIRST_SEED);
}

TEST(so_do_worlds_of_round_shapes) {
    check_worlds(state, FIRST_ROUND_SEED + FIRST_SEED);
}

TEST(a_square_dropped_on_an_aligned_one_lands_and_rests_unturned) {
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    const clab_shape_def square = clab_box(1, 1);
    const clab_body_def bodies[] = {{.type = CLAB_BODY_STATIC}, {.position = {0, 20}}};
    for (int i = 0; i < 2; i++)
        assert_ok(clab_scene_add_body(scene, &bodies[i], &square, 1, &error));
    clab_solver_config solver;
    assert_ok(clab_registry_find_solver(*state, "si", &solver, &error));
    for (size_t n = 0; narrowphase_at(state, n); n++) {
        clab_world_options options = CLAB_WORLD_DEFAULTS;
        options.narrowphase = narrowphase_at(state, n);
        clab_world *world = NULL;
        assert_ok(clab_world_create(scene, &solver, &options, &world, &error));
        for (int step = 0; step < 600; step++)
            assert_ok(clab_world_step(world, 1.0 / 60, &error));
        assert_near(clab_world_bodies(world)->y[1], 1, 0.01);
        assert_near(clab_world_bodies(world)->vy[1], 0, 1e-4);
        assert_near(clab_world_bodies(world)->angle[1], 0, 1e-3);
        clab_world_destroy(world);
    }
    clab_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_agree_with_brute_force_and_to_the_bit_across_instruction_sets),
        cmocka_unit_test(so_do_worlds_of_round_shapes),
        cmocka_unit_test(a_square_dropped_on_an_aligned_one_lands_and_rests_unturned),
    };
    return cmocka_run_group_tests(tests, create_registry, destroy_registry);
}
