#include "frozen/linear_step.h"

#include "support/variant.h"

CLAB_DECLARE_VARIANTS(clab_step_kernel, clab_equations);

clab_status clab_linear_step_open(clab_linear_step *self, clab_solve *solve, clab_sweeping how,
                                  clab_error *error) {
    static const clab_step_kernel *const kernels[] = CLAB_VARIANTS(clab_equations);
    const clab_problem *problem = clab_solve_problem(solve);
    self->kernel =
        kernels[clab_vector_variant(&(clab_execution){1, CLAB_F64, clab_solve_isa(solve)})];
    CLAB_TRY(clab_operator_open(&self->w, solve, how, error));
    self->weights = self->w.weights;
    CLAB_TRY(CLAB_RESERVE(self->slopes, problem->point_count, error));
    if (!self->w.factored)
        return clab_lu_open(&self->lu, problem->dimension, problem->point_count,
                            clab_solve_isa(solve), error);
    CLAB_TRY(CLAB_RESERVE(self->gains, problem->point_count, error));
    return clab_lu_open(&self->lu, CLAB_FREEDOMS, problem->bodies.view.count, clab_solve_isa(solve),
                        error);
}

void clab_linear_step_destroy(clab_linear_step *self) {
    clab_operator_destroy(&self->w);
    clab_lu_destroy(&self->lu);
    clab_free(self->slopes);
    clab_free(self->gains);
}

clab_status clab_linear_step_pose(clab_linear_step *self, double damping, clab_error *error) {
    const clab_problem *problem = self->w.problem;
    const size_t most = self->w.factored
                            ? self->lu.count + (CLAB_MOST_SIDES - 1) * self->w.jacobian.side_count
                            : problem->matrix.first_block[problem->point_count];
    CLAB_TRY(CLAB_RESERVE(self->lu.entries, most, error));
    self->lu.entry_count = 0;
    self->kernel->pose(self, damping);
    return clab_lu_analyse(&self->lu, error);
}
