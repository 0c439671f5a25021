/* The search for new pairs. A pair is cached exactly while its boxes overlap, so it is new exactly
 * if they did not a step ago, and no table of pairs is needed. The moved shapes of a leaf go down
 * the tree together. */
#include "collision/tree.h"

typedef struct search {
    const clab_tree *tree;
    const clab_proxies *proxies;
    size_t leaf;
    clab_bounds bounds; /* of its moved shapes */
    clab_list *found;
    clab_error *error;
} search;

static unsigned take_lowest(unsigned *bits) {
    const unsigned lowest = (unsigned)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lowest;
}

static clab_status report(const search *self, unsigned lane, size_t other_leaf, unsigned others) {
    const int32_t shape = self->tree->shapes[self->leaf * CLAB_FANOUT + lane];
    while (others) {
        const int32_t other = self->tree->shapes[other_leaf * CLAB_FANOUT + take_lowest(&others)];
        if (!clab_proxies_pair(self->proxies, shape, other))
            continue;
        CLAB_TRY(clab_list_push(self->found, shape, self->error));
        CLAB_TRY(clab_list_push(self->found, other, self->error));
    }
    return CLAB_OK;
}

/* Of two moved shapes, the earlier in the tree reports the pair. */
static clab_status search_leaf(const search *self, size_t index, clab_bounds bounds) {
    const clab_tree *tree = self->tree;
    const clab_leaf *own = &tree->leaves[self->leaf];
    const clab_leaf *other = &tree->leaves[index];
    const clab_bounds8 *own_now = &tree->nodes[0][self->leaf];
    const clab_bounds8 *now = &tree->nodes[0][index];
    const clab_bounds8 *before = other->moved ? &tree->before[index] : now;
    const unsigned open = index < self->leaf ? (uint8_t)~other->moved : UINT8_MAX;
    if (!open)
        return CLAB_OK;

    unsigned lanes = own->moved & clab_bounds8_overlap(own_now, bounds);
    while (lanes) {
        const unsigned lane = take_lowest(&lanes);
        unsigned hits = open & clab_bounds8_overlap(now, clab_bounds8_get(own_now, lane));
        hits &= ~clab_bounds8_overlap(before, clab_bounds8_get(&tree->before[self->leaf], lane));
        if (!hits)
            continue;
        if (index == self->leaf)
            hits &= ~(own->moved & ((2U << lane) - 1));
        if (!(own->dynamic >> lane & 1))
            hits &= other->dynamic;
        CLAB_TRY(report(self, lane, index, hits));
    }
    return CLAB_OK;
}

static bool is_filtered_out(const search *self, int level, size_t index) {
    clab_filter *const *filters = self->tree->filters;
    return filters[0] && !clab_filters_pass(filters[0][self->leaf], filters[level][index]);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than CLAB_TREE_LEVELS */
static clab_status search_node(const search *self, int level, size_t index) {
    const clab_bounds8 *node = &self->tree->nodes[level][index];
    unsigned children = clab_bounds8_overlap(node, self->bounds);
    while (children) {
        const unsigned lane = take_lowest(&children);
        const size_t child = index * CLAB_FANOUT + lane;
        if (is_filtered_out(self, level - 1, child))
            continue;
        CLAB_TRY(level == 1 ? search_leaf(self, child, clab_bounds8_get(node, lane))
                            : search_node(self, level - 1, child));
    }
    return CLAB_OK;
}

clab_status clab_tree_find_new_pairs(const clab_tree *tree, const clab_proxies *proxies,
                                     size_t leaf, clab_list *found, clab_error *error) {
    unsigned moved = tree->leaves[leaf].moved;
    if (!moved)
        return CLAB_OK;
    search self = {tree, proxies, leaf, CLAB_NO_BOUNDS, found, error};
    while (moved)
        self.bounds = clab_bounds_join(
            self.bounds, clab_bounds8_get(&tree->nodes[0][leaf], take_lowest(&moved)));
    return search_node(&self, tree->levels - 1, 0);
}
