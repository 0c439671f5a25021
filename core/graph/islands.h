/* Sorts the dynamic bodies into groups of whole islands, so that no edge joins two groups. A
 * group fits in a core's cache, unless one island is larger. No result depends on the grouping. */
#ifndef CLAB_GRAPH_ISLANDS_H
#define CLAB_GRAPH_ISLANDS_H

#include "graph/graph.h"

/* A group too large for one thread is `shared`: it has one zone of neighbouring bodies for each
 * thread. Any other is one zone. */
typedef struct clab_island_group {
    int32_t first_member, member_count;
    int32_t first_zone, zone_count;
    size_t weight; /* bodies and edges */
    bool shared;
} clab_island_group;

/* Start as zeros. */
typedef struct clab_islands {
    clab_island_group *groups;
    size_t group_count, zone_count;
    int32_t *members;   /* bodies, group by group */
    int32_t *ascending; /* the same, zone by zone in the order of their numbers */
    int32_t *zone_ends; /* in that list */
    clab_place *places; /* of each body */
    int32_t *group_of_zone;
    int32_t *parents; /* the forest of the islands; a root holds minus its weight */
} clab_islands;

/* With `whole`, all bodies make one group. */
clab_status clab_islands_find(clab_islands *islands, const clab_graph *graph, bool whole,
                              clab_error *error);
void clab_islands_destroy(clab_islands *islands);

#endif
