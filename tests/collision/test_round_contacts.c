/* What brute force does not judge in round shapes: the number of points, their features, and how
 * bodies behave on them. */
#include "narrowphases.h"
#include "samples.h"

#include "common/memory.h"

static const clab_vec2 ENDS[] = {{-0.5, 0}, {0.5, 0}};
static const clab_vec2 LONG_ENDS[] = {{-50, 0}, {50, 0}};
static const clab_body_def FIXED = {.type = CLAB_BODY_STATIC};

static clab_manifold manifold_of(const clab_narrowphase *narrowphase, clab_shape_def lower,
                                 clab_shape_def upper, clab_vec2 position, double angle) {
    clab_scene *scene = empty_scene();
    add_to(scene, FIXED, lower);
    add_to(scene, (clab_body_def){CLAB_BODY_KINEMATIC, position, angle, {0, 0}, 0}, upper);
    const clab_shape_pair pair = pair_in_scene(scene, 0);
    clab_manifold manifold;
    narrowphase->collide(&pair, 1, 0, &manifold);
    clab_scene_destroy(scene);
    return manifold;
}

TEST(shapes_side_by_side_touch_in_two_points_that_keep_their_features) {
    const clab_vec2 trapezium[] = {{-0.5, -0.1}, {0.5, -0.1}, {0.6, 0.1}, {-0.6, 0.1}};
    const clab_shape_def shapes[] = {clab_capsule(ENDS, 0.25), clab_rounded(clab_box(1, 0.2), 0.15),
                                     clab_rounded(clab_polygon(trapezium, 4), 0.15),
                                     clab_box(1, 0.5)};
    const size_t count = CLAB_COUNT_OF(shapes);
    for (size_t n = 0; narrowphase_at(state, n); n++) {
        for (size_t i = 0; i < count * count; i++) {
            const clab_shape_def lower = shapes[i / count];
            const clab_shape_def upper = shapes[i % count];
            const clab_manifold level =
                manifold_of(narrowphase_at(state, n), lower, upper, (clab_vec2){0, 0.49}, 0);
            for (int k = 0; k < 9; k++) {
                const int tilt = k / 3 - 1;
                const clab_manifold rocked =
                    manifold_of(narrowphase_at(state, n), lower, upper,
                                (clab_vec2){1e-4 * (k % 3 - 1), 0.49}, 1e-3 * tilt);
                assert_int_equal(rocked.point_count, 2);
                assert_int_equal(rocked.points[0].feature, level.points[0].feature);
                assert_int_equal(rocked.points[1].feature, level.points[1].feature);
            }
        }
    }
}

TEST(a_capsule_that_rocks_on_its_tip_keeps_its_one_feature) {
    const clab_shape_def capsule = clab_capsule(ENDS, 0.25);
    for (size_t n = 0; narrowphase_at(state, n); n++) {
        clab_manifold found[3];
        for (int k = 0; k < 3; k++) {
            found[k] = manifold_of(narrowphase_at(state, n), clab_segment(LONG_ENDS), capsule,
                                   (clab_vec2){0, 0.74}, M_PI_2 + 0.01 * (k - 1));
            assert_int_equal(found[k].point_count, 1);
            assert_int_equal(found[k].points[0].feature, found[0].points[0].feature);
        }
    }
}

TEST(segments_and_chains_make_no_contact_with_each_other) {
    const clab_shape_def lines[] = {clab_segment(ENDS), clab_chain(ENDS, 2)};
    for (size_t n = 0; narrowphase_at(state, n); n++)
        for (int i = 0; i < 4; i++)
            assert_int_equal(manifold_of(narrowphase_at(state, n), lines[i / 2], lines[i % 2],
                                         (clab_vec2){0, -0.1}, 1)
                                 .point_count,
                             0);
}

/* Its core is so small that it rolls as a disc does, by 0.33 rad in a step. */
TEST(a_round_shape_that_rolls_does_not_sink) {
    static const char *const SOLVERS[] = {"xpbd", "ngs", "soft"};
    const clab_vec2 ends[] = {{-1e-4, 0}, {1e-4, 0}};
    const clab_shape_def wheels[] = {clab_capsule(ends, 0.5),
                                     clab_rounded(clab_box(2e-4, 2e-4), 0.5)};
    for (size_t i = 0; i < 2 * CLAB_COUNT_OF(SOLVERS); i++) {
        clab_scene *scene = empty_scene();
        add_to(scene, FIXED, clab_segment(LONG_ENDS));
        add_to(scene, (clab_body_def){CLAB_BODY_DYNAMIC, {0, 0.5}, 0, {10, 0}, -20}, wheels[i % 2]);
        clab_world *world = world_of(state, scene, SOLVERS[i / 2], NULL);
        for (int step = 0; step < 120; step++) {
            take_steps(world, 1);
            assert_near(clab_world_bodies(world)->y[1], 0.5, 0.006);
        }
        clab_world_destroy(world);
        clab_scene_destroy(scene);
    }
}

TEST(a_column_of_rounded_boxes_or_of_capsules_stands) {
    enum { HEIGHT = 8 };
    const clab_shape_def shapes[] = {clab_rounded(clab_box(1, 0.4), 0.05),
                                     clab_capsule(ENDS, 0.25)};
    for (size_t i = 0; i < CLAB_COUNT_OF(shapes); i++) {
        clab_scene *scene = empty_scene();
        add_to(scene, FIXED, clab_segment(LONG_ENDS));
        for (int k = 0; k < HEIGHT; k++)
            add_to(scene, (clab_body_def){.position = {0.01 * (k % 2), 0.25 + 0.5 * k}}, shapes[i]);
        clab_world *world = world_of(state, scene, "soft", NULL);
        take_steps(world, 600);
        assert_near(clab_world_bodies(world)->x[HEIGHT], 0.01, 0.02);
        assert_near(clab_world_bodies(world)->y[HEIGHT], 0.5 * HEIGHT - 0.25, 0.02);
        clab_world_destroy(world);
        clab_scene_destroy(scene);
    }
}

TEST(a_narrowphase_that_does_not_declare_round_shapes_is_refused_them) {
    clab_narrowphase older[] = {clab_narrowphase_gjk_epa, clab_narrowphase_gjk_epa};
    older[0].capabilities = 0;
    older[1].size = offsetof(clab_narrowphase, capabilities);
    clab_solver_config solver;
    assert_ok(clab_registry_find_solver(*state, "si", &solver, &error));
    for (size_t i = 0; i < CLAB_COUNT_OF(older); i++) {
        clab_world_options options = CLAB_WORLD_DEFAULTS;
        options.narrowphase = &older[i];
        clab_scene *scene = empty_scene();
        add_to(scene, FIXED, clab_circle(1));
        clab_world_destroy(world_of(state, scene, "si", &options));
        add_to(scene, FIXED, clab_segment(ENDS));
        clab_world *world = NULL;
        assert_refused(clab_world_create(scene, &solver, &options, &world, &error),
                       CLAB_UNSUPPORTED, "narrowphase gjk-epa does not take capsules");
        clab_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_side_by_side_touch_in_two_points_that_keep_their_features),
        cmocka_unit_test(a_capsule_that_rocks_on_its_tip_keeps_its_one_feature),
        cmocka_unit_test(segments_and_chains_make_no_contact_with_each_other),
        cmocka_unit_test(a_round_shape_that_rolls_does_not_sink),
        cmocka_unit_test(a_column_of_rounded_boxes_or_of_capsules_stands),
        cmocka_unit_test(a_narrowphase_that_does_not_declare_round_shapes_is_refused_them),
    };
    return cmocka_run_group_tests(tests, create_registry, destroy_registry);
}
