#include "profile/profile.h"

#include "common/clock.h"
#include "formats/output_file.h"
#include "profile/profile_record.h"
#include "profile/timeline.h"
#include "run/cpu_time.h"

#include <math.h>
#include <string.h>

/* Arrays that the caches hold little of. The factor is the rule of the STREAM benchmark. */
enum { LEAST_MEMORY_BYTES = 128 << 20, CACHES_IN_MEMORY_SIZE = 4 };

typedef struct profile {
    const profile_request *request;
    output_file file;
    counters counters;
    clab_world *world;
    timeline timeline;
    median_steps medians;
    arena memory;
    profile_totals totals;
} profile;

static clab_status open_timeline(profile *self, clab_error *error) {
    const scenario *scene = self->request->run.scenario;
    CLAB_TRY(output_open(&self->file, self->request->timeline, error));
    if (!scene->builtin && output_overwrites(&self->file, scene->name))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "the timeline and the scene are the same file, '%s': give each its own",
                         scene->name);
    self->timeline = (timeline){.probes = self->totals.probes, .threads = self->totals.threads};
    return timeline_start(&self->timeline, error);
}

/* An engine's threads are its own, so there the one probe records only the steps. */
static clab_status start(profile *self, clab_error *error) {
    const run_request *run = &self->request->run;
    profile_totals *totals = &self->totals;
    CLAB_TRY(
        clab_world_create(run->scenario->scene, &run->solver, &run->options, &self->world, error));
    totals->engine = clab_solver_engine(run->solver.solver) != NULL;
    totals->threads = totals->engine ? 1 : clab_world_threads(self->world);
    CLAB_TRY(CLAB_ALLOCATE(totals->probes, (size_t)totals->threads, error));
    median_steps_start(&self->medians, totals->threads, &self->memory);
    return self->request->timeline ? open_timeline(self, error) : CLAB_OK;
}

/* Leaves the probe's waits at zero for the next step. */
static void take_clocks(thread_times *own, const double *section_seconds, clab_probe *probe) {
    memcpy(own->sections, section_seconds, sizeof own->sections);
    memcpy(own->waited_in, probe->waited_in, sizeof own->waited_in);
    memcpy(own->waits, probe->wait_seconds, sizeof own->waits);
    memset(probe->waited_in, 0, sizeof probe->waited_in);
    memset(probe->wait_seconds, 0, sizeof probe->wait_seconds);
}

static void add_step(profile_totals *totals, step_times *step, const clab_world *world) {
    const clab_world_stats *stats = clab_world_statistics(world);
    step->seconds = stats->seconds;
    memcpy(step->phase_seconds, stats->phase_seconds, sizeof step->phase_seconds);
    for (int rank = 0; !totals->engine && rank < totals->threads; rank++)
        take_clocks(&step->threads[rank], clab_world_section_seconds(world, rank),
                    &totals->probes[rank]);
    totals->all_seconds += step->seconds;
    totals->layouts_made += step->threads->sections[CLAB_SECTION_LAYOUT] > 0;
    if (!totals->engine)
        clab_census_add_step(&totals->layout, world);
}

static clab_status skip_step(profile *self, clab_error *error) {
    return clab_world_step(self->world, self->request->run.dt, error);
}

static clab_status measure_step(profile *self, clab_error *error) {
    counters_switch(&self->counters, true);
    const double began = clab_now();
    const clab_status status = clab_world_step(self->world, self->request->run.dt, error);
    const double ended = clab_now();
    counters_switch(&self->counters, false);
    CLAB_TRY(status);
    add_step(&self->totals, median_steps_next(&self->medians), self->world);
    if (self->request->timeline)
        timeline_end_step(&self->timeline, (long)clab_world_statistics(self->world)->steps, began,
                          ended);
    return CLAB_OK;
}

typedef clab_status step_function(profile *self, clab_error *error);

static clab_status take_steps(profile *self, long count, step_function *take, clab_error *error) {
    const run_request *run = &self->request->run;
    const long first = (long)clab_world_statistics(self->world)->steps + 1;
    for (long step = first; step < first + count; step++) {
        CLAB_TRY(scenario_apply_loads(run->scenario, self->world, run->dt, error));
        const clab_status status = take(self, error);
        if (status != CLAB_OK) {
            clab_error_prefix(error, "step %ld", step);
            return status;
        }
        if (run->progress &&
            !run->progress(run->progress_context, step, self->request->skip + run->steps))
            return CLAB_FAIL(error, CLAB_IO, "the profile was stopped after step %ld", step);
    }
    return CLAB_OK;
}

/* Returns the number of threads that swept. */
static int add_sweeps(profile_totals *totals) {
    int sweepers = 0;
    for (int rank = 0; rank < totals->threads; rank++) {
        const clab_sweep_tally *own = &totals->probes[rank].swept;
        totals->swept.contacts += own->contacts;
        totals->swept.blocks += own->blocks;
        totals->swept.bytes += own->bytes;
        totals->swept.squared_bytes += own->squared_bytes;
        sweepers += own->contacts > 0;
    }
    return sweepers;
}

static void measure_bandwidth(profile *self, int sweepers) {
    profile_totals *totals = &self->totals;
    clab_execution execution = self->request->run.options.execution;
    execution.threads = sweepers;
    totals->working_set.bytes = (size_t)round(totals->swept.squared_bytes / totals->swept.bytes);
    totals->working_set.rate = clab_read_bandwidth(execution, totals->working_set.bytes);
    const size_t beyond_cache = CACHES_IN_MEMORY_SIZE * system_cache_bytes(sweepers);
    totals->memory.bytes = clab_max_size(beyond_cache, LEAST_MEMORY_BYTES) / (size_t)sweepers;
    totals->memory.rate = clab_read_bandwidth(execution, totals->memory.bytes);
}

static void summarise(profile *self) {
    profile_totals *totals = &self->totals;
    median_steps_end_batch(&self->medians);
    totals->times = self->medians.sum;
    totals->contacts = clab_world_statistics(self->world)->manifolds;
    totals->state_hash = clab_world_hash(self->world);
    totals->timeline_steps = self->timeline.steps;
    totals->counter_refusal = self->counters.refusal;
    for (int id = 0; id < COUNTER_COUNT; id++)
        totals->counts[id] = counters_read(&self->counters, (counter_id)id);
    if (!totals->engine)
        clab_census_count_colors(&totals->layout, self->world);
    const int sweepers = add_sweeps(totals);
    if (sweepers > 0)
        measure_bandwidth(self, sweepers);
}

static clab_status perform(profile *self, json_t **record, clab_error *error) {
    CLAB_TRY(start(self, error));
    CLAB_TRY(take_steps(self, self->request->skip, skip_step, error));
    if (!self->totals.engine)
        clab_world_attach_probes(self->world, self->totals.probes);
    const cpu_watch watch = cpu_watch_start();
    CLAB_TRY(take_steps(self, self->request->run.steps, measure_step, error));
    self->totals.busy = cpu_watch_busy(watch);
    summarise(self);
    if (self->request->timeline) {
        timeline_write(&self->timeline, self->file.stream);
        CLAB_TRY(output_commit(&self->file, error));
    }
    return profile_record_create(self->request, &self->totals, record, error);
}

clab_status profile_measure(const profile_request *request, json_t **record, clab_error *error) {
    profile self = {.request = request, .counters = counters_open()};
    const clab_status status = perform(&self, record, error);
    clab_world_destroy(self.world);
    timeline_release(&self.timeline);
    arena_release(&self.memory);
    clab_free(self.totals.probes);
    counters_close(&self.counters);
    output_abandon(&self.file);
    return status;
}
