/* The inside of a frozen problem. */
#ifndef CLAB_DYNAMICS_PROBLEM_INTERNAL_H
#define CLAB_DYNAMICS_PROBLEM_INTERNAL_H

#include "dynamics/body_store.h"
#include "dynamics/contact.h"
#include "dynamics/matrix.h"

#include <contactlab/problem.h>

struct clab_problem {
    size_t point_count;
    double *q, *warm_impulses, *diagonal; /* two for each point */
    double *friction, *targets;           /* one for each point */

    clab_matrix_store matrix; /* W, if the problem has no bodies */

    /* Or else W = J M^-1 J^T, by its factors. The velocities are those before any impulse. */
    clab_body_store bodies;
    clab_contact *contacts; /* by colour, then by shapes; the points follow this order */
    size_t contact_count;
    double dt;
    uint64_t step;
};

static inline bool clab_problem_has_bodies(const clab_problem *problem) {
    return problem->contacts != NULL;
}

/* Gives a zeroed problem its arrays by point. */
clab_status clab_problem_allocate(clab_problem *problem, size_t point_count, clab_error *error);

/* Takes a problem that has both a matrix and factors, whose indices are in range. Checks that the
 * kernels can run on the factors and that they give the same problem, and sets the diagonal from
 * them. */
clab_status clab_validate_factors(clab_problem *problem, clab_error *error);

/* Has a running solver iterate on a problem. It must not ask for
 * clab_solve_system. */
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
