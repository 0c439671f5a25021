#include "collision/crowding.h"

#include "common/memory.h"
#include "common/random.h"
#include "common/rotation.h"
#include "common/vec2.h"

#include <contactlab/world.h>
#include <math.h>

static size_t pair_limit(size_t shape_count) {
    return CLAB_MAX_PAIRS_BASE + CLAB_MAX_PAIRS_PER_SHAPE * shape_count;
}

clab_status clab_check_pair_limit(size_t shape_count, size_t pair_count, clab_error *error) {
    if (pair_count <= pair_limit(shape_count))
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_LIMIT,
                     "too many shapes lie in one place: the limit is %zu pairs of nearby shapes "
                     "(%d, and %d for each shape)",
                     pair_limit(shape_count), CLAB_MAX_PAIRS_BASE, CLAB_MAX_PAIRS_PER_SHAPE);
}

/* An interval's cell is no longer than it and holds its middle, so two of one cell overlap. */
static uint64_t hash_interval(uint64_t hash, double origin, double low, double high) {
    if (high == low) /* across a level or an upright segment */
        return clab_hash_double(hash, origin + low);
    const int exponent = ilogb(high - low);
    const double cell = floor(ldexp(origin + 0.5 * (low + high), -exponent));
    return clab_hash_double(clab_hash_word(hash, (uint64_t)exponent), cell);
}

static uint64_t hash_cell(const clab_shape *shape, const clab_body *body) {
    const clab_pose turn = clab_pose_at(0, 0, body->angle);
    const double radius = shape->rounding;
    const clab_vec2 center = pose_rotate(&turn, shape->center);
    clab_vec2 low = {-radius, -radius};
    clab_vec2 high = {radius, radius};
    for (int i = 0; i < shape->vertex_count; i++) {
        const clab_vec2 v = pose_rotate(&turn, vec2_sub(shape->vertices[i], shape->center));
        low = (clab_vec2){fmin(low.x, v.x - radius), fmin(low.y, v.y - radius)};
        high = (clab_vec2){fmax(high.x, v.x + radius), fmax(high.y, v.y + radius)};
    }
    const uint64_t along_x = hash_interval(0, body->center.x + center.x, low.x, high.x);
    return hash_interval(along_x, body->center.y + center.y, low.y, high.y);
}

/* Counts only pairs that filters surely let through: those of one cell, category and mask, less
 * those that are also of one negative group. The second half of the counters is for the latter. */
static size_t count_pairs(const clab_scene *scene, uint32_t *counters) {
    const size_t count = clab_scene_shape_count(scene);
    size_t pairs = 0;
    size_t in_groups = 0;
    for (size_t i = 0; i < count; i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        const clab_filter filter = clab_scene_filter(scene, i);
        if (!(filter.category & filter.mask))
            continue;
        const uint64_t cell = hash_cell(shape, clab_scene_body(scene, (size_t)shape->body));
        const size_t counter =
            clab_hash_word(clab_hash_word(cell, filter.category), filter.mask) % count;
        pairs += counters[counter]++;
        if (filter.group < 0)
            in_groups +=
                counters[count + clab_hash_word(counter, (uint32_t)filter.group) % count]++;
    }
    return pairs - clab_min_size(in_groups, pairs);
}

/* Cells that share a counter by chance add half a pair for each shape, 2% of its allowance. */
clab_status clab_check_crowding(const clab_scene *scene, clab_error *error) {
    const size_t count = clab_scene_shape_count(scene);
    if (count * count / 2 <= pair_limit(count))
        return CLAB_OK;
    uint32_t *counters = NULL;
    CLAB_TRY(CLAB_ALLOCATE(counters, 2 * count, error));
    const size_t pairs = count_pairs(scene, counters);
    clab_free(counters);
    return clab_check_pair_limit(count, pairs, error);
}
