/* The order in which a solver visits the edges: group by group, colour by colour, in blocks as
 * wide as its lanes. It is made anew only when the graph changes.
 *
 * A group numbers its own bodies. Local body 0 is nobody, and pads the lanes. Then come its
 * members, and then a ghost for each edge to a static or kinematic body: a private copy, so
 * that every lane can write both its bodies back without a test and without a race. */
#ifndef CLAB_GRAPH_LAYOUT_H
#define CLAB_GRAPH_LAYOUT_H

#include "graph/islands.h"
#include "support/validator.h"

typedef enum clab_order {
    CLAB_ORDER_COLORED,
    CLAB_ORDER_SEQUENTIAL, /* by key */
    CLAB_ORDER_SHUFFLED    /* anew in each step */
} clab_order;

#define CLAB_ORDER_NAMES "colored|sequential|shuffled"

/* A block is three runs of `lanes` indices. Padding comes last. Local bodies are multiplied by the
 * reals of a body's row, which spares the sweeps a shift for each. */
enum { CLAB_BODY_ROW = 4 };
enum { CLAB_BLOCK_SLOTS, CLAB_BLOCK_BODIES_A, CLAB_BLOCK_BODIES_B, CLAB_BLOCK_RUNS };

/* A group's edges of one set. The blocks of a stage share no body. After the last stage come the
 * serial blocks, of one edge each: the colours' overflow, or all in an order that is not coloured.
 */
typedef struct clab_schedule {
    int32_t *blocks;
    int32_t block_count, edge_count, stage_count;
    int32_t stage_starts[CLAB_COLORS + 1];
} clab_schedule;

typedef struct clab_group {
    const int32_t *members;
    int32_t *ghosts; /* their bodies */
    int32_t member_count, ghost_count;
    bool shared;
    clab_schedule sets[CLAB_EDGE_SETS];
} clab_group;

/* What it takes to lay one set out. */
typedef struct clab_set_memory {
    int32_t *blocks;
    struct clab_tally *tallies;
    struct clab_entry *entries;
    clab_sorter serial;
} clab_set_memory;

enum { CLAB_SCRATCH_BUFFERS = 5 };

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
