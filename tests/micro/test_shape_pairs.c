#include "micro/shape_pairs.h"
#include "testing.h"

#include <stdio.h>

/* m. Wider than any gap that the pairs are meant to have. */
static const double MARGIN = 0.02;

static clab_pose pose_of(const clab_body *body) {
    return (clab_pose){body->center, cos(body->angle), sin(body->angle)};
}

static double depth_of_pair(const clab_scene *scene, size_t index) {
    const clab_shape_pair pair = {
        clab_scene_shape(scene, 2 * index), clab_scene_shape(scene, 2 * index + 1),
        pose_of(clab_scene_body(scene, 2 * index)), pose_of(clab_scene_body(scene, 2 * index + 1))};
    clab_manifold manifold;
    clab_narrowphase_gjk_epa.collide(&pair, 1, MARGIN, &manifold);
    assert_true(manifold.point_count > 0);
    return fmax(manifold.points[0].depth, manifold.points[manifold.point_count - 1].depth);
}

TEST(pairs_are_close_and_three_in_four_overlap) {
    for (size_t kind = 0; shape_pairs_name(kind); kind++) {
        scenario opened;
        assert_ok(shape_pairs_open(shape_pairs_name(kind), 1, &opened, &error));
        int overlapping = 0;
        for (size_t i = 0; i < SHAPE_PAIR_COUNT; i++) {
            const double depth = depth_of_pair(opened.scene, i);
            assert_between(depth, -0.004, 0.01);
            overlapping += depth > 0;
        }
        assert_in_range(100 * overlapping / SHAPE_PAIR_COUNT, 70, 80);
        scenario_close(&opened);
    }
}

TEST(pairs_have_the_shapes_that_their_name_says) {
    static const char *const names[] = {
        [CLAB_SHAPE_CIRCLE] = "circle",   [CLAB_SHAPE_BOX] = "box",
        [CLAB_SHAPE_POLYGON] = "polygon", [CLAB_SHAPE_ROUNDED] = "rounded",
        [CLAB_SHAPE_CAPSULE] = "capsule", [CLAB_SHAPE_SEGMENT] = "segment",
        [CLAB_SHAPE_CHAIN] = "chain"};
    for (size_t kind = 0; shape_pairs_name(kind); kind++) {
        scenario opened;
        char name[32];
        assert_ok(shape_pairs_open(shape_pairs_name(kind), 1, &opened, &error));
        (void)snprintf(name, sizeof name, "%s-%s", names[clab_scene_shape(opened.scene, 0)->kind],
                       names[clab_scene_shape(opened.scene, 1)->kind]);
        assert_string_equal(name, shape_pairs_name(kind));
        scenario_close(&opened);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_are_close_and_three_in_four_overlap),
        cmocka_unit_test(pairs_have_the_shapes_that_their_name_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
