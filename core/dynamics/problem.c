/* Reading a frozen problem, and measuring impulses against it. */
#include "dynamics/problem_internal.h"

#include <math.h>
#include <string.h>

void clab_problem_destroy(clab_problem *problem) {
    if (!problem)
        return;
    clab_free(problem->q);
    clab_free(problem->warm_impulses);
    clab_free(problem->diagonal);
    clab_free(problem->friction);
    clab_free(problem->targets);
    clab_free(problem->bounds);
    clab_free(problem->contacts);
    clab_frozen_joints_destroy(&problem->joints);
    clab_body_store_destroy(&problem->bodies);
    clab_matrix_store_destroy(&problem->matrix);
    clab_free(problem);
}

clab_status clab_problem_allocate(clab_problem *problem, size_t cone_count, size_t box_count,
                                  clab_error *error) {
    const size_t point_count = problem->point_count = cone_count + box_count;
    problem->cone_count = cone_count;
    CLAB_TRY(CLAB_ALLOCATE(problem->bounds, 2 * box_count, error));
    CLAB_TRY(CLAB_ALLOCATE(problem->q, 2 * point_count, error));
    CLAB_TRY(CLAB_ALLOCATE(problem->warm_impulses, 2 * point_count, error));
    CLAB_TRY(CLAB_ALLOCATE(problem->diagonal, 2 * point_count, error));
    CLAB_TRY(CLAB_ALLOCATE(problem->friction, point_count, error));
    return CLAB_ALLOCATE(problem->targets, point_count, error);
}

void clab_problem_take_joint_laws(clab_problem *problem) {
    problem->equality_count = problem->joints.equality_count;
    for (size_t i = 0; i < problem->joints.row_count; i++) {
        problem->bounds[i] = problem->joints.rows[i].bounds;
        problem->diagonal[2 * problem->cone_count + i] = problem->joints.rows[i].diagonal;
    }
}

static clab_status copy_finite(double *copy, const double *values, size_t count, const char *name,
                               clab_error *error) {
    for (size_t i = 0; values && i < count; i++) {
        if (!isfinite(values[i]))
            return CLAB_FAIL(error, CLAB_INVALID, "entry %zu of %s is not finite", i, name);
        copy[i] = values[i];
    }
    return CLAB_OK;
}

static clab_status copy_problem(clab_problem *problem, const clab_matrix *matrix, const double *q,
                                const double *friction, const double *warm, clab_error *error) {
    const size_t points = matrix->point_count;
    const size_t cones = points - (problem->equality_count + 1) / 2;
    const size_t rows = 2 * cones + problem->equality_count;
    CLAB_TRY(clab_matrix_copy(&problem->matrix, matrix, cones, error));
    CLAB_TRY(clab_problem_allocate(problem, cones, points - cones, error));
    CLAB_TRY(copy_finite(problem->q, q, rows, "q", error));
    CLAB_TRY(copy_finite(problem->friction, friction, cones, "mu", error));
    CLAB_TRY(copy_finite(problem->warm_impulses, warm, rows, "the warm impulses", error));
    for (size_t i = 0; i < problem->equality_count; i++)
        problem->bounds[i] = (clab_row_bounds){-INFINITY, INFINITY};
    for (size_t p = 0; p < points; p++) {
        if (problem->friction[p] < 0)
            return CLAB_FAIL(error, CLAB_INVALID, "the friction of contact %zu is negative", p);
        problem->diagonal[2 * p] = clab_matrix_diagonal(matrix, p)[0];
        problem->diagonal[2 * p + 1] = clab_matrix_diagonal(matrix, p)[3];
    }
    return CLAB_OK;
}

clab_status clab_problem_create_mixed(const clab_matrix *matrix, size_t equality_count,
                                      const double *q, const double *friction,
                                      const double *warm_impulses, clab_problem **problem,
                                      clab_error *error) {
    clab_problem *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    made->equality_count = equality_count;
    const clab_status status = copy_problem(made, matrix, q, friction, warm_impulses, error);
    if (status == CLAB_OK)
        *problem = made;
    else
        clab_problem_destroy(made);
    return status;
}

clab_status clab_problem_create(const clab_matrix *matrix, const double *q, const double *friction,
                                const double *warm_impulses, clab_problem **problem,
                                clab_error *error) {
    return clab_problem_create_mixed(matrix, 0, q, friction, warm_impulses, problem, error);
}

size_t clab_problem_contact_point_count(const clab_problem *problem) {
    return problem->cone_count;
}

const double *clab_problem_bounds(const clab_problem *problem) {
    _Static_assert(sizeof *problem->bounds == 2 * sizeof(double), "two numbers for each row");
    return (const double *)problem->bounds;
}

size_t clab_problem_point_count(const clab_problem *problem) {
    return problem->point_count;
}

const double *clab_problem_q(const clab_problem *problem) {
    return problem->q;
}

const double *clab_problem_friction(const clab_problem *problem) {
    return problem->friction;
}

const double *clab_problem_warm_impulses(const clab_problem *problem) {
    return problem->warm_impulses;
}

clab_status clab_gauge_create(clab_gauge *gauge, const clab_problem *problem, clab_error *error) {
    CLAB_TRY(CLAB_ALLOCATE(gauge->bodies, problem->bodies.view.count, error));
    return CLAB_ALLOCATE(gauge->velocities, 2 * problem->point_count, error);
}

void clab_gauge_destroy(clab_gauge *gauge) {
    clab_free(gauge->bodies);
    clab_free(gauge->velocities);
}

static void multiply_by_factors(const clab_gauge *gauge, const clab_problem *problem,
                                const double *impulses) {
    const clab_contact *end = problem->contacts + problem->contact_count;
    memset(gauge->bodies, 0, problem->bodies.view.count * sizeof *gauge->bodies);
    for (const clab_contact *contact = problem->contacts; contact < end; contact++)
        for (int k = 0; k < contact->point_count; k++, impulses += 2)
            clab_contact_apply(contact, k, impulses, &problem->bodies.view, gauge->bodies);
    const clab_frozen_joints *joints = &problem->joints;
    clab_frozen_joints_apply(joints, impulses, &problem->bodies.view, gauge->bodies);
    double *velocity = gauge->velocities;
    for (const clab_contact *contact = problem->contacts; contact < end; contact++)
        for (int k = 0; k < contact->point_count; k++, velocity += 2)
            clab_contact_velocity(contact, k, gauge->bodies, velocity);
    for (size_t i = 0; i < joints->row_count; i++)
        velocity[i] = clab_joint_row_velocity(&joints->rows[i].jacobian, gauge->bodies) +
                      joints->rows[i].compliance * impulses[i];
}

static void measure_velocities(const clab_gauge *gauge, const clab_problem *problem,
                               const double *impulses) {
    if (clab_problem_has_bodies(problem))
        multiply_by_factors(gauge, problem, impulses);
    else
        clab_matrix_multiply(&problem->matrix.view, impulses, gauge->velocities);
    for (size_t row = 0; row < 2 * problem->point_count; row++)
        gauge->velocities[row] += problem->q[row];
}

double clab_gauge_residual(const clab_gauge *gauge, const clab_problem *problem,
                           const double *impulses) {
    measure_velocities(gauge, problem, impulses);
    double largest = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, p);
        largest = clab_worse(largest,
                             clab_law_residual(&law, impulses + 2 * p, gauge->velocities + 2 * p));
    }
    return largest;
}

clab_status clab_problem_velocities(const clab_problem *problem, const double *impulses,
                                    double *velocities, clab_error *error) {
    clab_gauge gauge = {NULL, velocities};
    CLAB_TRY(CLAB_ALLOCATE(gauge.bodies, problem->bodies.view.count, error));
    measure_velocities(&gauge, problem, impulses);
    clab_free(gauge.bodies);
    return CLAB_OK;
}

clab_status clab_problem_residual(const clab_problem *problem, const double *impulses,
                                  double *residual, clab_error *error) {
    clab_gauge gauge = {0};
    const clab_status status = clab_gauge_create(&gauge, problem, error);
    if (status == CLAB_OK)
        *residual = clab_gauge_residual(&gauge, problem, impulses);
    clab_gauge_destroy(&gauge);
    return status;
}

static double relative_error(const clab_problem *problem, const double *impulses,
                             const double *velocities) {
    double sum = 0;
    double scale = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, p);
        sum += clab_law_squared_error(&law, impulses + 2 * p, velocities + 2 * p);
        scale +=
            problem->q[2 * p] * problem->q[2 * p] + problem->q[2 * p + 1] * problem->q[2 * p + 1];
    }
    return sqrt(scale > 0 ? sum / scale : sum);
}

clab_status clab_problem_fclib_error(const clab_problem *problem, const double *impulses,
                                     double *fclib_error, clab_error *error) {
    clab_gauge gauge = {0};
    const clab_status status = clab_gauge_create(&gauge, problem, error);
    if (status == CLAB_OK) {
        measure_velocities(&gauge, problem, impulses);
        *fclib_error = relative_error(problem, impulses, gauge.velocities);
    }
    clab_gauge_destroy(&gauge);
    return status;
}
