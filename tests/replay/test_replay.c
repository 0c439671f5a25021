#include "base/plain_text.h"
#include "common/memory.h"
#include "replay/reader.h"
#include "replay/replay.h"
#include "run/scratch.h"

#include <contactlab/registry.h>

#define DT (1.0 / 60)

/* Written by hand from docs/render.md: a disc that moves 2 mm to the left and is pushed up. */
static const char SAMPLE[] =
    "{\"format\": 1, \"dt\": 0.5, \"has_contacts\": true, \"diverged\": false,"
    " \"length_unit\": 0.001, \"anchor_unit\": 0.1, \"typical_size\": 1, \"typical_impulse\": 1,"
    " \"view\": [-1, -1, 1, 1], \"layers\": 1,"
    " \"bodies\": [{\"count\": 1, \"dynamic\": true, \"shapes\": [[0, 0, 500]]}],"
    " \"frames\": [{\"step\": 0, \"poses\": \"AgB\", \"points\": \"\"},"
    "            {\"step\": 3, \"poses\": \"D\", \"points\": \"AJggC0F\"}]}";

static json_t *captured(const char *scene, const char *solver, long steps) {
    clab_registry *registry = NULL;
    scenario opened;
    run_request request = {
        .scenario = &opened, .options = CLAB_WORLD_DEFAULTS, .steps = steps, .dt = DT};
    assert_ok(clab_registry_create(&registry, &error));
    assert_ok(clab_registry_find_solver(registry, solver, &request.solver, &error));
    assert_ok(scenario_open(scene, 1, &opened, &error));
    json_t *replay = NULL;
    assert_ok(replay_capture(&request, (replay_plan){0}, &replay, &error));
    scenario_close(&opened);
    clab_registry_destroy(registry);
    return replay;
}

static void read_to_the_end(replay_reader *reader, const json_t *replay) {
    assert_ok(replay_open(reader, replay, &error));
    while (reader->frames_read < reader->frame_count)
        assert_ok(replay_next(reader, &error));
}

TEST(packing_keeps_the_largest_changes_and_every_run_of_zeros) {
    const int64_t now[] = {PACKED_LARGEST, 0, -1, 0, 0, 16, 0, 0, 0, -PACKED_LARGEST, 0};
    int64_t values[CLAB_COUNT_OF(now)] = {-PACKED_LARGEST, [9] = PACKED_LARGEST};
    json_t *packed = packed_changes(values, now, CLAB_COUNT_OF(now));
    assert_true(packed_apply(json_string_value(packed), values, CLAB_COUNT_OF(now)));
    assert_memory_equal(values, now, sizeof now);
    json_decref(packed);
}

TEST(a_stored_sample_reads_as_documented) {
    json_t *replay = NULL;
    scratch_write("replay.json", SAMPLE);
    assert_ok(replay_read("replay.json", &replay, &error));
    replay_reader reader;
    read_to_the_end(&reader, replay);
    replay_point point;
    assert_true(replay_point_at(&reader, 0, 0, &point));
    assert_near(point.position.x, -0.002, 1e-12);
    assert_near(point.position.y, 0.016 - 0.5, 1e-12);
    assert_near(point.impulse.x, 0, 1e-12);
    assert_near(point.impulse.y, 1, 1e-12);
    replay_close(&reader);
    json_decref(replay);
}

TEST(a_resting_box_carries_its_weight) {
    json_t *replay = captured("stack:1", "si", 60);
    replay_reader reader;
    read_to_the_end(&reader, replay);
    double upward = 0;
    replay_point point;
    for (size_t layer = 0; layer < reader.layer_count; layer++)
        if (replay_point_at(&reader, layer, reader.body_count - 1, &point))
            upward += point.impulse.y;
    assert_near(upward / (10 * DT), 1, 0.022);
    replay_close(&reader);
    json_decref(replay);
}

TEST(a_restless_pyramid_is_small_enough_for_a_page_and_reads_back) {
    json_t *replay = captured("pyramid:10", "si-cold", 300), *read = NULL;
    assert_between((double)json_dumpb(replay, NULL, 0, JSON_COMPACT), 1000, 32000);
    assert_int_equal(json_array_size(json_object_get(replay, "frames")), 31);
    assert_int_equal(json_dump_file(replay, "replay.json", 0), 0);
    assert_ok(replay_read("replay.json", &read, &error));
    assert_true(json_equal(read, replay));
    json_decref(read);
    json_decref(replay);
}

static const struct damage {
    const char *good, *bad, *cause;
} DAMAGES[] = {
    {"]}]", "]", "not JSON"},
    {"\"format\"", "\"other\"", "'format'"},
    {"0.5", "0", "'dt'"},
    {"0.001", "null", "'length_unit'"},
    {"[-1, -1, 1, 1]", "[1, -1, 1, 1]", "'view'"},
    {"\"layers\": 1", "\"layers\": 1000000000000", "'layers'"},
    {"\"layers\": 1", "\"layers\": 0", "frame 2"},
    {"\"count\": 1", "\"count\": 2000000", "'bodies'"},
    {"500", "-500", "'bodies'"},
    {"500", "500, 1", "'bodies'"},
    {"\"shapes\"", "\"rounded\": [[0, 0, 1, 0]], \"shapes\"", "'bodies'"},
    {"\"shapes\"", "\"rounded\": [[0, 0, 1, 0, -1]], \"shapes\"", "'bodies'"},
    {"\"shapes\"", "\"links\": [[0, 0, 1]], \"shapes\"", "'bodies'"},
    {"\"layers\"", "\"joints\": 1, \"layers\"", "'joints'"},
    {"\"layers\"", "\"joints\": [[0, 1, 0, 0, 0, 0]], \"layers\"", "'joints'"},
    {"\"layers\"", "\"joints\": [[0, 0, 0, 0, 0, 0, 0]], \"layers\"", "'joints'"},
    {"\"step\": 3", "\"step\": 0", "frame 2"},
    {"\"AgB\"", "7", "frame 1"},
    {"AgB", "Ag", "frame 1"},
    {"AgB", "A<", "frame 1"},
    {"AgB", ".DB", "frame 1"},
    {"AgB", "__________B_", "frame 1"},
    {"AgB", "__________f", "frame 1"},
    {"ggC", "ggf", "frame 2"},
};

static void write_damaged(const char *good, const char *bad) {
    const char *place = strstr(SAMPLE, good);
    assert_non_null(place);
    scratch_write(
        "replay.json",
        plain_format("%.*s%s%s", (int)(place - SAMPLE), SAMPLE, bad, place + strlen(good)).text);
}

TEST(a_damaged_or_later_file_is_refused) {
    json_t *replay = NULL;
    assert_refused(replay_read("replay.json", &replay, &error), CLAB_IO, "replay.json");
    for (size_t i = 0; i < CLAB_COUNT_OF(DAMAGES); i++) {
        write_damaged(DAMAGES[i].good, DAMAGES[i].bad);
        assert_refused(replay_read("replay.json", &replay, &error), CLAB_INVALID, DAMAGES[i].cause);
    }
    write_damaged("\"format\": 1", "\"format\": 2");
    assert_refused(replay_read("replay.json", &replay, &error), CLAB_UNSUPPORTED, "format 2");
    assert_null(replay);
}

TEST(a_gap_is_what_a_joint_does_not_allow) {
    /* The second anchor is at (3, 4) m from the first. */
    static const struct {
        const char *rest;
        double gap;
    } joints[] = {{"", 5},
                  {", 5000, 5000", 0},
                  {", 6000, 6000", 1},
                  {", 0, 3000", 2},
                  {", 0, 6000", 0},
                  {", -9000, 9000, 0", 4},
                  {", -9000, 0, 0", 5},
                  {", -9000, 9000, 0.9273", 0}};
    for (size_t i = 0; i < CLAB_COUNT_OF(joints); i++) {
        json_t *replay = NULL;
        write_damaged(
            "\"layers\"",
            plain_format("\"joints\": [[0, 0, 0, 0, 3000, 4000%s]], \"layers\"", joints[i].rest)
                .text);
        assert_ok(replay_read("replay.json", &replay, &error));
        replay_reader reader;
        read_to_the_end(&reader, replay);
        assert_near(replay_joint_at(&reader, 0, 1).gap, joints[i].gap, 1e-12);
        replay_close(&reader);
        json_decref(replay);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_keeps_the_largest_changes_and_every_run_of_zeros),
        scratch_test(a_stored_sample_reads_as_documented),
        cmocka_unit_test(a_resting_box_carries_its_weight),
        scratch_test(a_restless_pyramid_is_small_enough_for_a_page_and_reads_back),
        scratch_test(a_damaged_or_later_file_is_refused),
        scratch_test(a_gap_is_what_a_joint_does_not_allow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
