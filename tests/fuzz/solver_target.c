/* The input's first line is a solver's spec. */
#include "base/plain_text.h"
#include "exercise.h"

#include <string.h>

static void require_same_when_written(const clab_solver_config *config) {
    plain_text spec;
    clab_solver_config again;
    REQUIRE(clab_solver_spec(config, spec.text, sizeof spec.text) == strlen(spec.text));
    REQUIRE(clab_registry_find_solver(fuzz_registry(), spec.text, &again, NULL) == CLAB_OK);
    for (size_t i = 0; i < config->solver->parameter_count; i++) {
        const clab_parameter *parameter = &config->solver->parameters[i];
        REQUIRE(again.values[i] == config->values[i]);
        if (parameter->type == CLAB_PARAMETER_REAL || parameter->type == CLAB_PARAMETER_INTEGER)
            REQUIRE(again.values[i] >= parameter->minimum && again.values[i] <= parameter->maximum);
    }
}

static const clab_problem *frozen_heap(void) {
    static clab_problem *problem;
    if (!problem) {
        const clab_solver_config solver = exercise_some_solver(0);
        clab_world *world = NULL;
        REQUIRE(clab_world_create(exercise_heap()->scene, &solver, NULL, &world, NULL) == CLAB_OK);
        REQUIRE(clab_world_freeze(world, EXERCISE_DT, false, &problem, NULL) == CLAB_OK);
        clab_world_destroy(world);
    }
    return problem;
}

clab_status fuzz_solver(char *text, size_t size, clab_error *error) {
    text[strcspn(text, "\n")] = '\0';
    clab_solver_config config;
    CLAB_TRY(clab_registry_find_solver(fuzz_registry(), text, &config, error));
    require_same_when_written(&config);
    config = brief(config, EXERCISE_ITERATIONS);
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.execution.precision = size % 2 ? CLAB_F64 : CLAB_F32;
    exercise_scene(exercise_heap(), &config, &options);
    exercise_problem(frozen_heap(), &config, options.execution.precision);
    return CLAB_OK;
}
