#include "one_body.h"

#include "common/vec2.h"

static const clab_vec2 ENDS[] = {{-0.5, 0}, {0.5, 0}};
static const clab_vec2 POINTS[] = {{0, 0}, {4, 0}, {4, 3}, {0, 0}};
static const clab_body_def FIXED = {.type = CLAB_BODY_STATIC};

TEST(a_capsule_has_the_mass_of_a_rectangle_and_a_disc) {
    const clab_shape_def capsule = clab_capsule(ENDS, 0.25);
    clab_scene *scene = scene_with((clab_body_def){0}, &capsule, 1);
    assert_near(clab_scene_body(scene, 0)->mass, 0.5 + M_PI / 16, 1e-15);
    assert_near(clab_scene_body(scene, 0)->inertia, 0.128140, 1e-6);
    assert_int_equal(clab_scene_shape(scene, 0)->kind, CLAB_SHAPE_CAPSULE);
    assert_near(clab_scene_shape(scene, 0)->radius, 0.75, 1e-15);
    assert_near(clab_scene_shape(scene, 0)->rounding, 0.25, 0);
    assert_int_equal(clab_scene_demands(scene), CLAB_TAKES_ROUND_SHAPES);
    clab_scene_destroy(scene);
}

static bool covers(const clab_shape *shape, clab_vec2 point) {
    bool inside = shape->vertex_count > 2;
    for (int i = 0; i < shape->vertex_count; i++) {
        const clab_vec2 way = vec2_sub(point, shape->vertices[i]);
        const clab_vec2 edge =
            vec2_sub(shape->vertices[(i + 1) % shape->vertex_count], shape->vertices[i]);
        const double share = fmin(fmax(vec2_dot(way, edge) / vec2_dot(edge, edge), 0), 1);
        if (vec2_length(vec2_sub(way, vec2_scale(share, edge))) <= shape->rounding)
            return true;
        inside = inside && vec2_cross(edge, way) > 0;
    }
    return inside;
}

/* Sums a grid about the centre of mass, so the first moment must vanish. */
static void assert_mass_integrates(const clab_body *body, const clab_shape *shape) {
    enum { CELLS = 800 };
    const double cell = 2 * shape->radius / CELLS;
    const double mass = shape->density * cell * cell;
    double total = 0;
    double inertia = 0;
    clab_vec2 moment = {0, 0};
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            const clab_vec2 at = {cell * (column + 0.5) - shape->radius,
                                  cell * (row + 0.5) - shape->radius};
            const double here = covers(shape, at) ? mass : 0;
            total += here;
            inertia += here * vec2_dot(at, at);
            moment = vec2_add(moment, vec2_scale(here, at));
        }
    }
    assert_near(total / body->mass, 1, 3e-4);
    assert_near(inertia / body->inertia, 1, 5e-4);
    assert_near(vec2_length(moment) / total / shape->radius, 0, 1e-4);
}

TEST(mass_centre_and_inertia_agree_with_numerical_integration) {
    clab_shape_def shapes[] = {clab_capsule(POINTS + 1, 0.7), clab_rounded(clab_box(2, 1), 0.3),
                               clab_rounded(POLYGON_OF(POINTS), 0.1),
                               clab_rounded(POLYGON_OF(POINTS), 5)};
    for (size_t i = 0; i < CLAB_COUNT_OF(shapes); i++) {
        shapes[i].density = 3;
        shapes[i].offset = (clab_vec2){100, -7};
        shapes[i].angle = 0.37;
        clab_scene *scene = scene_with((clab_body_def){0}, &shapes[i], 1);
        assert_mass_integrates(clab_scene_body(scene, 0), clab_scene_shape(scene, 0));
        clab_scene_destroy(scene);
    }
}

static void assert_at(clab_vec2 point, double x, double y) {
    assert_near(vec2_length(vec2_sub(point, (clab_vec2){x, y})), 0, 1e-14);
}

TEST(a_chain_becomes_links_that_know_their_neighbours) {
    clab_shape_def chains[] = {clab_chain(POINTS, 3), clab_chain(POINTS, 4)};
    chains[1].offset.x = 10;
    chains[1].angle = M_PI_2;
    clab_scene *scene = scene_with(FIXED, chains, 2);
    assert_int_equal(clab_scene_body(scene, 0)->shape_count, 5);
    assert_int_equal(clab_scene_shape(scene, 4)->kind, CLAB_SHAPE_CHAIN);
    assert_at(clab_scene_shape(scene, 0)->normals[0], 0, -1);
    assert_at(clab_scene_shape(scene, 0)->neighbours[0], 0, 0);
    assert_at(clab_scene_shape(scene, 0)->neighbours[1], 4, 3);
    assert_at(clab_scene_shape(scene, 1)->neighbours[1], 4, 3);
    assert_at(clab_scene_shape(scene, 2)->neighbours[0], 7, 4);
    assert_at(clab_scene_shape(scene, 4)->neighbours[1], 10, 4);
    clab_scene_destroy(scene);
}

TEST(segments_and_chains_add_no_mass_and_cannot_be_all_of_a_dynamic_body) {
    const clab_shape_def shapes[] = {clab_segment(POINTS), clab_chain(POINTS, 4), clab_box(2, 3)};
    clab_scene *scene = scene_with((clab_body_def){0}, shapes, 3);
    const clab_body *body = clab_scene_body(scene, 0);
    assert_true(body->mass == 6 && body->inertia == 6.5 && vec2_length(body->center) == 0);
    assert_refused(clab_scene_add_body(scene, &(clab_body_def){0}, shapes, 2, &error), CLAB_INVALID,
                   "segments and chains have none");
    clab_scene_destroy(scene);
}

static uint64_t hash_of(clab_shape_def shape) {
    clab_scene *scene = scene_with(FIXED, &shape, 1);
    const uint64_t hash = clab_scene_hash(scene);
    clab_scene_destroy(scene);
    return hash;
}

TEST(the_hash_tells_kinds_apart_and_a_radius_of_zero_rounds_nothing) {
    assert_int_not_equal(hash_of(clab_segment(ENDS)), hash_of(clab_chain(ENDS, 2)));
    assert_int_not_equal(hash_of(clab_capsule(ENDS, 1)), hash_of(clab_capsule(ENDS, 2)));
    assert_int_equal(hash_of(clab_rounded(clab_box(1, 2), 0)), hash_of(clab_box(1, 2)));
}

TEST(a_degenerate_round_shape_is_refused_with_the_cause) {
    const clab_vec2 stutter[] = {{0, 0}, {1, 0}, {1, 0}, {2, 0}};
    const clab_vec2 folded[] = {{0, 0}, {1, 0}, {0, 0}, {NAN, 0}};
    const struct {
        clab_shape_def shape;
        const char *words;
    } cases[] = {
        {clab_capsule(ENDS, 0), "capsule's radius must be positive"},
        {clab_capsule(stutter + 1, 1), "between the capsule's ends must be positive"},
        {clab_capsule(NULL, 1), "a capsule needs 2 ends"},
        {clab_segment(stutter + 1), "segment's length must be positive"},
        {clab_rounded(clab_box(1, 1), -1), "radius must be positive"},
        {clab_rounded(clab_box(1, 1), NAN), "radius must be finite"},
        {clab_rounded(clab_chain(ENDS, 2), 1), "a chain cannot have a radius"},
        {clab_chain(ENDS, 1), "at least 2 points"},
        {clab_chain(stutter, 4), "link 1 of the chain: its length must be positive"},
        {clab_chain(folded, 3), "at least 3 different points"},
        {clab_chain(folded, 4), "link 2 of the chain: a vertex must be finite"},
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++)
        assert_refused(clab_shape_def_check(&cases[i].shape, &error), CLAB_INVALID, cases[i].words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capsule_has_the_mass_of_a_rectangle_and_a_disc),
        cmocka_unit_test(mass_centre_and_inertia_agree_with_numerical_integration),
        cmocka_unit_test(a_chain_becomes_links_that_know_their_neighbours),
        cmocka_unit_test(segments_and_chains_add_no_mass_and_cannot_be_all_of_a_dynamic_body),
        cmocka_unit_test(the_hash_tells_kinds_apart_and_a_radius_of_zero_rounds_nothing),
        cmocka_unit_test(a_degenerate_round_shape_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
