/* Bodies, and the constraints between them as edges. The rest of this folder schedules such a
 * graph, and knows nothing of what an edge does. */
#ifndef CLAB_GRAPH_GRAPH_H
#define CLAB_GRAPH_GRAPH_H

#include "support/team.h"

#include <contactlab/vector.h>

enum {
    CLAB_COLORS = 24,
    CLAB_OVERFLOW = CLAB_COLORS, /* it acts, but every colour is taken at one of its bodies */
    CLAB_APART,                  /* it does not act */
    CLAB_VACANT                  /* there is no edge in this slot */
};

/* An edge with all of these features takes less work. Such edges get blocks of their own. */
#define CLAB_LIGHT_EDGE 0xffff0000U

/* No result may depend on an edge's slot: order by its key instead. */
typedef struct clab_edges {
    const clab_edge *slots;
    size_t count;
} clab_edges;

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

static inline bool clab_edge_acts(const clab_edge *edge) {
    return edge->color <= CLAB_OVERFLOW;
}

#endif
