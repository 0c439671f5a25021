#include "micro/replay.h"

#include "cases/cases.h"
#include "instrumentation.h"
#include "micro/shim.h"

static const double STEP_SECONDS = 1.0 / 60;

/* The world of the benchmark that ran last, kept because a benchmark is entered several times. It
 * is global because the library's list of benchmarks is. */
static struct stage {
    const replay *owner;
    scenario scenario;
    clab_world *world;
    unsigned char *saved;
    size_t saved_size;
} stage;

replay replay_of(const clab_solver_config *solver, replay_clip clip) {
    return (replay){.solver = *solver, .options = CLAB_WORLD_DEFAULTS, .clip = clip, .passes = 1};
}

unsigned replay_sections_of(clab_phase phase) {
    unsigned sections = 0;
    for (unsigned section = 0; section < CLAB_SECTION_COUNT; section++)
        sections |= (unsigned)(clab_sections[section].phase == phase) << section;
    return sections;
}

void replay_clear_stage(void) {
    clab_world_destroy(stage.world);
    scenario_close(&stage.scenario);
    clab_free(stage.saved);
    stage = (struct stage){0};
}

static clab_status take_steps(const replay *self, int count, clab_error *error) {
    for (int i = 0; i < count; i++) {
        CLAB_TRY(scenario_apply_loads(&stage.scenario, stage.world, STEP_SECONDS, error));
        CLAB_TRY(self->collide_only ? clab_world_collide(stage.world, error)
                                    : clab_world_step(stage.world, STEP_SECONDS, error));
    }
    return CLAB_OK;
}

static clab_status set_stage(const replay *self, clab_error *error) {
    if (stage.owner == self)
        return CLAB_OK;
    replay_clear_stage();
    const uint64_t seed = self->options.seed;
    CLAB_TRY(self->open ? self->open(self->clip.scene, seed, &stage.scenario, error)
                        : any_scene_open("", self->clip.scene, seed, &stage.scenario, error));
    CLAB_TRY(clab_world_create(stage.scenario.scene, &self->solver, &self->options, &stage.world,
                               error));
    CLAB_TRY(take_steps(self, self->clip.start, error));
    stage.saved_size = clab_world_save_size(stage.world);
    CLAB_TRY(CLAB_ALLOCATE(stage.saved, stage.saved_size, error));
    CLAB_TRY(clab_world_save(stage.world, stage.saved, stage.saved_size, error));
    stage.owner = self;
    return CLAB_OK;
}

static clab_status rewind_clip(shim_state *state, const replay *self, clab_error *error) {
    shim_pause(state);
    CLAB_TRY(clab_world_restore(stage.world, stage.saved, stage.saved_size, error));
    CLAB_TRY(take_steps(self, self->clip.untimed, error));
    shim_resume(state);
    return CLAB_OK;
}

static double timed_seconds(const replay *self) {
    const double *by_section = clab_world_section_seconds(stage.world, 0);
    double seconds = 0;
    for (unsigned section = 0; section < CLAB_SECTION_COUNT; section++)
        if (self->sections & 1U << section)
            seconds += by_section[section];
    return seconds;
}

static double count_items(const replay *self) {
    const clab_world_stats *stats = clab_world_statistics(stage.world);
    const size_t counts[] = {[REPLAY_CONTACT] =
                                 stats->manifolds + clab_scene_joint_count(stage.scenario.scene),
                             [REPLAY_PAIR] = stats->pairs,
                             [REPLAY_SHAPE] = clab_scene_shape_count(stage.scenario.scene)};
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
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "the steps did no work in the part to be timed; --skip starts later");
    shim_add_time(state, seconds);
    return CLAB_OK;
}

static clab_status run_replay(shim_state *state, const void *context, clab_error *error) {
    static const char *const names[] = {
        [REPLAY_CONTACT] = "contact", [REPLAY_PAIR] = "pair", [REPLAY_SHAPE] = "shape"};
    const replay *self = context;
    double items = 0;
    CLAB_TRY(set_stage(self, error));
    while (shim_keep_running(state, self->clip.timed)) {
        CLAB_TRY(rewind_clip(state, self, error));
        CLAB_TRY(play_clip(state, self, &items, error));
    }
    const char *item = names[self->item];
    shim_count(state, items, self->pass ? plain_format("%s and %s", item, self->pass).text : item);
    return CLAB_OK;
}

void replay_register(const replay *benchmark, plain_text name) {
    shim_register(name.text, benchmark->sections != 0, run_replay, benchmark, sizeof *benchmark);
}

void replay_register_each_isa(replay benchmark, plain_text name) {
    for (clab_isa isa = CLAB_ISA_BASELINE; clab_isa_name(isa); isa++) {
        benchmark.options.execution.isa = isa;
        if (clab_isa_available(isa))
            replay_register(&benchmark, plain_format("%s/%s", name.text, clab_isa_name(isa)));
    }
}
