#include "one_body.h"

#include "common/random.h"
#include "common/vec2.h"

static clab_body body_with(clab_body_def def, const clab_shape_def *shapes, size_t count) {
    clab_scene *scene = scene_with(def, shapes, count);
    const clab_body body = *clab_scene_body(scene, 0);
    clab_scene_destroy(scene);
    return body;
}

static clab_body dynamic_body(clab_shape_def shape) {
    return body_with((clab_body_def){0}, &shape, 1);
}

TEST(a_disc_a_box_and_a_triangle_follow_their_formulas) {
    clab_shape_def disc = clab_circle(0.5);
    disc.density = 8;
    assert_near(dynamic_body(disc).mass, 2 * M_PI, 1e-14);
    assert_near(dynamic_body(disc).inertia, M_PI / 4, 1e-14);
    assert_near(dynamic_body(clab_box(2, 3)).mass, 6, 0);
    assert_near(dynamic_body(clab_box(2, 3)).inertia, 6.5, 0);
    const clab_vec2 corners[] = {{0, 0}, {0, 6}, {3, 0}};
    const clab_body triangle = dynamic_body(POLYGON_OF(corners));
    assert_near(triangle.mass, 9, 1e-14);
    assert_near(triangle.inertia, 9 * (9 + 36) / 18.0, 1e-13);
    assert_near(triangle.center.x, 1, 1e-15);
    assert_near(triangle.center.y, 2, 1e-15);
}

TEST(a_small_polygon_far_from_its_origin_keeps_its_inertia) {
    static const double SHIFTS[] = {0, 1e5, 1e8};
    for (size_t i = 0; i < CLAB_COUNT_OF(SHIFTS); i++) {
        clab_vec2 corners[] = {{1125.6969, -4},
                               {1126.17114, -4},
                               {1126.39758, -3.56634521},
                               {1126.1156, -3.50019836},
                               {1125.86841, -3.48608398}};
        for (size_t j = 0; j < CLAB_COUNT_OF(corners); j++)
            corners[j].x += SHIFTS[i];
        const clab_body body = dynamic_body(POLYGON_OF(corners));
        assert_near(body.mass, 0.251871, 1e-6);
        assert_near(body.inertia, 0.011099, 1e-6);
    }
}

TEST(a_compound_body_far_from_its_origin_keeps_its_inertia) {
    clab_shape_def halves[] = {clab_box(1, 1), clab_box(1, 1)};
    halves[0].offset.x = 1e8;
    halves[1].offset.x = 1e8 + 1;
    const clab_body body = body_with((clab_body_def){0}, halves, 2);
    assert_near(body.center.x, 1e8 + 0.5, 0);
    assert_near(body.inertia, 2 * 5 / 12.0, 1e-15);
}

TEST(a_shape_without_density_adds_nothing) {
    clab_shape_def shapes[] = {clab_circle(3), clab_box(2, 3), clab_circle(3)};
    shapes[0].density = shapes[2].density = 0;
    shapes[0].offset.x = shapes[2].offset.y = 7;
    const clab_body body = body_with((clab_body_def){0}, shapes, 3);
    assert_true(body.mass == 6 && body.inertia == 6.5 && vec2_length(body.center) == 0);
}

TEST(only_a_dynamic_body_has_mass_and_a_centre_apart_from_its_origin) {
    clab_shape_def shape = clab_box(1, 1);
    shape.offset.x = 2;
    clab_body_def def = {.position = {10, 20}, .angle = M_PI_2};
    assert_near(body_with(def, &shape, 1).center.x, 10, 1e-14);
    assert_near(body_with(def, &shape, 1).center.y, 22, 1e-14);
    for (def.type = CLAB_BODY_KINEMATIC; def.type <= CLAB_BODY_STATIC; def.type++) {
        const clab_body body = body_with(def, &shape, 1);
        assert_true(body.mass == 0 && body.inertia == 0);
        assert_true(body.center.x == 10 && body.center.y == 20);
    }
}

static double density_at(const clab_shape *shape, clab_vec2 point) {
    if (vec2_length(vec2_sub(point, shape->center)) > shape->radius)
        return 0;
    for (int32_t i = 0; i < shape->vertex_count; i++)
        if (vec2_dot(shape->normals[i], vec2_sub(point, shape->vertices[i])) > 0)
            return 0;
    return shape->density;
}

/* The midpoint rule over the stored shapes, which are measured from the centre of mass. */
static void assert_matches_integral(const clab_scene *scene) {
    enum { CELLS = 500 };
    const double cell = 8.0 / CELLS;
    double mass = 0;
    double inertia = 0;
    clab_vec2 moment = {0, 0};
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            const clab_vec2 point = {(column + 0.5) * cell - 4, (row + 0.5) * cell - 4};
            double piece = 0;
            for (size_t i = 0; i < clab_scene_shape_count(scene); i++)
                piece += cell * cell * density_at(clab_scene_shape(scene, i), point);
            mass += piece;
            moment = vec2_add(moment, vec2_scale(piece, point));
            inertia += piece * vec2_dot(point, point);
        }
    }
    assert_near(clab_scene_body(scene, 0)->mass / mass, 1, 2e-3);
    assert_near(clab_scene_body(scene, 0)->inertia / inertia, 1, 3e-3);
    assert_near(vec2_length(moment) / mass, 0, 2e-3);
}

TEST(compound_bodies_match_numeric_integration) {
    const clab_vec2 corners[] = {{0, 0}, {1, -0.3}, {1.4, 0.5}, {0.6, 1}, {-0.2, 0.6}};
    clab_random random = {1};
    for (int trial = 0; trial < 6; trial++) {
        clab_shape_def shapes[] = {clab_circle(0.6), clab_box(1.5, 0.7), POLYGON_OF(corners)};
        for (size_t i = 0; i < CLAB_COUNT_OF(shapes); i++) {
            shapes[i].offset.x = clab_random_uniform(&random, 4, 6);
            shapes[i].offset.y = clab_random_uniform(&random, -1, 1);
            shapes[i].angle = clab_random_uniform(&random, -4, 4);
            shapes[i].density = clab_random_uniform(&random, 0.5, 5);
        }
        clab_scene *scene = scene_with((clab_body_def){0}, shapes, CLAB_COUNT_OF(shapes));
        assert_matches_integral(scene);
        clab_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disc_a_box_and_a_triangle_follow_their_formulas),
        cmocka_unit_test(a_small_polygon_far_from_its_origin_keeps_its_inertia),
        cmocka_unit_test(a_compound_body_far_from_its_origin_keeps_its_inertia),
        cmocka_unit_test(a_shape_without_density_adds_nothing),
        cmocka_unit_test(only_a_dynamic_body_has_mass_and_a_centre_apart_from_its_origin),
        cmocka_unit_test(compound_bodies_match_numeric_integration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
