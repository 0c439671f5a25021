/* Joints, round shapes, filters and traits in scene files. */
#include "common/memory.h"
#include "opening.h"

#define QUARTER_TURN "1.5707963267948966"

/* The wheel's centre of mass is at (2, 1). A joint that follows is on line 5. */
#define BODIES                                                                                     \
    "bodies:\n"                                                                                    \
    "- {name: frame, type: static, angle: " QUARTER_TURN ", shapes: [{circle: 0.1}]}\n"            \
    "- {name: wheel, position: [1, 1], shapes: [{circle: 0.5, offset: [1, 0]}]}\n"
#define JOINT(keys) BODIES "joints:\n- {" keys "}\n"
#define PIN "type: revolute, a: 0, b: 1, anchor: [0, 0]"
#define SHAPE(keys) "bodies:\n- {type: static, shapes: [{" keys "}]}\n"

static void assert_vector(clab_vec2 found, double x, double y) {
    assert_near(found.x, x, 1e-12);
    assert_near(found.y, y, 1e-12);
}

static clab_joint only_joint(const char *text) {
    scenario opened = open_seeded(file_of(text), 1);
    assert_int_equal(clab_scene_joint_count(opened.scene), 1);
    const clab_joint joint = *clab_scene_joint(opened.scene, 0);
    scenario_close(&opened);
    return joint;
}

TEST(every_key_of_a_joint_reaches_the_scene) {
    const clab_joint joint = only_joint(
        JOINT("type: prismatic, a: frame, b: 1, anchor: [3, 1], axis: [2, 0], limits: [-1, 2], "
              "motor: {speed: 3, max: 4}, spring: {hertz: 5, damping: 6, rest: 7}, collide: yes, "
              "reference_angle: 8"));
    assert_int_equal(joint.type, CLAB_JOINT_PRISMATIC);
    assert_true(joint.body_a == 0 && joint.body_b == 1 && joint.limited && joint.collide);
    assert_vector(joint.anchor_a, 1, -3);
    assert_vector(joint.anchor_b, 1, 0);
    assert_vector(joint.axis, 0, -1);
    assert_vector((clab_vec2){joint.lower, joint.upper}, -1, 2);
    assert_vector((clab_vec2){joint.motor_speed, joint.motor_max}, 3, 4);
    assert_vector((clab_vec2){joint.hertz, joint.damping}, 5, 6);
    assert_vector((clab_vec2){joint.rest, joint.reference_angle}, 7, 8);
}

TEST(what_is_left_out_is_as_the_bodies_stand) {
    assert_near(only_joint(JOINT(PIN)).reference_angle, -M_PI / 2, 1e-12);
    const clab_joint rod =
        only_joint(JOINT("type: distance, a: 0, b: wheel, anchor_a: [5, 0], anchor_b: [2, 0]"));
    assert_vector(rod.anchor_b, 1, 0);
    assert_near(rod.length, 5, 1e-12);
    assert_false(rod.limited || rod.collide);
    assert_near(only_joint(JOINT("type: distance, a: 0, b: 1")).length, sqrt(2), 1e-12);
}

TEST(other_ways_to_write_a_joint_give_the_same_scene) {
    static const char *const texts[] = {
        "joints: [{" PIN "}]\n" BODIES,
        "joints: &all [{" PIN "}]\n" BODIES,
        BODIES "JOINTS: [{Anchor: ['0', 0.], B: wheel, A: '0.0', TYPE: Revolute}]",
        BODIES "joints: [{<<: {type: revolute, b: 0}, a: frame, b: 1, anchor: [0, 0]}]",
    };
    const uint64_t clean = hash_of(file_of(JOINT(PIN)), 1);
    for (size_t i = 0; i < CLAB_COUNT_OF(texts); i++)
        assert_int_equal(hash_of(file_of(texts[i]), 1), clean);
    assert_int_not_equal(hash_of(file_of(BODIES "joints: []"), 1), clean);
}

TEST(an_anchor_in_the_world_moves_with_the_shift) {
    char spec[64];
    snprintf(spec, sizeof spec, "%s:shift=64", file_of(JOINT(PIN)));
    scenario opened = open_seeded(spec, 1);
    assert_vector(clab_scene_joint(opened.scene, 0)->anchor_b, -2, -1);
    scenario_close(&opened);
}

TEST(traits_reach_the_scene_and_a_seed_spins_nothing) {
    scenario opened = open_seeded(
        file_of("bodies: [{name: a b, linear_damping: 1, angular_damping: 2, gravity_scale: -3,\n"
                "          fixed_rotation: true, shapes: [{circle: 1}]}]"),
        2);
    const clab_body_traits *traits = clab_scene_traits(opened.scene, 0);
    assert_string_equal(traits->name, "a b");
    assert_vector((clab_vec2){traits->linear_damping, traits->angular_damping}, 1, 2);
    assert_true(traits->gravity_scale == -3 && traits->fixed_rotation);
    assert_near(clab_scene_body(opened.scene, 0)->angular_velocity, 0, 0);
    scenario_close(&opened);
}

TEST(each_round_shape_has_its_kind_and_each_link_its_chain_s_filter) {
    static const struct {
        clab_shape_kind kind;
        int32_t group;
        double rounding;
    } expected[] = {{CLAB_SHAPE_CAPSULE, 0, 0.25}, {CLAB_SHAPE_CHAIN, -2, 0},
                    {CLAB_SHAPE_CHAIN, -2, 0},     {CLAB_SHAPE_CHAIN, -2, 0},
                    {CLAB_SHAPE_SEGMENT, 3, 0},    {CLAB_SHAPE_ROUNDED, 0, 0.1},
                    {CLAB_SHAPE_ROUNDED, 0, 0.2},  {CLAB_SHAPE_BOX, 0, 0}};
    scenario opened = open_seeded(
        file_of(SHAPE("capsule: [[7, 0], [8, 0]], radius: 0.25},"
                      "{chain: [[0, 0], [1, 0], [0, 1]], loop: true, group: -2},"
                      "{segment: [[0, 0], [1, 0]], group: 3}, {box: [1, 1], radius: 0.1},"
                      "{polygon: [[0, 0], [1, 0], [0, 1]], radius: 0.2}, {box: [1, 1], radius: 0")),
        1);
    assert_int_equal(clab_scene_shape_count(opened.scene), CLAB_COUNT_OF(expected));
    for (size_t i = 0; i < CLAB_COUNT_OF(expected); i++) {
        assert_int_equal(clab_scene_shape(opened.scene, i)->kind, expected[i].kind);
        assert_near(clab_scene_shape(opened.scene, i)->rounding, expected[i].rounding, 0);
        assert_int_equal(clab_scene_filter(opened.scene, i).group, expected[i].group);
    }
    assert_vector(clab_scene_shape(opened.scene, 0)->center, 7.5, 0);
    scenario_close(&opened);
    const uint64_t loop = hash_of(file_of(SHAPE("chain: [[0, 0], [1, 0], [0, 1]], loop: true")), 1);
    assert_int_equal(
        hash_of(file_of(SHAPE("chain: [[0, 0], [1, 0], [0, 1], [0, 0]], loop: true")), 1), loop);
}

TEST(all_64_bits_of_a_filter_are_exact) {
    static const struct {
        const char *text;
        uint64_t bits;
    } cases[] = {{SHAPE("circle: 1, mask: 18446744073709551614"), UINT64_MAX - 1},
                 {SHAPE("circle: 1, mask: 9007199254740993"), 9007199254740993},
                 {SHAPE("circle: 1, mask: '0x8000000000000001'"), 0x8000000000000001},
                 {SHAPE("circle: 1, mask: -1"), UINT64_MAX},
                 {SHAPE("circle: 1, mask: 6.0"), 6},
                 {SHAPE("circle: 1, mask: 0"), 0}};
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        scenario opened = open_seeded(file_of(cases[i].text), 1);
        assert_int_equal(clab_scene_filter(opened.scene, 0).mask, cases[i].bits);
        scenario_close(&opened);
    }
}

TEST(a_mistake_is_reported_with_its_line_and_cause) {
    static const struct {
        const char *text, *message;
    } cases[] = {
        {JOINT("type: weld, a: 1, b: wheel"), ":5: a joint cannot join body 1 to itself"},
        {JOINT("type: weld, a: 0, b: whel"), ":5: unknown body 'whel'; did you mean 'wheel'"},
        {JOINT("type: weld, a: 0, b: Wheel"), ":5: unknown body 'Wheel'; did you mean 'wheel'"},
        {JOINT("type: weld, a: 0, b: 2"), ":5: there is no body 2: the scene has 2"},
        {JOINT("type: weld, a: 0, b: -1"), ":5: there is no body -1"},
        {JOINT("type: weld, a: 0, b: 0.5"), ":5: there is no body 0.5"},
        {JOINT("type: weld, a: 0"), ":5: a joint needs 'b'"},
        {JOINT("a: 0, b: 1"), ":5: a joint needs a type"},
        {JOINT("type: revolut"), ":5: unknown type 'revolut'; did you mean 'revolute'"},
        {JOINT("type: weld, a: 0, b: 1, anchor_a: [0, 0]"), ":5: a weld joint needs 'anchor', or"},
        {JOINT("type: wheel, a: 0, b: 1, anchor: [0, 0]"), ":5: a wheel joint needs an axis"},
        {JOINT("type: wheel, a: 0, b: 1, anchor: [0, 0], axis: [0, 0]"), ":5: the axis is zero"},
        {JOINT("type: weld, a: 0, b: 1, limits: [0, 1]"), ":5: a weld joint takes no 'limits'"},
        {JOINT("type: distance, a: 0, b: 1, spring: {hertz: 1, rest: 2}"), "takes no 'rest'"},
        {JOINT(PIN ", limits: [1, 0]"), ":5: the limits are crossed"},
        {JOINT(PIN ", axis: [1, 0]"), ":5: a revolute joint takes no 'axis' (in joint 0)"},
        {JOINT(PIN ", anchor_b: [1, 0]"), ":5: give either 'anchor' or"},
        {JOINT(PIN ", motor: {speed: 1}"), ":5: a motor needs 'max'"},
        {JOINT(PIN ", spring: {damping: 1}"), ":5: a spring needs 'hertz'"},
        {JOINT(PIN ", spring: 4"), ":5: spring must be a map"},
        {BODIES "joints: {a: 0}\n", ":4: joints must be a list"},
        {"joints:\n- {" PIN "}\n- type: weld\n  a: 0\n  b: 7\n" BODIES,
         ":5: there is no body 7: the scene has 2, from 0 (in joint 1)"},
        {"joints: [{" PIN "}]\n", ":1: the scene has no bodies"},
        {JOINT("type: gear") "format: 2\n", ":6: format 2 is newer"},
        {BODIES "- {name: wheel, shapes: [{circle: 1}]}", ":4: duplicate name 'wheel': body 1"},
        {BODIES "- {name: 1, shapes: [{circle: 1}]}\njoints: [{" PIN "}]",
         ":5: '1' is one body's number and the name of body 2"},
        {BODIES "- {group: -1, shapes: [{circle: 1}]}", ":4: unknown key 'group' on a body; it"},
        {SHAPE("capsule: [[0, 0], [1, 0]]"), ":2: a capsule needs a radius"},
        {SHAPE("capsule: [0, 1], radius: 1"), ":2: a capsule must be two points"},
        {SHAPE("segment: [[0, 0], [1, 0]], radius: 1"), ":2: a segment takes no radius"},
        {SHAPE("circle: 1, radius: 1"), ":2: a circle's radius is its value"},
        {SHAPE("box: [1, 1], radius: -1"), "radius"},
        {SHAPE("box: [1, 1], loop: true"), ":2: only a chain takes 'loop'"},
        {SHAPE("chain: [], loop: true"), ":2: a chain needs at least 2 points"},
        {SHAPE("circle: 1, group: 0.5"), ":2: group must be a whole number"},
        {SHAPE("circle: 1, mask: 18446744073709551616"), ":2: mask must be up to 64 bits"},
        {SHAPE("circle: 1, mask: 1.8e19"), ":2: mask must be up to 64 bits"},
        {SHAPE("circle: 1, category: -2"), ":2: category must be up to 64 bits"},
        {SHAPE("circle: 1, category: 0x"), ":2: category must be up to 64 bits"},
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++)
        assert_spec_refused(file_of(cases[i].text), CLAB_INVALID, cases[i].message);
    assert_spec_refused(file_of(BODIES "- {linear_damping: -1, shapes: [{circle: 1}]}"), CLAB_LIMIT,
                        ":4: linear_damping is -1, below the limit of 0 (in body 2)");
    assert_spec_refused(file_of(JOINT(PIN ", motor: {max: -1}")), CLAB_LIMIT,
                        ":5: the motor's max is -1, below the limit of 0 (in joint 0)");
}

TEST(many_joints_wait_for_many_names) {
    enum { COUNT = 3000 };
    FILE *file = rewrite_scratch();
    fputs("joints:\n", file);
    for (int i = 1; i < COUNT; i++)
        fprintf(file, "- {type: distance, a: link %d, b: link %d}\n", i - 1, i);
    fputs("bodies:\n", file);
    for (int i = 0; i < COUNT; i++)
        fprintf(file, "- {name: link %d, position: [%d, 0], shapes: [{circle: 0.1}]}\n", i, i);
    scenario opened = open_seeded(close_scratch(file), 1);
    for (size_t i = 1; i < COUNT; i++)
        assert_int_equal(clab_scene_joint(opened.scene, i - 1)->body_b, i);
    scenario_close(&opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_of_a_joint_reaches_the_scene),
        cmocka_unit_test(what_is_left_out_is_as_the_bodies_stand),
        cmocka_unit_test(other_ways_to_write_a_joint_give_the_same_scene),
        cmocka_unit_test(an_anchor_in_the_world_moves_with_the_shift),
        cmocka_unit_test(traits_reach_the_scene_and_a_seed_spins_nothing),
        cmocka_unit_test(each_round_shape_has_its_kind_and_each_link_its_chain_s_filter),
        cmocka_unit_test(all_64_bits_of_a_filter_are_exact),
        cmocka_unit_test(a_mistake_is_reported_with_its_line_and_cause),
        cmocka_unit_test(many_joints_wait_for_many_names),
    };
    return cmocka_run_group_tests(tests, create_scratch, remove_scratch);
}
