/* The linear equations that newton, admm and convex share. With P the slope of each point's
 * projection, d the weights of the rows, and a damping sigma > 0, they are
 *
 *     (I - P + sigma P + P W / d) dr = c
 *
 * An open point has P = 0, and so drops out. Where W is a matrix, the unknowns are the closed
 * points. Where it is J M^-1 J^T they are the bodies' velocities, which is smaller and far sparser:
 *
 *     (M + J^T G J) du = J^T B c,    dr = B c - G J du
 *
 * Here B is the inverse of all that stays local, I - P + sigma P and a joint's compliance, and
 * G = B P / d. */
#ifndef CLAB_FROZEN_LINEAR_STEP_H
#define CLAB_FROZEN_LINEAR_STEP_H

#include "frozen/block_lu.h"
#include "frozen/operator.h"

/* B and G of a point with bodies. */
typedef struct clab_gains {
    double b[2][2], g[2][2];
} clab_gains;

/* Start as zeros. It keeps its memory from one problem to the next. */
typedef struct clab_linear_step {
    clab_operator w;
    clab_slope *slopes; /* the caller's to fill */
    const double *weights;
    clab_lu lu;
    clab_gains *gains;
    const struct clab_step_kernel *kernel;
} clab_linear_step;

typedef struct clab_step_kernel {
    void (*pose)(clab_linear_step *self, double damping);
    void (*solve)(const clab_linear_step *self, double *vector);
} clab_step_kernel;

/* Opens the operator too. The weights start as its own. */
clab_status clab_linear_step_open(clab_linear_step *self, clab_solve *solve, clab_sweeping how,
                                  clab_error *error);
void clab_linear_step_destroy(clab_linear_step *self);

/* Makes the matrix from the slopes, and analyses it. */
clab_status clab_linear_step_pose(clab_linear_step *self, double damping, clab_error *error);

static inline clab_status clab_linear_step_factor(clab_linear_step *self, clab_error *error) {
    return clab_lu_factor(&self->lu, clab_solve_team(self->w.solve), error);
}

/* Turns c into dr, any number of times. */
static inline void clab_linear_step_solve(const clab_linear_step *self, double *vector) {
    self->kernel->solve(self, vector);
}

#endif
