#include "graph/crew.h"

clab_status clab_crew_scratch(const clab_crew *crew, int buffer, size_t bytes, void **memory) {
    clab_error *error = &crew->worker->error;
    const bool failed = crew->rank == 0 && clab_reserve(&crew->scratch[buffer], bytes, 1, NULL);
    if (clab_crew_any(crew, failed))
        return CLAB_FAIL(error, CLAB_NO_MEMORY,
                         "out of memory: the solver could not allocate %.1f MB",
                         (double)bytes / 1e6);
    *memory = crew->scratch[buffer];
    return CLAB_OK;
}

typedef struct run {
    clab_layout *layout;
    clab_group_work *work;
    const void *context;
} run;

static clab_status run_shared_groups(void *context, clab_worker *worker) {
    const run *self = context;
    for (size_t i = 0; i < self->layout->group_count; i++) {
        const clab_crew crew = {&self->layout->groups[i], worker, worker->rank, worker->size,
                                self->layout->scratch[0]};
        if (!crew.group->shared)
            continue;
        CLAB_TRY(self->work(self->context, &crew));
        clab_crew_barrier(&crew);
    }
    return CLAB_OK;
}

static clab_status run_own_groups(void *context, clab_worker *worker, size_t begin, size_t end) {
    const run *self = context;
    for (size_t i = begin; i < end; i++) {
        const clab_crew crew = {&self->layout->groups[i], worker, 0, 1,
                                self->layout->scratch[worker->rank]};
        if (!crew.group->shared)
            CLAB_TRY(self->work(self->context, &crew));
    }
    clab_worker_mark(worker, CLAB_SECTION_SWEEPS); /* waiting for the others' groups */
    return CLAB_OK;
}

clab_status clab_layout_run(clab_layout *layout, const clab_graph *graph, clab_group_work *work,
                            const void *context, clab_error *error) {
    CLAB_TRY(clab_layout_update(layout, graph, error));
    clab_team_mark(graph->team, CLAB_SECTION_CONSTRAINTS);
    if (graph->team->workers->probe)
        graph->team->workers->probe->layout = layout;
    run self = {layout, work, context};
    size_t shared = 0;
    for (size_t i = 0; i < layout->group_count; i++)
        shared += layout->groups[i].shared;
    if (shared > 0)
        CLAB_TRY(clab_team_run(graph->team, true, run_shared_groups, &self, error));
    const size_t grain = layout->group_count - shared > 1 ? 1 : layout->group_count;
    return clab_team_for(graph->team, layout->group_count, grain, run_own_groups, &self, error);
}
