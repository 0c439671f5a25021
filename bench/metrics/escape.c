/* The static and kinematic shapes count as one solid: those that overlap or abut are joined, also
 * those of different bodies.
 *
 * A centre that enters the solid leaves a mark. When it comes out, in that step or a later one,
 * the straight line from the mark decides. After a dip the line runs along the surface, or across
 * a hollow corner. After an escape it goes through the solid, between faces that look apart.
 *
 * A body's solid lacks the shapes that cannot stop it, and the links that it meets from behind. */
#include "metrics/meters.h"

#include "common/memory.h"

#include <stdlib.h>

/* The cosine of a right angle, with room for the rounding of a scene's angles. The faces on either
 * side of the joint of two walls can be as little as a right angle apart. */
#define FACES_APART_COSINE 1e-3

/* A body looks for the solid as far as this many steps like its last would take it, and as many
 * metres as this in any case, so that one at rest need not look again. */
#define LOOK_AHEAD_STEPS 16
#define LOOK_AHEAD_METRES 0.25

/* m. The shapes are grown by a skin, which closes the seams between those that abut. The
 * marks that a step finds lie just outside the solid that a line sees. */
#define LINE_SKIN TOUCHING_GAP
#define STEP_SKIN (2 * TOUCHING_GAP)

/* rad. Seen from a turning shape a path is curved; a piece that spans this much of the turn is
 * straight to 0.03% of its distance from the axis. */
#define PIECE_TURN 0.05
enum { MAX_PIECES = 256 }; /* two whole turns in a step, beyond which the poses say little */

typedef struct obstacle {
    const clab_shape *shape;
    size_t index;       /* of the shape */
    placement from, to; /* its body at the start and the end of the step */
    clab_pose pose;     /* at the end */
} obstacle;

/* A place on the solid's surface. It is in the frame of one shape's body, and moves with it. */
typedef struct solid_mark {
    bool found;
    uint32_t obstacle;
    clab_vec2 point;
} solid_mark;

/* An unbroken stretch of a path within the solid. A mark is not found where the path itself
 * starts or ends inside. */
typedef struct solid_passage {
    double begin, end; /* fractions of the path */
    solid_mark in, out;
    clab_vec2 in_normal, out_normal; /* in world axes, at the end of the step */
} solid_passage;

static box_item item_of(const escape_meter *self, size_t id, double travel) {
    const obstacle *each = &self->obstacles[id];
    const bounds box = shape_bounds(each->shape, &each->pose);
    return (box_item){bounds_grown(box, travel + STEP_SKIN), (uint32_t)id, 0};
}

/* Appends the shapes of all bodies of one type to the obstacles, and makes their tree. */
static clab_status add_obstacles(escape_meter *self, const clab_scene *scene,
                                 const placement *start, clab_body_type type, box_tree *tree,
                                 clab_error *error) {
    const size_t first = self->still.count;
    size_t count = 0;
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        if (clab_scene_body(scene, (size_t)shape->body)->type != type)
            continue;
        CLAB_TRY(CLAB_RESERVE(self->obstacles, first + count + 1, error));
        const placement at = start[shape->body];
        self->obstacles[first + count++] = (obstacle){shape, i, at, at, placement_pose(at)};
    }
    CLAB_TRY(box_tree_create(tree, count, error));
    for (size_t i = 0; i < count; i++)
        tree->items[i] = item_of(self, first + i, 0);
    box_tree_build(tree);
    return CLAB_OK;
}

clab_status escape_create(escape_meter *self, const clab_scene *scene, const placement *start,
                          clab_error *error) {
    const size_t count = clab_scene_body_count(scene);
    self->scene = scene;
    CLAB_TRY(CLAB_ALLOCATE(self->clearance, count, error));
    CLAB_TRY(CLAB_ALLOCATE(self->entries, count, error));
    for (size_t i = 0; i < count; i++)
        self->clearance[i] = is_dynamic(scene, i) ? 0 : INFINITY;
    CLAB_TRY(add_obstacles(self, scene, start, CLAB_BODY_STATIC, &self->still, error));
    return add_obstacles(self, scene, start, CLAB_BODY_KINEMATIC, &self->moving, error);
}

void escape_destroy(escape_meter *self) {
    clab_free(self->obstacles);
    box_tree_destroy(&self->still);
    box_tree_destroy(&self->moving);
    clab_free(self->clearance);
    clab_free(self->entries);
    clab_free(self->step.items);
    clab_free(self->line.items);
}

/* Returns how far a point of the shape can have gone. No turn moves it more than a diameter. */
static double move_obstacle(obstacle *moved, placement to) {
    moved->from = moved->to;
    moved->to = to;
    moved->pose = placement_pose(to);
    const double reach = vec2_length(moved->shape->center) + moved->shape->radius;
    return vec2_length(vec2_sub(to.center, moved->from.center)) +
           lesser(fabs(to.angle - moved->from.angle), 2) * reach;
}

static void advance_solid(escape_meter *self, const clab_bodies *bodies) {
    self->travel = 0;
    for (size_t i = 0; i < self->moving.count; i++) {
        const size_t id = self->still.count + i;
        obstacle *each = &self->obstacles[id];
        const double travel = move_obstacle(each, placement_of(bodies, (size_t)each->shape->body));
        self->moving.items[i] = item_of(self, id, travel);
        self->travel = greater(self->travel, travel);
    }
    box_tree_build(&self->moving);
}

static void visit_near(const escape_meter *self, bounds box, box_visitor *visit, void *context) {
    box_tree_query(&self->still, box, visit, context);
    box_tree_query(&self->moving, box, visit, context);
}

typedef struct probe {
    const obstacle *obstacles;
    clab_vec2 point;
    double clearance;
} probe;

static void probe_obstacle(void *context, uint32_t id) {
    probe *self = context;
    const obstacle *near = &self->obstacles[id];
    const double depth = shape_point_depth(near->shape, point_seen_from(&near->pose, self->point));
    self->clearance = lesser(self->clearance, -depth - STEP_SKIN);
}

/* A distance, up to `range`, within which a point has no solid. It is not positive inside. */
static double clearance_of(const escape_meter *self, clab_vec2 point, double range) {
    probe around = {self->obstacles, point, range};
    visit_near(self, bounds_grown(bounds_of_point(point), range), probe_obstacle, &around);
    return around.clearance;
}

/* A point that goes straight, while the solid takes its step or else after it. */
typedef struct tracer {
    escape_meter *meter;
    size_t body;
    clab_vec2 from, to;
    bool during_step;
    passage_list *found;
} tracer;

/* Exact at both ends, so that one step starts where the last one ended. */
static double blend(double from, double to, double fraction) {
    return (1 - fraction) * from + fraction * to;
}

static clab_vec2 blend_points(clab_vec2 from, clab_vec2 to, double fraction) {
    return (clab_vec2){blend(from.x, to.x, fraction), blend(from.y, to.y, fraction)};
}

/* A point of the path, in the frame that the obstacle has at that moment. */
static clab_vec2 path_seen_from(const tracer *path, const obstacle *near, double fraction) {
    const clab_vec2 point = blend_points(path->from, path->to, fraction);
    if (!path->during_step || fraction == 1)
        return point_seen_from(&near->pose, point);
    const clab_pose then =
        placement_pose((placement){blend_points(near->from.center, near->to.center, fraction),
                                   blend(near->from.angle, near->to.angle, fraction)});
    return point_seen_from(&then, point);
}

static clab_status trace_piece(const tracer *path, uint32_t id, double begin, double end) {
    passage_list *list = path->found;
    const obstacle *near = &path->meter->obstacles[id];
    const clab_vec2 from = path_seen_from(path, near, begin);
    const clab_vec2 to = path_seen_from(path, near, end);
    if (near->shape->kind == CLAB_SHAPE_CHAIN &&
        vec2_dot(near->shape->normals[0], vec2_sub(to, from)) > 0)
        return CLAB_OK;
    const double skin = path->during_step ? STEP_SKIN : LINE_SKIN;
    surface_hit in;
    surface_hit out;
    if (!shape_clip_segment(near->shape, skin, from, to, &in, &out))
        return CLAB_OK;
    CLAB_TRY(CLAB_RESERVE(list->items, list->count + 1, path->meter->error));
    list->items[list->count++] = (solid_passage){
        .begin = blend(begin, end, in.fraction),
        .end = blend(begin, end, out.fraction),
        .in = {in.found, id, blend_points(from, to, in.fraction)},
        .out = {out.found, id, blend_points(from, to, out.fraction)},
        .in_normal = pose_rotate(&near->pose, in.normal),
        .out_normal = pose_rotate(&near->pose, out.normal),
    };
    return CLAB_OK;
}

/* Whether the obstacle collides with a shape that holds the body's centre, or with all its shapes.
 */
static bool stops(const clab_scene *scene, const obstacle *near, size_t index) {
    const clab_body *body = clab_scene_body(scene, index);
    bool all = true;
    for (int32_t i = body->first_shape; i < body->first_shape + body->shape_count; i++) {
        if (!clab_scene_collides(scene, (size_t)i, near->index))
            all = false;
        else if (shape_point_depth(clab_scene_shape(scene, (size_t)i), (clab_vec2){0, 0}) >= 0)
            return true;
    }
    return all;
}

static void trace_obstacle(void *context, uint32_t id) {
    tracer *path = context;
    const obstacle *near = &path->meter->obstacles[id];
    if (!stops(path->meter->scene, near, path->body))
        return;
    const double turn = path->during_step ? fabs(near->to.angle - near->from.angle) : 0;
    const int pieces = 1 + (int)lesser(turn / PIECE_TURN, MAX_PIECES - 1);
    for (int i = 0; i < pieces && path->meter->status == CLAB_OK; i++)
        path->meter->status = trace_piece(path, id, (double)i / pieces, (double)(i + 1) / pieces);
}

static int compare_beginnings(const void *a, const void *b) {
    const solid_passage *first = a;
    const solid_passage *second = b;
    return (first->begin > second->begin) - (first->begin < second->begin);
}

/* Joins the passages through single shapes that overlap along the path. */
static void join_passages(passage_list *list) {
    qsort(list->items, list->count, sizeof *list->items, compare_beginnings);
    solid_passage *joined = list->items;
    for (size_t i = 1; i < list->count; i++) {
        const solid_passage *next = &list->items[i];
        if (next->begin > joined->end) {
            *++joined = *next;
        } else if (next->end >= joined->end) {
            joined->end = next->end;
            joined->out = next->out;
            joined->out_normal = next->out_normal;
        }
    }
    list->count = (size_t)(joined - list->items) + 1;
}

static void trace(escape_meter *self, size_t body, clab_vec2 from, clab_vec2 to, bool during_step,
                  passage_list *found) {
    tracer path = {self, body, from, to, during_step, found};
    found->count = 0;
    visit_near(self, bounds_union(bounds_of_point(from), bounds_of_point(to)), trace_obstacle,
               &path);
    if (found->count > 1)
        join_passages(found);
}

/* Where a mark is in the world, at the end of the step. */
static clab_vec2 locate(const escape_meter *self, solid_mark mark) {
    return pose_transform(&self->obstacles[mark.obstacle].pose, mark.point);
}

/* A line starts inside only if something has moved over its mark, and so shut the way back. */
static bool goes_through(const solid_passage *passage) {
    return !passage->in.found ||
           vec2_dot(passage->in_normal, passage->out_normal) < FACES_APART_COSINE;
}

static void judge_exit(escape_meter *self, size_t body, solid_mark way_out) {
    trace(self, body, locate(self, self->entries[body]), locate(self, way_out), false, &self->line);
    for (size_t i = 0; i < self->line.count; i++)
        if (self->line.items[i].out.found && goes_through(&self->line.items[i]))
            self->clearance[body] = INFINITY;
}

/* A body that started inside the solid has no entry, and may leave it by any side. */
static void follow(escape_meter *self, size_t body, clab_vec2 from, clab_vec2 to) {
    trace(self, body, from, to, true, &self->step);
    for (size_t i = 0; i < self->step.count; i++) {
        const solid_passage *passage = &self->step.items[i];
        if (passage->in.found)
            self->entries[body] = passage->in;
        if (passage->out.found && self->entries[body].found)
            judge_exit(self, body, passage->out);
    }
    self->escaped += self->clearance[body] == INFINITY;
}

clab_status escape_observe(escape_meter *self, const placement *before, const clab_bodies *after,
                           clab_error *error) {
    self->error = error;
    advance_solid(self, after);
    for (size_t i = 0; i < after->count; i++) {
        const clab_vec2 to = placement_of(after, i).center;
        const double closing = taxicab_length(vec2_sub(to, before[i].center)) + self->travel;
        self->clearance[i] -= closing;
        if (self->clearance[i] > 0)
            continue;
        const double range = LOOK_AHEAD_STEPS * closing + LOOK_AHEAD_METRES;
        self->clearance[i] = clearance_of(self, to, range);
        if (self->clearance[i] <= closing)
            follow(self, i, before[i].center, to);
    }
    return self->status;
}
