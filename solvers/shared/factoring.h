/* The descriptor that the solvers on frozen/linear_step.h share. Each has `solve`, and a table of
 * parameters that starts with the common ones and the tolerance. */
#ifndef CLAB_SHARED_FACTORING_H
#define CLAB_SHARED_FACTORING_H

#include "frozen/linear_step.h"
#include "shared/by_solving.h"

#include <string.h>

enum { TOLERANCE = COMMON_PARAMETER_COUNT, MOST_PARAMETERS = TOLERANCE + 4 };

typedef struct factoring {
    double values[MOST_PARAMETERS];
    bool stepping;
    clab_linear_step step;
} factoring;

static inline clab_status create_factoring(const clab_solver_setup *setup, size_t joint_push,
                                           clab_solver_needs *needs, void **state,
                                           clab_error *error) {
    factoring *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    memcpy(made->values, setup->values, (joint_push + 1) * sizeof *made->values);
    made->stepping = setup->scene != NULL;
    *needs = needs_by_solving(setup->values);
    needs->joint_push = setup->values[joint_push];
    *state = made;
    return CLAB_OK;
}

static inline void destroy_factoring(void *state) {
    clab_linear_step_destroy(&((factoring *)state)->step);
    clab_free(state);
}

static inline clab_status step_factoring(void *state, clab_step *running, clab_error *error) {
    const double *values = ((const factoring *)state)->values;
    return step_by_solving(running, values, values[TOLERANCE], (int)values[ITERATIONS], true,
                           error);
}

/* Gives the operator so many vectors, and points these at them. */
static inline clab_status open_factoring(factoring *self, clab_solve *solve,
                                         double **const *vectors, size_t count, clab_error *error) {
    const clab_sweeping how = {CLAB_RULE_ROWS, 1, self->values[WARM_START] != 0, count};
    CLAB_TRY(clab_linear_step_open(&self->step, solve, how, error));
    for (size_t i = 0; i < count; i++)
        *vectors[i] = clab_operator_vector(&self->step.w, i);
    return CLAB_OK;
}

CLAB_LAW void hold_in(const clab_operator *w, double *held, size_t rows) {
    for (size_t p = 0; p < w->problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(w->problem, rows, p);
        clab_block_put(&law, held, p, clab_law_hold(&law, clab_block_at(&law, w->state, p), NULL));
    }
}

/* Fills `held` with the impulses of the state, each within its cone or box, and returns it. */
static inline double *held_impulses(const clab_operator *w, double *held) {
    CLAB_IN_DIMENSION(w->problem, hold_in, w, held);
    return held;
}

/* `joint_push` must be the last parameter. */
#define FACTORING_DESCRIPTOR(table, create_function, solve_function)                               \
    .interface_version = CLAB_INTERFACE_VERSION, .size = sizeof(clab_solver),                      \
    .parameters = (table), .parameter_count = CLAB_COUNT_OF(table), .create = (create_function),   \
    .destroy = destroy_factoring, .advance = clab_explicit_euler, .step = step_factoring,          \
    .solve = (solve_function),                                                                     \
    .capabilities = CLAB_STOPS_AT_TOLERANCE | CLAB_TAKES_JOINTS | CLAB_TAKES_3D

#endif
