#include "common/memory.h"
#include "common/rotation.h"
#include "common/vec2.h"
#include "opening.h"
#include "scenes/builtin.h"

static const double ROUNDING = 1e-9; /* m */

/* A scene with its first parameter at `size`, and further parameters. */
static scenario open_sized(const char *name, int size, const char *more, uint64_t seed) {
    char spec[128];
    snprintf(spec, sizeof spec, "%s:%d%s", name, size, more);
    return open_seeded(spec, seed);
}

static clab_vec2 world_point(const clab_scene *scene, int32_t index, clab_vec2 point) {
    const clab_body *body = clab_scene_body(scene, (size_t)index);
    const clab_pose pose = clab_pose_at(body->center.x, body->center.y, body->angle);
    return pose_transform(&pose, point);
}

/* The least of direction . point over a body's shape. */
static double lowest_along(const clab_scene *scene, const clab_shape *shape, clab_vec2 direction) {
    const clab_body *body = clab_scene_body(scene, (size_t)shape->body);
    const clab_pose pose = clab_pose_at(body->center.x, body->center.y, body->angle);
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return vec2_dot(direction, pose_transform(&pose, shape->center)) - shape->radius;
    double lowest = INFINITY;
    for (int i = 0; i < shape->vertex_count; i++)
        lowest = fmin(lowest, vec2_dot(direction, pose_transform(&pose, shape->vertices[i])));
    return lowest - shape->rounding;
}

/* The widest gap along a's face normals, or from a circle's centre towards b's. */
static double gap_from(const clab_scene *scene, const clab_shape *a, const clab_shape *b) {
    const clab_body *body = clab_scene_body(scene, (size_t)a->body);
    const clab_pose pose = clab_pose_at(0, 0, body->angle);
    const clab_vec2 towards =
        vec2_sub(world_point(scene, b->body, b->center), world_point(scene, a->body, a->center));
    double widest = -INFINITY;
    for (int i = 0; i <= a->vertex_count; i++) {
        const clab_vec2 axis = i < a->vertex_count ? pose_rotate(&pose, a->normals[i])
                                                   : vec2_scale(1 / vec2_length(towards), towards);
        widest = fmax(widest,
                      lowest_along(scene, b, axis) + lowest_along(scene, a, vec2_scale(-1, axis)));
    }
    return widest;
}

/* From a shape to the nearest that it can collide with; negative in overlap. */
static double nearest_gap(const clab_scene *scene, size_t index) {
    const clab_shape *shape = clab_scene_shape(scene, index);
    double nearest = INFINITY;
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_shape *other = clab_scene_shape(scene, i);
        if (other->body != shape->body && clab_scene_collides(scene, index, i))
            nearest =
                fmin(nearest, fmax(gap_from(scene, shape, other), gap_from(scene, other, shape)));
    }
    return nearest;
}

static void assert_gaps_between(const clab_scene *scene, double low, double high) {
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        if (clab_scene_body(scene, (size_t)shape->body)->type == CLAB_BODY_DYNAMIC)
            assert_between(nearest_gap(scene, i), low, high);
    }
}

TEST(bodies_start_apart_and_touch_exactly_where_they_stand) {
    scene_description about;
    for (size_t i = 0; scenario_describe(i, &about); i++) {
        scenario opened = open_sized(about.name, 4, "", 1);
        if (strcmp(about.name, "overlap") == 0 || strcmp(about.name, "confined") == 0)
            assert_gaps_between(opened.scene, -0.25 - ROUNDING, -0.15 + ROUNDING);
        else
            assert_gaps_between(opened.scene, -ROUNDING, opened.stands ? ROUNDING : INFINITY);
        scenario_close(&opened);
    }
}

static bool is_family(const scene_description *about) {
    return strcmp(about->parameters[0].name, "draw") == 0;
}

TEST(every_draw_of_a_family_is_new_and_rests_without_overlap) {
    scene_description about;
    for (size_t i = 0; scenario_describe(i, &about); i++) {
        double last_height = 0;
        for (int draw = 1; is_family(&about) && draw <= 50; draw++) {
            scenario opened = open_sized(about.name, draw, "", 1);
            assert_gaps_between(opened.scene, -ROUNDING, ROUNDING);
            assert_between((double)clab_scene_body_count(opened.scene), 4,
                           opened.builtin->bodies.constant);
            const double height = clab_scene_body(opened.scene, 1)->center.y;
            assert_true(height != last_height);
            last_height = height;
            scenario_close(&opened);
        }
    }
}

TEST(every_scene_predicts_its_number_of_bodies) {
    scene_description about;
    for (size_t i = 0; scenario_describe(i, &about); i++) {
        for (int size = 3; size <= 5; size++) {
            scenario opened = open_sized(about.name, size, "", 1);
            const builtin_scene *scene = opened.builtin;
            const double most = floor(scene->bodies.square * size * size +
                                      scene->bodies.linear * size + scene->bodies.constant);
            assert_between((double)clab_scene_body_count(opened.scene),
                           is_family(&about) ? 4 : most, most);
            scenario_close(&opened);
        }
    }
}

TEST(the_yardstick_scenes_keep_their_default_sizes) {
    static const struct {
        const char *name;
        size_t bodies;
        bool stands;
    } cases[] = {{"pyramid", 5051, true},      {"pyramids", 22020, true}, {"stack", 21, true},
                 {"mass_ratio", 4, true},      {"tumbler", 2026, false},  {"pile", 10003, false},
                 {"wrecking_ball", 42, false}, {"bridge", 178, false},    {"net", 10000, false},
                 {"cantilever", 21, false},    {"ragdolls", 5501, false}, {"mixer", 6002, false}};
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        scenario opened = open_seeded(cases[i].name, 1);
        assert_int_equal(clab_scene_body_count(opened.scene), cases[i].bodies);
        assert_int_equal(opened.stands, cases[i].stands);
        scenario_close(&opened);
    }
}

TEST(a_pyramid_equals_one_written_out) {
    const char *path = file_of("bodies:\n"
                               "- {type: static, position: [0, -1], shapes: [{box: [24, 2]}]}\n"
                               "- {position: [-0.5, 0.5], shapes: [{box: [1, 1]}]}\n"
                               "- {position: [0.5, 0.5], shapes: [{box: [1, 1]}]}\n"
                               "- {position: [0, 1.5], shapes: [{box: [1, 1]}]}\n");
    assert_int_equal(hash_of("pyramid:2", 1), hash_of(path, 1));
    assert_int_equal(hash_of("Pyramid:rows=2", 7), hash_of(path, 7));
}

TEST(the_slab_is_heavier_by_the_ratio) {
    scenario opened = open_seeded("mass-ratio:250", 1);
    const double slab = clab_scene_body(opened.scene, 3)->mass;
    assert_near(slab / clab_scene_body(opened.scene, 1)->mass, 250, 1e-9);
    scenario_close(&opened);
}

TEST(shift_moves_every_body_and_a_seed_nudges_the_dynamic_ones) {
    scene_description about;
    for (size_t i = 0; scenario_describe(i, &about); i++) {
        scenario plain = open_sized(about.name, 3, "", 1);
        scenario changed = open_sized(about.name, 3, ",shift=1e5", 2);
        for (size_t k = 0; k < clab_scene_body_count(plain.scene); k++) {
            const clab_body *before = clab_scene_body(plain.scene, k);
            const clab_body *after = clab_scene_body(changed.scene, k);
            assert_near(after->center.x - before->center.x, 1e5, ROUNDING);
            assert_near(after->center.y - before->center.y, 1e5, ROUNDING);
            const double nudge = vec2_length(vec2_sub(after->velocity, before->velocity));
            assert_between(nudge, 0, 1e-3);
            assert_int_equal(nudge > 0, before->type == CLAB_BODY_DYNAMIC);
            assert_near(after->angular_velocity, before->angular_velocity, 0);
        }
        scenario_close(&plain);
        scenario_close(&changed);
    }
}

TEST(joints_start_closed_also_when_shifted_but_for_the_stretched_chain) {
    scene_description about;
    for (size_t i = 0; scenario_describe(i, &about); i++) {
        scenario opened = open_sized(about.name, 4, ",shift=1e5", 2);
        for (size_t k = 0; k < clab_scene_joint_count(opened.scene); k++) {
            const clab_joint *joint = clab_scene_joint(opened.scene, k);
            const clab_vec2 gap =
                vec2_sub(world_point(opened.scene, joint->body_a, joint->anchor_a),
                         world_point(opened.scene, joint->body_b, joint->anchor_b));
            assert_near(vec2_length(gap), strcmp(about.name, "stretched-chain") == 0, ROUNDING);
        }
        scenario_close(&opened);
    }
}

TEST(the_wrecking_ball_is_heavier_by_the_ratio) {
    scenario opened = open_seeded("wrecking-ball:1000000", 1);
    const double ball = clab_scene_body(opened.scene, 41)->mass;
    assert_near(ball / clab_scene_body(opened.scene, 1)->mass, 1e6, 1e-6);
    scenario_close(&opened);
}

TEST(a_seed_repeats_and_differs_from_the_next) {
    assert_int_equal(hash_of("pile:50", 2), hash_of("pile:50", 2));
    assert_int_not_equal(hash_of("pile:50", 2), hash_of("pile:50", 3));
}

TEST(a_bad_spec_is_refused_with_its_cause) {
    assert_spec_refused("pyramid:1000000", CLAB_LIMIT, "limit of 4000000 bodies");
    assert_spec_refused("pyramid:2828", CLAB_LIMIT, "limit of 4000000 bodies");
    assert_spec_refused("pyramid:0", CLAB_INVALID, "2827");
    assert_spec_refused("pyramid:0", CLAB_INVALID, "rows");
    assert_spec_refused("pyramid:2.5", CLAB_INVALID, "rows");
    assert_spec_refused("incline:angel=30", CLAB_INVALID, "did you mean 'angle'");
    assert_spec_refused("piramid:10", CLAB_INVALID, "did you mean 'pyramid'");
    assert_spec_refused("absent.yaml", CLAB_INVALID, "absent.yaml: cannot read the file: No such");
    assert_spec_refused(".", CLAB_INVALID, "'.' is a folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_start_apart_and_touch_exactly_where_they_stand),
        cmocka_unit_test(every_draw_of_a_family_is_new_and_rests_without_overlap),
        cmocka_unit_test(every_scene_predicts_its_number_of_bodies),
        cmocka_unit_test(the_yardstick_scenes_keep_their_default_sizes),
        cmocka_unit_test(a_pyramid_equals_one_written_out),
        cmocka_unit_test(the_slab_is_heavier_by_the_ratio),
        cmocka_unit_test(shift_moves_every_body_and_a_seed_nudges_the_dynamic_ones),
        cmocka_unit_test(joints_start_closed_also_when_shifted_but_for_the_stretched_chain),
        cmocka_unit_test(the_wrecking_ball_is_heavier_by_the_ratio),
        cmocka_unit_test(a_seed_repeats_and_differs_from_the_next),
        cmocka_unit_test(a_bad_spec_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, create_scratch, remove_scratch);
}
