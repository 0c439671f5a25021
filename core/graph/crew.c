#include "graph/crew.h"

void clab_crew_barrier(const clab_crew *crew) {
    if (crew->size > 1)
        clab_worker_barrier(crew->worker);
}

bool clab_crew_any(const clab_crew *crew, bool vote) {
    return crew->size > 1 ? clab_worker_any(crew->worker, vote) : vote;
}

clab_status clab_crew_scratch(const clab_crew *crew, int buffer, size_t bytes, void **memory) {
    if (buffer < 0 || buffer >= CLAB_SCRATCH_BUFFERS)
        return CLAB_FAIL(crew->error, CLAB_INVALID,
                         "the solver asked for scratch buffer %d; there are 0 to %d", buffer,
                         CLAB_SCRATCH_BUFFERS - 1);
    const bool failed = crew->rank == 0 && clab_reserve(&crew->scratch[buffer], bytes, 1, NULL);
    if (clab_crew_any(crew, failed))
        return CLAB_FAIL(crew->error, CLAB_NO_MEMORY,
                         "out of memory: the solver could not allocate %.1f MB",
                         (double)bytes / 1e6);
    *memory = crew->scratch[buffer];
    return CLAB_OK;
}

void clab_crew_mark(const clab_crew *crew, clab_part part) {
    static const clab_section sections[] = {CLAB_SECTION_CONSTRAINTS, CLAB_SECTION_WARM_START,
                                            CLAB_SECTION_SWEEPS, CLAB_SECTION_STORE};
    if ((size_t)part < CLAB_COUNT_OF(sections))
        clab_worker_mark(crew->worker, sections[part]);
}

/* The sweeps that prepare or warm start are left out. */
void clab_crew_count_sweep(const clab_crew *crew, const clab_schedule *swept, size_t bytes) {
    if (!crew->profiled || crew->worker->section != CLAB_SECTION_SWEEPS)
        return;
    clab_sweep_tally *tally = &crew->worker->probe->swept;
    const double own_bytes = (double)bytes / crew->size;
    tally->contacts += (double)swept->edge_count / crew->size;
    tally->blocks += (double)swept->block_count / crew->size;
    tally->bytes += own_bytes;
    tally->squared_bytes += own_bytes * own_bytes;
}

typedef struct run {
    clab_layout *layout;
    clab_group_work *work;
    const clab_crew *common;
} run;

/* One that is too large for the cache is not worth fetching ahead. */
static const clab_group *following(const clab_layout *layout, const clab_group *group) {
    enum { MOST_FETCHED = 4000 };
    const bool small = group->index + 1 < layout->group_count &&
                       group[1].sets[CLAB_CONTACT_SET].edge_count < MOST_FETCHED;
    return small ? group + 1 : NULL;
}

static clab_crew crew_of(const run *self, const clab_group *group, clab_worker *worker) {
    clab_crew crew = *self->common;
    crew.group = group;
    crew.next = group->shared ? NULL : following(self->layout, group);
    crew.rank = group->shared ? worker->rank : 0;
    crew.size = group->shared ? worker->size : 1;
    crew.profiled = worker->probe != NULL;
    crew.error = &worker->error;
    crew.worker = worker;
    crew.scratch = self->layout->scratch[group->shared ? 0 : worker->rank];
    return crew;
}

static clab_status run_shared_groups(void *context, clab_worker *worker) {
    const run *self = context;
    for (size_t i = 0; i < self->layout->group_count; i++) {
        if (!self->layout->groups[i].shared)
            continue;
        const clab_crew crew = crew_of(self, &self->layout->groups[i], worker);
        CLAB_TRY(self->work(&crew));
        clab_crew_barrier(&crew);
    }
    return CLAB_OK;
}

static clab_status run_own_groups(void *context, clab_worker *worker, size_t begin, size_t end) {
    const run *self = context;
    for (size_t i = begin; i < end; i++) {
        const clab_crew crew = crew_of(self, &self->layout->groups[i], worker);
        if (!crew.group->shared)
            CLAB_TRY(self->work(&crew));
    }
    clab_worker_mark(worker, CLAB_SECTION_SWEEPS); /* waiting for the others' groups */
    return CLAB_OK;
}

clab_status clab_layout_run(clab_layout *layout, clab_team *team, clab_group_work *work,
                            const clab_crew *common, clab_error *error) {
    clab_team_mark(team, CLAB_SECTION_CONSTRAINTS);
    if (team->workers->probe)
        team->workers->probe->layout = layout;
    run self = {layout, work, common};
    size_t shared = 0;
    for (size_t i = 0; i < layout->group_count; i++)
        shared += layout->groups[i].shared;
    if (shared > 0)
        CLAB_TRY(clab_team_run(team, true, run_shared_groups, &self, error));
    const size_t grain = layout->group_count - shared > 1 ? 1 : layout->group_count;
    return clab_team_for(team, layout->group_count, grain, run_own_groups, &self, error);
}
