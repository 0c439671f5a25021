/* Runs a solver on every group of a layout. A crew is the threads that work on one group: all of
 * them for a shared group, with barriers between its colours, and otherwise one, which takes the
 * group through all its sweeps while it is in the cache. vector.h has what a crew can call. */
#ifndef CLAB_GRAPH_CREW_H
#define CLAB_GRAPH_CREW_H

#include "graph/layout.h"

/* The layout must be up to date. Every crew gets the system, values and context of `common`. */
clab_status clab_layout_run(clab_layout *layout, clab_team *team, clab_group_work *work,
                            const clab_crew *common, clab_error *error);

#endif
