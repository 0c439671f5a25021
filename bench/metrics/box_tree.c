/* The build is a radix sort of the boxes' centres, one bit of a coordinate at a time, and the pair
 * search descends two subtrees together. Neither has a cell size, so neither minds a huge ground,
 * unequal sizes or a body that has fallen far away. Each level halves a range of coordinates or a
 * count, so the bits of a double bound the depth of the recursion. */
#include "metrics/box_tree.h"

#include "common/memory.h"

enum { LEAF_ITEMS = 12 }; /* fewer cost more memory in nodes, and are no faster */

#define MIXED_GROUPS UINT32_MAX

/* A node's first child follows it. */
typedef struct box_node {
    bounds box;
    uint32_t group;        /* that all its items share, or MIXED_GROUPS */
    uint32_t first, count; /* its items */
    uint32_t second_child; /* 0 in a leaf */
} box_node;

clab_status box_tree_create(box_tree *tree, size_t count, clab_error *error) {
    tree->count = count;
    CLAB_TRY(CLAB_RESERVE(tree->items, count, error));
    /* The worst case. Usually a tenth is touched, and the rest takes no memory. */
    return CLAB_RESERVE(tree->nodes, 2 * count, error);
}

void box_tree_destroy(box_tree *tree) {
    clab_free(tree->items);
    clab_free(tree->nodes);
}

static clab_vec2 doubled_center(const box_item *item) {
    return vec2_add(item->box.low, item->box.high);
}

/* Cuts the longer side of the centres' bounds in half, and returns the size of the first part. */
static uint32_t partition(box_item *items, uint32_t count) {
    bounds spread = bounds_of_point(doubled_center(items));
    for (uint32_t i = 1; i < count; i++)
        spread = bounds_union(spread, bounds_of_point(doubled_center(&items[i])));
    const bool along_x = spread.high.x - spread.low.x > spread.high.y - spread.low.y;
    const clab_vec2 middle = vec2_scale(0.5, vec2_add(spread.low, spread.high));

    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        const box_item item = items[i];
        const clab_vec2 center = doubled_center(&item);
        items[i] = items[below];
        items[below] = item;
        below += along_x ? center.x < middle.x : center.y < middle.y;
    }
    return below > 0 && below < count ? below : count / 2;
}

static void enclose(box_node *node, bounds box, uint32_t group) {
    node->box = bounds_union(node->box, box);
    if (node->group != group)
        node->group = MIXED_GROUPS;
}

static bool meet(const bounds *a, const bounds *b) {
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
           (b->low.y <= a->high.y);
}

typedef struct pair_search {
    const box_tree *tree;
    box_pair_visitor *visit;
    void *context;
} pair_search;

static clab_status pairs_of_leaves(const pair_search *search, const box_node *a,
                                   const box_node *b) {
    const box_item *items = search->tree->items;
    for (uint32_t i = a->first; i < a->first + a->count; i++) {
        if (!meet(&items[i].box, &b->box))
            continue;
        for (uint32_t j = a == b ? i + 1 : b->first; j < b->first + b->count; j++)
            if (meet(&items[i].box, &items[j].box) && items[i].group != items[j].group)
                CLAB_TRY(search->visit(search->context, items[i].id, items[j].id));
    }
    return CLAB_OK;
}

static double half_perimeter(const box_node *node) {
    return taxicab_length(vec2_sub(node->box.high, node->box.low));
}

/* Returns the index of the first node after this subtree. */
static uint32_t build(box_tree *tree, uint32_t index, uint32_t first, uint32_t count) {
    box_item *items = tree->items + first;
    box_node *node = &tree->nodes[index];
    *node = (box_node){items->box, items->group, first, count, 0};
    if (count <= LEAF_ITEMS) {
        for (uint32_t i = 1; i < count; i++)
            enclose(node, items[i].box, items[i].group);
        return index + 1;
    }
    const uint32_t below = partition(items, count);
    node->second_child = build(tree, index + 1, first, below);
    const uint32_t end = build(tree, node->second_child, first + below, count - below);
    const box_node *second = &tree->nodes[node->second_child];
    enclose(node, node[1].box, node[1].group);
    enclose(node, second->box, second->group);
    return end;
}

static void query(const box_tree *tree, const box_node *node, const bounds *box, box_visitor *visit,
                  void *context) {
    if (!meet(&node->box, box))
        return;
    if (node->second_child) {
        query(tree, node + 1, box, visit, context);
        query(tree, &tree->nodes[node->second_child], box, visit, context);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++)
        if (meet(&tree->items[i].box, box))
            visit(context, tree->items[i].id);
}

/* The pairs between two subtrees, or within one that is given twice. */
static clab_status pairs(const pair_search *search, const box_node *a, const box_node *b) {
    if (!meet(&a->box, &b->box) || (a->group == b->group && a->group != MIXED_GROUPS))
        return CLAB_OK;
    if (!a->second_child && !b->second_child)
        return pairs_of_leaves(search, a, b);
    if (!a->second_child || (b->second_child && half_perimeter(b) > half_perimeter(a)))
        return pairs(search, b, a);
    const box_node *first = a + 1;
    const box_node *second = &search->tree->nodes[a->second_child];
    if (a != b) {
        CLAB_TRY(pairs(search, first, b));
        return pairs(search, second, b);
    }
    CLAB_TRY(pairs(search, first, first));
    CLAB_TRY(pairs(search, second, second));
    return pairs(search, first, second);
}

void box_tree_build(box_tree *tree) {
    if (tree->count)
        build(tree, 0, 0, (uint32_t)tree->count);
}

void box_tree_query(const box_tree *tree, bounds box, box_visitor *visit, void *context) {
    if (tree->count)
        query(tree, tree->nodes, &box, visit, context);
}

clab_status box_tree_pairs(const box_tree *tree, box_pair_visitor *visit, void *context) {
    const pair_search search = {tree, visit, context};
    return tree->count ? pairs(&search, tree->nodes, tree->nodes) : CLAB_OK;
}
