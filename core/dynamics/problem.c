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

clab_status clab_problem_allocate(clab_problem *problem, size_t dimension, size_t cone_count,
                                  size_t box_count, clab_error *error) {
    const size_t point_count = problem->point_count = cone_count + box_count;
    problem->dimension = dimension;
    problem->cone_count = cone_count;
    CLAB_TRY(CLAB_ALLOCATE(problem->bounds, dimension * box_count, error));
    CLAB_TRY(CLAB_ALLOCATE(problem->q, dimension * point_count, error));
    CLAB_TRY(CLAB_ALLOCATE(problem->warm_impulses, dimension * point_count, error));
    CLAB_TRY(CLAB_ALLOCATE(problem->diagonal, dimension * point_count, error));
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

static clab_status copy_vectors(clab_problem *problem, const clab_problem_def *given, size_t cones,
                                clab_error *error) {
    const size_t dimension = (size_t)given->dimension, equalities = given->equality_count;
    const size_t rows = dimension * cones + equalities;
    CLAB_TRY(clab_problem_allocate(problem, dimension, cones,
                                   (equalities + dimension - 1) / dimension, error));
    problem->equality_count = equalities;
    problem->from_masses = given->from_masses;
    CLAB_TRY(copy_finite(problem->q, given->q, rows, "q", error));
    CLAB_TRY(copy_finite(problem->friction, given->friction, cones, "mu", error));
    CLAB_TRY(copy_finite(problem->warm_impulses, given->warm_impulses, rows, "the warm impulses",
                         error));
    for (size_t i = 0; i < equalities; i++)
        problem->bounds[i] = (clab_row_bounds){-INFINITY, INFINITY};
    for (size_t p = 0; p < cones; p++)
        if (problem->friction[p] < 0)
            return CLAB_FAIL(error, CLAB_INVALID, "the friction of contact %zu is negative", p);
    return CLAB_OK;
}

static clab_status copy_problem(clab_problem *problem, const clab_problem_def *given, size_t cones,
                                clab_error *error) {
    const size_t dimension = (size_t)given->dimension;
    if (given->matrix)
        CLAB_TRY(clab_matrix_copy(&problem->matrix, given->matrix, dimension, cones, error));
    CLAB_TRY(copy_vectors(problem, given, cones, error));
    for (size_t p = 0; given->matrix && p < problem->point_count; p++) {
        const double *own = clab_matrix_own_block(given->matrix, given->dimension, p);
        for (size_t row = 0; row < dimension; row++)
            problem->diagonal[dimension * p + row] = own[(dimension + 1) * row];
    }
    return CLAB_OK;
}

clab_status clab_problem_start(const clab_problem_def *definition, size_t contact_count,
                               clab_problem **problem, clab_error *error) {
    clab_problem *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    const clab_status status = copy_problem(made, definition, contact_count, error);
    if (status == CLAB_OK)
        *problem = made;
    else
        clab_problem_destroy(made);
    return status;
}

clab_status clab_problem_define(const clab_problem_def *definition, clab_problem **problem,
                                clab_error *error) {
    clab_problem_def given = {0};
    memcpy(&given, definition, clab_min_size(definition->size, sizeof given));
    if (given.dimension != 2 && given.dimension != 3)
        return CLAB_FAIL(error, CLAB_INVALID, "the dimension must be 2 or 3, not %d",
                         given.dimension);
    const size_t dimension = (size_t)given.dimension;
    if (!given.matrix || given.equality_count > dimension * given.matrix->point_count)
        return CLAB_FAIL(error, CLAB_INVALID, "a problem needs a matrix with all its rows");
    const size_t boxes = (given.equality_count + dimension - 1) / dimension;
    return clab_problem_start(&given, given.matrix->point_count - boxes, problem, error);
}

clab_status clab_problem_create(const clab_matrix *matrix, const double *q, const double *friction,
                                const double *warm_impulses, clab_problem **problem,
                                clab_error *error) {
    const clab_problem_def given = {sizeof given, 2, matrix, 0, q, friction, warm_impulses, false};
    return clab_problem_define(&given, problem, error);
}

bool clab_problem_is_from_masses(const clab_problem *problem) {
    return problem->from_masses || clab_problem_has_bodies(problem);
}

int clab_problem_dimension(const clab_problem *problem) {
    return (int)problem->dimension;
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
    return CLAB_ALLOCATE(gauge->velocities, clab_problem_rows(problem), error);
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
        clab_matrix_multiply(&problem->matrix.view, problem->dimension, impulses,
                             gauge->velocities);
    for (size_t row = 0; row < clab_problem_rows(problem); row++)
        gauge->velocities[row] += problem->q[row];
}

CLAB_LAW double worst_in(const clab_problem *problem, const double *impulses,
                         const double *velocities, size_t rows) {
    double largest = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        largest = clab_worse(largest, clab_law_residual(&law, clab_block_at(&law, impulses, p),
                                                        clab_block_at(&law, velocities, p)));
    }
    return largest;
}

CLAB_LAW double relative_error_in(const clab_problem *problem, const double *impulses,
                                  const double *velocities, size_t rows) {
    double sum = 0;
    double scale = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        const clab_block q = clab_block_at(&law, problem->q, p);
        sum += clab_law_squared_error(&law, clab_block_at(&law, impulses, p),
                                      clab_block_at(&law, velocities, p));
        scale += q.of[0] * q.of[0] + q.of[1] * q.of[1] + q.of[2] * q.of[2];
    }
    return sqrt(scale > 0 ? sum / scale : sum);
}

void clab_gauge_measure(const clab_gauge *gauge, const clab_problem *problem,
                        clab_iterate *iterate) {
    measure_velocities(gauge, problem, iterate->impulses);
    iterate->residual =
        CLAB_IN_DIMENSION(problem, worst_in, problem, iterate->impulses, gauge->velocities);
    iterate->fclib_error = CLAB_IN_DIMENSION(problem, relative_error_in, problem, iterate->impulses,
                                             gauge->velocities);
}

clab_status clab_problem_velocities(const clab_problem *problem, const double *impulses,
                                    double *velocities, clab_error *error) {
    clab_gauge gauge = {NULL, velocities};
    CLAB_TRY(CLAB_ALLOCATE(gauge.bodies, problem->bodies.view.count, error));
    measure_velocities(&gauge, problem, impulses);
    clab_free(gauge.bodies);
    return CLAB_OK;
}

static clab_status measure_once(const clab_problem *problem, const double *impulses,
                                clab_measure measure, double *value, clab_error *error) {
    clab_gauge gauge = {0};
    clab_iterate iterate = {.impulses = impulses};
    const clab_status status = clab_gauge_create(&gauge, problem, error);
    if (status == CLAB_OK) {
        clab_gauge_measure(&gauge, problem, &iterate);
        *value = clab_iterate_error(&iterate, measure);
    }
    clab_gauge_destroy(&gauge);
    return status;
}

clab_status clab_problem_residual(const clab_problem *problem, const double *impulses,
                                  double *residual, clab_error *error) {
    return measure_once(problem, impulses, CLAB_MEASURE_RESIDUAL, residual, error);
}

clab_status clab_problem_fclib_error(const clab_problem *problem, const double *impulses,
                                     double *fclib_error, clab_error *error) {
    return measure_once(problem, impulses, CLAB_MEASURE_FCLIB_ERROR, fclib_error, error);
}
