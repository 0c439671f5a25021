/* The search for new pairs. A pair is cached exactly while its boxes overlap, so it is new exactly
 * if they did not a step ago, and no table of pairs is needed. The moved shapes of a leaf go down
 * the tree together, a level at a time: no processor can predict which boxes overlap, so each level
 * lists them for the next without a branch. */
#include "collision/tree.h"

#include <contactlab/kit/lanes.h>

enum { QUEUE_SIZE = 64 }; /* a word has a bit for each item */

typedef struct search {
    const clab_tree *tree;
    const clab_proxies *proxies;
    size_t leaf;
    clab_bounds bounds; /* of its moved shapes */
    clab_list *found;
    clab_error *error;
    clab_bounds8 limits, limits_before; /* of its shapes */
} search;

/* Of nodes of one level. Below the leaves, an item is a leaf times CLAB_FANOUT plus a lane of the
 * searching leaf. */
typedef struct queue {
    size_t count;
    int32_t items[QUEUE_SIZE];
} queue;

static unsigned take_lowest(unsigned *bits) {
    const unsigned lowest = (unsigned)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lowest;
}

/* Writes an item for each lane in `bits`, and perhaps some more. Returns the number of the former.
 */
static inline size_t list_lanes(int32_t *items, size_t index, unsigned bits) {
    static const clab_mask4 LANES_OF[16] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const int32_t first = (int32_t)(index * CLAB_FANOUT);
    const clab_mask4 low = LANES_OF[bits & 15] + first;
    const clab_mask4 high = LANES_OF[bits >> 4] + (first + 4);
    memcpy(items, &low, sizeof low);
    memcpy(items + COUNTS[bits & 15], &high, sizeof high);
    return (size_t)COUNTS[bits & 15] + COUNTS[bits >> 4];
}

/* Of two moved shapes, the earlier in the tree reports the pair. */
static unsigned open_lanes(const search *self, size_t index) {
    const unsigned earlier = 0U - (index < self->leaf);
    return (uint8_t) ~(self->tree->leaves[index].moved & earlier);
}

/* The shapes of an item's leaf that its own shape overlaps now, and did not before. */
static unsigned new_overlaps(const search *self, size_t item) {
    const clab_tree *tree = self->tree;
    const size_t index = item / CLAB_FANOUT;
    const unsigned lane = item % CLAB_FANOUT;
    const clab_bounds8 *const tables[2] = {tree->nodes[0], tree->before};
    const clab_bounds8 *before = &tables[tree->leaves[index].moved != 0][index];
    return open_lanes(self, index) &
           clab_bounds8_overlap_one(&tree->nodes[0][index], &self->limits, lane) &
           ~clab_bounds8_overlap_one(before, &self->limits_before, lane);
}

static clab_status report(const search *self, size_t item, unsigned others) {
    const clab_tree *tree = self->tree;
    const size_t index = item / CLAB_FANOUT;
    const unsigned lane = item % CLAB_FANOUT;
    const clab_leaf *own = &tree->leaves[self->leaf];
    if (index == self->leaf)
        others &= ~(own->moved & ((2U << lane) - 1));
    if (!(own->dynamic >> lane & 1))
        others &= tree->leaves[index].dynamic;
    const int32_t shape = tree->shapes[self->leaf * CLAB_FANOUT + lane];
    while (others) {
        const int32_t other = tree->shapes[index * CLAB_FANOUT + take_lowest(&others)];
        if (!clab_proxies_pair(self->proxies, shape, other))
            continue;
        CLAB_TRY(clab_list_push(self->found, shape, self->error));
        CLAB_TRY(clab_list_push(self->found, other, self->error));
    }
    return CLAB_OK;
}

static clab_status search_shapes(const search *self, const queue *meetings) {
    unsigned hits[QUEUE_SIZE];
    uint64_t fruitful = 0;
    for (size_t i = 0; i < meetings->count; i++) {
        hits[i] = new_overlaps(self, (size_t)meetings->items[i]);
        fruitful |= (uint64_t)(hits[i] != 0) << i;
    }
    for (; fruitful; fruitful &= fruitful - 1) {
        const int i = __builtin_ctzll(fruitful);
        CLAB_TRY(report(self, (size_t)meetings->items[i], hits[i]));
    }
    return CLAB_OK;
}

/* The moved shapes of the searching leaf that reach into another. */
static unsigned lanes_near_leaf(const search *self, size_t index) {
    const clab_tree *tree = self->tree;
    const unsigned open = 0U - (open_lanes(self, index) != 0);
    return open & tree->leaves[self->leaf].moved &
           clab_bounds8_overlap(
               &tree->nodes[0][self->leaf],
               clab_bounds8_get(&tree->nodes[1][index / CLAB_FANOUT], index % CLAB_FANOUT));
}

static bool is_filtered_out(const search *self, int level, size_t index) {
    clab_filter *const *filters = self->tree->filters;
    return filters[0] && !clab_filters_pass(filters[0][self->leaf], filters[level][index]);
}

static unsigned lanes_below(const search *self, int level, size_t index) {
    if (is_filtered_out(self, level, index))
        return 0;
    return level > 0 ? clab_bounds8_overlap(&self->tree->nodes[level][index], self->bounds)
                     : lanes_near_leaf(self, index);
}

/* All tests come before the listing, whose stores would hold up their loads. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than CLAB_TREE_LEVELS */
static clab_status search_level(const search *self, int level, const queue *nodes) {
    unsigned near[QUEUE_SIZE];
    for (size_t i = 0; i < nodes->count; i++)
        near[i] = lanes_below(self, level, (size_t)nodes->items[i]);
    for (size_t i = 0; i < nodes->count;) {
        queue below;
        size_t count = 0;
        for (; i < nodes->count && count + CLAB_FANOUT <= QUEUE_SIZE; i++)
            count += list_lanes(below.items + count, (size_t)nodes->items[i], near[i]);
        below.count = count;
        CLAB_TRY(level > 0 ? search_level(self, level - 1, &below) : search_shapes(self, &below));
    }
    return CLAB_OK;
}

static clab_status find_new_pairs(const clab_tree *tree, const clab_proxies *proxies, size_t leaf,
                                  clab_list *found, clab_error *error) {
    static const queue ROOT = {.count = 1};
    unsigned moved = tree->leaves[leaf].moved;
    if (!moved)
        return CLAB_OK;
    search self = {tree,
                   proxies,
                   leaf,
                   CLAB_NO_BOUNDS,
                   found,
                   error,
                   clab_bounds8_limits(&tree->nodes[0][leaf]),
                   clab_bounds8_limits(&tree->before[leaf])};
    while (moved)
        self.bounds = clab_bounds_join(
            self.bounds, clab_bounds8_get(&tree->nodes[0][leaf], take_lowest(&moved)));
    return search_level(&self, tree->levels - 1, &ROOT);
}

const clab_search_kernel CLAB_KERNEL(clab_search) = {find_new_pairs};
