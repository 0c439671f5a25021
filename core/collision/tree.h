/* A packed Hilbert R-tree (Kamel and Faloutsos, 1993) over the shapes' boxes: they are sorted along
 * a Hilbert curve, each eight make a leaf, and each eight nodes a parent. Moving boxes only refits
 * it, until the leaves have grown loose and it is sorted again. Much larger shapes sort apart from
 * the rest, so that a huge ground widens no small shape's leaf. */
#ifndef CLAB_COLLISION_TREE_H
#define CLAB_COLLISION_TREE_H

#include "collision/bounds.h"
#include "common/sort.h"
#include "geometry/kinds.h"
#include "support/list.h"
#include "support/team.h"
#include "support/variant.h"

enum { CLAB_TREE_LEVELS = 9 };

/* What the tree reads, for each shape. */
typedef struct clab_proxies {
    size_t count;
    clab_bounds *bounds;
    clab_bounds *before; /* a step ago */
    bool *moved;         /* its box changed in this step */
    bool *dynamic;
    int32_t *body;
    const clab_scene *scene; /* NULL if it has nothing that keeps shapes apart */
} clab_proxies;

/* Whether two shapes may collide, if one of them is dynamic. */
static inline bool clab_proxies_pair(const clab_proxies *proxies, int32_t a, int32_t b) {
    return proxies->body[a] != proxies->body[b] &&
           (!proxies->scene || clab_scene_collides(proxies->scene, (size_t)a, (size_t)b));
}

typedef struct clab_leaf {
    uint8_t moved, dynamic; /* a bit for each shape */
    float sorted_size;      /* of its box, when the tree was sorted */
    float looseness;        /* its size now, as a multiple of that */
} clab_leaf;

typedef struct clab_tree {
    int32_t *shapes; /* in tree order */
    int32_t *ranks;  /* the inverse of that */
    uint64_t sorts;

    int levels;
    size_t counts[CLAB_TREE_LEVELS];       /* nodes of each level; the last has one */
    clab_bounds8 *nodes[CLAB_TREE_LEVELS]; /* their children's boxes; level 0 holds the shapes' */
    clab_bounds8 *before;                  /* level 0 a step ago, for leaves that have moved */
    clab_leaf *leaves;

    /* NULL unless the scene may have filters. A node's passes whatever one of its shapes' does, so
     * a heap of shapes that ignore each other costs no search. */
    clab_filter *filters[CLAB_TREE_LEVELS];
} clab_tree;

clab_status clab_tree_create(clab_tree *tree, const clab_proxies *proxies, clab_error *error);
void clab_tree_destroy(clab_tree *tree);

/* Brings the tree up to date with the boxes. The first update must force a sort. */
clab_status clab_tree_update(clab_tree *tree, const clab_proxies *proxies, bool force_sort,
                             clab_team *team, clab_sorter *sorter, clab_error *error);

/* Appends both shapes of each pair, with a moved shape in this leaf, whose boxes overlap now and
 * did not before. Over all leaves, every such pair comes once. Shapes of one body, of two that
 * are not dynamic, or that the scene keeps apart make no pair. */
typedef struct clab_search_kernel {
    clab_status (*find_new_pairs)(const clab_tree *tree, const clab_proxies *proxies, size_t leaf,
                                  clab_list *found, clab_error *error);
} clab_search_kernel;

CLAB_DECLARE_VARIANTS(clab_search_kernel, clab_search);

#endif
