/* A solver that does little work. A few iterations take every path that many do. */
#ifndef CLAB_TESTS_BRIEF_H
#define CLAB_TESTS_BRIEF_H

#include <contactlab/solver.h>
#include <math.h>
#include <string.h>

/* Lowers each count of iterations, substeps and the like. max_points is a limit, and no work. */
static inline clab_solver_config brief(clab_solver_config config, int most) {
    for (size_t i = 0; i < config.solver->parameter_count; i++) {
        const clab_parameter *parameter = &config.solver->parameters[i];
        if (parameter->type == CLAB_PARAMETER_INTEGER && strcmp(parameter->name, "max_points") != 0)
            config.values[i] = fmax(parameter->minimum, fmin(config.values[i], most));
    }
    return config;
}

#endif
