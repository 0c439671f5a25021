#include "replay/reader.h"

#include "base/fields.h"
#include "common/memory.h"
#include "common/vec2.h"
#include "metrics/contact_points.h"
#include "replay/replay.h"

#include <errno.h>
#include <string.h>

/* Between these, products of a few figures neither overflow nor vanish. */
#define SMALLEST_FIGURE 1e-60
#define LARGEST_FIGURE 1e60

static clab_status damaged(const char *key, clab_error *error) {
    return CLAB_FAIL(error, CLAB_INVALID, "the replay's '%s' is missing or damaged", key);
}

static bool is_within(const json_t *value, double least, double most) {
    return json_is_number(value) && json_number_value(value) >= least &&
           json_number_value(value) <= most;
}

static bool is_count(const json_t *value, double least, double most) {
    return json_is_integer(value) && is_within(value, least, most);
}

static bool all_are(const json_t *list, bool (*is_good)(const json_t *)) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!is_good(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

static bool is_figure(const json_t *value) {
    return is_within(value, -LARGEST_FIGURE, LARGEST_FIGURE);
}

static bool is_shape(const json_t *shape) {
    const size_t size = json_array_size(shape);
    if (size == CIRCLE_NUMBERS)
        return all_are(shape, is_figure) && json_number_value(json_array_get(shape, 2)) >= 0;
    return size % 2 == 0 && size / 2 >= 3 && size / 2 <= CLAB_MAX_VERTICES &&
           all_are(shape, is_figure);
}

static bool is_rounded(const json_t *shape) {
    const size_t size = json_array_size(shape);
    return size % 2 == 1 && size / 2 >= 2 && size / 2 <= CLAB_MAX_VERTICES &&
           all_are(shape, is_figure) && json_number_value(json_array_get(shape, size - 1)) >= 0;
}

static bool is_link(const json_t *link) {
    return json_array_size(link) == LINK_NUMBERS && all_are(link, is_figure);
}

static bool is_absent_or_all_are(const json_t *list, bool (*is_good)(const json_t *)) {
    return !list || all_are(list, is_good);
}

static bool is_mark(const json_t *mark) {
    return json_array_size(mark) == MARK_COLUMNS && all_are(mark, is_figure) &&
           is_count(json_array_get(mark, MARK_STATE), 0, POINT_STATES - 1);
}

static bool is_joint(const json_t *joint) {
    const size_t size = json_array_size(joint);
    return (size == JOINT_LEAST || size == JOINT_AXIS || size == JOINT_NUMBERS) &&
           all_are(joint, is_figure);
}

static bool joints_are_sound(const replay_reader *self) {
    const size_t count = json_array_size(self->joints);
    for (size_t i = 0; i < 2 * count; i++)
        if (!is_count(json_array_get(json_array_get(self->joints, i / 2), JOINT_BODIES + i % 2), 0,
                      (double)self->body_count - 1))
            return false;
    return count <= REPLAY_MOST_JOINTS && is_absent_or_all_are(self->joints, is_joint);
}

static bool is_group(const json_t *group) {
    return is_count(json_object_get(group, "count"), 1, REPLAY_MOST_POSES) &&
           json_is_boolean(json_object_get(group, "dynamic")) &&
           all_are(json_object_get(group, "shapes"), is_shape) &&
           is_absent_or_all_are(json_object_get(group, "rounded"), is_rounded) &&
           is_absent_or_all_are(json_object_get(group, "links"), is_link);
}

static bool is_positive(const json_t *replay, const char *key) {
    return is_within(json_object_get(replay, key), SMALLEST_FIGURE, LARGEST_FIGURE);
}

static bool read_view(replay_reader *self, json_t *view) {
    return all_are(view, is_figure) &&
           json_unpack(view, "[FFFF!]", &self->low.x, &self->low.y, &self->high.x, &self->high.y) ==
               0 &&
           self->low.x < self->high.x && self->low.y < self->high.y;
}

static clab_status check_fields(replay_reader *self, const json_t *replay, clab_error *error) {
    const json_t *format = json_object_get(replay, "format");
    if (json_is_integer(format) && json_integer_value(format) != REPLAY_FORMAT)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "the replay has format %lld, and this version reads format %d",
                         json_integer_value(format), REPLAY_FORMAT);
    const struct {
        const char *key;
        bool is_good;
    } fields[] = {{"format", json_is_integer(format)},
                  {"dt", is_positive(replay, "dt")},
                  {"diverged", json_is_boolean(json_object_get(replay, "diverged"))},
                  {"has_contacts", json_is_boolean(json_object_get(replay, "has_contacts"))},
                  {"length_unit", is_positive(replay, "length_unit")},
                  {"anchor_unit", is_positive(replay, "anchor_unit")},
                  {"typical_size", is_positive(replay, "typical_size")},
                  {"typical_impulse", is_positive(replay, "typical_impulse") ||
                                          json_is_null(json_object_get(replay, "typical_impulse"))},
                  {"view", read_view(self, json_object_get(replay, "view"))},
                  {"layers", is_count(json_object_get(replay, "layers"), 0, REPLAY_MOST_SLOTS)},
                  {"bodies", all_are(json_object_get(replay, "bodies"), is_group)},
                  {"frames", self->frame_count > 0}};
    for (size_t i = 0; i < CLAB_COUNT_OF(fields); i++)
        if (!fields[i].is_good)
            return damaged(fields[i].key, error);
    return CLAB_OK;
}

static size_t point_numbers(const replay_reader *self) {
    return self->layer_count * POINT_COLUMNS * self->body_count;
}

clab_status replay_open(replay_reader *self, const json_t *replay, clab_error *error) {
    *self = (replay_reader){.frames = json_object_get(replay, "frames"),
                            .joints = json_object_get(replay, "joints"),
                            .frame_count = json_array_size(json_object_get(replay, "frames")),
                            .layer_count =
                                (size_t)json_integer_value(json_object_get(replay, "layers")),
                            .length_unit = field_number(replay, "length_unit"),
                            .anchor_unit = field_number(replay, "anchor_unit"),
                            .step = -1};
    CLAB_TRY(check_fields(self, replay, error));
    const json_t *groups = json_object_get(replay, "bodies");
    for (size_t i = 0; i < json_array_size(groups); i++)
        self->body_count += (size_t)field_number(json_array_get(groups, i), "count");
    if (self->body_count > REPLAY_MOST_POSES / self->frame_count)
        return damaged("bodies", error);
    if (self->body_count * self->layer_count > REPLAY_MOST_SLOTS)
        return damaged("layers", error);
    if (!joints_are_sound(self))
        return damaged("joints", error);
    CLAB_TRY(CLAB_ALLOCATE(self->poses, POSE_COLUMNS * self->body_count, error));
    return CLAB_ALLOCATE(self->points, point_numbers(self), error);
}

void replay_close(replay_reader *self) {
    clab_free(self->poses);
    clab_free(self->points);
}

static int64_t point_number(const replay_reader *self, size_t layer, size_t column, size_t body) {
    return self->points[(layer * POINT_COLUMNS + column) * self->body_count + body];
}

static bool levels_are_on_the_scale(const replay_reader *self) {
    for (size_t layer = 0; layer < self->layer_count; layer++)
        for (size_t body = 0; body < self->body_count; body++)
            if ((uint64_t)point_number(self, layer, POINT_LEVEL, body) > LAST_LEVEL)
                return false;
    return true;
}

clab_status replay_next(replay_reader *self, clab_error *error) {
    const json_t *frame = json_array_get(self->frames, self->frames_read++);
    const json_t *step = json_object_get(frame, "step");
    const char *poses = json_string_value(json_object_get(frame, "poses"));
    const char *points = json_string_value(json_object_get(frame, "points"));
    self->marks = json_object_get(frame, "marks");
    if (!is_count(step, (double)self->step + 1, (double)PACKED_LARGEST) ||
        !is_absent_or_all_are(self->marks, is_mark) || !poses || !points ||
        !packed_apply(poses, self->poses, POSE_COLUMNS * self->body_count) ||
        !packed_apply(points, self->points, point_numbers(self)) || !levels_are_on_the_scale(self))
        return CLAB_FAIL(error, CLAB_INVALID, "the replay's frame %zu is damaged",
                         self->frames_read);
    self->step = json_integer_value(step);
    return CLAB_OK;
}

static double pose_number(const replay_reader *self, size_t column, size_t body) {
    return (double)self->poses[column * self->body_count + body];
}

clab_pose replay_pose(const replay_reader *self, size_t body) {
    const double angle = REPLAY_ANGLE_UNIT * pose_number(self, POSE_ANGLE, body);
    return (clab_pose){{self->length_unit * pose_number(self, POSE_X, body),
                        self->length_unit * pose_number(self, POSE_Y, body)},
                       cos(angle),
                       sin(angle)};
}

bool replay_point_at(const replay_reader *self, size_t layer, size_t body, replay_point *point) {
    const int64_t level = point_number(self, layer, POINT_LEVEL, body);
    if (level == 0)
        return false;
    const double size = replay_impulse(level);
    const double direction =
        REPLAY_DIRECTION_UNIT * (double)point_number(self, layer, POINT_DIRECTION, body);
    point->impulse = (clab_vec2){size * cos(direction), size * sin(direction)};
    point->position = replay_pose(self, body).position;
    point->position.x += self->anchor_unit * (double)point_number(self, layer, POINT_X, body);
    point->position.y += self->anchor_unit * (double)point_number(self, layer, POINT_Y, body);
    return true;
}

static double joint_number(const json_t *joint, size_t index) {
    return json_number_value(json_array_get(joint, index));
}

/* Places the anchors, and returns how far rounding may have moved them apart. */
static double place_anchors(const replay_reader *self, const json_t *joint, clab_vec2 anchors[2]) {
    double blur = 0;
    for (size_t end = 0; end < 2; end++) {
        const clab_pose pose = replay_pose(self, (size_t)joint_number(joint, JOINT_BODIES + end));
        const clab_vec2 arm = {self->length_unit * joint_number(joint, JOINT_ANCHORS + 2 * end),
                               self->length_unit *
                                   joint_number(joint, JOINT_ANCHORS + 2 * end + 1)};
        anchors[end] = pose_transform(&pose, arm);
        blur += 2 * self->length_unit + (pose.sine != 0) * REPLAY_ANGLE_UNIT * vec2_length(arm);
    }
    return blur;
}

static clab_vec2 axis_of(const replay_reader *self, const json_t *joint, clab_vec2 span) {
    if (json_array_size(joint) < JOINT_NUMBERS) {
        const double angle = atan2(span.y, span.x);
        return (clab_vec2){cos(angle), sin(angle)};
    }
    const clab_pose pose = replay_pose(self, (size_t)joint_number(joint, JOINT_BODIES));
    const double angle = joint_number(joint, JOINT_AXIS);
    return pose_rotate(&pose, (clab_vec2){cos(angle), sin(angle)});
}

/* A pin lacks its bounds, which then read as 0. */
replay_joint replay_joint_at(const replay_reader *self, size_t index, double overhang) {
    const json_t *joint = json_array_get(self->joints, index);
    replay_joint made;
    const double blur = place_anchors(self, joint, made.anchors);
    const clab_vec2 start = made.anchors[0], span = vec2_sub(made.anchors[1], start);
    const clab_vec2 axis = axis_of(self, joint, span);
    const double least = self->length_unit * joint_number(joint, JOINT_LEAST);
    const double most = self->length_unit * joint_number(joint, JOINT_MOST);
    const double along = fmax(least, fmin(vec2_dot(span, axis), most));
    const bool slides = json_array_size(joint) == JOINT_NUMBERS;
    const bool limited = joint_number(joint, JOINT_MOST) < (double)PACKED_LARGEST;
    const double from = limited ? least : fmin(along, 0) - overhang;
    const double to = limited ? most : fmax(along, 0) + overhang;
    made.allowed = vec2_add(start, vec2_scale(along, axis));
    made.line[0] = slides ? vec2_add(start, vec2_scale(from, axis)) : start;
    made.line[1] = slides ? vec2_add(start, vec2_scale(to, axis)) : made.allowed;
    const double gap = vec2_length(vec2_sub(made.anchors[1], made.allowed));
    made.gap = gap > blur + slides * REPLAY_ANGLE_UNIT * fabs(along) ? gap : 0;
    return made;
}

clab_status replay_read(const char *path, json_t **replay, clab_error *error) {
    *replay = NULL;
    json_error_t syntax;
    json_t *document = json_load_file(path, 0, &syntax);
    if (!document && json_error_code(&syntax) == json_error_cannot_open_file)
        return CLAB_FAIL(error, CLAB_IO, "cannot read '%s': %s", path, strerror(errno));
    if (!document)
        return CLAB_FAIL(error, CLAB_INVALID, "%s: the replay is not JSON: %s", path, syntax.text);
    replay_reader reader;
    clab_status status = replay_open(&reader, document, error);
    while (status == CLAB_OK && reader.frames_read < reader.frame_count)
        status = replay_next(&reader, error);
    replay_close(&reader);
    if (status == CLAB_OK)
        *replay = json_incref(document);
    else
        clab_error_prefix(error, "%s", path);
    json_decref(document);
    return status;
}
