#include "micro/replay.h"

#include "instrumentation.h"

#include <math.h>

enum { MOST_THREADS = 2 };

/* One island, then many, from the first-level cache to main memory. The first steps of a stack are
 * those in which its impulses are farthest from carrying its weight. */
static const replay_clip stacks[] = {
    {"pyramid:10", 0, 1, 4},  {"pyramid:30", 0, 1, 4}, {"pyramid:100", 0, 1, 4},
    {"pyramid:400", 0, 1, 1}, {"pyramids:2", 0, 1, 4}, {"pyramids:10", 0, 1, 4},
    {"pyramids:38", 0, 1, 1},
};

/* A restore gives every shape a new box, so a moving scene needs a clip long enough to leave it. */
static const replay_clip whole_steps[] = {
    {"pyramid:20", 0, 1, 4},    {"pyramid:100", 0, 1, 4},   {"pyramids:20", 0, 1, 4},
    {"tumbler:45", 120, 1, 30}, {"pile:10000", 120, 1, 30},
};

static double parameter_or(const clab_solver_config *config, const char *name, double absent) {
    const int index = clab_solver_parameter(config->solver, name);
    return index == CLAB_NO_PARAMETER ? absent : config->values[index];
}

/* A solver with neither parameter, or that may stop early, is timed per contact and step. */
static void count_passes(replay *benchmark, const char *parameter, const char *pass) {
    const double passes = parameter_or(&benchmark->solver, parameter, NAN);
    if (isnan(passes) || parameter_or(&benchmark->solver, "tolerance", 0) > 0)
        return;
    benchmark->pass = pass;
    benchmark->passes *= passes;
}

static void register_section(const char *family, clab_section section, replay benchmark) {
    benchmark.sections = 1U << section;
    if (section == CLAB_SECTION_SWEEPS) {
        count_passes(&benchmark, "iterations", "iteration");
        count_passes(&benchmark, "substeps", "substep");
    }
    replay_register_each_isa(
        benchmark, plain_format("%s/%s/%s", family, benchmark.solver.name, benchmark.clip.scene));
}

static void register_steps(replay benchmark) {
    for (int threads = 1; threads <= MOST_THREADS; threads++) {
        benchmark.options.execution.threads = threads;
        replay_register(&benchmark, plain_format("step/%s/%s/threads:%d", benchmark.solver.name,
                                                 benchmark.clip.scene, threads));
    }
}

typedef struct clips {
    const replay_clip *items;
    size_t count;
} clips;

#define ALL_OF(array) ((clips){array, CLAB_COUNT_OF(array)})

static void register_solver(const clab_solver_config *solver, clips of_parts, clips of_steps) {
    static const struct {
        const char *family;
        clab_section section;
    } PARTS[] = {{"prepare", CLAB_SECTION_CONSTRAINTS},
                 {"sweep", CLAB_SECTION_SWEEPS},
                 {"store", CLAB_SECTION_STORE}};
    for (size_t part = 0; part < CLAB_COUNT_OF(PARTS); part++)
        for (size_t i = 0; i < of_parts.count; i++)
            register_section(PARTS[part].family, PARTS[part].section,
                             replay_of(solver, of_parts.items[i]));
    for (size_t i = 0; i < of_steps.count; i++)
        register_steps(replay_of(solver, of_steps.items[i]));
}

/* The layout is the same work for every solver in lanes, and the step after a restore makes it. */
static clab_status register_layouts(const clab_registry *registry, clips all, clab_error *error) {
    clab_solver_config solver;
    CLAB_TRY(clab_registry_find_solver(registry, "soft", &solver, error));
    for (const replay_clip *clip = all.items; clip < all.items + all.count; clip++) {
        replay benchmark = replay_of(&solver, (replay_clip){clip->scene, clip->start, 0, 1});
        benchmark.sections = 1U << CLAB_SECTION_LAYOUT;
        replay_register(&benchmark, plain_format("layout/%s", clip->scene));
    }
    return CLAB_OK;
}

/* An engine's world cannot be restored, which every benchmark here does. A solver with a limit on
 * its points gets only a small scene. */
clab_status register_solver_benchmarks(const clab_registry *registry, const own_scene *own,
                                       clab_error *error) {
    static const replay_clip small[] = {{"pyramid:5", 0, 1, 4}};
    const clips of_parts = own ? (clips){&own->clip, 1} : ALL_OF(stacks);
    const clips of_steps = own ? of_parts : ALL_OF(whole_steps);
    for (size_t i = 0; clab_registry_solver(registry, i); i++) {
        clab_solver_config solver;
        CLAB_TRY(clab_solver_configure(clab_registry_solver(registry, i), NULL, &solver, error));
        if (clab_solver_engine(solver.solver) ||
            clab_solver_lacks(solver.solver, CLAB_STEPS_SCENES | (own ? own->demands : 0)))
            continue;
        if (clab_solver_parameter(solver.solver, "max_points") == CLAB_NO_PARAMETER)
            register_solver(&solver, of_parts, of_steps);
        else if (!own)
            register_solver(&solver, ALL_OF(small), ALL_OF(small));
    }
    return register_layouts(registry, of_steps, error);
}
