/* The contact cache: every pair of shapes whose boxes overlap, each with its manifold and impulses.
 *
 * A pair keeps its slot until the next clab_pairs_compact. Slots come in batches of one kind of
 * pair, so that a narrowphase can fill its lanes. Which slot a pair has depends on history and on
 * threads, so no result may depend on it: order by clab_edge_key instead. */
#ifndef CLAB_COLLISION_PAIRS_H
#define CLAB_COLLISION_PAIRS_H

#include "common/sort.h"
#include "geometry/kinds.h"
#include "graph/graph.h"
#include "support/list.h"
#include "support/variant.h"

#include <contactlab/scene.h>

enum { CLAB_BATCH = CLAB_MAX_LANES };

/* The blank slot is a contact without points. No pair is in its batch. */
enum { CLAB_FIRST_SLOT = CLAB_BATCH };

typedef enum clab_pair_kind {
    CLAB_CIRCLE_CIRCLE,
    CLAB_BOX_CIRCLE,
    CLAB_POLYGON_CIRCLE,
    CLAB_BOX_BOX,
    CLAB_POLYGON_POLYGON, /* one of them may be a box */

    /* With a round shape. A round box is a rounded box, a capsule or a segment, and the other shape
     * may be sharp. */
    CLAB_ROUND_BOX_CIRCLE,
    CLAB_CAPSULE_CAPSULE, /* one of them may be a segment */
    CLAB_CAPSULE_BOX,     /* in either order */
    CLAB_ROUND_BOX_BOX,
    CLAB_ROUND_POLYGON_CIRCLE,
    CLAB_ROUND_POLYGON_POLYGON,
    CLAB_CHAIN_SHAPE,
    CLAB_PAIR_KINDS
} clab_pair_kind;

#define CLAB_NO_FEATURES 0xffffffffU

/* The shapes are in the order of clab_shapes_swap. The features are 16 bits for each point, the
 * first point's lowest, so a manifold of one point is a light edge. A vacant slot keeps valid
 * shapes of its kind, for kernels to run over. */
typedef clab_edge clab_pair;

/* Where a manifold that may be kept comes from: the angles of its two bodies when it was found, and
 * how much each depth has changed since. */
enum { CLAB_ORIGIN_SIZE = 4 };

/* Too far from any angle for a manifold to be kept. */
#define CLAB_NO_ORIGIN 100.0

typedef struct clab_slots {
    clab_pair *pairs;
    void *rows;
    void *origins;        /* if the cache keeps manifolds */
    unsigned char *carry; /* the solver's bytes for each of the two points */
    uint8_t *kinds;       /* of each batch */
    size_t count;         /* a multiple of CLAB_BATCH */
} clab_slots;

typedef struct clab_pairs {
    clab_slots slots;
    clab_precision precision;
    size_t point_carry;
    size_t origin_bytes; /* 0 unless it keeps manifolds; set it before adding a pair */
    size_t count;
    uint64_t version; /* changes with the set of touching pairs, their slots or their colours */

    uint32_t *taken_colors; /* a bit for each colour, of each body */
    clab_list *vacant;      /* the free slots of each kind */
    size_t churn;           /* pairs that came, went, met or parted since they were last in order */
    clab_slots spare;       /* what compacting copies into */
} clab_pairs;

clab_status clab_pairs_create(clab_pairs *pairs, size_t body_count, clab_precision precision,
                              size_t point_carry, clab_error *error);
void clab_pairs_destroy(clab_pairs *pairs);

/* Gives a pair a slot, whose row is for the caller to fill. */
clab_status clab_pairs_insert(clab_pairs *pairs, clab_pair pair, clab_pair_kind kind, int32_t *slot,
                              clab_error *error);

/* Inserts two shapes, in either order, as a pair that is apart. */
clab_status clab_pairs_add(clab_pairs *pairs, const clab_scene *scene, int32_t first,
                           int32_t second, int32_t *slot, clab_error *error);
clab_status clab_pairs_remove(clab_pairs *pairs, int32_t slot, clab_error *error);

/* Gives the row of a pair that begins to touch its mixed material, and no origin. */
void clab_pairs_start_contact(const clab_pairs *pairs, const clab_scene *scene, size_t slot);

/* Gives a pair that has begun to touch a colour that neither of its dynamic bodies has yet. */
void clab_pairs_join(clab_pairs *pairs, int32_t slot, const double *inverse_mass);

/* Gives it the stated colour, unless one of its dynamic bodies has that already. */
bool clab_pairs_join_in(clab_pairs *pairs, int32_t slot, const double *inverse_mass, int color);

/* Takes the colour back from a pair that no longer touches. */
void clab_pairs_part(clab_pairs *pairs, int32_t slot);

/* Closes the gaps, and puts the pairs of each kind in order: the touching ones first, so that a
 * batch's lanes need the same work, and then by region, colour and their shapes' ranks. */
clab_status clab_pairs_compact(clab_pairs *pairs, const int32_t *rank_of_shape, clab_sorter *sorter,
                               clab_error *error);

/* Leaves the slots of the touching pairs in the sorter, by key, or by colour and then key. */
clab_status clab_pairs_sort_touching(const clab_pairs *pairs, bool by_color, clab_sorter *sorter,
                                     clab_error *error);

/* Whether two shapes must change places, for a to be the link of a chain, or else b the circle, or
 * else b the smaller. */
static inline bool clab_shapes_swap(const clab_shape *a, const clab_shape *b) {
    const int place_a = (a->kind == CLAB_SHAPE_CIRCLE) - (a->kind == CLAB_SHAPE_CHAIN);
    const int place_b = (b->kind == CLAB_SHAPE_CIRCLE) - (b->kind == CLAB_SHAPE_CHAIN);
    return place_a != place_b ? place_a > place_b : a->radius < b->radius;
}

static inline clab_pair_kind clab_round_pair_kind(const clab_shape *a, const clab_shape *b) {
    if (a->kind == CLAB_SHAPE_CHAIN)
        return CLAB_CHAIN_SHAPE;
    if (b->kind == CLAB_SHAPE_CIRCLE)
        return clab_core_is_box(a) ? CLAB_ROUND_BOX_CIRCLE : CLAB_ROUND_POLYGON_CIRCLE;
    if (a->vertex_count == 2 && b->vertex_count == 2)
        return CLAB_CAPSULE_CAPSULE;
    if (!clab_core_is_box(a) || !clab_core_is_box(b))
        return CLAB_ROUND_POLYGON_POLYGON;
    const bool capsule = a->kind == CLAB_SHAPE_CAPSULE || b->kind == CLAB_SHAPE_CAPSULE;
    return capsule ? CLAB_CAPSULE_BOX : CLAB_ROUND_BOX_BOX;
}

static inline bool clab_pair_kind_is_round(clab_pair_kind kind) {
    return kind >= CLAB_ROUND_BOX_CIRCLE;
}

/* Of two shapes in that order. */
static inline clab_pair_kind clab_pair_kind_of(const clab_shape *a, const clab_shape *b) {
    if (clab_shape_is_round(a) || clab_shape_is_round(b))
        return clab_round_pair_kind(a, b);
    static const uint8_t kinds[3][3] = {
        {CLAB_CIRCLE_CIRCLE},
        {CLAB_BOX_CIRCLE, CLAB_BOX_BOX, CLAB_POLYGON_POLYGON},
        {CLAB_POLYGON_CIRCLE, CLAB_POLYGON_POLYGON, CLAB_POLYGON_POLYGON},
    };
    return (clab_pair_kind)kinds[a->kind][b->kind];
}

_Static_assert(CLAB_MAX_SHAPES <= 1 << CLAB_SHAPE_BITS, "a key holds two shapes");

static inline uint16_t clab_feature(uint32_t features, int point) {
    return (uint16_t)(features >> 16 * point);
}

static inline int clab_point_count(uint32_t features) {
    return (clab_feature(features, 0) != UINT16_MAX) + (clab_feature(features, 1) != UINT16_MAX);
}

static inline double clab_row_get(const clab_pairs *pairs, size_t slot, int field) {
    return clab_real_get(pairs->slots.rows, pairs->precision, slot * CLAB_ROW_SIZE + (size_t)field);
}

static inline void clab_row_set(const clab_pairs *pairs, size_t slot, int field, double value) {
    clab_real_set(pairs->slots.rows, pairs->precision, slot * CLAB_ROW_SIZE + (size_t)field, value);
}

static inline unsigned char *clab_pair_carry(const clab_pairs *pairs, size_t slot, int point) {
    return pairs->slots.carry + (2 * slot + (size_t)point) * pairs->point_carry;
}

#endif
