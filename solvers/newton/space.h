/* What the newton solver does with W, in the two forms that W comes in: as a matrix over the
 * contacts, or as J M^-1 J^T over the bodies.
 *
 * A state is a vector that starts with the impulses. Whatever a space keeps after them is linear
 * in the impulses, so that states can be added and scaled. */
#ifndef CLAB_NEWTON_SPACE_H
#define CLAB_NEWTON_SPACE_H

#include "dynamics/problem_internal.h"
#include "newton/sparse_system.h"

/* A point's law, made linear. A Newton step changes its impulse by offset - gain dv, where dv is
 * the change of its velocity. */
typedef struct clab_linear_law {
    double offset[2];
    double gain[2][2];
} clab_linear_law;

static inline bool clab_law_is_open(const clab_linear_law *law) {
    return law->gain[0][0] == 0;
}

/* The step of a point's rows in a sweep. */
typedef struct clab_point_rule {
    double inverse[2]; /* 1 / Wnn and 1 / Wtt */
    double coupling;   /* Wtn */
    double friction;
} clab_point_rule;

static inline clab_point_rule clab_point_rule_of(const clab_problem *problem, size_t point,
                                                 double coupling) {
    const double *diagonal = problem->diagonal + 2 * point;
    return (clab_point_rule){
        {1 / diagonal[0], 1 / clab_row_scale(diagonal, 1)}, coupling, problem->friction[point]};
}

static inline double clab_clamp_size(double value, double bound) {
    const double below = value < bound ? value : bound;
    return below > -bound ? below : -bound;
}

/* Projected Gauss-Seidel on a point's normal row and then its tangent row. */
static inline void clab_relax_point(const clab_point_rule *rule, const double velocity[2],
                                    double impulse[2], double change[2]) {
    const double trial = impulse[0] - rule->inverse[0] * velocity[0];
    const double normal = (trial + __builtin_fabs(trial)) / 2; /* max(0, trial), with no branch */
    change[0] = normal - impulse[0];
    const double slip = velocity[1] + rule->coupling * change[0];
    const double tangent =
        clab_clamp_size(impulse[1] - rule->inverse[1] * slip, rule->friction * normal);
    change[1] = tangent - impulse[1];
    impulse[0] = normal;
    impulse[1] = tangent;
}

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
