/* The move is that of the smaller body's centre, as seen from the larger. Seen from the smaller, a
 * slight tilt would swing the far centre of a huge neighbour by metres; seen from the world, a body
 * that rides on a turning neighbour would seem to slide. */
#include "metrics/meters.h"

#include "common/memory.h"

#include <contactlab/world.h>

enum { COMPOUND_DIRECTIONS = 90 }; /* 2 degrees apart; they find a width to 2% of the length */

typedef struct built_pair {
    uint32_t frame, mover;
    float limit; /* m */
} built_pair;

typedef struct body_size {
    float length, width; /* the largest and the least width, in metres */
} body_size;

static void measure_across(const clab_scene *scene, const clab_body *body, clab_vec2 direction,
                           body_size *size) {
    double ahead = -INFINITY;
    double behind = -INFINITY;
    for (int32_t i = body->first_shape; i < body->first_shape + body->shape_count; i++) {
        const clab_shape *shape = clab_scene_shape(scene, (size_t)i);
        ahead = greater(ahead, shape_extent(shape, direction));
        behind = greater(behind, shape_extent(shape, vec2_scale(-1, direction)));
    }
    size->length = (float)greater(size->length, ahead + behind);
    size->width = (float)lesser(size->width, ahead + behind);
}

static bool is_all_thin(const clab_scene *scene, const clab_body *body) {
    for (int32_t i = body->first_shape; i < body->first_shape + body->shape_count; i++) {
        const clab_shape_kind kind = clab_scene_shape(scene, (size_t)i)->kind;
        if (kind != CLAB_SHAPE_SEGMENT && kind != CLAB_SHAPE_CHAIN)
            return false;
    }
    return true;
}

/* A convex polygon is narrowest across one of its faces. Segments and chains have no width to judge
 * by, so they count as larger than any other body. */
static body_size size_of(const clab_scene *scene, const clab_body *body) {
    body_size size = {0, INFINITY};
    if (is_all_thin(scene, body))
        return (body_size){INFINITY, INFINITY};
    const clab_shape *first = clab_scene_shape(scene, (size_t)body->first_shape);
    size.length = (float)(2 * first->radius);
    for (int face = 0; face < first->vertex_count; face++)
        measure_across(scene, body, first->normals[face], &size);
    const int directions = body->shape_count > 1 ? COMPOUND_DIRECTIONS : 1;
    for (int i = 0; i < directions; i++) {
        const clab_pose turned = clab_pose_at(0, 0, M_PI * i / directions);
        measure_across(scene, body, (clab_vec2){turned.cosine, turned.sine}, &size);
    }
    return size;
}

/* Equal bodies are told apart by their numbers, so that the order of a pair changes nothing. */
static bool is_smaller(const body_size *sizes, size_t a, size_t b) {
    if (sizes[a].length != sizes[b].length)
        return sizes[a].length < sizes[b].length;
    return sizes[a].width != sizes[b].width ? sizes[a].width < sizes[b].width : a > b;
}

typedef struct collector {
    collapse_meter *meter;
    body_size *sizes;
    size_t max_pairs;
    clab_error *error;
} collector;

static clab_status add_pair(void *context, size_t a, size_t b, double overlap) {
    (void)overlap;
    const collector *self = context;
    collapse_meter *meter = self->meter;
    if (meter->pair_count == self->max_pairs)
        return CLAB_FAIL(self->error, CLAB_LIMIT,
                         "more than %zu pairs of shapes touch at the start, which is the limit "
                         "for a scene of this size",
                         self->max_pairs);
    CLAB_TRY(CLAB_RESERVE(meter->pairs, meter->pair_count + 1, self->error));
    const size_t smaller = is_smaller(self->sizes, a, b) ? a : b;
    /* The centre of a static or kinematic body may be far from its shapes, so it is the frame. */
    const size_t mover = is_dynamic(meter->scene, smaller) ? smaller : a + b - smaller;
    const size_t frame = a + b - mover;
    meter->pairs[meter->pair_count++] =
        (built_pair){(uint32_t)frame, (uint32_t)mover, self->sizes[smaller].width / 2};
    const clab_vec2 arm = vec2_sub(meter->built[a].center, meter->built[b].center);
    if (clab_scene_body(meter->scene, frame)->type != CLAB_BODY_STATIC)
        meter->lever = greater(meter->lever, vec2_length(arm));
    return CLAB_OK;
}

clab_status collapse_create(collapse_meter *self, const clab_scene *scene, box_tree *tree,
                            clab_error *error) {
    const size_t count = clab_scene_body_count(scene);
    collector pairs = {self, NULL, CLAB_MAX_PAIRS_BASE + CLAB_MAX_PAIRS_PER_SHAPE * tree->count,
                       error};
    self->scene = scene;
    CLAB_TRY(CLAB_ALLOCATE(self->built, count, error));
    CLAB_TRY(CLAB_ALLOCATE(pairs.sizes, count, error));
    for (size_t i = 0; i < count; i++) {
        const clab_body *body = clab_scene_body(scene, i);
        self->built[i] = (placement){body->center, body->angle};
        pairs.sizes[i] = size_of(scene, body);
    }
    const clab_status status = touching_search(scene, self->built, tree, add_pair, &pairs);
    clab_free(pairs.sizes);
    return status;
}

void collapse_destroy(collapse_meter *self) {
    clab_free(self->built);
    clab_free(self->pairs);
}

/* Whether the body looks the same however it is turned. */
static bool is_round(const clab_scene *scene, size_t index) {
    const clab_body *body = clab_scene_body(scene, index);
    const clab_shape *shape = clab_scene_shape(scene, (size_t)body->first_shape);
    return body->shape_count == 1 && shape->kind == CLAB_SHAPE_CIRCLE &&
           vec2_length(shape->center) < TOUCHING_GAP;
}

/* How much farther the pair may move, or somewhat less if that is a long way. */
static double slack_of(const collapse_meter *self, built_pair pair, const placement *now) {
    const placement *built = self->built;
    const clab_vec2 was = vec2_sub(built[pair.mover].center, built[pair.frame].center);
    const clab_vec2 is = vec2_sub(now[pair.mover].center, now[pair.frame].center);
    const double turn = now[pair.frame].angle - built[pair.frame].angle;
    const double at_most = taxicab_length(vec2_sub(is, was)) + fabs(turn) * taxicab_length(was);
    if (at_most < pair.limit / 2)
        return pair.limit - at_most;
    const clab_pose turned = clab_pose_at(0, 0, turn);
    const double moved = vec2_length(vec2_sub(is, pose_rotate(&turned, was)));
    /* A circle that spins beside its neighbour has moved nothing. */
    if (is_round(self->scene, pair.frame))
        return pair.limit - lesser(moved, vec2_length(vec2_sub(is, was)));
    return pair.limit - moved;
}

bool collapse_has_happened(collapse_meter *self, const placement *now, stride longest) {
    self->slack -= 2 * longest.move + self->lever * longest.turn;
    if (self->slack > 0)
        return false;
    double slack = INFINITY;
    for (size_t i = 0; i < self->pair_count; i++)
        slack = lesser(slack, slack_of(self, self->pairs[i], now));
    self->slack = slack;
    return slack <= 0;
}
