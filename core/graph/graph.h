/* Bodies, and the constraints between them as edges. The rest of this folder schedules such a
 * graph, and knows nothing of what an edge does. */
#ifndef CLAB_GRAPH_GRAPH_H
#define CLAB_GRAPH_GRAPH_H

#include "support/team.h"

enum {
    CLAB_COLORS = 24,
    CLAB_OVERFLOW = CLAB_COLORS, /* it acts, but every colour is taken at one of its bodies */
    CLAB_APART,                  /* it does not act */
    CLAB_VACANT                  /* there is no edge in this slot */
};

typedef struct clab_edge {
    int32_t shape_a, shape_b; /* they make its key. A joint has 0 and its number */
    int32_t body_a, body_b;
    uint32_t features; /* its owner's, but for CLAB_LIGHT_EDGE */
    uint8_t color;
} clab_edge;

/* An edge with all of these features takes less work. Such edges get blocks of their own. */
#define CLAB_LIGHT_EDGE 0xffff0000U

/* Slot 0 is vacant, and pads the solvers' lanes. */
enum { CLAB_BLANK_SLOT = 0 };

/* No result may depend on an edge's slot: order by its key instead. */
typedef struct clab_edges {
    const clab_edge *slots;
    size_t count;
} clab_edges;

/* Each set has colours and stages of its own, so neither changes the order of the other. */
enum { CLAB_CONTACT_SET, CLAB_JOINT_SET, CLAB_EDGE_SETS };

typedef struct clab_graph {
    clab_edges sets[CLAB_EDGE_SETS];
    uint64_t version; /* not 0; changes with the edges that act, their slots or their colours */
    size_t body_count;
    const double *inverse_mass; /* 0 unless the body is dynamic */
    const int32_t *dynamic;     /* every dynamic body once, neighbours near each other */
    size_t dynamic_count;
    uint64_t step;
    clab_team *team;
} clab_graph;

enum { CLAB_SHAPE_BITS = 24 };

/* Orders pairs by their lower and then their higher shape. */
static inline uint64_t clab_shapes_key(int32_t a, int32_t b) {
    return (uint64_t)(a < b ? a : b) << CLAB_SHAPE_BITS | (uint64_t)(a < b ? b : a);
}

static inline uint64_t clab_edge_key(const clab_edge *edge) {
    return clab_shapes_key(edge->shape_a, edge->shape_b);
}

static inline bool clab_edge_acts(const clab_edge *edge) {
    return edge->color <= CLAB_OVERFLOW;
}

#endif
