/* Every narrowphase against brute force. None prefers a face, so only rounding is allowed for. */
#include "narrowphases.h"
#include "samples.h"

#include "common/memory.h"

#include <float.h>

enum { PAIRS = 100000, BATCH = 500 };

/* m; clipping takes edges that overlap by less than 1e-12 m to meet in one point. */
static const double MERGED_POINTS = 2e-12;

static const double MARGINS[] = {0, 0.05};

/* Each sample is followed by its reverse. */
typedef struct batch {
    size_t first_seed;
    const char *families[BATCH];
    reference_contact expected[BATCH];
    clab_shape_pair pairs[2 * BATCH];
} batch;

/* The scene owns the batch's shapes. */
static clab_scene *draw_batch(batch *drawn, size_t first_seed) {
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    drawn->first_seed = first_seed;
    for (size_t i = 0; i < BATCH; i++)
        drawn->families[i] = add_sample(scene, first_seed + i, (clab_vec2){0, 0});
    for (size_t i = 0; i < BATCH; i++) {
        drawn->pairs[2 * i] = pair_in_scene(scene, 2 * i);
        drawn->pairs[2 * i + 1] = reversed_pair(drawn->pairs[2 * i]);
        drawn->expected[i] = reference_collide(&drawn->pairs[2 * i]);
    }
    return scene;
}

static void check_batch(const batch *drawn, const clab_narrowphase *narrowphase, double margin) {
    clab_manifold found[2 * BATCH];
    narrowphase->collide(drawn->pairs, CLAB_COUNT_OF(found), margin, found);
    for (size_t i = 0; i < CLAB_COUNT_OF(found); i++) {
        const clab_shape_pair *pair = &drawn->pairs[i];
        const double tolerance = MERGED_POINTS + rounding_allowance(pair, DBL_EPSILON);
        const reference_contact *expected = &drawn->expected[i / 2];
        const char *fault = manifold_fault(pair, expected, &found[i], margin, tolerance);
        if (fault)
            fail_msg("%s, %s sample %zu%s, margin %g: %s (depth %.15g, expected %.15g)",
                     narrowphase->name, drawn->families[i / 2], drawn->first_seed + i / 2,
                     i % 2 ? " reversed" : "", margin, fault, found[i].points[0].depth,
                     expected->depth);
    }
}

static void check_samples(void **state, size_t first_seed) {
    size_t overlapping = 0;
    for (size_t seed = first_seed; seed < first_seed + PAIRS; seed += BATCH) {
        batch drawn;
        clab_scene *scene = draw_batch(&drawn, seed);
        for (size_t n = 0; narrowphase_at(state, n); n++)
            for (size_t m = 0; m < CLAB_COUNT_OF(MARGINS); m++)
                check_batch(&drawn, narrowphase_at(state, n), MARGINS[m]);
        for (size_t i = 0; i < BATCH; i++)
            overlapping += drawn.expected[i].depth > 0;
        clab_scene_destroy(scene);
    }
    assert_in_range(overlapping, PAIRS / 4, 3 * PAIRS / 4);
}

TEST(every_narrowphase_agrees_with_brute_force) {
    check_samples(state, 0);
}

TEST(every_narrowphase_agrees_with_brute_force_on_round_shapes) {
    check_samples(state, FIRST_ROUND_SEED);
}

TEST(the_check_notices_a_wrong_manifold) {
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    const clab_shape_def square = clab_box(2, 2);
    for (int i = 0; i < 2; i++)
        assert_ok(clab_scene_add_body(scene, &(clab_body_def){.position = {0, 1.5 * i}}, &square, 1,
                                      &error));
    const clab_shape_pair pair = pair_in_scene(scene, 0);
    const reference_contact expected = reference_collide(&pair);
    const clab_manifold right = {{0, 1}, 2, {{{-1, 0.75}, 0.5, 0}, {{1, 0.75}, 0.5, 1}}};
    assert_null(manifold_fault(&pair, &expected, &right, 0, 1e-9));

    clab_manifold wrong[] = {right, right, right, right, right};
    wrong[0].point_count = 0;
    wrong[1].normal.y = -1;
    wrong[2].points[1].depth += 1e-6;
    wrong[3].points[1].position.x += 1e-6;
    wrong[4].points[1].feature = 0;
    for (size_t i = 0; i < CLAB_COUNT_OF(wrong); i++)
        assert_non_null(manifold_fault(&pair, &expected, &wrong[i], 0, 1e-9));
    clab_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_narrowphase_agrees_with_brute_force),
        cmocka_unit_test(every_narrowphase_agrees_with_brute_force_on_round_shapes),
        cmocka_unit_test(the_check_notices_a_wrong_manifold),
    };
    return cmocka_run_group_tests(tests, create_registry, destroy_registry);
}
