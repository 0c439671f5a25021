/* Runs a solver on every group of a layout. A crew is the threads that work on one group: all of
 * them for a shared group, with barriers between its colours, and otherwise one, which takes the
 * group through all its sweeps while it is in the cache. */
#ifndef CLAB_GRAPH_CREW_H
#define CLAB_GRAPH_CREW_H

#include "graph/layout.h"
#include "support/probe.h"

typedef struct clab_crew {
    const clab_group *group;
    clab_worker *worker;
    int rank, size;
    void **scratch;
} clab_crew;

/* Each thread of the crew calls it. It fails on all of them or on none. */
typedef clab_status clab_group_work(const void *context, const clab_crew *crew);

/* Updates the layout first. */
clab_status clab_layout_run(clab_layout *layout, const clab_graph *graph, clab_group_work *work,
                            const void *context, clab_error *error);

/* For the whole crew together. */

static inline void clab_crew_barrier(const clab_crew *crew) {
    if (crew->size > 1)
        clab_worker_barrier(crew->worker);
}

static inline bool clab_crew_any(const clab_crew *crew, bool vote) {
    return crew->size > 1 ? clab_worker_any(crew->worker, vote) : vote;
}

/* Gives the whole crew the same uninitialised memory, until that buffer is asked for again. */
clab_status clab_crew_scratch(const clab_crew *crew, int buffer, size_t bytes, void **memory);

/* For the profile, which leaves out the sweeps that prepare or warm start. */
static inline void clab_crew_count_sweep(const clab_crew *crew, const clab_schedule *swept,
                                         size_t bytes) {
    if (crew->worker->probe && crew->worker->section == CLAB_SECTION_SWEEPS)
        clab_probe_count_sweep(crew->worker->probe, crew->size, swept->edge_count,
                               swept->block_count, bytes);
}

typedef struct clab_span {
    size_t begin, end;
} clab_span;

/* This thread's share of [begin, end). */
static inline clab_span clab_crew_share(const clab_crew *crew, size_t begin, size_t end) {
    if (crew->size == 1)
        return (clab_span){begin, end};
    const size_t count = end - begin;
    return (clab_span){begin + count * (size_t)crew->rank / (size_t)crew->size,
                       begin + count * (size_t)(crew->rank + 1) / (size_t)crew->size};
}

#endif
