/* What the newton solver does with W, in the two forms that W comes in: as a matrix over the
 * contacts, or as J M^-1 J^T over the bodies.
 *
 * A state is a vector that starts with the impulses. Whatever a space keeps after them is linear
 * in the impulses, so that states can be added and scaled. */
#ifndef CLAB_NEWTON_SPACE_H
#define CLAB_NEWTON_SPACE_H

#include "dynamics/problem_internal.h"
#include "newton/sparse_system.h"

typedef struct clab_space clab_space;

struct clab_space {
    const clab_problem *problem;
    size_t state_size;
    void *points; /* the space's own data, which clab_free releases */

    /* Makes the rest of the state agree with its impulses, and gives W r + q. */
    void (*evaluate)(const clab_space *space, double *state, double *velocities);
    void (*sweep)(const clab_space *space, double *state);

    /* Adds to the impulses the change that obeys every point's linear law. */
    clab_status (*solve_laws)(const clab_space *space, const clab_linear_law *laws,
                              clab_sparse_system *system, double *impulses, clab_error *error);
};

clab_status clab_open_contact_space(clab_space *space, const clab_problem *problem,
                                    clab_error *error);
clab_status clab_open_body_space(clab_space *space, const clab_problem *problem, clab_error *error);

#endif
