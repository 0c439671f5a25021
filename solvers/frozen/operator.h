/* What every solver does with the W of a frozen problem: multiply by it, and sweep over it. It is
 * in double and on one thread, in 2D and 3D, and W may be a matrix or J M^-1 J^T.
 *
 * A point's level is above those of all earlier points that it is coupled with. The points of a
 * level are then independent, and sweeping level by level gives the iterates of sweeping the points
 * in their own order. Each level is cut into slices, with a point in each vector lane. */
#ifndef CLAB_FROZEN_OPERATOR_H
#define CLAB_FROZEN_OPERATOR_H

#include "dynamics/jacobian.h"
#include "dynamics/problem_internal.h"

/* How a sweep solves a contact. Joints go row by row under both. */
typedef enum clab_rule {
    CLAB_RULE_COUPLED, /* its rows together. In 3D the direction of a slide takes one step */
    CLAB_RULE_ROWS     /* the normal row and then the tangent ones, over-relaxed by omega */
} clab_rule;

typedef struct clab_sweeping {
    clab_rule rule;
    double omega;
    bool warm;      /* it starts from the problem's warm impulses */
    size_t vectors; /* of the solver's own */
} clab_sweeping;

typedef struct clab_slice_points {
    int32_t count, points[CLAB_MAX_LANES / 2];
} clab_slice_points;

/* Start as zeros. It may be opened on one problem after another, and then keeps its memory. */
typedef struct clab_operator {
    clab_solve *solve;
    const clab_problem *problem;
    clab_sweeping how;
    const struct clab_operator_kernel *kernel;
    bool factored;
    clab_jacobian jacobian; /* if so */

    /* A state starts with the impulses. If W is factored, M^-1 J^T of them follows from `bodies`
     * on, which is linear in them, so that states can be added and scaled. */
    size_t rows, bodies, state_size;
    double *state;
    double *weights; /* of each row: see clab_law_weight */
    double work;     /* of a sweep, in products of two blocks */

    /* Of the conjugate sweeps. */
    double *before, *direction, *metric;
    double last_size, beta, fresh;

    clab_slice_points *points;
    void *slices;
    size_t slice_count;
    int32_t *levels;
    double *vectors;
    unsigned char *memory;
} clab_operator;

typedef struct clab_operator_kernel {
    size_t lanes, slice_bytes;
    void (*prepare)(const clab_operator *self);

    /* Makes the rest of a state agree with its impulses, and gives W r + q; or W r, without `q`. */
    void (*multiply)(const clab_operator *self, double *state, const double *q, double *velocities);

    /* Gauss-Seidel on the operator's state. */
    void (*sweep)(const clab_operator *self);

    /* Each point at once, as if it had these velocities. W must be a matrix. */
    void (*relax)(const clab_operator *self, const double *velocities);

    /* A sweep of nncg.c, which first moves the state along its direction. */
    void (*accelerate)(clab_operator *self);
} clab_operator_kernel;

clab_status clab_operator_open(clab_operator *self, clab_solve *solve, clab_sweeping how,
                               clab_error *error);
void clab_operator_destroy(clab_operator *self);

/* One of the solver's own, as long as a state, and zeros at first. */
static inline double *clab_operator_vector(const clab_operator *self, size_t index) {
    return self->vectors + index * self->state_size;
}

/* The next conjugate sweep is a plain one. */
void clab_operator_forget_direction(clab_operator *self);

/* Shows these impulses, off the clock, and says whether to iterate again. */
bool clab_operator_continue(const clab_operator *self, const double *impulses);

/* Opens an operator, runs the loop and destroys it. Without a loop it sweeps. */
typedef void clab_operator_loop(clab_operator *self, const double *values);
clab_status clab_operator_solve(clab_solve *solve, clab_sweeping how, clab_operator_loop *loop,
                                const double *values, clab_error *error);

/* A matrix hides the bodies. A row of k blocks has k + 1 points at its two bodies, so this is the
 * mean of their counts. Twice the diagonal blocks, each times this, exceed W. */
static inline double clab_split_count(const clab_operator *self, size_t point) {
    const size_t *first = self->problem->matrix.first_block + point;
    return 0.5 * (double)(first[1] - first[0] + 1);
}

#endif
