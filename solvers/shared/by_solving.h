/* What the solvers share that take a step by freezing it and solving the problem. */
#ifndef CLAB_SHARED_BY_SOLVING_H
#define CLAB_SHARED_BY_SOLVING_H

#include "dynamics/step_problem.h"

#include <contactlab/kit/rigid_parameters.h>
#include <contactlab/vector.h>

/* With a margin each point carries its approach speed. */
static inline clab_solver_needs needs_by_solving(const double *values) {
    return (clab_solver_needs){.rigid = true,
                               .margin = values[MARGIN],
                               .point_carry = values[MARGIN] > 0 ? sizeof(double) : 0};
}

static inline clab_status step_by_solving(clab_step *step, const double *values, double tolerance,
                                          int max_iterations, bool keeps_best, clab_error *error) {
    const clab_step_rule rule = {values[SLOP], values[MAX_PUSH], values[GRAVITY_CORRECTION] != 0,
                                 tolerance,    max_iterations,   keeps_best};
    return clab_step_by_solving(step, &rule, error);
}

#endif
