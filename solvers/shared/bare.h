/* Iterating on a problem as a bare matrix: v = W r + q. This is scalar code in double, on one
 * thread, and visits the points in their own order. A kernel source uses it in its primary variant.
 */
#ifndef CLAB_SHARED_BARE_H
#define CLAB_SHARED_BARE_H

#include "common/memory.h"

#include <contactlab/kit/point.h>
#include <contactlab/problem.h>

/* A diagonal block counts as having a determinant of at least this share of Wn^2, so that one which
 * is singular has an inverse. That changes the steps, but not where they end. */
#define LEAST_DETERMINANT ((real)1e-8)

/* A symmetric, positive definite stand-in for a diagonal block. */
KERNEL response definite_block(const lanes block[4]) {
    const lanes cross = (real)0.5 * (block[1] + block[2]);
    const lanes least = LEAST_DETERMINANT * block[0] + cross * cross * reciprocal(block[0]);
    return (response){block[0], maximum(block[3], least), cross};
}

/* Its target is 0, since q holds that. */
KERNEL rigid_point point_of_block(response w, lanes friction) {
    return invert_point(w, w.normal * w.tangent - w.cross * w.cross, friction, splat(0));
}

/* Two rows of joints, in the places of a point's normal and tangent. */
typedef struct box_point {
    axes lower, upper;
    axes mass;      /* 1 / W_ii */
    lanes coupling; /* the entry of W below the diagonal */
} box_point;

KERNEL box_point box_of_block(const lanes block[4], axes lower, axes upper) {
    return (box_point){lower, upper, {reciprocal(block[0]), reciprocal(block[3])}, block[2]};
}

/* Projected Gauss-Seidel on one row and then the other, over-relaxed by omega. */
KERNEL axes boxed_impulse(const box_point *p, real omega, axes old, axes velocity) {
    const lanes first = clamp(old.normal - omega * p->mass.normal * velocity.normal,
                              p->lower.normal, p->upper.normal);
    const lanes miss = velocity.tangent + p->coupling * (first - old.normal);
    return (axes){first, clamp(old.tangent - omega * p->mass.tangent * miss, p->lower.tangent,
                               p->upper.tangent)};
}

#if CLAB_PRIMARY_VARIANT

typedef struct clab_bare {
    clab_solve *solve;
    const double *values; /* the solver's parameters */
    clab_matrix matrix;
    size_t point_count; /* of the contacts. The rest of the matrix is the boxes of joints */
    const double *q, *friction;
    double *impulses; /* the solve's own */
    rigid_point *points;
    response *diagonal;
    box_point *boxes;
    void *own; /* the solver's, and zeros at first */
} clab_bare;

/* Sets a problem up, with the warm impulses if values[WARM_START] says so, and with `point_bytes`
 * of `own` for each point. Then it runs the loop. */
clab_status clab_bare_solve(clab_solve *solve, const double *values,
                            void (*loop)(const clab_bare *bare), size_t point_bytes,
                            clab_error *error);

/* A Gauss-Seidel sweep that solves each contact point exactly, and the joints row by row. */
void clab_bare_sweep(const clab_bare *bare);

/* A sweep of single rows, over-relaxed by omega. */
void clab_bare_sweep_rows(const clab_bare *bare, double omega);

typedef double bare_pair __attribute__((vector_size(2 * sizeof(double))));

KERNEL bare_pair bare_load(const double *two) {
    bare_pair pair;
    memcpy(&pair, two, sizeof pair);
    return pair;
}

KERNEL axes bare_impulse(const clab_bare *bare, size_t point) {
    return (axes){bare->impulses[2 * point], bare->impulses[2 * point + 1]};
}

/* In one store, which the processor can forward to the next row's one load. */
KERNEL void bare_set_impulse(const clab_bare *bare, size_t point, axes impulse) {
    const bare_pair pair = {impulse.normal, impulse.tangent};
    memcpy(bare->impulses + 2 * point, &pair, sizeof pair);
}

/* The point's part of W r + q. */
KERNEL axes bare_velocity(const clab_bare *bare, size_t point) {
    const clab_matrix *w = &bare->matrix;
    bare_pair normal = {bare->q[2 * point], 0};
    bare_pair tangent = {bare->q[2 * point + 1], 0};
    for (size_t k = w->first_block[point]; k < w->first_block[point + 1]; k++) {
        const bare_pair impulse = bare_load(bare->impulses + 2 * (size_t)w->columns[k]);
        normal += bare_load(w->blocks + 4 * k) * impulse;
        tangent += bare_load(w->blocks + 4 * k + 2) * impulse;
    }
    return (axes){normal[0] + normal[1], tangent[0] + tangent[1]};
}

#endif
#endif
