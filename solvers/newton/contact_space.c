/* W as a matrix. A state is just the impulses, and a Newton step solves (I + G W) dr = c, with G
 * the gains and c the offsets of the laws. */
#include "newton/space.h"

static void evaluate(const clab_space *space, double *state, double *velocities) {
    const clab_problem *problem = space->problem;
    clab_matrix_multiply(&problem->matrix.view, state, velocities);
    for (size_t row = 0; row < space->state_size; row++)
        velocities[row] += problem->q[row];
}

static void sweep(const clab_space *space, double *state) {
    const clab_matrix *matrix = &space->problem->matrix.view;
    const clab_sweep_rule *rules = space->points;
    for (size_t p = 0; p < matrix->point_count; p++) {
        double velocity[2] = {space->problem->q[2 * p], space->problem->q[2 * p + 1]};
        for (size_t k = matrix->first_block[p]; k < matrix->first_block[p + 1]; k++) {
            const double *block = matrix->blocks + 4 * k;
            const double *impulse = state + 2 * (size_t)matrix->columns[k];
            velocity[0] += block[0] * impulse[0] + block[1] * impulse[1];
            velocity[1] += block[2] * impulse[0] + block[3] * impulse[1];
        }
        double change[2];
        clab_relax_block(&rules[p], velocity, state + 2 * p, change);
    }
}

/* The change at an open point is known, so its column goes to the right-hand side. */
static void add_row(const clab_matrix *matrix, const clab_linear_law *laws, size_t row,
                    clab_sparse_system *system) {
    const size_t point = row / 2;
    const double *gain = laws[point].gain[row % 2];
    clab_sparse_add(system, row, row, 1);
    system->vector[row] = laws[point].offset[row % 2];
    if (clab_law_is_open(&laws[point]))
        return;
    for (size_t k = matrix->first_block[point]; k < matrix->first_block[point + 1]; k++) {
        const double *block = matrix->blocks + 4 * k;
        const size_t other = (size_t)matrix->columns[k];
        for (size_t axis = 0; axis < 2; axis++) {
            const double entry = gain[0] * block[axis] + gain[1] * block[2 + axis];
            if (clab_law_is_open(&laws[other]))
                system->vector[row] -= entry * laws[other].offset[axis];
            else
                clab_sparse_add(system, row, 2 * other + axis, entry);
        }
    }
}

static clab_status solve_laws(const clab_space *space, const clab_linear_law *laws,
                              clab_sparse_system *system, double *impulses, clab_error *error) {
    const clab_matrix *matrix = &space->problem->matrix.view;
    const size_t rows = space->state_size;
    CLAB_TRY(clab_sparse_begin(system, rows, rows + 4 * matrix->first_block[rows / 2], error));
    for (size_t row = 0; row < rows; row++)
        add_row(matrix, laws, row, system);
    CLAB_TRY(clab_sparse_solve(system, error));
    for (size_t row = 0; row < rows; row++)
        impulses[row] += system->vector[row];
    return CLAB_OK;
}

clab_status clab_open_contact_space(clab_space *space, const clab_problem *problem,
                                    clab_error *error) {
    clab_sweep_rule *rules = NULL;
    CLAB_TRY(CLAB_ALLOCATE(rules, problem->point_count, error));
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, p);
        rules[p] = clab_law_sweep_rule(&law, clab_matrix_diagonal(&problem->matrix.view, p)[2]);
    }
    *space = (clab_space){problem, 2 * problem->point_count, rules, evaluate, sweep, solve_laws};
    return CLAB_OK;
}
