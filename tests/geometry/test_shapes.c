#include "one_body.h"

#include "common/vec2.h"

static const clab_body_def GROUND = {.type = CLAB_BODY_STATIC};
static const clab_vec2 RECTANGLE[] = {{-1, -2}, {1, -2}, {1, 2}, {-1, 2}};

static void assert_stored_as(clab_shape_def def, clab_shape_kind kind, const clab_vec2 *vertices,
                             int32_t count) {
    clab_scene *scene = scene_with(GROUND, &def, 1);
    const clab_shape *shape = clab_scene_shape(scene, 0);
    assert_int_equal(shape->kind, kind);
    assert_int_equal(shape->vertex_count, count);
    for (int32_t i = 0; i < count; i++) {
        const clab_vec2 edge = vec2_sub(vertices[(i + 1) % count], vertices[i]);
        assert_near(vec2_length(vec2_sub(shape->vertices[i], vertices[i])), 0, 1e-15);
        assert_near(vec2_length(shape->normals[i]), 1, 1e-15);
        assert_near(vec2_cross(shape->normals[i], edge), vec2_length(edge), 1e-14);
    }
    clab_scene_destroy(scene);
}

static void assert_shape_refused(clab_shape_def shape, clab_status status, const char *words) {
    assert_refused(clab_shape_def_check(&shape, &error), status, words);
}

static clab_shape_def ring_of(clab_vec2 *points, size_t count, double turns) {
    for (size_t i = 0; i < count; i++) {
        const double angle = 2 * M_PI * turns * (double)i / (double)count;
        points[i] = (clab_vec2){cos(angle), sin(angle)};
    }
    return clab_polygon(points, count);
}

TEST(winding_closing_and_redundant_vertices_do_not_change_a_polygon) {
    const clab_vec2 plain[] = {{0, 0}, {1, 0}, {0, 1}};
    const clab_vec2 clockwise[] = {{0, 0}, {0, 1}, {1, 0}};
    const clab_vec2 closed[] = {{0, 0}, {1, 0}, {0, 1}, {0, 0}};
    const clab_vec2 padded[] = {{0, 0}, {0.5, 0}, {1, 0}, {1, 0}, {0.6666666, 0.3333333}, {0, 1}};
    assert_stored_as(POLYGON_OF(plain), CLAB_SHAPE_POLYGON, plain, 3);
    assert_stored_as(POLYGON_OF(clockwise), CLAB_SHAPE_POLYGON, plain, 3);
    assert_stored_as(POLYGON_OF(closed), CLAB_SHAPE_POLYGON, plain, 3);
    assert_stored_as(POLYGON_OF(padded), CLAB_SHAPE_POLYGON, plain, 3);
}

TEST(a_rectangle_along_the_axes_is_a_box_however_it_is_given) {
    const clab_vec2 points[] = {{1, 0}, {1, -2}, {-1, -2}, {-1, 2}, {1, 2}};
    assert_stored_as(POLYGON_OF(points), CLAB_SHAPE_BOX, RECTANGLE, 4);
    for (int quarters = -4; quarters <= 4; quarters++) {
        clab_shape_def box = quarters % 2 ? clab_box(4, 2) : clab_box(2, 4);
        box.angle = quarters * M_PI_2;
        assert_stored_as(box, CLAB_SHAPE_BOX, RECTANGLE, 4);
    }
}

TEST(a_slightly_turned_box_is_a_polygon) {
    const double angle = 1e-10;
    clab_vec2 turned[4];
    for (int i = 0; i < 4; i++)
        turned[i] = pose_rotate(&(clab_pose){{0, 0}, 1, angle}, RECTANGLE[i]);
    clab_shape_def box = clab_box(2, 4);
    box.angle = angle;
    assert_stored_as(box, CLAB_SHAPE_POLYGON, turned, 4);
}

TEST(a_sliver_keeps_its_corners) {
    const clab_vec2 sliver[] = {{0, 0}, {500, -1e-6}, {1000, 0}, {500, 1e-6}};
    assert_stored_as(POLYGON_OF(sliver), CLAB_SHAPE_POLYGON, sliver, 4);
}

TEST(sixteen_corners_are_the_limit_also_when_closed) {
    clab_vec2 points[100];
    assert_stored_as(ring_of(points, 17, 17.0 / 16), CLAB_SHAPE_POLYGON, points, 16);
    assert_shape_refused(ring_of(points, 17, 1), CLAB_LIMIT, "17 vertices, above the limit of 16");
    assert_shape_refused(ring_of(points, 100, 1), CLAB_LIMIT, "limit of 16");
}

TEST(a_polygon_without_area_is_refused) {
    const clab_vec2 line[] = {{0.1, 0.3}, {0.2, 0.6}, {0.3, 0.9}, {0.7, 2.1}};
    const clab_vec2 point[] = {{1, 1}, {1, 1}, {1, 1}};
    assert_shape_refused(POLYGON_OF(line), CLAB_INVALID, "no area");
    assert_shape_refused(POLYGON_OF(point), CLAB_INVALID, "no area");
    assert_shape_refused(clab_polygon(RECTANGLE, 2), CLAB_INVALID, "at least 3 vertices");
    assert_shape_refused(clab_polygon(NULL, 4), CLAB_INVALID, "at least 3 vertices");
}

TEST(a_polygon_that_is_not_convex_is_refused) {
    const clab_vec2 dented[] = {{0, 0}, {2, 0}, {2, 2}, {1, 1.999}, {0, 2}};
    const clab_vec2 bow_tie[] = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    const clab_vec2 spiked[] = {{0, 0}, {3, 0}, {2, 0}, {0, 2}};
    clab_vec2 points[8];
    assert_shape_refused(POLYGON_OF(dented), CLAB_INVALID, "not convex at (1, 1.999)");
    assert_shape_refused(POLYGON_OF(bow_tie), CLAB_INVALID, "not convex");
    assert_shape_refused(POLYGON_OF(spiked), CLAB_INVALID, "not convex");
    assert_shape_refused(ring_of(points, 5, 2), CLAB_INVALID, "edges cross");
    assert_shape_refused(ring_of(points, 8, 2), CLAB_INVALID, "not convex");
}

TEST(a_bad_size_is_refused_with_its_name) {
    const clab_vec2 broken[] = {{0, 0}, {1, NAN}, {0, 1}};
    assert_shape_refused(POLYGON_OF(broken), CLAB_INVALID, "vertex must be finite");
    assert_shape_refused(clab_circle(0), CLAB_INVALID, "radius must be positive");
    assert_shape_refused(clab_circle(NAN), CLAB_INVALID, "radius must be finite");
    assert_shape_refused(clab_box(-1, 1), CLAB_INVALID, "width must be positive, not -1");
    assert_shape_refused(clab_box(1, INFINITY), CLAB_INVALID, "height must be finite");
    assert_shape_refused(clab_circle(1e-30), CLAB_LIMIT, "below the limit");
    assert_shape_refused(clab_circle(1e30), CLAB_LIMIT, "above the limit");
    assert_shape_refused(clab_box(1e8, 1e-8), CLAB_LIMIT, "too thin");
}

TEST(a_bad_material_or_placement_is_refused_with_its_name) {
    clab_shape_def shape;
    const struct {
        double *field, value;
        const char *words;
    } cases[] = {{&shape.density, -1, "density"},          {&shape.density, INFINITY, "density"},
                 {&shape.friction, -0.1, "friction"},      {&shape.friction, NAN, "friction"},
                 {&shape.restitution, 1.1, "restitution"}, {&shape.restitution, NAN, "restitution"},
                 {&shape.offset.y, NAN, "offset"},         {&shape.angle, INFINITY, "angle"}};
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        shape = clab_circle(1);
        *cases[i].field = cases[i].value;
        assert_shape_refused(shape, CLAB_INVALID, cases[i].words);
    }
    assert_shape_refused((clab_shape_def){.kind = CLAB_SHAPE_CHAIN + 1}, CLAB_INVALID, "kind");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(winding_closing_and_redundant_vertices_do_not_change_a_polygon),
        cmocka_unit_test(a_rectangle_along_the_axes_is_a_box_however_it_is_given),
        cmocka_unit_test(a_slightly_turned_box_is_a_polygon),
        cmocka_unit_test(a_sliver_keeps_its_corners),
        cmocka_unit_test(sixteen_corners_are_the_limit_also_when_closed),
        cmocka_unit_test(a_polygon_without_area_is_refused),
        cmocka_unit_test(a_polygon_that_is_not_convex_is_refused),
        cmocka_unit_test(a_bad_size_is_refused_with_its_name),
        cmocka_unit_test(a_bad_material_or_placement_is_refused_with_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
