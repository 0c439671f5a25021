/* The dynamic bodies as a graph, for a solver that sweeps bodies. All of it follows from the
 * numbers of bodies and shapes and from which pairs touch: never from slots, groups or threads. */
#ifndef CLAB_SHARED_BODY_GRAPH_H
#define CLAB_SHARED_BODY_GRAPH_H

#include "common/sort.h"

#include <contactlab/vector.h>

/* A touching pair or a joint, as one of its dynamic bodies sees it. */
typedef struct clab_link {
    int32_t slot, other;
    int set;
} clab_link;

/* Start as zeros. */
typedef struct clab_body_graph {
    /* Body i has links first_link[i] to first_link[i + 1] - 1: its contacts, then its joints, by
     * key. */
    int32_t *first_link;
    clab_link *links;
    int32_t *colors; /* of each body; two dynamic bodies with a link differ */

    /* The loose islands: those of several bodies with no link to a static or kinematic one. Island
     * i is loose_bodies[first_loose[i]] to loose_bodies[first_loose[i + 1] - 1]. */
    size_t loose_count;
    int32_t *first_loose, *loose_bodies;

    int32_t *marks;
    clab_sorter sorter;
} clab_body_graph;

/* The host must have planned the step. */
clab_status clab_body_graph_build(clab_body_graph *graph, const void *host,
                                  const clab_system *system, clab_error *error);
void clab_body_graph_destroy(clab_body_graph *graph);

static inline int32_t clab_link_count(const clab_body_graph *graph, int32_t body) {
    return graph->first_link[body + 1] - graph->first_link[body];
}

#endif
