/* The order in which a solver visits the edges: group by group, colour by colour, in blocks as
 * wide as its lanes. It is made anew only when the graph changes. vector.h has its groups. */
#ifndef CLAB_GRAPH_LAYOUT_H
#define CLAB_GRAPH_LAYOUT_H

#include "graph/islands.h"
#include "support/validator.h"

_Static_assert((int)CLAB_COLORS <= CLAB_MAX_STAGES, "a colour is a stage");

/* What it takes to lay one set out. */
typedef struct clab_set_memory {
    int32_t *blocks, *zone_starts;
    struct clab_tally *tallies;
    struct clab_entry *entries;
    clab_sorter serial;
} clab_set_memory;

/* Start as zeros, with the first four fields set. */
typedef struct clab_layout {
    int lanes;
    clab_order order;
    bool whole; /* one group, for a solver that judges all edges together */
    uint64_t seed;

    clab_group *groups;
    size_t group_count;

    clab_islands islands;
    int islands_age;
    uint64_t version; /* of the graph that it was made for */
    int32_t *ghosts;
    clab_set_memory sets[CLAB_EDGE_SETS];
    void *scratch[CLAB_MAX_THREADS][CLAB_SCRATCH_BUFFERS];
    clab_validator validator;
} clab_layout;

clab_status clab_layout_update(clab_layout *layout, const clab_graph *graph, clab_error *error);
void clab_layout_destroy(clab_layout *layout);

/* Each dynamic body is in one group, and each edge that acts in one lane, which names its bodies.
 * No two lanes of a stage share a body, and no index is out of range. */
clab_status clab_validate_layout(clab_layout *layout, const clab_graph *graph, clab_error *error);

#endif
