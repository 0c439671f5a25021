/* The solve of one block of a frozen problem, in lanes: from its impulses and its velocities with
 * them, to its new impulses. */
#ifndef CLAB_FROZEN_LOCAL_H
#define CLAB_FROZEN_LOCAL_H

#include "frozen/operator.h"

#include <contactlab/kit/point.h>

/* A diagonal block counts as having a determinant of at least this share of Wn^2, so that one which
 * is singular has an inverse. That changes the steps, but not where they end. */
#define LEAST_DETERMINANT ((real)1e-8)

typedef struct block {
    lanes of[CLAB_MOST_ROWS];
} block;

typedef struct square {
    lanes of[CLAB_MOST_ROWS][CLAB_MOST_ROWS];
} square;

typedef struct slice {
    lanes friction;
    block steps; /* omega over the diagonal */
    block below; /* the entries of W under it: 10, 20, 21 */
    union {
        rigid_point point; /* of the coupled rule in 2D */
        struct {
            lanes response; /* Wn */
            square mass;    /* W^-1 */
        } round;            /* and in 3D */
        struct {
            block lower, upper;
        } box;
    };
} slice;

/* A symmetric, positive definite stand-in for the normal and one tangent row. */
KERNEL response definite_pair(const square *w, size_t tangent) {
    const lanes cross = (real)0.5 * (w->of[0][tangent] + w->of[tangent][0]);
    const lanes least = LEAST_DETERMINANT * w->of[0][0] + cross * cross * reciprocal(w->of[0][0]);
    return (response){w->of[0][0], maximum(w->of[tangent][tangent], least), cross};
}

KERNEL void prepare_flat_cone(slice *self, const square *own, clab_sweeping how) {
    const response w = definite_pair(own, 1);
    self->steps = (block){{how.omega / w.normal, how.omega / w.tangent}};
    self->below.of[0] = w.cross;
    if (how.rule == CLAB_RULE_COUPLED)
        self->point =
            invert_point(w, w.normal * w.tangent - w.cross * w.cross, self->friction, splat(0));
}

/* By its Schur complement on the tangent rows, which is kept definite. */
KERNEL square invert_round(response a, response b, lanes between) {
    const lanes u[] = {a.cross / a.normal, b.cross / a.normal};
    const lanes least = LEAST_DETERMINANT * a.normal;
    const lanes s[] = {a.tangent - u[0] * a.cross + least, b.tangent - u[1] * b.cross + least};
    const lanes most = square_root(s[0] * s[1]) * (1 - LEAST_DETERMINANT);
    const lanes mixed = clamp(between - u[0] * b.cross, -most, most);
    const lanes scale = reciprocal(s[0] * s[1] - mixed * mixed);
    const lanes m[] = {scale * s[1], -scale * mixed, scale * s[0]};
    const lanes side[] = {-(m[0] * u[0] + m[1] * u[1]), -(m[1] * u[0] + m[2] * u[1])};
    return (square){{{1 / a.normal - (side[0] * u[0] + side[1] * u[1]), side[0], side[1]},
                     {side[0], m[0], m[1]},
                     {side[1], m[1], m[2]}}};
}

/* Both tangent rows step by the inverse of their larger eigenvalue, so that the disc stays round.
 */
KERNEL void prepare_round_cone(slice *self, const square *own, clab_sweeping how) {
    const response a = definite_pair(own, 1), b = definite_pair(own, 2);
    const lanes between = (real)0.5 * (own->of[1][2] + own->of[2][1]);
    const lanes half = (real)0.5 * (a.tangent - b.tangent);
    const lanes largest = b.tangent + half + square_root(half * half + between * between);
    self->steps = (block){{how.omega / a.normal, how.omega / largest}};
    self->below = (block){{a.cross, b.cross}};
    if (how.rule == CLAB_RULE_COUPLED) {
        self->round.response = a.normal;
        self->round.mass = invert_round(a, b, between);
    }
}

KERNEL void prepare_box(slice *self, const square *own, clab_sweeping how, size_t rows) {
    for (size_t axis = 0; axis < rows; axis++)
        self->steps.of[axis] = how.omega * reciprocal(own->of[axis][axis]);
    self->below = (block){{own->of[1][0], own->of[2][0], own->of[2][1]}};
}

KERNEL block solve_box(const slice *self, block old, block v, size_t rows) {
    block r = old;
    for (size_t axis = 0; axis < rows; axis++) {
        for (size_t k = 0; k < axis; k++)
            v.of[axis] += self->below.of[axis + k - 1] * (r.of[k] - old.of[k]);
        r.of[axis] = clamp(old.of[axis] - self->steps.of[axis] * v.of[axis],
                           self->box.lower.of[axis], self->box.upper.of[axis]);
    }
    return r;
}

/* The new normal impulse, and the tangent one before friction bounds it. */
KERNEL block try_rows(const slice *self, block old, block v, size_t rows) {
    block r = {{maximum(old.of[0] - self->steps.of[0] * v.of[0], splat(0))}};
    for (size_t axis = 1; axis < rows; axis++) {
        const lanes slip = v.of[axis] + self->below.of[axis - 1] * (r.of[0] - old.of[0]);
        r.of[axis] = old.of[axis] - self->steps.of[1] * slip;
    }
    return r;
}

KERNEL lanes squared_tangent(block a) {
    return a.of[1] * a.of[1] + a.of[2] * a.of[2];
}

KERNEL block solve_rows(const slice *self, block old, block v, size_t rows) {
    const block r = try_rows(self, old, v, rows);
    const lanes bound = self->friction * r.of[0];
    if (rows == 2)
        return (block){{r.of[0], clamp(r.of[1], -bound, bound)}};
    const lanes length = square_root(maximum(squared_tangent(r), splat(TINY)));
    const lanes share = minimum(bound / length, splat(1));
    return (block){{r.of[0], share * r.of[1], share * r.of[2]}};
}

KERNEL block choose_block(mask where, block yes, block no) {
    return (block){{choose(where, yes.of[0], no.of[0]), choose(where, yes.of[1], no.of[1]),
                    choose(where, yes.of[2], no.of[2])}};
}

/* Exact if the point opens or sticks. A slide has no formula, and takes a step of the rows. */
KERNEL block solve_round_cone(const slice *self, block old, block v) {
    const lanes need = self->round.response * old.of[0] - v.of[0] +
                       (self->below.of[0] * old.of[1] + self->below.of[1] * old.of[2]);
    block stick = old;
    for (size_t axis = 0; axis < CLAB_MOST_ROWS; axis++)
        for (size_t k = 0; k < CLAB_MOST_ROWS; k++)
            stick.of[axis] -= self->round.mass.of[axis][k] * v.of[k];
    const lanes bound = self->friction * stick.of[0];
    const mask sticks = (stick.of[0] > 0) & (squared_tangent(stick) <= bound * bound);
    const block closed = choose_block(sticks, stick, solve_rows(self, old, v, CLAB_MOST_ROWS));
    return choose_block(need > 0, closed, (block){{splat(0), splat(0), splat(0)}});
}

KERNEL block solve_cone(const slice *self, block old, block v, clab_rule rule, size_t rows) {
    if (rule == CLAB_RULE_ROWS)
        return solve_rows(self, old, v, rows);
    if (rows == 3)
        return solve_round_cone(self, old, v);
    const axes r = coupled_impulse(&self->point, self->friction, (axes){old.of[0], old.of[1]},
                                   (axes){v.of[0], v.of[1]});
    return (block){{r.normal, r.tangent}};
}

#endif
