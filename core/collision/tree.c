#include "collision/tree.h"

#include <math.h>

enum {
    CELL_BITS = 28, /* of each coordinate, in a sort key below the size class */
    REFIT_GRAIN = 128
};

/* Shapes this many times the typical size sort apart, in classes a further such factor each. */
static const float LARGE_FACTOR = 6;

/* Sorting costs about as much as a few searches, and pays once the leaves have grown by this. One
 * far-flung shape must not trigger it, so a leaf counts for no more than MOST_LOOSENESS. */
static const float SORT_LOOSENESS = 1.25F;
static const float MOST_LOOSENESS = 4;

static size_t parents_of(size_t count) {
    return (count + CLAB_FANOUT - 1) / CLAB_FANOUT;
}

clab_status clab_tree_create(clab_tree *tree, const clab_proxies *proxies, clab_error *error) {
    const bool filtered = proxies->scene && clab_scene_demands(proxies->scene) & CLAB_TAKES_TRAITS;
    const size_t shape_count = proxies->count;
    const size_t leaves = parents_of(shape_count);
    CLAB_TRY(CLAB_ALLOCATE(tree->shapes, shape_count, error));
    CLAB_TRY(CLAB_ALLOCATE(tree->ranks, shape_count, error));
    CLAB_TRY(CLAB_ALLOCATE(tree->before, leaves, error));
    CLAB_TRY(CLAB_ALLOCATE(tree->leaves, leaves, error));
    for (size_t count = leaves; tree->levels < 2 || tree->counts[tree->levels - 1] > 1;
         count = parents_of(count)) {
        CLAB_TRY(CLAB_ALLOCATE(tree->nodes[tree->levels], count, error));
        for (size_t i = 0; i < count * CLAB_FANOUT; i++)
            clab_bounds8_set(&tree->nodes[tree->levels][i / CLAB_FANOUT], i % CLAB_FANOUT,
                             CLAB_NO_BOUNDS);
        if (filtered)
            CLAB_TRY(CLAB_ALLOCATE(tree->filters[tree->levels], count, error));
        tree->counts[tree->levels++] = count;
    }
    return CLAB_OK;
}

void clab_tree_destroy(clab_tree *tree) {
    clab_free(tree->shapes);
    clab_free(tree->ranks);
    clab_free(tree->before);
    clab_free(tree->leaves);
    for (int level = 0; level < CLAB_TREE_LEVELS; level++) {
        clab_free(tree->nodes[level]);
        clab_free(tree->filters[level]);
    }
}

/* From the coarsest quadrant to the finest; each step mirrors the rest into the quadrant's frame.
 */
static uint64_t hilbert_index(uint32_t x, uint32_t y, int bits) {
    uint64_t index = 0;
    for (int bit = bits - 1; bit >= 0; bit--) {
        const uint32_t right = x >> bit & 1;
        const uint32_t up = y >> bit & 1;
        index = index << 2 | ((3 * right) ^ up);
        const uint32_t mirror = 0 - (right & ~up);
        const uint32_t swap = (x ^ y) & (up - 1);
        x ^= mirror ^ swap;
        y ^= mirror ^ swap;
    }
    return index;
}

typedef struct grid {
    clab_bounds whole;
    float cells_per_metre, typical_size;
    int bits;
} grid;

static int exponent_of(float value) {
    int exponent = 0;
    (void)frexpf(value, &exponent);
    return exponent;
}

/* The cells are as small as the smallest shape; the typical size is about the geometric mean. */
static grid grid_over(const clab_proxies *proxies) {
    clab_bounds whole = CLAB_NO_BOUNDS;
    float smallest = INFINITY;
    double exponents = 0;
    for (size_t i = 0; i < proxies->count; i++) {
        const float size = clab_bounds_size(proxies->bounds[i]);
        whole = clab_bounds_join(whole, proxies->bounds[i]);
        smallest = size < smallest ? size : smallest;
        exponents += exponent_of(size);
    }
    const float span = clab_bounds_size(whole);
    const int wanted = exponent_of(2 * span / smallest);
    const int bits = wanted < 1 ? 1 : wanted > CELL_BITS ? CELL_BITS : wanted;
    return (grid){whole, (float)(1 << bits) / span,
                  ldexpf(1, (int)(exponents / (double)proxies->count)), bits};
}

/* The comparisons also send NaN to cell 0. */
static uint32_t cell_of(const grid *cells, clab_bounds bounds, int axis) {
    const float center = 0.5F * (bounds[axis] - bounds[axis + 2]);
    const float cell = (center - cells->whole[axis]) * cells->cells_per_metre;
    return cell > 0 && cell < (float)(1 << cells->bits) ? (uint32_t)cell : 0;
}

static uint64_t sort_key(const grid *cells, clab_bounds bounds) {
    enum { SIZE_CLASSES = 64 };
    uint64_t size_class = 0;
    float limit = LARGE_FACTOR * cells->typical_size;
    for (; clab_bounds_size(bounds) > limit && size_class < SIZE_CLASSES; size_class++)
        limit *= LARGE_FACTOR;
    return size_class << 2 * cells->bits |
           hilbert_index(cell_of(cells, bounds, 0), cell_of(cells, bounds, 1), cells->bits);
}

/* Adds a child's filter to its parent's. A positive group overrides the masks. */
static void join_filter(clab_filter *parents, size_t child, clab_filter filter) {
    if (filter.group > 0)
        filter = (clab_filter){UINT64_MAX, UINT64_MAX, 0};
    clab_filter *parent = &parents[child / CLAB_FANOUT];
    if (child % CLAB_FANOUT == 0)
        *parent = filter;
    *parent = (clab_filter){parent->category | filter.category, parent->mask | filter.mask,
                            parent->group == filter.group ? filter.group : 0};
}

static void join_filters(clab_tree *tree, const clab_proxies *proxies) {
    for (size_t rank = 0; rank < proxies->count; rank++)
        join_filter(tree->filters[0], rank,
                    clab_scene_filter(proxies->scene, (size_t)tree->shapes[rank]));
    for (int level = 0; level + 1 < tree->levels; level++)
        for (size_t i = 0; i < tree->counts[level]; i++)
            join_filter(tree->filters[level + 1], i, tree->filters[level][i]);
}

static clab_status sort_shapes(clab_tree *tree, const clab_proxies *proxies, clab_sorter *sorter,
                               clab_error *error) {
    CLAB_TRY(clab_sorter_start(sorter, proxies->count, error));
    const grid cells = grid_over(proxies);
    for (size_t i = 0; i < proxies->count; i++)
        clab_sorter_add(sorter, sort_key(&cells, proxies->bounds[i]), (int32_t)i);
    clab_sorter_sort(sorter);
    for (size_t rank = 0; rank < proxies->count; rank++) {
        tree->shapes[rank] = sorter->items[rank].value;
        tree->ranks[tree->shapes[rank]] = (int32_t)rank;
    }
    if (tree->filters[0])
        join_filters(tree, proxies);
    tree->sorts++;
    return CLAB_OK;
}

typedef struct refit {
    clab_tree *tree;
    const clab_proxies *proxies;
    bool sorted; /* just now, so that every leaf is new */
} refit;

static uint8_t flags_of(const bool *flags, const int32_t *shapes, size_t count) {
    unsigned bits = 0;
    for (size_t lane = 0; lane < count; lane++)
        bits |= (unsigned)flags[shapes[lane]] << lane;
    return (uint8_t)bits;
}

static void refit_leaf(const refit *self, size_t index) {
    clab_tree *tree = self->tree;
    const clab_proxies *proxies = self->proxies;
    const int32_t *shapes = tree->shapes + index * CLAB_FANOUT;
    const size_t count = clab_min_size(CLAB_FANOUT, proxies->count - index * CLAB_FANOUT);
    clab_leaf *leaf = &tree->leaves[index];
    leaf->moved = flags_of(proxies->moved, shapes, count);
    if (!leaf->moved && !self->sorted)
        return;

    clab_bounds joined = CLAB_NO_BOUNDS;
    for (unsigned lane = 0; lane < count; lane++) {
        const int32_t shape = shapes[lane];
        clab_bounds8_set(&tree->nodes[0][index], lane, proxies->bounds[shape]);
        clab_bounds8_set(&tree->before[index], lane, proxies->before[shape]);
        joined = clab_bounds_join(joined, proxies->bounds[shape]);
    }
    clab_bounds8_set(&tree->nodes[1][index / CLAB_FANOUT], index % CLAB_FANOUT, joined);
    if (self->sorted) {
        leaf->dynamic = flags_of(proxies->dynamic, shapes, count);
        leaf->sorted_size = clab_bounds_size(joined);
    }
    const float looseness = clab_bounds_size(joined) / leaf->sorted_size;
    leaf->looseness = looseness < MOST_LOOSENESS ? looseness : MOST_LOOSENESS;
}

static clab_status refit_leaves(void *context, clab_worker *worker, size_t begin, size_t end) {
    (void)worker;
    for (size_t leaf = begin; leaf < end; leaf++)
        refit_leaf(context, leaf);
    return CLAB_OK;
}

static void refit_parents(clab_tree *tree) {
    for (int level = 1; level + 1 < tree->levels; level++) {
        for (size_t i = 0; i < tree->counts[level]; i++) {
            clab_bounds joined = CLAB_NO_BOUNDS;
            for (unsigned lane = 0; lane < CLAB_FANOUT; lane++)
                joined = clab_bounds_join(joined, clab_bounds8_get(&tree->nodes[level][i], lane));
            clab_bounds8_set(&tree->nodes[level + 1][i / CLAB_FANOUT], i % CLAB_FANOUT, joined);
        }
    }
}

static bool is_loose(const clab_tree *tree) {
    double sum = 0;
    for (size_t leaf = 0; leaf < tree->counts[0]; leaf++)
        sum += tree->leaves[leaf].looseness;
    return sum > SORT_LOOSENESS * (double)tree->counts[0];
}

clab_status clab_tree_update(clab_tree *tree, const clab_proxies *proxies, bool force_sort,
                             clab_team *team, clab_sorter *sorter, clab_error *error) {
    refit work = {tree, proxies, false};
    if (!force_sort)
        CLAB_TRY(clab_team_for(team, tree->counts[0], REFIT_GRAIN, refit_leaves, &work, error));
    if (force_sort || is_loose(tree)) {
        CLAB_TRY(sort_shapes(tree, proxies, sorter, error));
        work.sorted = true;
        CLAB_TRY(clab_team_for(team, tree->counts[0], REFIT_GRAIN, refit_leaves, &work, error));
    }
    refit_parents(tree);
    return CLAB_OK;
}
