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

static void register_solver(const clab_solver_config *solver) {
    static const replay_clip small = {"pyramid:5", 0, 1, 4};
    const bool limited = clab_solver_parameter(solver->solver, "max_points") != CLAB_NO_PARAMETER;
    for (size_t i = 0; i < (limited ? 1 : CLAB_COUNT_OF(stacks)); i++)
        register_section("prepare", CLAB_SECTION_CONSTRAINTS,
                         replay_of(solver, limited ? small : stacks[i]));
    for (size_t i = 0; i < (limited ? 1 : CLAB_COUNT_OF(stacks)); i++)
        register_section("sweep", CLAB_SECTION_SWEEPS,
                         replay_of(solver, limited ? small : stacks[i]));
    for (size_t i = 0; i < (limited ? 1 : CLAB_COUNT_OF(whole_steps)); i++)
        register_steps(replay_of(solver, limited ? small : whole_steps[i]));
}

/* An engine's world cannot be restored, which every benchmark here does. */
clab_status register_solver_benchmarks(const clab_registry *registry, clab_error *error) {
    for (size_t i = 0; clab_registry_solver(registry, i); i++) {
        clab_solver_config solver;
        CLAB_TRY(clab_solver_configure(clab_registry_solver(registry, i), NULL, &solver, error));
        if (solver.solver->step && !clab_solver_engine(solver.solver))
            register_solver(&solver);
    }
    return CLAB_OK;
}
