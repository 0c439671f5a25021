/* Pairs with known answers, for every narrowphase and in both orders. */
#include "narrowphases.h"
#include "samples.h"

#include "common/vec2.h"

static const double TOLERANCE = 1e-12; /* m */

typedef struct placed {
    clab_shape_def shape;
    clab_vec2 position;
    double angle;
} placed;

typedef struct answer {
    int point_count;
    double depth;     /* of every point */
    clab_vec2 normal; /* zero if several are right */
    double margin;
} answer;

static clab_scene *scene_of(placed a, placed b) {
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    const placed both[] = {a, b};
    for (int i = 0; i < 2; i++) {
        const clab_body_def body = {.position = both[i].position, .angle = both[i].angle};
        assert_ok(clab_scene_add_body(scene, &body, &both[i].shape, 1, &error));
    }
    return scene;
}

static void check_pair(const clab_narrowphase *narrowphase, clab_shape_pair pair, answer known) {
    clab_manifold found;
    narrowphase->collide(&pair, 1, known.margin, &found);
    const reference_contact expected = reference_collide(&pair);
    const char *fault = manifold_fault(&pair, &expected, &found, known.margin, TOLERANCE);
    if (fault || found.point_count != known.point_count)
        fail_msg("%s gives %d points: %s", narrowphase->name, found.point_count,
                 fault ? fault : "the wrong number");
    for (int k = 0; k < found.point_count; k++)
        assert_near(found.points[k].depth, known.depth, TOLERANCE);
    if (vec2_length(known.normal) > 0)
        assert_near(vec2_length(vec2_sub(found.normal, known.normal)), 0, TOLERANCE);
}

/* The reference checks the positions of the points. */
static void check_case(void **state, placed a, placed b, answer known) {
    clab_scene *scene = scene_of(a, b);
    answer reversed = known;
    reversed.normal = vec2_scale(-1, known.normal);
    for (size_t n = 0; narrowphase_at(state, n); n++) {
        check_pair(narrowphase_at(state, n), pair_in_scene(scene, 0), known);
        check_pair(narrowphase_at(state, n), reversed_pair(pair_in_scene(scene, 0)), reversed);
    }
    clab_scene_destroy(scene);
}

static placed square(double width, double x, double y) {
    return (placed){clab_box(width, width), {x, y}, 0};
}

static placed circle(double radius, double x, double y) {
    return (placed){clab_circle(radius), {x, y}, 0};
}

TEST(squares_with_centres_on_one_axis_meet_in_two_points) {
    check_case(state, square(2, 0, 0), square(2, 0, 1.9), (answer){2, 0.1, {0, 1}, 0});
}

TEST(shapes_that_touch_exactly_are_in_contact) {
    check_case(state, square(1, 0, 0), square(1, 0, 1), (answer){2, 0, {0, 1}, 0});
    check_case(state, square(1, 0, 0), square(1, -1, 0.25), (answer){2, 0, {-1, 0}, 0});
    check_case(state, square(1, 0, 0), square(1, 1, 1), (answer){.point_count = 1});
    check_case(state, circle(0.5, 0, 0), circle(0.25, 0.75, 0), (answer){1, 0, {1, 0}, 0});
    check_case(state, circle(0.5, 0, -0.25), (placed){clab_box(8, 1), {-2.0373735, -1.25}, 0},
               (answer){1, 0, {0, -1}, 0});
}

TEST(a_circle_centred_on_a_corner_has_a_normal) {
    check_case(state, circle(1, 1, 1), square(2, 0, 0), (answer){.point_count = 1, .depth = 1});
}

TEST(shapes_at_one_place_have_a_normal) {
    check_case(state, circle(0.5, 3, 4), circle(0.5, 3, 4), (answer){.point_count = 1, .depth = 1});
    check_case(state, square(1, 3, 4), circle(0.5, 3, 4), (answer){.point_count = 1, .depth = 1});
    check_case(state, square(1, 3, 4), square(1, 3, 4), (answer){.point_count = 2, .depth = 1});
}

TEST(a_square_inside_a_triangle_leaves_through_the_nearest_side) {
    const clab_vec2 corners[] = {{0, 0}, {4, 0}, {0, 4}};
    clab_scene *scene =
        scene_of((placed){.shape = clab_polygon(corners, 3)}, square(0.2, 1.2, 1.2));
    const clab_shape_pair pairs[] = {pair_in_scene(scene, 0),
                                     reversed_pair(pair_in_scene(scene, 0))};
    for (size_t n = 0; narrowphase_at(state, n); n++) {
        clab_manifold found[2];
        narrowphase_at(state, n)->collide(pairs, 2, 0, found);
        for (int i = 0; i < 2; i++) {
            assert_near(fmax(found[i].points[0].depth, found[i].points[1].depth), 1.272792, 1e-6);
            assert_near(found[i].normal.x, i ? -M_SQRT1_2 : M_SQRT1_2, TOLERANCE);
            assert_near(found[i].normal.y, found[i].normal.x, TOLERANCE);
        }
    }
    clab_scene_destroy(scene);
}

TEST(a_gap_is_a_contact_only_within_the_margin) {
    check_case(state, square(1, 0, 0), square(1, 0, 1.01), (answer){2, -0.01, {0, 1}, 0.02});
    check_case(state, square(1, 0, 0), square(1, 0, 1.01), (answer){.margin = 0.009});
    check_case(state, square(2, 0, 0), circle(0.4, 1.3, 1.4), (answer){1, -0.1, {0.6, 0.8}, 0.11});
    check_case(state, square(2, 0, 0), circle(0.4, 1.3, 1.4), (answer){.margin = 0.09});
}

/* The features under the left and the right corner of a unit square on another square. */
static uint32_t resting_features(const clab_narrowphase *narrowphase, double lower_width, double x,
                                 double angle) {
    clab_scene *scene = scene_of(square(lower_width, 0, -0.5 * lower_width),
                                 (placed){clab_box(1, 1), {x, 0.495}, angle});
    const clab_shape_pair pair = pair_in_scene(scene, 0);
    clab_manifold found;
    narrowphase->collide(&pair, 1, 0, &found);
    clab_scene_destroy(scene);
    assert_int_equal(found.point_count, 2);
    const int left = found.points[1].position.x < found.points[0].position.x;
    return (uint32_t)found.points[left].feature << 16 | found.points[1 - left].feature;
}

TEST(features_last_while_a_box_rocks_and_shifts_on_another) {
    static const double WIDTHS[] = {0.5, 1, 200};
    for (size_t n = 0; narrowphase_at(state, n); n++) {
        const clab_narrowphase *narrowphase = narrowphase_at(state, n);
        for (int w = 0; w < 3; w++) {
            const uint32_t at_rest = resting_features(narrowphase, WIDTHS[w], 0, 0);
            for (int step = 0; step < 200; step++) {
                const double fading = pow(0.85, step);
                assert_int_equal(resting_features(narrowphase, WIDTHS[w], 0.1 * fading * sin(step),
                                                  0.005 * fading * cos(1.7 * step)),
                                 at_rest);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(squares_with_centres_on_one_axis_meet_in_two_points),
        cmocka_unit_test(shapes_that_touch_exactly_are_in_contact),
        cmocka_unit_test(a_circle_centred_on_a_corner_has_a_normal),
        cmocka_unit_test(shapes_at_one_place_have_a_normal),
        cmocka_unit_test(a_square_inside_a_triangle_leaves_through_the_nearest_side),
        cmocka_unit_test(a_gap_is_a_contact_only_within_the_margin),
        cmocka_unit_test(features_last_while_a_box_rocks_and_shifts_on_another),
    };
    return cmocka_run_group_tests(tests, create_registry, destroy_registry);
}
