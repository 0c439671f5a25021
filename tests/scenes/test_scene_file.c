#include "common/memory.h"
#include "opening.h"

#define CLEAN                                                                                      \
    "format: 1\n"                                                                                  \
    "bodies:\n"                                                                                    \
    "  - position: [0, 0.001]\n"                                                                   \
    "    shapes: [{polygon: [[0, 0], [1, 0], [0, 1]], density: 2}]\n"                              \
    "  - position: [3, 0.001]\n"                                                                   \
    "    shapes: [{polygon: [[0, 0], [1, 0], [0, 1]], density: 2}]\n"
#define TRIANGLE "polygon: [[0, 0], [1, 0], [0, 1]]"
#define SHAPES "[{" TRIANGLE ", density: 2}]"
#define JSON_SHAPES "\"shapes\":[{\"polygon\":[[0,0],[1,0],[0,1]],\"density\":2.0}]"

TEST(every_key_reaches_the_scene) {
    scenario opened = open_seeded(
        file_of("format: 1\ngravity: [1, -2]\nstands: yes\nbodies:\n"
                "- {type: kinematic, angular_velocity: 3, shapes: [{circle: 0.25}]}\n"
                "- {position: [4, 5], angle: 1.5707963267948966, velocity: [6, 7], torque: 8,\n"
                "   force: [9, 10], shapes: [{box: [2, 1], offset: [1, 0], density: 3,\n"
                "   angle: 1.5707963267948966, friction: 0.1, restitution: 0.2}]}\n"),
        1);
    const clab_body *body = clab_scene_body(opened.scene, 1);
    const clab_shape *box = clab_scene_shape(opened.scene, 1);
    assert_true(opened.stands);
    assert_near(clab_scene_gravity(opened.scene).y, -2, 0);
    assert_int_equal(clab_scene_body(opened.scene, 0)->type, CLAB_BODY_KINEMATIC);
    assert_near(clab_scene_body(opened.scene, 0)->angular_velocity, 3, 0);
    assert_near(clab_scene_shape(opened.scene, 0)->radius, 0.25, 0);
    assert_near(body->center.x, 4, 1e-12);
    assert_near(body->center.y, 6, 1e-12);
    assert_near(body->velocity.y, 7, 0);
    assert_near(body->mass, 6, 1e-12);
    assert_near(fabs(box->vertices[0].x), 0.5, 1e-12);
    assert_near(box->friction, 0.1, 0);
    assert_near(box->restitution, 0.2, 0);
    assert_int_equal(opened.load_count, 1);
    assert_int_equal(opened.loads[0].body, 1);
    assert_near(opened.loads[0].force.y, 10, 0);
    assert_near(opened.loads[0].torque, 8, 0);
    scenario_close(&opened);
}

TEST(other_ways_to_write_a_scene_give_the_same_scene) {
    static const char *const texts[] = {
        "\xef\xbb\xbf" CLEAN,
        "\xef\xbb\xbf// a note: here\n" CLEAN,
        "bodies:\n- position: [0, .001]\n"
        "  shapes: [{polygon: [[0, 1], [1, 0], [0, 0], [0, 1]], density: 2}]\n"
        "- {position: [3, .001], shapes: [{polygon: [[1, 0], [0, 1], [0, 0]], density: 2}]}\n",
        "# 30\xc2\xb0\n---\n" CLEAN "# the end\n---\n",
        "BODIES:\r\n- Shapes: " SHAPES "\r\n  Position: ['0', 1e-3]\r\n"
        "- {TYPE: Dynamic, shapes: " SHAPES ", position: [+3., \"1E-03\"]}\r\nFormat: '1'",
        "bodies:\n- {position: [0, &y .001], shapes: &s " SHAPES "}\n"
        "- {position: [3, *y], shapes: *s}\n",
        "bodies:\n- &a {position: [0, .001], shapes: " SHAPES "}\n"
        "- {position: [3, .001], <<: *a}\n",
        "bodies: &all\n- {position: [0, .001], shapes: [&s {" TRIANGLE ", density: 2}]}\n"
        "- {position: [3, .001], shapes: [{<<: [*s, {density: 5}]}]}\n",
        "// a note: here\n{\n\t// and: "
        "here\n\t\"bodies\":\t[\n\t\t{\"position\":[0,1e-3]," JSON_SHAPES "},\n"
        "\t\t{\"position\":[3,1e-3]," JSON_SHAPES "}\n\t],\n\t\"format\":1\n}\n",
        "bodies:\n- position: [0, .001]\n"
        "  shapes: [{polygon: [[0, 0], [0, 1], [1, 0], [0, 0]], density: !!float 2}]\n"
        "- {position: [3, .001], shapes: " SHAPES "}\n",
    };
    const uint64_t clean = hash_of(file_of(CLEAN), 1);
    for (size_t i = 0; i < CLAB_COUNT_OF(texts); i++)
        assert_int_equal(hash_of(file_of(texts[i]), 1), clean);
}

TEST(utf16_of_either_byte_order_gives_the_same_scene) {
    const uint64_t clean = hash_of(file_of(CLEAN), 1);
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        FILE *file = rewrite_scratch();
        fputs(big_endian ? "\xfe\xff" : "\xff\xfe", file);
        for (const char *letter = "// a: b\r\n  // c: d\n" CLEAN; *letter; letter++) {
            fputc(big_endian ? 0 : *letter, file);
            fputc(big_endian ? *letter : 0, file);
        }
        assert_int_equal(hash_of(close_scratch(file), 1), clean);
    }
}

TEST(a_mistake_is_reported_with_its_line_and_cause) {
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"", ":1: the file is empty"},
        {"- 1\n", ":1: a scene must be a map"},
        {"format: 1\n", ":1: the scene has no bodies"},
        {"format: 1\nbodies: []\n", ":2: the scene has no bodies"},
        {"format: 0\n", ":1: there is no format 0"},
        {"bodies:\n- {joint: 1}\nformat: 2\n", ":3: format 2 is newer"},
        {CLEAN "gravty: [0, 0]\n", ":7: unknown key 'gravty'; did you mean 'gravity'"},
        {CLEAN "    friction: 1\n", ":7: unknown key 'friction' on a body; it belongs on a shape"},
        {CLEAN "    Mass: 1\n", ":7: unknown key 'Mass' on a body; mass comes from each shape's"},
        {CLEAN "Bodies: []\n", ":7: repeated key 'Bodies'"},
        {CLEAN "    position: [1, 1]\n", ":7: repeated key 'position' (in body 1)"},
        {CLEAN "stands: maybe\n", ":7: stands: 'maybe' is neither"},
        {CLEAN "---\n" CLEAN, ":8: a second document"},
        {CLEAN "    type: statc\n", ":7: unknown type 'statc'; did you mean 'static'"},
        {CLEAN "    velocity: [0,5, 1]\n", ":7: velocity must be two numbers, not 3; if one has a"},
        {CLEAN "    velocity: 1\n", ":7: velocity must be two numbers"},
        {CLEAN "    angle: 1,5\n", ":7: angle: '1,5' is not a number: write a decimal point"},
        {CLEAN "    angle: .nan\n", ":7: angle: '.nan' is not a finite number"},
        {CLEAN "    angle:\n", ":7: angle is empty"},
        {CLEAN "    angle: !degrees 30\n", ":7: unknown tag '!degrees'"},
        {CLEAN "    angle: \"1\\0\"\n", ":7: a value holds a null"},
        {CLEAN "    type: static\n    torque: 1\n", ":8: a torque cannot move a static body"},
        {CLEAN "  - shapes: [{circle: 1,5}]\n", ":7: stray ',5'; if that is a decimal comma"},
        {CLEAN "  - shapes: [{circle: 1, box: [1, 1]}]\n", ":7: a shape needs exactly one of"},
        {CLEAN "  - shapes:\n    - circle: 1\n    - circle: -1\n", ":9: "},
        {CLEAN "  - shapes: [{circle: 1, density: 0}]\n", "mass"},
        {CLEAN "  - angle: 1\n", ":7: a body needs shapes"},
        {CLEAN "  - *crate\n", ":7: alias *crate has no anchor"},
        {CLEAN "  - &a {<<: *a}\n", ":7: alias *a is inside its own anchor"},
        {CLEAN "\t- angle: 1\n", ":7: YAML forbids a tab"},
        {CLEAN "  - shapes: [{circle: 1}\n", "that starts on line 7"},
        {"format:\xc2\xa0"
         "1\nbodies: []\n",
         "line 1 has a no-break space"},
        {CLEAN "# 30\xb0\n# more\n", ":7: invalid leading UTF-8 octet; save the file as UTF-8"},
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++)
        assert_spec_refused(file_of(cases[i].text), CLAB_INVALID, cases[i].message);
}

TEST(a_file_can_be_shifted) {
    char spec[64];
    snprintf(spec, sizeof spec, "%s:shift=0.5", file_of("bodies: [{shapes: [{circle: 1}]}]"));
    const uint64_t shifted = hash_of(spec, 1);
    const char *moved = file_of("bodies: [{position: [0.5, 0.5], shapes: [{circle: 1}]}]");
    assert_int_equal(shifted, hash_of(moved, 1));
}

TEST(the_examples_open) {
    assert_int_not_equal(hash_of(EXAMPLES "/seesaw.yaml", 1), hash_of(EXAMPLES "/push.json", 1));
    assert_int_not_equal(hash_of(EXAMPLES "/crane.yaml", 1), 0);
}

static void mass_data_stands_in_for_the_densities(void **state) {
    (void)state;
    scenario opened =
        open_seeded(file_of("bodies: [{position: [1, 0], shapes: [{segment: [[0, 0], [4, 0]]}],\n"
                            "  mass_data: {mass: 7, inertia: 2, center: [0.5, 0]}}]"),
                    1);
    const clab_body *body = clab_scene_body(opened.scene, 0);
    assert_near(body->mass, 7, 0);
    assert_near(body->inertia, 2, 0);
    assert_near(body->center.x, 1.5, 0);
    assert_near(clab_scene_shape(opened.scene, 0)->center.x, 1.5, 0);
    scenario_close(&opened);

#define DISC_WITH(keys) file_of("bodies: [{shapes: [{circle: 1}], " keys "}]")
    const uint64_t hash = hash_of(DISC_WITH("mass_data: {mass: 7, inertia: 2}"), 1);
    assert_int_not_equal(hash, hash_of(DISC_WITH("mass_data: {mass: 8, inertia: 2}"), 1));
    assert_int_not_equal(hash, hash_of(DISC_WITH("mass_data: {mass: 7, inertia: 3}"), 1));
    assert_spec_refused(DISC_WITH("mass_data: {mass: 7}"), CLAB_INVALID, "'inertia'");
    assert_spec_refused(DISC_WITH("mass_data: {mass: 0, inertia: 2}"), CLAB_INVALID, "positive");
    assert_spec_refused(DISC_WITH("type: static, mass_data: {mass: 7, inertia: 2}"), CLAB_INVALID,
                        "only a dynamic body");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mass_data_stands_in_for_the_densities),
        cmocka_unit_test(every_key_reaches_the_scene),
        cmocka_unit_test(other_ways_to_write_a_scene_give_the_same_scene),
        cmocka_unit_test(utf16_of_either_byte_order_gives_the_same_scene),
        cmocka_unit_test(a_mistake_is_reported_with_its_line_and_cause),
        cmocka_unit_test(a_file_can_be_shifted),
        cmocka_unit_test(the_examples_open),
    };
    return cmocka_run_group_tests(tests, create_scratch, remove_scratch);
}
