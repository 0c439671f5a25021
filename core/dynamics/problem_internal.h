/* The inside of a frozen problem. */
#ifndef CLAB_DYNAMICS_PROBLEM_INTERNAL_H
#define CLAB_DYNAMICS_PROBLEM_INTERNAL_H

#include "dynamics/body_store.h"
#include "dynamics/frozen_joints.h"
#include "dynamics/matrix.h"

#include <contactlab/problem.h>

struct clab_problem {
    size_t point_count;                   /* its blocks of two rows */
    size_t cone_count;                    /* the first of them, which are contact points */
    size_t equality_count;                /* the last rows, but for a blank one if they are odd */
    double *q, *warm_impulses, *diagonal; /* two for each point */
    double *friction, *targets;           /* one for each point */
    clab_row_bounds *bounds;              /* of each row after the cones' */

    clab_matrix_store matrix; /* W, if the problem has no bodies */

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

static inline clab_block_law clab_problem_law(const clab_problem *problem, size_t point) {
    const bool boxed = point >= problem->cone_count;
    return (clab_block_law){problem->diagonal + 2 * point, problem->friction[point],
                            boxed ? problem->bounds + 2 * (point - problem->cone_count) : NULL};
}

/* Gives a zeroed problem its arrays by point. */
clab_status clab_problem_allocate(clab_problem *problem, size_t cone_count, size_t box_count,
                                  clab_error *error);

/* Sets the bounds and the diagonal of the joints' rows from `joints`. */
void clab_problem_take_joint_laws(clab_problem *problem);

/* What a block of a limit or a motor has as a contact of FCLIB's mixed form: its friction, and the
 * impulse at which its first row is held. */
typedef struct clab_stand_in {
    double friction, held;
} clab_stand_in;

clab_stand_in clab_problem_stand_in(const clab_problem *problem, size_t point);

/* Takes a problem that has both a matrix and factors, whose indices are in range. Checks that the
 * kernels can run on the factors and that they give the same problem, and sets the diagonal from
 * them. */
clab_status clab_validate_factors(clab_problem *problem, clab_error *error);

/* Has a running solver iterate on a problem. It must not ask for
 * clab_solve_stores. */
clab_status clab_problem_solve_with(const clab_problem *problem, const clab_solver *solver,
                                    void *state, const clab_solve_options *options,
                                    double *impulses, clab_error *error);

/* The memory that measuring takes, so that a loop allocates it once. Start as zeros. */
typedef struct clab_gauge {
    clab_velocity *bodies;
    double *velocities; /* W r + q of the impulses last measured */
} clab_gauge;

clab_status clab_gauge_create(clab_gauge *gauge, const clab_problem *problem, clab_error *error);
void clab_gauge_destroy(clab_gauge *gauge);
double clab_gauge_residual(const clab_gauge *gauge, const clab_problem *problem,
                           const double *impulses);

#endif
