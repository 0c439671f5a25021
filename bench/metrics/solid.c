#include "metrics/solid.h"

#include "common/memory.h"

#include <stdlib.h>

/* m. The shapes are grown by a skin, which closes the seams between those that abut. */
#define LINE_SKIN TOUCHING_GAP
#define STEP_SKIN (2 * TOUCHING_GAP)

/* rad. Seen from a turning shape a path is curved; a piece that spans this much of the turn is
 * straight to 0.03% of its distance from the axis. */
#define PIECE_TURN 0.05
enum { MAX_PIECES = 256 }; /* two whole turns in a step, beyond which the poses say little */

typedef struct obstacle {
    const clab_shape *shape;
    placement from, to; /* its body at the start and the end of the step */
    clab_pose pose;     /* at the end */
} obstacle;

static box_item item_of(const solid *self, size_t id, double travel) {
    const obstacle *each = &self->obstacles[id];
    const bounds box = shape_bounds(each->shape, &each->pose);
    return (box_item){bounds_grown(box, travel + STEP_SKIN), (uint32_t)id, 0};
}

/* Appends the shapes of all bodies of one type to the obstacles, and makes their tree. */
static clab_status add_obstacles(solid *self, const clab_scene *scene, const placement *start,
                                 clab_body_type type, box_tree *tree, clab_error *error) {
    const size_t first = self->still.count;
    size_t count = 0;
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        if (clab_scene_body(scene, (size_t)shape->body)->type != type)
            continue;
        CLAB_TRY(CLAB_RESERVE(self->obstacles, first + count + 1, error));
        const placement at = start[shape->body];
        self->obstacles[first + count++] = (obstacle){shape, at, at, placement_pose(at)};
    }
    CLAB_TRY(box_tree_create(tree, count, error));
    for (size_t i = 0; i < count; i++)
        tree->items[i] = item_of(self, first + i, 0);
    box_tree_build(tree);
    return CLAB_OK;
}

clab_status solid_create(solid *self, const clab_scene *scene, const placement *start,
                         clab_error *error) {
    CLAB_TRY(add_obstacles(self, scene, start, CLAB_BODY_STATIC, &self->still, error));
    return add_obstacles(self, scene, start, CLAB_BODY_KINEMATIC, &self->moving, error);
}

void solid_destroy(solid *self) {
    clab_free(self->obstacles);
    box_tree_destroy(&self->still);
    box_tree_destroy(&self->moving);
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

void solid_advance(solid *self, const clab_bodies *bodies) {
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

static clab_status visit_near(const solid *self, bounds box, box_visitor *visit, void *context) {
    CLAB_TRY(box_tree_query(&self->still, box, visit, context));
    return box_tree_query(&self->moving, box, visit, context);
}

typedef struct probe {
    const obstacle *obstacles;
    clab_vec2 point;
    double clearance;
} probe;

static clab_status probe_obstacle(void *context, uint32_t id) {
    probe *self = context;
    const obstacle *near = &self->obstacles[id];
    const double depth = shape_point_depth(near->shape, point_seen_from(&near->pose, self->point));
    self->clearance = lesser(self->clearance, -depth - STEP_SKIN);
    return CLAB_OK;
}

double solid_clearance(const solid *self, clab_vec2 point, double range) {
    probe around = {self->obstacles, point, range};
    (void)visit_near(self, bounds_grown(bounds_of_point(point), range), probe_obstacle, &around);
    return around.clearance;
}

clab_vec2 solid_locate(const solid *self, solid_mark mark) {
    return pose_transform(&self->obstacles[mark.obstacle].pose, mark.point);
}

typedef struct tracer {
    const solid *solid;
    clab_vec2 from, to;
    bool during_step;
    passage_list *found;
    clab_error *error;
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
    const obstacle *near = &path->solid->obstacles[id];
    const clab_vec2 from = path_seen_from(path, near, begin);
    const clab_vec2 to = path_seen_from(path, near, end);
    const double skin = path->during_step ? STEP_SKIN : LINE_SKIN;
    surface_hit in;
    surface_hit out;
    if (!shape_clip_segment(near->shape, skin, from, to, &in, &out))
        return CLAB_OK;
    CLAB_TRY(CLAB_RESERVE(list->items, list->count + 1, path->error));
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

static clab_status trace_obstacle(void *context, uint32_t id) {
    const tracer *path = context;
    const obstacle *near = &path->solid->obstacles[id];
    const double turn = path->during_step ? fabs(near->to.angle - near->from.angle) : 0;
    const int pieces = 1 + (int)lesser(turn / PIECE_TURN, MAX_PIECES - 1);
    for (int i = 0; i < pieces; i++)
        CLAB_TRY(trace_piece(path, id, (double)i / pieces, (double)(i + 1) / pieces));
    return CLAB_OK;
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

static clab_status trace(tracer path) {
    path.found->count = 0;
    const bounds box = bounds_union(bounds_of_point(path.from), bounds_of_point(path.to));
    CLAB_TRY(visit_near(path.solid, box, trace_obstacle, &path));
    if (path.found->count > 1)
        join_passages(path.found);
    return CLAB_OK;
}

clab_status solid_trace_step(const solid *self, clab_vec2 from, clab_vec2 to, passage_list *found,
                             clab_error *error) {
    return trace((tracer){self, from, to, true, found, error});
}

clab_status solid_trace_line(const solid *self, clab_vec2 from, clab_vec2 to, passage_list *found,
                             clab_error *error) {
    return trace((tracer){self, from, to, false, found, error});
}
