#include "exercise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 3 };

static const char HEAP[] =
    "bodies:\n"
    "- {type: static, position: [0, -1], shapes: [{box: [20, 2]}]}\n"
    "- {type: kinematic, position: [-1, 0.6], velocity: [0.1, 0], shapes: [{box: [1, 1]}]}\n"
    "- {position: [0, 0.49], shapes: [{box: [1, 1]}, {circle: 0.3, offset: [0.6, -0.2]}]}\n"
    "- {position: [0, 1.48], velocity: [0, -2], shapes: [{circle: 0.5, restitution: 0.5}]}\n"
    "- {position: [1.2, -0.01], shapes: [{polygon: [[-0.5, 0], [0.5, 0], [0, 1]]}]}\n";

static const char LINKAGE[] =
    "bodies:\n"
    "- {type: static, shapes: [{chain: [[5, 0], [0, 0], [-5, 0]]}]}\n"
    "- {position: [0, 0.24], shapes: [{capsule: [[-0.5, 0], [0.5, 0]], radius: 0.25}]}\n"
    "- {position: [0, 2], velocity: [1, 0], shapes: [{box: [1, 1], radius: 0.1}]}\n"
    "- {position: [2, 2], shapes: [{circle: 0.5}]}\n"
    "joints:\n"
    "- {type: revolute, a: 1, b: 2, anchor: [0, 1], limits: [0, 1], motor: {speed: 1, max: 5}}\n"
    "- {type: wheel, a: 2, b: 3, anchor: [2, 2], axis: [0, 1], spring: {hertz: 4, damping: 1}}\n"
    "- {type: distance, a: 0, b: 3, anchor_a: [2, 4], anchor_b: [0, 0], length: 2}\n";

clab_solver_config exercise_some_solver(size_t choice) {
    size_t count = 1;
    while (clab_registry_solver(fuzz_registry(), count))
        count++;
    clab_solver_config config;
    REQUIRE(clab_solver_configure(clab_registry_solver(fuzz_registry(), choice % count), NULL,
                                  &config, NULL) == CLAB_OK);
    return brief(config, EXERCISE_ITERATIONS);
}

static const scenario *open_once(scenario *kept, const char *name, const char *text) {
    if (!kept->scene) {
        fuzz_write(name, text, strlen(text));
        REQUIRE(scenario_open(name, 1, kept, NULL) == CLAB_OK);
    }
    return kept;
}

const scenario *exercise_heap(void) {
    static scenario heap;
    return open_once(&heap, "heap.yaml", HEAP);
}

const scenario *exercise_linkage(void) {
    static scenario linkage;
    return open_once(&linkage, "linkage.yaml", LINKAGE);
}

static void require_finite(const clab_bodies *bodies) {
    for (size_t i = 0; i < bodies->count; i++)
        REQUIRE(isfinite(bodies->x[i] + bodies->y[i] + bodies->angle[i] + bodies->vx[i] +
                         bodies->vy[i] + bodies->omega[i]));
}

void exercise_world(const scenario *source, clab_world *world) {
    clab_world_audit(world, true);
    for (int step = 0; step < STEPS; step++) {
        if (scenario_apply_loads(source, world, EXERCISE_DT, NULL) != CLAB_OK)
            return;
        const clab_status status = clab_world_step(world, EXERCISE_DT, NULL);
        REQUIRE(status != CLAB_INCONSISTENT);
        if (status != CLAB_OK)
            return;
        require_finite(clab_world_bodies(world));
        double residual = 0;
        const clab_contacts *contacts = NULL;
        (void)clab_world_residual(world, &residual, NULL, NULL);
        (void)clab_world_contacts(world, &contacts, NULL);
        const clab_joint_rows *joints = NULL;
        (void)clab_world_joints(world, &joints, NULL);
    }
}

void exercise_scene(const scenario *source, const clab_solver_config *solver,
                    const clab_world_options *options) {
    clab_world *world = NULL;
    if (clab_world_create(source->scene, solver, options, &world, NULL) == CLAB_OK)
        exercise_world(source, world);
    clab_world_destroy(world);
}

void exercise_problem(const clab_problem *problem, const clab_solver_config *solver,
                      clab_precision precision) {
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.execution.precision = precision;
    options.max_iterations = EXERCISE_ITERATIONS;
    double *impulses =
        calloc((size_t)clab_problem_dimension(problem) * clab_problem_point_count(problem),
               sizeof *impulses);
    REQUIRE(impulses);
    clab_solve_result result;
    if (clab_problem_solve(problem, solver, &options, impulses, &result, NULL) == CLAB_OK) {
        double measure = 0;
        REQUIRE(clab_problem_residual(problem, impulses, &measure, NULL) == CLAB_OK);
        REQUIRE(result.converged == (measure <= options.tolerance));
        REQUIRE(clab_problem_fclib_error(problem, impulses, &measure, NULL) == CLAB_OK);
    }
    free(impulses);
}
