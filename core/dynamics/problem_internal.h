/* The inside of a frozen problem. */
#ifndef CLAB_DYNAMICS_PROBLEM_INTERNAL_H
#define CLAB_DYNAMICS_PROBLEM_INTERNAL_H

#include "dynamics/body_store.h"
#include "dynamics/frozen_joints.h"
#include "dynamics/matrix.h"

#include <contactlab/problem.h>

struct clab_problem {
    size_t dimension;
    size_t point_count;                   /* its blocks, of that many rows */
    size_t cone_count;                    /* the first of them, which are contact points */
    size_t equality_count;                /* the last rows, but for blank ones that fill a block */
    double *q, *warm_impulses, *diagonal; /* one for each row */
    double *friction, *targets;           /* one for each point */
    clab_row_bounds *bounds;              /* of each row after the cones' */

    clab_matrix_store matrix; /* W, if the problem has no bodies */
    bool from_masses;         /* and yet that is known to be J M^-1 J^T */

    /* Or else W = J M^-1 J^T, by its factors. The velocities are those before any impulse. */
    clab_body_store bodies;
    clab_contact *contacts; /* by colour, then by shapes; the points follow this order */
    size_t contact_count;
    clab_frozen_joints joints;
    double dt;
    uint64_t step;
};

static inline bool clab_problem_has_bodies(const clab_problem *problem) {
    return problem->contacts != NULL;
}

static inline bool clab_problem_has_joints(const clab_problem *problem) {
    return problem->cone_count < problem->point_count;
}

static inline size_t clab_problem_rows(const clab_problem *problem) {
    return problem->dimension * problem->point_count;
}

/* `rows` is the dimension, as a constant where that pays. */
CLAB_LAW clab_block_law clab_problem_law(const clab_problem *problem, size_t rows, size_t point) {
    const bool boxed = point >= problem->cone_count;
    return (clab_block_law){rows, problem->diagonal + rows * point, problem->friction[point],
                            boxed ? problem->bounds + rows * (point - problem->cone_count) : NULL};
}

/* Calls a CLAB_LAW function whose last argument is the dimension, with that as a constant. */
#define CLAB_IN_DIMENSION(problem, function, ...)                                                  \
    ((problem)->dimension == 3 ? function(__VA_ARGS__, 3) : function(__VA_ARGS__, 2))

/* What a row of a problem with bodies has on the diagonal of W besides J M^-1 J^T. */
static inline double clab_problem_compliance(const clab_problem *problem, size_t row) {
    const size_t first = 2 * problem->cone_count;
    return row < first ? 0 : problem->joints.rows[row - first].compliance;
}

/* Gives a zeroed problem its arrays by point. */
clab_status clab_problem_allocate(clab_problem *problem, size_t dimension, size_t cone_count,
                                  size_t box_count, clab_error *error);

/* Sets the bounds and the diagonal of the joints' rows from `joints`. */
void clab_problem_take_joint_laws(clab_problem *problem);

/* What a block of a limit or a motor has as a contact of FCLIB's mixed form: its friction, and the
 * impulse at which its first row is held. */
typedef struct clab_stand_in {
    double friction, held;
} clab_stand_in;

clab_stand_in clab_problem_stand_in(const clab_problem *problem, size_t point);

/* Takes a problem with factors, whose indices are in range. Checks that the kernels can run on them
 * and that they give its q, and its matrix if it has one, and sets the diagonal from
 * them. */
clab_status clab_validate_factors(clab_problem *problem, clab_error *error);

/* Has a world's solver iterate on a problem, on the world's threads. It must not ask for
 * clab_solve_stores. With `keeps_best`, an unfinished solve gives the last iterate that was clearly
 * the best: where there is no solution, impulses may grow without bound. */
clab_status clab_problem_solve_in(clab_world *world, const clab_problem *problem,
                                  const clab_solve_options *options, bool keeps_best,
                                  double *impulses, clab_error *error);

/* For the library's own solvers. */
clab_isa clab_solve_isa(const clab_solve *solve);
struct clab_team *clab_solve_team(const clab_solve *solve);

/* FCLIB's error sums over the points, where the residual is a maximum. After this, a residual under
 * `tolerance` ends the solve only with such an error too, or after some hundred more iterations. */
void clab_solve_demand_both(clab_solve *solve, double tolerance);

/* The memory that measuring takes, so that a loop allocates it once. Start as zeros. */
typedef struct clab_gauge {
    clab_velocity *bodies;
    double *velocities; /* W r + q of the impulses last measured */
} clab_gauge;

clab_status clab_gauge_create(clab_gauge *gauge, const clab_problem *problem, clab_error *error);
void clab_gauge_destroy(clab_gauge *gauge);

/* Sets the iterate's residual and fclib_error from its impulses. */
void clab_gauge_measure(const clab_gauge *gauge, const clab_problem *problem,
                        clab_iterate *iterate);

#endif
