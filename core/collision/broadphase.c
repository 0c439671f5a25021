#include "collision/broadphase.h"

#include "collision/crowding.h"
#include "common/vec2.h"

enum { BOUNDS_GRAIN = 1024, SEARCH_GRAIN = 32, PRUNE_GRAIN = 4096 };

/* A box has this much room on every side, as a share of its shape's lesser half size. More room
 * means fewer searches, and more pairs for the narrowphase. Reaching ahead along the
 * velocity costs more in pairs than it saves in searches. */
static const double ROOM = 0.17;

/* Covers the rounding of outlines and of the f32 narrowphase: a share of the size, and metres. */
static const double ROUNDING = 1e-5;

/* Four points in a body's frame, whose hull holds a shape's core: its own corners if it has no
 * more, and else those of a box around it. */
typedef struct clab_outline {
    clab_float4 x, y;
    float radius; /* with half the margin */
    float room;
} clab_outline;

static clab_outline outline_of(const clab_shape *shape, double margin, bool moves) {
    clab_vec2 low = shape->center;
    clab_vec2 high = low;
    for (int i = 0; i < shape->vertex_count; i++) {
        const clab_vec2 v = shape->vertices[i];
        low = (clab_vec2){fmin(low.x, v.x), fmin(low.y, v.y)};
        high = (clab_vec2){fmax(high.x, v.x), fmax(high.y, v.y)};
    }
    const int count = shape->vertex_count;
    const double half = count > 2 ? 0.5 * fmin(high.x - low.x, high.y - low.y) : 0;
    const double rounding = ROUNDING * (1 + vec2_length(shape->center) + shape->radius);
    clab_outline outline = {.radius = (float)(shape->rounding + 0.5 * margin + rounding),
                            .room = moves ? (float)(ROOM * (shape->rounding + half)) : 0};
    for (int i = 0; i < 4; i++) {
        const clab_vec2 boxed = {i & 1 ? low.x : high.x, i & 2 ? low.y : high.y};
        const clab_vec2 corner = count > 0 && count <= 4 ? shape->vertices[i % count] : boxed;
        outline.x[i] = (float)corner.x;
        outline.y[i] = (float)corner.y;
    }
    return outline;
}

static clab_status create_proxies(clab_proxies *proxies, size_t count, clab_error *error) {
    proxies->count = count;
    CLAB_TRY(CLAB_ALLOCATE(proxies->bounds, count, error));
    CLAB_TRY(CLAB_ALLOCATE(proxies->before, count, error));
    CLAB_TRY(CLAB_ALLOCATE(proxies->moved, count, error));
    CLAB_TRY(CLAB_ALLOCATE(proxies->dynamic, count, error));
    return CLAB_ALLOCATE(proxies->body, count, error);
}

clab_status clab_broadphase_create(clab_broadphase *broadphase, const clab_scene *scene,
                                   double margin, const clab_execution *execution,
                                   clab_error *error) {
    static const clab_search_kernel *const searches[] = CLAB_VARIANTS(clab_search);
    const int threads = execution->threads;
    const size_t count = clab_scene_shape_count(scene);
    *broadphase = (clab_broadphase){.scene = scene,
                                    .search = searches[clab_vector_variant(execution)],
                                    .threads = threads,
                                    .fresh = true};
    CLAB_TRY(CLAB_ALLOCATE(broadphase->outlines, count, error));
    CLAB_TRY(CLAB_ALLOCATE(broadphase->found, (size_t)threads, error));
    CLAB_TRY(CLAB_ALLOCATE(broadphase->lost, (size_t)threads, error));
    CLAB_TRY(create_proxies(&broadphase->proxies, count, error));
    for (size_t i = 0; i < count; i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        const clab_body *body = clab_scene_body(scene, (size_t)shape->body);
        broadphase->outlines[i] = outline_of(shape, margin, body->type != CLAB_BODY_STATIC);
        broadphase->proxies.body[i] = shape->body;
        broadphase->proxies.dynamic[i] = body->type == CLAB_BODY_DYNAMIC;
        if (body->type == CLAB_BODY_DYNAMIC)
            broadphase->origin = body->center;
    }
    broadphase->proxies.scene = clab_scene_demands(scene) ? scene : NULL;
    return clab_tree_create(&broadphase->tree, &broadphase->proxies, error);
}

void clab_broadphase_destroy(clab_broadphase *broadphase) {
    clab_free(broadphase->outlines);
    clab_free(broadphase->proxies.bounds);
    clab_free(broadphase->proxies.before);
    clab_free(broadphase->proxies.moved);
    clab_free(broadphase->proxies.dynamic);
    clab_free(broadphase->proxies.body);
    clab_tree_destroy(&broadphase->tree);
    clab_lists_destroy(broadphase->found, broadphase->threads);
    clab_lists_destroy(broadphase->lost, broadphase->threads);
}

typedef struct update {
    clab_broadphase *broadphase;
    const clab_frames *frames;
    clab_pairs *pairs;
    atomic_bool any_moved;
} update;

static clab_bounds tight_bounds(const clab_outline *outline, const clab_pose *pose) {
    const float cosine = (float)pose->cosine, sine = (float)pose->sine;
    const clab_float4 x = cosine * outline->x - sine * outline->y;
    const clab_float4 y = sine * outline->x + cosine * outline->y;
    const clab_float4 first = __builtin_shufflevector(x, y, 0, 4, 1, 5);
    const clab_float4 last = __builtin_shufflevector(x, y, 2, 6, 3, 7);
    const clab_float4 low = clab_bounds_join(first, last), high = clab_bounds_join(-first, -last);
    const clab_bounds around = clab_bounds_join(__builtin_shufflevector(low, high, 0, 1, 4, 5),
                                                __builtin_shufflevector(low, high, 2, 3, 6, 7));
    const clab_float4 at = {(float)pose->position.x, (float)pose->position.y};
    const float rounding = 0x1p-21F * (fabsf(at[0]) + fabsf(at[1]));
    return __builtin_shufflevector(at, -at, 0, 1, 4, 5) + around - (outline->radius + rounding);
}

/* Without a branch, since in a moving heap it is a matter of chance which shapes leave their boxes.
 */
static clab_status update_bounds(void *context, clab_worker *worker, size_t begin, size_t end) {
    (void)worker;
    update *self = context;
    const clab_broadphase broadphase = *self->broadphase;
    const clab_proxies proxies = broadphase.proxies;
    const clab_frames frames = *self->frames;
    bool any_moved = false;
    for (size_t i = begin; i < end; i++) {
        const size_t body = (size_t)proxies.body[i];
        const clab_pose pose = clab_frames_pose(&frames, body, broadphase.origin);
        const clab_bounds tight = tight_bounds(&broadphase.outlines[i], &pose);
        const clab_bounds old = broadphase.fresh ? CLAB_NO_BOUNDS : proxies.bounds[i];
        const bool moved = broadphase.fresh | !clab_bounds_contain(old, tight);
        const clab_bounds choices[2] = {old, tight - broadphase.outlines[i].room};
        proxies.moved[i] = moved;
        proxies.before[i] = old;
        proxies.bounds[i] = choices[moved];
        any_moved |= moved;
    }
    if (any_moved)
        atomic_store_explicit(&self->any_moved, true, memory_order_relaxed);
    return CLAB_OK;
}

static clab_status find_pairs(void *context, clab_worker *worker, size_t begin, size_t end) {
    const clab_broadphase *broadphase = ((update *)context)->broadphase;
    clab_list *found = &broadphase->found[worker->rank];
    for (size_t leaf = begin; leaf < end; leaf++) {
        CLAB_TRY(broadphase->search->find_new_pairs(&broadphase->tree, &broadphase->proxies, leaf,
                                                    found, &worker->error));
        CLAB_TRY(
            clab_check_pair_limit(broadphase->proxies.count, found->count / 2, &worker->error));
    }
    return CLAB_OK;
}

static clab_status find_lost_pairs(void *context, clab_worker *worker, size_t begin, size_t end) {
    const update *self = context;
    const clab_bounds *bounds = self->broadphase->proxies.bounds;
    const clab_pair *pairs = self->pairs->slots.pairs;
    clab_list *lost = &self->broadphase->lost[worker->rank];
    for (size_t slot = begin; slot < end; slot++) {
        const clab_pair *pair = &pairs[slot];
        const bool apart = !clab_bounds_overlap(bounds[pair->shape_a], bounds[pair->shape_b]);
        if (apart & (pair->color != CLAB_VACANT))
            CLAB_TRY(clab_list_push(lost, (int32_t)slot, &worker->error));
    }
    return CLAB_OK;
}

static clab_status remove_lost_pairs(const update *self, clab_error *error) {
    for (int rank = 0; rank < self->broadphase->threads; rank++) {
        const clab_list *lost = &self->broadphase->lost[rank];
        for (size_t i = 0; i < lost->count; i++)
            CLAB_TRY(clab_pairs_remove(self->pairs, lost->items[i], error));
    }
    return CLAB_OK;
}

static clab_status add_found_pairs(const update *self, clab_sorter *known, clab_error *error) {
    const clab_broadphase *broadphase = self->broadphase;
    known->count = 0;
    if (broadphase->fresh)
        CLAB_TRY(clab_pairs_sort_touching(self->pairs, false, known, error));
    size_t total = self->pairs->count - known->count;
    for (int rank = 0; rank < broadphase->threads; rank++)
        total += broadphase->found[rank].count / 2;
    CLAB_TRY(clab_check_pair_limit(broadphase->proxies.count, total, error));

    for (int rank = 0; rank < broadphase->threads; rank++) {
        const clab_list *found = &broadphase->found[rank];
        for (size_t i = 0; i < found->count; i += 2) {
            int32_t slot = 0;
            if (!clab_sorter_holds(known, clab_shapes_key(found->items[i], found->items[i + 1])))
                CLAB_TRY(clab_pairs_add(self->pairs, broadphase->scene, found->items[i],
                                        found->items[i + 1], &slot, error));
        }
    }
    return CLAB_OK;
}

static clab_status update_pairs(update *self, clab_team *team, clab_sorter *sorter,
                                clab_error *error) {
    clab_pairs *pairs = self->pairs;
    const bool first = pairs->slots.count == CLAB_FIRST_SLOT;
    CLAB_TRY(clab_team_for(team, pairs->slots.count, PRUNE_GRAIN, find_lost_pairs, self, error));
    CLAB_TRY(remove_lost_pairs(self, error));
    CLAB_TRY(add_found_pairs(self, sorter, error));
    if (first) /* the search finds them in tree order */
        pairs->churn = 0;
    return CLAB_OK;
}

/* Compacting costs as much as several steps lose to disorder. So it waits until the disorder,
 * summed over the steps since the last time, has cost about as much. */
static clab_status keep_pairs_in_order(clab_broadphase *broadphase, clab_pairs *pairs,
                                       clab_sorter *sorter, clab_error *error) {
    enum { FEW_PAIRS = 512, STEPS_OF_FULL_DISORDER = 24 };
    broadphase->disorder += clab_min_size(4 * pairs->churn, pairs->count);
    if (pairs->count < FEW_PAIRS || broadphase->disorder < STEPS_OF_FULL_DISORDER * pairs->count)
        return CLAB_OK;
    broadphase->disorder = 0;
    return clab_pairs_compact(pairs, broadphase->tree.ranks, sorter, error);
}

clab_status clab_broadphase_update(clab_broadphase *broadphase, const clab_frames *frames,
                                   clab_pairs *pairs, clab_team *team, clab_sorter *sorter,
                                   clab_error *error) {
    update self = {broadphase, frames, pairs, false};
    clab_tree *tree = &broadphase->tree;
    clab_team_mark(team, CLAB_SECTION_BOUNDS);
    CLAB_TRY(
        clab_team_for(team, broadphase->proxies.count, BOUNDS_GRAIN, update_bounds, &self, error));
    if (!self.any_moved)
        return CLAB_OK;

    clab_team_mark(team, CLAB_SECTION_TREE);
    CLAB_TRY(clab_tree_update(tree, &broadphase->proxies, broadphase->fresh, team, sorter, error));
    clab_team_mark(team, CLAB_SECTION_SEARCH);
    for (int rank = 0; rank < broadphase->threads; rank++)
        broadphase->found[rank].count = broadphase->lost[rank].count = 0;
    CLAB_TRY(clab_team_for(team, tree->counts[0], SEARCH_GRAIN, find_pairs, &self, error));
    clab_team_mark(team, CLAB_SECTION_PAIRS);
    CLAB_TRY(update_pairs(&self, team, sorter, error));
    broadphase->fresh = false;
    return keep_pairs_in_order(broadphase, pairs, sorter, error);
}
