/* A tree of axis-aligned boxes, built anew for each set of poses. It is the harness's own, so that
 * a fault in the broadphase cannot hide from the metrics. */
#ifndef CLAB_METRICS_BOX_TREE_H
#define CLAB_METRICS_BOX_TREE_H

#include "metrics/poses.h"

typedef struct bounds {
    clab_vec2 low, high;
} bounds;

static inline bounds bounds_of_point(clab_vec2 point) {
    return (bounds){point, point};
}

static inline bounds bounds_union(bounds a, bounds b) {
    return (bounds){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                    {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

static inline bounds bounds_grown(bounds box, double margin) {
    return (bounds){{box.low.x - margin, box.low.y - margin},
                    {box.high.x + margin, box.high.y + margin}};
}

typedef struct box_item {
    bounds box;
    uint32_t id;
    uint32_t group; /* two items of one group never make a pair; below UINT32_MAX */
} box_item;

/* Start as zeros. */
typedef struct box_tree {
    box_item *items;
    size_t count;
    struct box_node *nodes;
} box_tree;

/* Makes room for `count` items, which the caller fills before each build. Nothing else
 * allocates. */
clab_status box_tree_create(box_tree *tree, size_t count, clab_error *error);
void box_tree_destroy(box_tree *tree);

/* Reorders the items. */
void box_tree_build(box_tree *tree);

/* Boxes that touch meet. */
typedef void box_visitor(void *context, uint32_t id);
void box_tree_query(const box_tree *tree, bounds box, box_visitor *visit, void *context);

/* It stops at the first visit that fails, and returns its status. */
typedef clab_status box_pair_visitor(void *context, uint32_t a, uint32_t b);
clab_status box_tree_pairs(const box_tree *tree, box_pair_visitor *visit, void *context);

#endif
