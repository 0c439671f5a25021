#include "replay/recorder.h"

#include "common/memory.h"
#include "common/vec2.h"
#include "replay/format.h"
#include "replay/framing.h"
#include "replay/packed.h"

#include <string.h>

/* The unit of length is a power of ten, at most this share of the smallest dynamic shape. */
#define LENGTH_RESOLUTION 1e-3
#define COARSEST_UNIT 1e-4 /* m; it shows a drift of a millimetre */
#define FINEST_UNIT 1e-6   /* m; the farthest coordinate still fits a packed integer */
/* A point needs no more than to be seen on the right corner, and its jitter would cost bytes. */
#define LENGTH_UNITS_PER_ANCHOR_UNIT 50
/* The share of impulses that the typical one exceeds. The rest are impacts, and may be huge. */
#define TYPICAL_SHARE 0.95

/* The integers of the frame being made, and of the one before. */
typedef struct numbers {
    int64_t *now, *before;
    size_t count;
} numbers;

struct recorder {
    const clab_scene *scene;
    size_t body_count, layer_count;
    double length_unit, anchor_unit;
    framing framing;
    double *radii;       /* of each body, about its centre */
    size_t *points_held; /* by each body, in the frame being made */
    numbers poses, points;
    size_t level_counts[LAST_LEVEL + 1];
    json_t *frames;
};

static clab_status out_of_memory(clab_error *error) {
    return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory for the replay");
}

static json_int_t in_units(double value, double unit) {
    return llround(fmax(-(double)PACKED_LARGEST, fmin(value / unit, (double)PACKED_LARGEST)));
}

static clab_status add_zeros(numbers *self, size_t added, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(self->now, self->count + added + 1, error));
    CLAB_TRY(CLAB_RESERVE(self->before, self->count + added + 1, error));
    memset(self->now + self->count, 0, added * sizeof *self->now);
    memset(self->before + self->count, 0, added * sizeof *self->before);
    self->count += added;
    return CLAB_OK;
}

static json_t *take_changes(numbers *self) {
    json_t *changes = packed_changes(self->before, self->now, self->count);
    if (self->count > 0)
        memcpy(self->before, self->now, self->count * sizeof *self->now);
    return changes;
}

clab_status recorder_create(const clab_scene *scene, const clab_bodies *bodies, recorder **created,
                            clab_error *error) {
    CLAB_TRY(CLAB_ALLOCATE(*created, 1, error));
    recorder *self = *created;
    self->scene = scene;
    self->body_count = bodies->count;
    CLAB_TRY(framing_start(&self->framing, scene, bodies, error));
    const double unit = pow(10, floor(log10(LENGTH_RESOLUTION * self->framing.smallest_size)));
    self->length_unit = fmax(FINEST_UNIT, fmin(unit, COARSEST_UNIT));
    self->anchor_unit = LENGTH_UNITS_PER_ANCHOR_UNIT * self->length_unit;
    CLAB_TRY(CLAB_ALLOCATE(self->radii, bodies->count, error));
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        self->radii[shape->body] =
            fmax(self->radii[shape->body], vec2_length(shape->center) + shape->radius);
    }
    CLAB_TRY(CLAB_ALLOCATE(self->points_held, bodies->count, error));
    CLAB_TRY(add_zeros(&self->poses, POSE_COLUMNS * bodies->count, error));
    self->frames = json_array();
    return self->frames ? CLAB_OK : out_of_memory(error);
}

void recorder_destroy(recorder *self) {
    if (!self)
        return;
    json_decref(self->frames);
    clab_free(self->points.now);
    clab_free(self->points.before);
    clab_free(self->poses.now);
    clab_free(self->poses.before);
    clab_free(self->points_held);
    clab_free(self->radii);
    framing_release(&self->framing);
    clab_free(self);
}

static void note_poses(recorder *self, const clab_bodies *bodies) {
    const size_t count = self->body_count;
    for (size_t body = 0; body < count; body++) {
        int64_t *row = self->poses.now + body;
        row[POSE_X * count] = in_units(bodies->x[body], self->length_unit);
        row[POSE_Y * count] = in_units(bodies->y[body], self->length_unit);
        row[POSE_ANGLE * count] =
            in_units(remainder(bodies->angle[body], 2 * M_PI), REPLAY_ANGLE_UNIT);
    }
}

static clab_status add_layer(recorder *self, clab_error *error) {
    if ((self->layer_count + 1) * self->body_count > REPLAY_MOST_SLOTS)
        return CLAB_FAIL(error, CLAB_LIMIT,
                         "a replay of %zu bodies holds at most %zu contact points on one of them",
                         self->body_count, self->layer_count);
    self->layer_count++;
    return add_zeros(&self->points, POINT_COLUMNS * self->body_count, error);
}

/* A point without an impulse takes its layer all the same, so that the others keep theirs from
 * frame to frame and their changes stay small. */
static clab_status note_point(recorder *self, size_t body, clab_vec2 anchor, clab_vec2 impulse,
                              clab_error *error) {
    const size_t count = self->body_count, layer = self->points_held[body]++;
    if (layer == self->layer_count)
        CLAB_TRY(add_layer(self, error));
    const int64_t level = replay_level(vec2_length(impulse));
    if (level == 0)
        return CLAB_OK;
    int64_t *row = self->points.now + layer * POINT_COLUMNS * count + body;
    row[POINT_X * count] = in_units(anchor.x, self->anchor_unit);
    row[POINT_Y * count] = in_units(anchor.y, self->anchor_unit);
    row[POINT_LEVEL * count] = level;
    row[POINT_DIRECTION * count] = in_units(atan2(impulse.y, impulse.x), REPLAY_DIRECTION_UNIT);
    self->level_counts[level]++;
    return CLAB_OK;
}

/* The smaller body holds the points: few fit on it, and its anchors have kept their digits. */
static clab_status note_manifold(recorder *self, const clab_contacts *contacts, size_t manifold,
                                 clab_error *error) {
    const int32_t a = contacts->body_a[manifold], b = contacts->body_b[manifold];
    const bool on_a = self->radii[a] < self->radii[b];
    const clab_vec2 normal = {contacts->normal_x[manifold], contacts->normal_y[manifold]};
    const clab_vec2 tangent = {-normal.y, normal.x};
    for (int32_t i = contacts->first_point[manifold]; i < contacts->first_point[manifold + 1];
         i++) {
        const clab_vec2 on_b = vec2_add(vec2_scale(contacts->normal_impulse[i], normal),
                                        vec2_scale(contacts->tangent_impulse[i], tangent));
        const clab_vec2 anchor = on_a ? (clab_vec2){contacts->anchor_ax[i], contacts->anchor_ay[i]}
                                      : (clab_vec2){contacts->anchor_bx[i], contacts->anchor_by[i]};
        CLAB_TRY(note_point(self, (size_t)(on_a ? a : b), anchor, vec2_scale(on_a ? -1 : 1, on_b),
                            error));
    }
    return CLAB_OK;
}

static void clear_impulses(recorder *self) {
    const size_t count = self->body_count;
    memset(self->points_held, 0, count * sizeof *self->points_held);
    for (size_t layer = 0; layer < self->layer_count; layer++)
        memset(self->points.now + (layer * POINT_COLUMNS + POINT_LEVEL) * count, 0,
               count * sizeof *self->points.now);
}

clab_status recorder_add_frame(recorder *self, long step, const clab_bodies *bodies,
                               const clab_contacts *contacts, clab_error *error) {
    framing_observe(&self->framing, bodies);
    note_poses(self, bodies);
    clear_impulses(self);
    for (size_t i = 0; contacts && i < contacts->count; i++)
        CLAB_TRY(note_manifold(self, contacts, i, error));
    json_t *frame = json_pack("{sI so so}", "step", (json_int_t)step, "poses",
                              take_changes(&self->poses), "points", take_changes(&self->points));
    return json_array_append_new(self->frames, frame) == 0 ? CLAB_OK : out_of_memory(error);
}

/* Gives up the list if the item cannot be added, so that one check at the end finds a failure. */
static json_t *appended(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *describe_shape(const clab_shape *shape, double unit) {
    if (shape->vertex_count == 0)
        return json_pack("[III]", in_units(shape->center.x, unit), in_units(shape->center.y, unit),
                         in_units(shape->radius, unit));
    json_t *list = json_array();
    for (int32_t i = 0; i < shape->vertex_count; i++) {
        list = appended(list, json_integer(in_units(shape->vertices[i].x, unit)));
        list = appended(list, json_integer(in_units(shape->vertices[i].y, unit)));
    }
    return list;
}

/* Bodies in a row that look alike are one group. */
static json_t *with_body(const recorder *self, json_t *groups, const clab_body *body) {
    json_t *shapes = json_array();
    for (int32_t i = body->first_shape; i < body->first_shape + body->shape_count; i++)
        shapes = appended(
            shapes, describe_shape(clab_scene_shape(self->scene, (size_t)i), self->length_unit));
    const bool dynamic = body->type == CLAB_BODY_DYNAMIC;
    const json_t *last = json_array_get(groups, json_array_size(groups) - 1);
    if (json_is_true(json_object_get(last, "dynamic")) != dynamic ||
        !json_equal(json_object_get(last, "shapes"), shapes))
        return appended(groups,
                        json_pack("{si sb so}", "count", 1, "dynamic", dynamic, "shapes", shapes));
    json_decref(shapes);
    json_t *count = json_object_get(last, "count");
    json_integer_set(count, json_integer_value(count) + 1);
    return groups;
}

static json_t *typical_impulse(const recorder *self) {
    size_t total = 0, reached = 0;
    for (int level = 1; level <= LAST_LEVEL; level++)
        total += self->level_counts[level];
    int level = 0;
    while ((double)reached < TYPICAL_SHARE * (double)total)
        reached += self->level_counts[++level];
    return total > 0 ? json_real(replay_impulse(level)) : json_null();
}

clab_status recorder_describe(const recorder *self, json_t *replay, clab_error *error) {
    json_t *groups = json_array();
    for (size_t body = 0; body < self->body_count; body++)
        groups = with_body(self, groups, clab_scene_body(self->scene, body));
    json_t *fields =
        json_pack("{sf sf sf so so sI so sO}", "length_unit", self->length_unit, "anchor_unit",
                  self->anchor_unit, "typical_size", self->framing.typical_size, "typical_impulse",
                  typical_impulse(self), "view", framing_view(&self->framing), "layers",
                  (json_int_t)self->layer_count, "bodies", groups, "frames", self->frames);
    return json_object_update_new(replay, fields) == 0 ? CLAB_OK : out_of_memory(error);
}
