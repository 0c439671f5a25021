#include "collision/collider.h"

#include "collision/bounds.h"
#include "collision/clip.h"
#include "common/random.h"

CLAB_DECLARE_VARIANTS(clab_keep_kernel, clab_keep);

enum { FRAMES_GRAIN = 1024, COLLIDE_GRAIN = 32 /* batches */ };

/* Pairs of one kind that wait until they fill a batch. */
typedef struct queue {
    size_t count;
    int32_t slots[2 * CLAB_BATCH];
} queue;

typedef struct clab_findings {
    _Alignas(CLAB_CACHE_LINE) queue queues[CLAB_PAIR_KINDS];
    double wide_rows[CLAB_BATCH * CLAB_ROW_SIZE]; /* for a kernel in double, in a world in f32 */
    clab_list changed;                            /* slots that began or ceased to touch */
    clab_point_counts counts;
} clab_findings;

/* The descriptor of an earlier release may end before its capabilities. */
static clab_status check_capabilities(const clab_narrowphase *narrowphase, const clab_scene *scene,
                                      clab_error *error) {
    const bool declares = narrowphase->size > offsetof(clab_narrowphase, capabilities);
    const uint64_t capabilities = declares ? narrowphase->capabilities : 0;
    if (clab_scene_demands(scene) & CLAB_TAKES_ROUND_SHAPES & ~capabilities)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "narrowphase %s does not take capsules, segments, chains or rounded "
                         "shapes: it does not declare CLAB_TAKES_ROUND_SHAPES",
                         narrowphase->name);
    return CLAB_OK;
}

clab_status clab_collider_create(clab_collider *collider, const clab_scene *scene,
                                 const clab_bodies *bodies, const clab_narrowphase *narrowphase,
                                 const clab_execution *execution, const clab_solver_needs *needs,
                                 clab_error *error) {
    static const clab_frames_kernel *const frames_kernels[] = CLAB_VARIANTS(clab_frames);
    static const clab_keep_kernel *const keep_kernels[] = CLAB_VARIANTS(clab_keep);
    const size_t variant = clab_vector_variant(execution);
    const struct clab_collide_kernels *kernels = narrowphase->kernels;
    clab_execution own = *execution;
    own.precision = kernels && kernels->in_double ? CLAB_F64 : own.precision;
    const double touch = execution->precision == CLAB_F32 ? CLAB_TOUCH_F32 : CLAB_TOUCH_F64;
    *collider = (clab_collider){
        .scene = scene,
        .narrowphase = narrowphase,
        .kernel = kernels ? kernels->variants[clab_vector_variant(&own)] : NULL,
        .kernel_precision = own.precision,
        .frames_kernel = frames_kernels[variant],
        .frames = {.bodies = bodies},
        .tables = {.poses = &collider->frames,
                   .margin = needs->margin + touch,
                   .keep = needs->keep,
                   .keep_faces = needs->keep_faces},
        .keep_kernel = needs->keep > 0 ? keep_kernels[variant] : NULL,
        .threads = execution->threads,
    };
    CLAB_TRY(check_capabilities(narrowphase, scene, error));
    CLAB_TRY(CLAB_ALLOCATE(collider->findings, (size_t)execution->threads, error));
    CLAB_TRY(CLAB_ALLOCATE(collider->frames.cosine, bodies->count, error));
    CLAB_TRY(CLAB_ALLOCATE(collider->frames.sine, bodies->count, error));
    CLAB_TRY(clab_allocate(&collider->frames.rows, bodies->count,
                           CLAB_FRAME_SIZE * clab_real_size(execution->precision), error));
    collider->tables.frames = collider->frames.rows;
    if (!kernels)
        return CLAB_OK;
    return clab_collide_tables_fill(&collider->tables, scene, own.precision, kernels->box_corners,
                                    error);
}

void clab_collider_destroy(clab_collider *collider) {
    for (int rank = 0; collider->findings && rank < collider->threads; rank++)
        clab_free(collider->findings[rank].changed.items);
    clab_free(collider->findings);
    clab_free(collider->frames.cosine);
    clab_free(collider->frames.sine);
    clab_free(collider->frames.rows);
    clab_free(collider->tables.extents);
    clab_free(collider->tables.cores);
    clab_free(collider->tables.corners);
    clab_free(collider->tables.first_corners);
}

clab_status clab_collider_update_frames(clab_collider *collider, clab_team *team,
                                        clab_error *error) {
    clab_team_mark(team, CLAB_SECTION_FRAMES);
    return clab_team_for(team, collider->frames.bodies->count, FRAMES_GRAIN,
                         collider->frames_kernel->update, &collider->frames, error);
}

static void set_vector(const clab_pairs *pairs, size_t slot, int field, clab_vec2 value) {
    clab_row_set(pairs, slot, field, value.x);
    clab_row_set(pairs, slot, field + 1, value.y);
}

/* Returns the features. The manifold's positions are measured from body b's centre. */
static uint32_t store_manifold(const clab_pairs *pairs, size_t slot, const clab_manifold *manifold,
                               clab_vec2 center_a) {
    if (manifold->point_count <= 0)
        return CLAB_NO_FEATURES;
    const clab_manifold_point absent = {{0, 0}, CLAB_NO_DEPTH, CLAB_NO_FEATURE};
    uint32_t features = 0;
    set_vector(pairs, slot, CLAB_ROW_NORMAL, manifold->normal);
    set_vector(pairs, slot, CLAB_ROW_OFFSET, (clab_vec2){-center_a.x, -center_a.y});
    for (int k = 0; k < 2; k++) {
        const clab_manifold_point *point =
            k < manifold->point_count ? &manifold->points[k] : &absent;
        const bool reserved = point != &absent && point->feature == CLAB_NO_FEATURE;
        set_vector(pairs, slot, CLAB_ROW_ANCHORS + 2 * k, point->position);
        clab_row_set(pairs, slot, CLAB_ROW_DEPTHS + k, point->depth);
        features |= (uint32_t)(point->feature - reserved) << 16 * k;
    }
    return features;
}

/* The way through the public interface, for the first `count` pairs. */
static void collide_placed(const clab_collider *collider, const clab_pairs *pairs,
                           clab_batch *batch, size_t count) {
    const clab_frames *frames = &collider->frames;
    clab_shape_pair placed[CLAB_BATCH];
    clab_manifold manifolds[CLAB_BATCH];
    size_t filled = 0;
    do {
        const clab_pair *pair = &batch->pairs[filled];
        const clab_vec2 origin = {frames->bodies->x[pair->body_b], frames->bodies->y[pair->body_b]};
        placed[filled] = (clab_shape_pair){clab_scene_shape(collider->scene, (size_t)pair->shape_a),
                                           clab_scene_shape(collider->scene, (size_t)pair->shape_b),
                                           clab_frames_pose(frames, (size_t)pair->body_a, origin),
                                           clab_frames_pose(frames, (size_t)pair->body_b, origin)};
    } while (++filled < count);
    collider->narrowphase->collide(placed, count, collider->tables.margin, manifolds);
    for (size_t i = 0; i < count; i++)
        batch->features[i] = store_manifold(pairs, (size_t)batch->slots[i], &manifolds[i],
                                            placed[i].pose_a.position);
}

/* Rounds what a kernel in double finds to rows of floats. Those of pairs without points mean
 * nothing. */
static void collide_and_round(const clab_collider *collider, float *rows, clab_batch *batch,
                              double *wide_rows) {
    const int32_t *slots = batch->slots;
    batch->slots = clab_lanes_in_turn;
    collider->kernel->collide(&collider->tables, batch, wide_rows);
    batch->slots = slots;
    for (size_t lane = 0; lane < CLAB_BATCH; lane++) {
        float *row = rows + (size_t)slots[lane] * CLAB_ROW_SIZE;
#pragma omp simd
        for (size_t i = 0; i < CLAB_ROW_FRICTION; i++)
            row[i] = (float)wide_rows[lane * CLAB_ROW_SIZE + i];
    }
}

/* A bit for each lane of a batch. */
static unsigned lanes_that_differ(const uint32_t *a, const uint32_t *b) {
    unsigned bits = 0;
    for (unsigned lane = 0; lane < CLAB_BATCH; lane += 4) {
        clab_mask4 first;
        clab_mask4 second;
        memcpy(&first, a + lane, sizeof first);
        memcpy(&second, b + lane, sizeof second);
        bits |= clab_mask_bits(first != second) << lane;
    }
    return bits;
}

/* The old point with this feature, or -1. */
static int predecessor(uint32_t old_features, uint16_t feature) {
    if (feature == CLAB_NO_FEATURE)
        return -1;
    if (clab_feature(old_features, 0) == feature)
        return 0;
    return clab_feature(old_features, 1) == feature ? 1 : -1;
}

static void hand_on_impulses(const clab_pairs *pairs, size_t slot, const int sources[2]) {
    double old[6] = {0}; /* of no point, the first and the second */
    for (int i = 0; i < 4; i++)
        old[2 + i] = clab_row_get(pairs, slot, CLAB_ROW_IMPULSES + i);
    for (int i = 0; i < 4; i++)
        clab_row_set(pairs, slot, CLAB_ROW_IMPULSES + i, old[2 * (sources[i / 2] + 1) + i % 2]);
}

static void hand_on_carry(const clab_pairs *pairs, size_t slot, const int sources[2]) {
    const size_t size = pairs->point_carry;
    unsigned char old[3 * CLAB_MAX_CARRY];
    memset(old, 0, size);
    memcpy(old + size, clab_pair_carry(pairs, slot, 0), 2 * size);
    for (int k = 0; k < 2; k++)
        memcpy(clab_pair_carry(pairs, slot, k), old + (size_t)(sources[k] + 1) * size, size);
}

typedef struct run {
    const clab_collider *collider;
    const clab_pairs *pairs;
} run;

static clab_status change_features(const run *self, size_t slot, uint32_t features,
                                   clab_findings *findings, clab_error *error) {
    const clab_pairs *pairs = self->pairs;
    clab_pair *pair = &pairs->slots.pairs[slot];
    findings->counts.points +=
        (size_t)(clab_point_count(features) - clab_point_count(pair->features));
    findings->counts.manifolds +=
        (size_t)((features != CLAB_NO_FEATURES) - (pair->features != CLAB_NO_FEATURES));
    if (features == CLAB_NO_FEATURES) {
        pair->features = features;
        return clab_list_push(&findings->changed, (int32_t)slot, error);
    }
    const int sources[2] = {predecessor(pair->features, clab_feature(features, 0)),
                            predecessor(pair->features, clab_feature(features, 1))};
    hand_on_impulses(pairs, slot, sources);
    if (pairs->point_carry > 0)
        hand_on_carry(pairs, slot, sources);
    findings->counts.new_points +=
        (size_t)(clab_point_count(features) - (sources[0] >= 0) - (sources[1] >= 0));
    const bool begins = pair->features == CLAB_NO_FEATURES;
    pair->features = features;
    if (!begins)
        return CLAB_OK;
    clab_pairs_start_contact(pairs, self->collider->scene, slot);
    return clab_list_push(&findings->changed, (int32_t)slot, error);
}

static void read_features(const clab_pair *pairs, uint32_t *features) {
    for (size_t lane = 0; lane < CLAB_BATCH; lane++)
        features[lane] = pairs[lane].features;
}

/* Only the `wanted` lanes count; without a kernel they are the first. Most points keep their
 * features, and their impulses are already in place. */
static clab_status collide_batch(const run *self, clab_batch *batch, const uint32_t *old_features,
                                 unsigned wanted, clab_findings *findings, clab_error *error) {
    const clab_collider *collider = self->collider;
    if (!collider->kernel)
        collide_placed(collider, self->pairs, batch, (size_t)__builtin_popcount(wanted));
    else if (collider->kernel_precision == self->pairs->precision)
        collider->kernel->collide(&collider->tables, batch, self->pairs->slots.rows);
    else
        collide_and_round(collider, self->pairs->slots.rows, batch, findings->wide_rows);
    for (unsigned changed = lanes_that_differ(batch->features, old_features) & wanted; changed;
         changed &= changed - 1) {
        const size_t lane = (size_t)__builtin_ctz(changed);
        CLAB_TRY(change_features(self, (size_t)batch->slots[lane], batch->features[lane], findings,
                                 error));
    }
    return CLAB_OK;
}

/* Takes a batch off the queue, or what there is. */
static clab_status collide_queued(const run *self, clab_pair_kind kind, clab_findings *findings,
                                  clab_error *error) {
    queue *waiting = &findings->queues[kind];
    const size_t count = clab_min_size(waiting->count, CLAB_BATCH);
    int32_t *slots = waiting->slots + (waiting->count -= count);
    clab_pair pairs[CLAB_BATCH];
    uint32_t features[CLAB_BATCH];
    for (size_t lane = count; lane < CLAB_BATCH; lane++)
        slots[lane] = slots[0];
    for (size_t lane = 0; lane < CLAB_BATCH; lane++)
        pairs[lane] = self->pairs->slots.pairs[slots[lane]];
    read_features(pairs, features);
    clab_batch batch = {.kind = kind, .pairs = pairs, .slots = slots};
    return collide_batch(self, &batch, features, (1U << count) - 1, findings, error);
}

static void count_points(const uint32_t *features, clab_point_counts *counts) {
    unsigned firsts = 0;
    unsigned seconds = 0;
#pragma omp simd reduction(+ : firsts, seconds)
    for (unsigned lane = 0; lane < CLAB_BATCH; lane++) {
        firsts += features[lane] != CLAB_NO_FEATURES;
        seconds += features[lane] >> 16 != CLAB_NO_FEATURE;
    }
    counts->manifolds += firsts;
    counts->points += firsts + seconds;
}

/* A circle has no face, and a capsule rolls off its own. On a chain, a point that slides must pass
 * from link to link. */
static bool may_keep(const clab_collider *collider, clab_pair_kind kind) {
    if (!collider->keep_kernel || kind == CLAB_CHAIN_SHAPE)
        return false;
    return !collider->tables.keep_faces || kind == CLAB_BOX_BOX || kind == CLAB_POLYGON_POLYGON ||
           kind == CLAB_ROUND_BOX_BOX || kind == CLAB_ROUND_POLYGON_POLYGON;
}

static unsigned keep_manifolds(const run *self, size_t first, const uint32_t *features) {
    const clab_pairs *pairs = self->pairs;
    const clab_pair_kind kind = pairs->slots.kinds[first / CLAB_BATCH];
    if (!may_keep(self->collider, kind))
        return 0;
    uint32_t none[CLAB_BATCH];
    memset(none, UINT8_MAX, sizeof none);
    const unsigned touching = lanes_that_differ(features, none);
    if (!touching)
        return 0;
    const size_t row_bytes = CLAB_ROW_SIZE * clab_real_size(pairs->precision);
    return touching & self->collider->keep_kernel->keep(
                          &self->collider->tables, kind, &pairs->slots.pairs[first],
                          (char *)pairs->slots.rows + first * row_bytes,
                          (char *)pairs->slots.origins + first * pairs->origin_bytes);
}

static unsigned lanes_with_pairs(const clab_pair *pairs) {
    unsigned bits = 0;
    for (unsigned lane = 0; lane < CLAB_BATCH; lane++)
        bits |= (unsigned)(pairs[lane].color != CLAB_VACANT) << lane;
    return bits;
}

/* A kernel takes a batch where it lies, if little of its work is then in vain and it overwrites no
 * kept manifold. The pairs of any other batch are queued. */
static clab_status update_batch(const run *self, size_t first, clab_findings *findings,
                                clab_error *error) {
    enum { NEARLY_FULL = 11 };
    const clab_pair *pairs = &self->pairs->slots.pairs[first];
    const clab_pair_kind kind = self->pairs->slots.kinds[first / CLAB_BATCH];
    uint32_t features[CLAB_BATCH];
    read_features(pairs, features);
    count_points(features, &findings->counts);
    const unsigned kept = keep_manifolds(self, first, features);
    if (kept == (1U << CLAB_BATCH) - 1)
        return CLAB_OK;
    unsigned wanted = lanes_with_pairs(pairs) & ~kept;
    if (self->collider->kernel && !kept && __builtin_popcount(wanted) >= NEARLY_FULL) {
        int32_t slots[CLAB_BATCH];
        for (int32_t lane = 0; lane < CLAB_BATCH; lane++)
            slots[lane] = (int32_t)first + lane;
        clab_batch batch = {.kind = kind, .pairs = pairs, .slots = slots};
        return collide_batch(self, &batch, features, wanted, findings, error);
    }
    queue *waiting = &findings->queues[kind];
    for (; wanted; wanted &= wanted - 1)
        waiting->slots[waiting->count++] = (int32_t)first + __builtin_ctz(wanted);
    return waiting->count < CLAB_BATCH ? CLAB_OK : collide_queued(self, kind, findings, error);
}

/* Round shapes come in heaps, where neighbours lie anywhere in the tables and few manifolds are
 * kept. */
KERNEL void prefetch_batch(const run *self, size_t batch) {
    const clab_slots *slots = &self->pairs->slots;
    const char *cores = self->collider->tables.cores;
    const char *frames = self->collider->tables.frames;
    const size_t real_size = clab_real_size(self->pairs->precision);
    const size_t core_bytes = CLAB_CORE_SIZE * clab_real_size(self->collider->kernel_precision);
    for (size_t slot = batch * CLAB_BATCH; slot < (batch + 1) * CLAB_BATCH; slot++) {
        const clab_pair *pair = &slots->pairs[slot];
        __builtin_prefetch(frames + (size_t)pair->body_a * CLAB_FRAME_SIZE * real_size);
        __builtin_prefetch(frames + (size_t)pair->body_b * CLAB_FRAME_SIZE * real_size);
        __builtin_prefetch(cores + (size_t)pair->shape_a * core_bytes);
        __builtin_prefetch(cores + (size_t)pair->shape_b * core_bytes);
        __builtin_prefetch((const char *)slots->rows + slot * CLAB_ROW_SIZE * real_size);
    }
}

static clab_status collide_batches(void *context, clab_worker *worker, size_t begin, size_t end) {
    const run *self = context;
    clab_findings *findings = &self->collider->findings[worker->rank];
    for (size_t batch = clab_max_size(begin, CLAB_FIRST_SLOT / CLAB_BATCH); batch < end; batch++) {
        if (self->collider->tables.cores && batch + 1 < end)
            prefetch_batch(self, batch + 1);
        CLAB_TRY(update_batch(self, batch * CLAB_BATCH, findings, &worker->error));
    }
    return CLAB_OK;
}

static uint64_t scrambled_key(const clab_pair *pair) {
    return clab_hash_word(0, clab_edge_key(pair));
}

/* New contacts choose colours in an order that depends on their shapes alone. It is scrambled: in a
 * regular stack a regular order always solves the same side first, and the stack leans. */
static clab_status recolor(const clab_collider *collider, clab_pairs *pairs, clab_sorter *sorter,
                           clab_error *error) {
    size_t count = 0;
    for (int rank = 0; rank < collider->threads; rank++)
        count += collider->findings[rank].changed.count;
    CLAB_TRY(clab_sorter_start(sorter, count, error));
    for (int rank = 0; rank < collider->threads; rank++) {
        const clab_list *changed = &collider->findings[rank].changed;
        for (size_t i = 0; i < changed->count; i++) {
            const clab_pair *pair = &pairs->slots.pairs[changed->items[i]];
            if (clab_edge_acts(pair))
                clab_pairs_part(pairs, changed->items[i]);
            else
                clab_sorter_add(sorter, scrambled_key(pair), changed->items[i]);
        }
    }
    clab_sorter_sort_hashes(sorter);
    for (size_t i = 0; i < sorter->count; i++)
        clab_pairs_join(pairs, sorter->items[i].value, collider->frames.bodies->inverse_mass);
    return CLAB_OK;
}

clab_status clab_collider_run(clab_collider *collider, clab_pairs *pairs, clab_team *team,
                              clab_sorter *sorter, clab_error *error) {
    clab_team_mark(team, CLAB_SECTION_COLLIDE);
    for (int rank = 0; rank < collider->threads; rank++) {
        collider->findings[rank].changed.count = 0;
        collider->findings[rank].counts = (clab_point_counts){0};
        for (int kind = 0; kind < CLAB_PAIR_KINDS; kind++)
            collider->findings[rank].queues[kind].count = 0;
    }
    run self = {collider, pairs};
    CLAB_TRY(clab_team_for(team, pairs->slots.count / CLAB_BATCH, COLLIDE_GRAIN, collide_batches,
                           &self, error));
    collider->counts = (clab_point_counts){0};
    for (int rank = 0; rank < collider->threads; rank++) {
        for (clab_pair_kind kind = 0; kind < CLAB_PAIR_KINDS; kind++)
            if (collider->findings[rank].queues[kind].count > 0)
                CLAB_TRY(collide_queued(&self, kind, &collider->findings[rank], error));
        collider->counts.manifolds += collider->findings[rank].counts.manifolds;
        collider->counts.points += collider->findings[rank].counts.points;
        collider->counts.new_points += collider->findings[rank].counts.new_points;
    }
    clab_team_mark(team, CLAB_SECTION_COLORING);
    return recolor(collider, pairs, sorter, error);
}
