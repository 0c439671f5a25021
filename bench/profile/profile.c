#include "profile/profile.h"

#include "formats/output_file.h"
#include "profile/profile_parts.h"
#include "run/cpu_time.h"

#include <string.h>

/* Arrays that the caches hold little of. The factor is the rule of the STREAM benchmark. */
enum { LEAST_MEMORY_BYTES = 128 << 20, CACHES_IN_MEMORY_SIZE = 4 };

static clab_status open_timeline(profile *self, output_file *file, clab_error *error) {
    const scenario *scene = self->request->run.scenario;
    CLAB_TRY(output_open(file, self->request->timeline, error));
    if (scene->path && output_overwrites(file, scene->path))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "the timeline and the scene are the same file, '%s': give each its own",
                         scene->name);
    return timeline_start(self, error);
}

/* Leaves the probe's waits at zero for the next step. */
static void take_clocks(thread_times *own, const double *section_seconds, clab_probe *probe) {
    memcpy(own->sections, section_seconds, sizeof own->sections);
    memcpy(own->waited_in, probe->waited_in, sizeof own->waited_in);
    memcpy(own->waits, probe->wait_seconds, sizeof own->waits);
    memset(probe->waited_in, 0, sizeof probe->waited_in);
    memset(probe->wait_seconds, 0, sizeof probe->wait_seconds);
}

static void add_step(profile *self, list *batch) {
    const clab_world_stats *stats = clab_world_statistics(self->world);
    step_times *step = LIST_NEW(batch, step_times);
    step->threads = arena_take(batch->memory, (size_t)self->threads * sizeof *step->threads);
    step->seconds = stats->seconds;
    memcpy(step->phase_seconds, stats->phase_seconds, sizeof step->phase_seconds);
    self->all_seconds += step->seconds;
    if (self->engine)
        return;
    for (int rank = 0; rank < self->threads; rank++)
        take_clocks(&step->threads[rank], clab_world_section_seconds(self->world, rank),
                    &self->probes[rank]);
    self->layouts_made += step->threads->sections[CLAB_SECTION_LAYOUT] > 0;
    clab_census_add_step(&self->layout, self->world);
}

/* Without a batch to add it to, the step is not measured. */
static clab_status take_step(profile *self, long step, list *batch, clab_error *error) {
    const run_request *run = &self->request->run;
    CLAB_TRY(scenario_apply_loads(run->scenario, self->world, run->dt, error));
    counters_switch(&self->counters, batch != NULL);
    const double began = clab_now();
    const clab_status status = clab_world_step(self->world, run->dt, error);
    const double ended = clab_now();
    counters_switch(&self->counters, false);
    if (status != CLAB_OK) {
        clab_error_prefix(error, "step %ld", step);
        return status;
    }
    if (batch)
        add_step(self, batch);
    if (batch && self->request->timeline)
        timeline_end_step(self, step, began, ended);
    return run_report(run, step, self->request->skip + run->steps, error);
}

/* Takes up to `most` of the measured steps, after the first `done`. */
static clab_status take_turn(profile *self, long done, long most, clab_error *error) {
    const long steps = self->request->run.steps;
    for (; most > 0 && done < steps; most--) {
        CLAB_TRY(take_step(self, self->request->skip + ++done, &self->batch, error));
        if (self->batch.count < MEDIAN_BATCH && done < steps)
            continue;
        median_steps_add(self, self->batch);
        arena_release(&self->batch_memory);
        self->batch = (list){.memory = &self->batch_memory};
    }
    return CLAB_OK;
}

/* Returns the number of threads that swept. */
static int add_sweeps(profile *self) {
    int sweepers = 0;
    for (int rank = 0; rank < self->threads; rank++) {
        const clab_sweep_tally *own = &self->probes[rank].swept;
        self->swept.contacts += own->contacts;
        self->swept.blocks += own->blocks;
        self->swept.bytes += own->bytes;
        self->swept.squared_bytes += own->squared_bytes;
        sweepers += own->contacts > 0;
    }
    return sweepers;
}

static void measure_bandwidth(profile *self, int sweepers) {
    clab_execution execution = self->request->run.options.execution;
    execution.threads = sweepers;
    self->working_set.bytes = (size_t)round(self->swept.squared_bytes / self->swept.bytes);
    self->working_set.rate = clab_read_bandwidth(execution, self->working_set.bytes);
    const size_t beyond_cache = CACHES_IN_MEMORY_SIZE * system_cache_bytes(sweepers);
    self->memory.bytes = clab_max_size(beyond_cache, LEAST_MEMORY_BYTES) / (size_t)sweepers;
    self->memory.rate = clab_read_bandwidth(execution, self->memory.bytes);
}

/* An engine's threads are its own, so there the one probe records only the steps. */
static clab_status start(profile *self, output_file *timeline_file, clab_error *error) {
    CLAB_TRY(run_create_world(&self->request->run, &self->world, error));
    self->engine = clab_solver_engine(self->request->run.solver.solver) != NULL;
    self->threads = self->engine ? 1 : clab_world_threads(self->world);
    CLAB_TRY(CLAB_ALLOCATE(self->probes, (size_t)self->threads, error));
    CLAB_TRY(CLAB_ALLOCATE(self->times.threads, (size_t)self->threads, error));
    if (self->request->timeline)
        CLAB_TRY(open_timeline(self, timeline_file, error));
    for (long step = 1; step <= self->request->skip; step++)
        CLAB_TRY(take_step(self, step, NULL, error));
    if (!self->engine)
        clab_world_attach_probes(self->world, self->probes);
    return CLAB_OK;
}

static clab_status finish(profile *self, output_file *timeline_file, clab_error *error) {
    if (!self->engine)
        clab_census_count_colors(&self->layout, self->world);
    const int sweepers = add_sweeps(self);
    if (sweepers > 0)
        measure_bandwidth(self, sweepers);
    if (!self->request->timeline)
        return CLAB_OK;
    timeline_write(self, timeline_file->stream);
    return output_commit(timeline_file, error);
}

static clab_status perform(list profiles, output_file *timeline_file, json_t *records,
                           clab_error *error) {
    enum { TURN = 10 }; /* steps; the first finds the caches cold, and the median drops it */
    FOR_EACH(profile, each, profiles)
        CLAB_TRY(start(each, timeline_file, error));
    const cpu_watch watch = cpu_watch_start();
    for (long done = 0; done < ((profile *)list_at(profiles, 0))->request->run.steps; done += TURN)
        FOR_EACH(profile, each, profiles)
            CLAB_TRY(take_turn(each, done, TURN, error));
    const bool busy = cpu_watch_busy(watch);
    FOR_EACH(profile, each, profiles) {
        each->busy = busy;
        CLAB_TRY(finish(each, timeline_file, error));
        json_array_append_new(records, profile_record_create(each));
    }
    return CLAB_OK;
}

clab_status profile_measure(const profile_request *requests, size_t count, json_t *records,
                            clab_error *error) {
    arena memory = {0};
    list profiles = {.memory = &memory};
    for (const profile_request *each = requests; each < requests + count; each++) {
        profile *added = LIST_NEW(&profiles, profile);
        *added = (profile){each, (double)each->run.steps, .batch.memory = &added->batch_memory,
                           .counters = counters_open()};
    }
    output_file timeline_file = {0};
    const clab_status status = perform(profiles, &timeline_file, records, error);
    FOR_EACH(profile, each, profiles) {
        clab_world_destroy(each->world);
        clab_free(each->intervals);
        clab_free(each->times.threads);
        clab_free(each->probes);
        counters_close(&each->counters);
        arena_release(&each->batch_memory);
    }
    output_abandon(&timeline_file);
    arena_release(&memory);
    return status;
}
