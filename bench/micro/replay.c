#include "micro/replay.h"

#include "instrumentation.h"
#include "micro/benchmarks.h"
#include "micro/shim.h"

#include <stdarg.h>
#include <stdio.h>

static const double STEP_SECONDS = 1.0 / 60;

replay replay_of(replay_stage *stage, const clab_solver_config *solver, replay_clip clip) {
    return (replay){.stage = stage,
                    .solver = *solver,
                    .options = CLAB_WORLD_DEFAULTS,
                    .clip = clip,
                    .open = scenario_open,
                    .passes = 1};
}

unsigned replay_sections_of(clab_phase phase) {
    unsigned sections = 0;
    for (unsigned section = 0; section < CLAB_SECTION_COUNT; section++)
        sections |= (unsigned)(clab_sections[section].phase == phase) << section;
    return sections;
}

void replay_stage_clear(replay_stage *stage) {
    clab_world_destroy(stage->world);
    scenario_close(&stage->scenario);
    clab_free(stage->saved);
    *stage = (replay_stage){0};
}

static clab_status take_steps(const replay *self, int count, clab_error *error) {
    clab_world *world = self->stage->world;
    for (int i = 0; i < count; i++)
        CLAB_TRY(self->collide_only ? clab_world_collide(world, error)
                                    : clab_world_step(world, STEP_SECONDS, error));
    return CLAB_OK;
}

static clab_status set_stage(const replay *self, clab_error *error) {
    replay_stage *stage = self->stage;
    if (stage->owner == self)
        return CLAB_OK;
    replay_stage_clear(stage);
    CLAB_TRY(self->open(self->clip.scene, self->options.seed, &stage->scenario, error));
    CLAB_TRY(clab_world_create(stage->scenario.scene, &self->solver, &self->options, &stage->world,
                               error));
    CLAB_TRY(take_steps(self, self->clip.start, error));
    stage->saved_size = clab_world_save_size(stage->world);
    CLAB_TRY(CLAB_ALLOCATE(stage->saved, stage->saved_size, error));
    CLAB_TRY(clab_world_save(stage->world, stage->saved, stage->saved_size, error));
    stage->owner = self;
    return CLAB_OK;
}

static clab_status rewind_clip(shim_state *state, const replay *self, clab_error *error) {
    const replay_stage *stage = self->stage;
    shim_pause(state);
    CLAB_TRY(clab_world_restore(stage->world, stage->saved, stage->saved_size, error));
    CLAB_TRY(take_steps(self, self->clip.untimed, error));
    shim_resume(state);
    return CLAB_OK;
}

static double timed_seconds(const replay *self) {
    const double *by_section = clab_world_section_seconds(self->stage->world, 0);
    double seconds = 0;
    for (unsigned section = 0; section < CLAB_SECTION_COUNT; section++)
        if (self->sections & 1U << section)
            seconds += by_section[section];
    return seconds;
}

static double count_items(const replay *self) {
    const clab_world_stats *stats = clab_world_statistics(self->stage->world);
    const size_t counts[] = {[REPLAY_CONTACT] = stats->manifolds,
                             [REPLAY_PAIR] = stats->pairs,
                             [REPLAY_SHAPE] = clab_scene_shape_count(self->stage->scenario.scene)};
    return self->passes * (double)counts[self->item];
}

/* Without time the loop would not end, and without items a counter would not be finite. */
static clab_status play_clip(shim_state *state, const replay *self, double *items,
                             clab_error *error) {
    double seconds = 0;
    for (int i = 0; i < self->clip.timed; i++) {
        CLAB_TRY(take_steps(self, 1, error));
        seconds += timed_seconds(self);
        *items += count_items(self);
    }
    if (*items == 0 || (self->sections && seconds == 0))
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "the steps did no work in the part to be timed");
    shim_add_time(state, seconds);
    return CLAB_OK;
}

static void report_items(shim_state *state, const replay *self, double items) {
    static const char *const names[] = {
        [REPLAY_CONTACT] = "contact", [REPLAY_PAIR] = "pair", [REPLAY_SHAPE] = "shape"};
    char name[BENCHMARK_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s%s%s", names[self->item], self->pass ? " and " : "",
                   self->pass ? self->pass : "");
    shim_count(state, items, name);
}

static clab_status run_replay(shim_state *state, const void *context, clab_error *error) {
    const replay *self = context;
    double items = 0;
    CLAB_TRY(set_stage(self, error));
    while (shim_keep_running(state, self->clip.timed)) {
        CLAB_TRY(rewind_clip(state, self, error));
        CLAB_TRY(play_clip(state, self, &items, error));
    }
    report_items(state, self, items);
    return CLAB_OK;
}

void replay_register(const replay *benchmark, const char *name_format, ...) {
    char name[BENCHMARK_NAME_SIZE];
    va_list arguments;
    va_start(arguments, name_format);
    (void)vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    shim_register(name, benchmark->sections ? SHIM_MANUAL_TIME : SHIM_REAL_TIME, run_replay,
                  benchmark, sizeof *benchmark);
}

void replay_register_each_isa(replay benchmark, const char *name_format, ...) {
    char name[BENCHMARK_NAME_SIZE];
    va_list arguments;
    va_start(arguments, name_format);
    (void)vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    for (clab_isa isa = CLAB_ISA_BASELINE; clab_isa_name(isa); isa++) {
        benchmark.options.execution.isa = isa;
        if (clab_isa_available(isa))
            replay_register(&benchmark, "%s/%s", name, clab_isa_name(isa));
    }
}
