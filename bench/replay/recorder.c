/* Simulates a request, and turns the states of its world into a replay document. */
#include "replay/replay.h"

#include "base/fields.h"
#include "common/memory.h"
#include "common/vec2.h"
#include "metrics/contact_points.h"
#include "replay/format.h"
#include "replay/framing.h"

#include <limits.h>
#include <string.h>

/* The unit of length is a power of ten, at most this share of the smallest dynamic shape. */
#define LENGTH_RESOLUTION 1e-3
#define COARSEST_UNIT 1e-4 /* m; it shows a drift of a millimetre */
#define FINEST_UNIT 1e-6   /* m; the farthest coordinate still fits a packed integer */
/* A point needs no more than to be seen on the right corner, and its jitter would cost bytes. */
#define LENGTH_UNITS_PER_ANCHOR_UNIT 50
/* The share of impulses that the typical one exceeds. The rest are impacts, and may be huge. */
#define TYPICAL_SHARE 0.95

/* A page holds many replays, and a pose with its share of the contacts takes 5 to 20 bytes. */
enum { PAGE_POSES = 1800, PAGE_LEAST_FRAMES = 6, PAGE_MOST_FRAMES = 101 };

/* The integers of the frame being made, and of the one before. */
typedef struct frame_numbers {
    int64_t *now, *before;
    size_t count;
} frame_numbers;

typedef struct recorder {
    const run_request *request;
    replay_plan plan;
    size_t mark_count;
    long stride, last_step, steps_done, last_frame;
    clab_world *world;
    metrics *metrics; /* NULL unless the scene is meant to stand */
    size_t body_count, layer_count;
    double length_unit, anchor_unit;
    framing framing;
    double *radii;       /* of each body, about its centre */
    size_t *points_held; /* by each body, in the frame being made */
    frame_numbers poses, points;
    size_t level_counts[LAST_LEVEL + 1];
    json_t *frames;
} recorder;

static bool has_contacts(const run_request *request) {
    return !clab_solver_engine(request->solver.solver);
}

static json_int_t in_units(double value, double unit) {
    return llround(fmax(-(double)PACKED_LARGEST, fmin(value / unit, (double)PACKED_LARGEST)));
}

static clab_status add_zeros(frame_numbers *self, size_t added, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(self->now, self->count + added + 1, error));
    CLAB_TRY(CLAB_RESERVE(self->before, self->count + added + 1, error));
    memset(self->now + self->count, 0, added * sizeof *self->now);
    memset(self->before + self->count, 0, added * sizeof *self->before);
    self->count += added;
    return CLAB_OK;
}

static json_t *take_changes(frame_numbers *self) {
    json_t *changes = packed_changes(self->before, self->now, self->count);
    if (self->count > 0)
        memcpy(self->before, self->now, self->count * sizeof *self->now);
    return changes;
}

static clab_status start(recorder *self, const clab_scene *scene, const clab_bodies *bodies,
                         clab_error *error) {
    self->body_count = bodies->count;
    CLAB_TRY(framing_start(&self->framing, scene, bodies, error));
    const double unit = pow(10, floor(log10(LENGTH_RESOLUTION * self->framing.smallest_size)));
    self->length_unit = fmax(FINEST_UNIT, fmin(unit, COARSEST_UNIT));
    self->anchor_unit = LENGTH_UNITS_PER_ANCHOR_UNIT * self->length_unit;
    CLAB_TRY(scenario_body_radii(self->request->scenario, &self->radii, error));
    CLAB_TRY(CLAB_ALLOCATE(self->points_held, bodies->count, error));
    return add_zeros(&self->poses, POSE_COLUMNS * bodies->count, error);
}

static void release(recorder *self) {
    clab_world_destroy(self->world);
    metrics_destroy(self->metrics);
    json_decref(self->frames);
    clab_free(self->points.now);
    clab_free(self->points.before);
    clab_free(self->poses.now);
    clab_free(self->poses.before);
    clab_free(self->points_held);
    clab_free(self->radii);
    clab_free(self->framing.samples);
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

static double focus_reach(const recorder *self) {
    enum { NEIGHBOURS = 3 };
    return self->radii[self->plan.focus] + NEIGHBOURS * self->framing.typical_size;
}

static bool is_in_focus(const recorder *self, const clab_bodies *bodies, clab_vec2 place) {
    const size_t body = self->plan.focus;
    return !self->plan.focused ||
           hypot(place.x - bodies->x[body], place.y - bodies->y[body]) < 2 * focus_reach(self);
}

static clab_status add_marks(recorder *self, const clab_contacts *contacts, json_t *frame,
                             clab_error *error) {
    const clab_bodies *bodies = clab_world_bodies(self->world);
    json_t *marks = json_array();
    json_object_set_new(frame, "marks", marks);
    for (size_t i = 0; i < contacts->count; i++) {
        for (int32_t p = contacts->first_point[i]; p < contacts->first_point[i + 1]; p++) {
            const contact_point point = contact_point_at(bodies, contacts, i, p);
            if (!is_in_focus(self, bodies, point.position))
                continue;
            if (++self->mark_count > REPLAY_MOST_MARKS)
                return CLAB_FAIL(error, CLAB_LIMIT,
                                 "over %d points would be marked: use --focus, or fewer --frames",
                                 REPLAY_MOST_MARKS);
            json_array_append_new(marks,
                                  json_pack("[IIfi]", in_units(point.position.x, self->length_unit),
                                            in_units(point.position.y, self->length_unit),
                                            point.depth, (int)point.state));
        }
    }
    return CLAB_OK;
}

static clab_status add_frame(recorder *self, clab_error *error) {
    const clab_contacts *contacts = NULL;
    if (self->steps_done > 0 && has_contacts(self->request))
        CLAB_TRY(clab_world_contacts(self->world, &contacts, error));
    const clab_bodies *bodies = clab_world_bodies(self->world);
    self->last_frame = self->steps_done;
    if (self->plan.focused)
        framing_follow(&self->framing, bodies, self->plan.focus, focus_reach(self));
    else
        framing_observe(&self->framing, bodies);
    note_poses(self, bodies);
    clear_impulses(self);
    for (size_t i = 0; contacts && i < contacts->count; i++)
        CLAB_TRY(note_manifold(self, contacts, i, error));
    json_t *frame = json_pack("{sI so so}", "step", (json_int_t)self->steps_done, "poses",
                              take_changes(&self->poses), "points", take_changes(&self->points));
    json_array_append_new(self->frames, frame);
    const bool marked = contacts && (self->plan.marks & (MARK_DEPTHS | MARK_SLIP));
    return marked ? add_marks(self, contacts, frame, error) : CLAB_OK;
}

static void append_point(json_t *list, clab_vec2 point, double unit) {
    json_array_append_new(list, json_integer(in_units(point.x, unit)));
    json_array_append_new(list, json_integer(in_units(point.y, unit)));
}

static const char *key_of(const clab_shape *shape) {
    if (shape->kind == CLAB_SHAPE_CHAIN)
        return "links";
    return shape->kind >= CLAB_SHAPE_ROUNDED ? "rounded" : "shapes";
}

static json_t *describe_shape(const clab_shape *shape, double unit) {
    if (shape->vertex_count == 0)
        return json_pack("[III]", in_units(shape->center.x, unit), in_units(shape->center.y, unit),
                         in_units(shape->radius, unit));
    json_t *list = json_array();
    for (int32_t i = 0; i < shape->vertex_count; i++)
        append_point(list, shape->vertices[i], unit);
    if (strcmp(key_of(shape), "rounded") == 0)
        json_array_append_new(list, json_integer(in_units(shape->rounding, unit)));
    return list;
}

static json_t *describe_body(const recorder *self, const clab_body *body, json_int_t count) {
    json_t *group = json_pack("{sI sb s[]}", "count", count, "dynamic",
                              body->type == CLAB_BODY_DYNAMIC, "shapes");
    for (int32_t i = body->first_shape; i < body->first_shape + body->shape_count; i++) {
        const clab_shape *shape = clab_scene_shape(self->framing.scene, (size_t)i);
        if (!json_object_get(group, key_of(shape)))
            json_object_set_new(group, key_of(shape), json_array());
        json_array_append_new(json_object_get(group, key_of(shape)),
                              describe_shape(shape, self->length_unit));
    }
    return group;
}

/* Bodies in a row that look alike are one group. */
static void add_body(const recorder *self, json_t *groups, const clab_body *body) {
    const json_t *last = json_array_get(groups, json_array_size(groups) - 1);
    json_t *count = json_object_get(last, "count");
    json_t *group = describe_body(self, body, json_integer_value(count));
    if (json_equal(last, group))
        json_integer_set(count, json_integer_value(count) + 1);
    else if (json_integer_set(json_object_get(group, "count"), 1) == 0)
        json_array_append(groups, group);
    json_decref(group);
}

/* The least and the most of the distance that the joint allows, as x and y. */
static clab_vec2 travel_of(const clab_joint *joint) {
    const bool driven = joint->motor_max > 0 || joint->hertz > 0;
    if (joint->limited)
        return (clab_vec2){joint->lower, joint->upper};
    if (joint->type == CLAB_JOINT_DISTANCE && !driven)
        return (clab_vec2){joint->length, joint->length};
    return (clab_vec2){-INFINITY, INFINITY};
}

static json_t *describe_joint(const clab_joint *joint, double unit) {
    json_t *list = json_pack("[ii]", joint->body_a, joint->body_b);
    append_point(list, joint->anchor_a, unit);
    append_point(list, joint->anchor_b, unit);
    if (joint->type == CLAB_JOINT_REVOLUTE || joint->type == CLAB_JOINT_WELD)
        return list;
    append_point(list, travel_of(joint), unit);
    if (joint->type != CLAB_JOINT_DISTANCE)
        json_array_append_new(list, json_real(atan2(joint->axis.y, joint->axis.x)));
    return list;
}

static void add_joints(const recorder *self, json_t *replay) {
    const clab_scene *scene = self->framing.scene;
    if (clab_scene_joint_count(scene) == 0)
        return;
    json_t *joints = json_array();
    for (size_t i = 0; i < clab_scene_joint_count(scene); i++)
        json_array_append_new(joints,
                              describe_joint(clab_scene_joint(scene, i), self->length_unit));
    json_object_set_new(replay, "joints", joints);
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

static json_t *describe(const recorder *self) {
    json_t *groups = json_array();
    for (size_t body = 0; body < self->body_count; body++)
        add_body(self, groups, clab_scene_body(self->framing.scene, body));
    return json_pack("{sf sf sf so so sI so sO}", "length_unit", self->length_unit, "anchor_unit",
                     self->anchor_unit, "typical_size", self->framing.typical_size,
                     "typical_impulse", typical_impulse(self), "view", framing_view(&self->framing),
                     "layers", (json_int_t)self->layer_count, "bodies", groups, "frames",
                     self->frames);
}

static clab_status take_step(recorder *self, clab_error *error) {
    const run_request *request = self->request;
    CLAB_TRY(scenario_apply_loads(request->scenario, self->world, request->dt, error));
    const clab_status status = clab_world_step(self->world, request->dt, error);
    if (status != CLAB_OK) {
        clab_error_prefix(error, "step %ld", self->steps_done + 1);
        return status;
    }
    if (self->metrics)
        CLAB_TRY(metrics_observe(self->metrics, clab_world_bodies(self->world),
                                 clab_world_statistics(self->world)->time, error));
    const long shown = ++self->steps_done - self->plan.skip;
    if ((shown >= 0 && shown % self->stride == 0) || self->steps_done == self->last_step)
        CLAB_TRY(add_frame(self, error));
    return run_report(request, self->steps_done, self->last_step, error);
}

static clab_status simulate(recorder *self, long last_step, clab_error *error) {
    const run_request *request = self->request;
    const clab_scene *scene = request->scenario->scene;
    release(self);
    *self = (recorder){.request = request,
                       .plan = self->plan,
                       .stride = self->stride,
                       .last_step = last_step,
                       .frames = json_array()};
    CLAB_TRY(run_create_world(request, &self->world, error));
    CLAB_TRY(start(self, scene, clab_world_bodies(self->world), error));
    /* The last steps, in which overlaps are sampled at some cost, never come. */
    const metrics_plan plan = {
        .scene = scene, .stands = true, .steps = LONG_MAX, .dt = request->dt};
    if (request->scenario->stands)
        CLAB_TRY(metrics_create(&plan, clab_world_bodies(self->world), &self->metrics, error));
    if (self->plan.skip == 0 || last_step == 0)
        CLAB_TRY(add_frame(self, error));
    while (self->steps_done < last_step)
        CLAB_TRY(take_step(self, error));
    return CLAB_OK;
}

/* A step that diverges destroys the last good state. Going there again costs less than keeping a
 * copy of every step for the sake of the few runs that need one. */
static clab_status record(recorder *self, json_t **replay, clab_error *error) {
    clab_status status = simulate(self, self->plan.skip + self->request->steps, error);
    const bool diverged = status == CLAB_DIVERGED;
    if (diverged && (self->last_frame < self->steps_done || json_array_size(self->frames) == 0))
        status = simulate(self, self->steps_done, error);
    if (status != CLAB_OK && status != CLAB_DIVERGED)
        return status;
    const double collapse_time =
        self->metrics ? metrics_summarise(self->metrics).collapse_time : NAN;
    *replay = json_pack("{si sf sb sb so}", "format", REPLAY_FORMAT, "dt", self->request->dt,
                        "has_contacts", has_contacts(self->request), "diverged", diverged,
                        "collapse_time", field_from_number(collapse_time));
    json_object_update_new(*replay, describe(self));
    add_joints(self, *replay);
    if (self->plan.marks)
        json_object_set_new(*replay, "marks", json_integer(self->plan.marks));
    return CLAB_OK;
}

static clab_status choose_stride(recorder *self, long frames, clab_error *error) {
    const long steps = self->request->steps;
    const size_t bodies = clab_max_size(clab_scene_body_count(self->request->scenario->scene), 1);
    if (frames == 0)
        frames = (long)clab_min_size(clab_max_size(PAGE_POSES / bodies, PAGE_LEAST_FRAMES),
                                     PAGE_MOST_FRAMES);
    if (frames < 2 || steps < 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a replay needs 2 frames or more, and 0 steps or more");
    self->stride = steps > 0 ? (steps - 1) / (frames - 1) + 1 : 1;
    const size_t taken = (size_t)((steps + self->stride - 1) / self->stride + 1);
    if (taken > REPLAY_MOST_POSES / bodies)
        return CLAB_FAIL(error, CLAB_LIMIT,
                         "%zu bodies in %zu frames are too many: the limit of bodies times frames "
                         "is %d",
                         bodies, taken, REPLAY_MOST_POSES);
    return CLAB_OK;
}

clab_status replay_capture(const run_request *request, replay_plan plan, json_t **replay,
                           clab_error *error) {
    recorder self = {.request = request, .plan = plan};
    *replay = NULL;
    const size_t joints = clab_scene_joint_count(request->scenario->scene);
    if (joints > REPLAY_MOST_JOINTS)
        return CLAB_FAIL(error, CLAB_LIMIT, "%zu joints are too many: a replay holds at most %d",
                         joints, REPLAY_MOST_JOINTS);
    const size_t bodies = clab_scene_body_count(request->scenario->scene);
    if (plan.focused && plan.focus >= bodies)
        return CLAB_FAIL(error, CLAB_INVALID, "there is no body %zu to focus on: the scene has %zu",
                         plan.focus, bodies);
    CLAB_TRY(choose_stride(&self, plan.frames, error));
    const clab_status status = record(&self, replay, error);
    release(&self);
    return status;
}
