#include "micro/benchmarks.h"

#include "instrumentation.h"

#include <string.h>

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

static bool stops_early(const clab_solver_config *config) {
    for (size_t i = 0; i < config->solver->parameter_count; i++)
        if (strcmp(config->solver->parameters[i].name, "tolerance") == 0)
            return config->values[i] > 0;
    return false;
}

/* A solver with neither parameter, or that may stop early, is timed per contact and step. */
static void count_passes(replay *benchmark) {
    static const struct {
        const char *parameter, *pass;
    } kinds[] = {{"iterations", "iteration"}, {"substeps", "substep"}};
    const clab_solver *solver = benchmark->solver.solver;
    for (size_t kind = 0; kind < CLAB_COUNT_OF(kinds) && !stops_early(&benchmark->solver); kind++) {
        for (size_t i = 0; i < solver->parameter_count; i++) {
            if (strcmp(solver->parameters[i].name, kinds[kind].parameter) != 0)
                continue;
            benchmark->pass = kinds[kind].pass;
            benchmark->passes *= benchmark->solver.values[i];
        }
    }
}

static void register_preparation(replay_stage *stage, const clab_solver_config *solver,
                                 replay_clip clip) {
    replay benchmark = replay_of(stage, solver, clip);
    benchmark.sections = 1U << CLAB_SECTION_CONSTRAINTS;
    replay_register_each_isa(benchmark, "prepare/%s/%s", solver->name, clip.scene);
}

static void register_sweeps(replay_stage *stage, const clab_solver_config *solver,
                            replay_clip clip) {
    replay benchmark = replay_of(stage, solver, clip);
    benchmark.sections = 1U << CLAB_SECTION_SWEEPS;
    count_passes(&benchmark);
    replay_register_each_isa(benchmark, "sweep/%s/%s", solver->name, clip.scene);
}

static void register_steps(replay_stage *stage, const clab_solver_config *solver,
                           replay_clip clip) {
    replay benchmark = replay_of(stage, solver, clip);
    for (int threads = 1; threads <= MOST_THREADS; threads++) {
        benchmark.options.execution.threads = threads;
        replay_register(&benchmark, "step/%s/%s/threads:%d", solver->name, clip.scene, threads);
    }
}

static bool has_size_limit(const clab_solver *solver) {
    for (size_t i = 0; i < solver->parameter_count; i++)
        if (strcmp(solver->parameters[i].name, "max_points") == 0)
            return true;
    return false;
}

/* An engine's world cannot be restored, which every benchmark here does. */
static void register_solver(replay_stage *stage, const clab_solver_config *solver) {
    static const replay_clip small[] = {{"pyramid:5", 0, 1, 4}};
    if (clab_solver_engine(solver->solver))
        return;
    const bool limited = has_size_limit(solver->solver);
    for (size_t i = 0; i < (limited ? 1 : CLAB_COUNT_OF(stacks)); i++)
        register_preparation(stage, solver, (limited ? small : stacks)[i]);
    for (size_t i = 0; i < (limited ? 1 : CLAB_COUNT_OF(stacks)); i++)
        register_sweeps(stage, solver, (limited ? small : stacks)[i]);
    for (size_t i = 0; i < (limited ? 1 : CLAB_COUNT_OF(whole_steps)); i++)
        register_steps(stage, solver, (limited ? small : whole_steps)[i]);
}

clab_status register_solver_benchmarks(const clab_registry *registry, replay_stage *stage,
                                       clab_error *error) {
    for (size_t i = 0; clab_registry_solver(registry, i); i++) {
        clab_solver_config solver;
        CLAB_TRY(clab_solver_configure(clab_registry_solver(registry, i), NULL, &solver, error));
        if (solver.solver->step)
            register_solver(stage, &solver);
    }
    return CLAB_OK;
}
