/* The J of a frozen problem with bodies, point by point. */
#ifndef CLAB_DYNAMICS_JACOBIAN_H
#define CLAB_DYNAMICS_JACOBIAN_H

#include <contactlab/problem.h>

/* The two rows of a box may be those of two joints. */
enum { CLAB_MOST_SIDES = 4 };

/* x, y and the angle, and a zero that fills a vector. */
enum { CLAB_FREEDOMS = 3, CLAB_FREEDOM_ROOM = 4 };

/* A point's two rows at one of its dynamic bodies. */
typedef struct clab_side {
    double rows[2][CLAB_FREEDOM_ROOM];
    int32_t point, body;
} clab_side;

/* Start as zeros. */
typedef struct clab_jacobian {
    clab_side *sides;   /* by point */
    size_t *first_side; /* of each point, and then their number */
    size_t side_count;
    double (*inverse_masses)[CLAB_FREEDOM_ROOM]; /* of each body */
} clab_jacobian;

/* It may be filled again and again. */
clab_status clab_jacobian_fill(clab_jacobian *self, const clab_problem *problem, clab_error *error);
void clab_jacobian_destroy(clab_jacobian *self);

/* Adds what two sides of one body give to the 2x2 block of W between their points. */
static inline void clab_add_coupling(const clab_jacobian *self, const clab_side *row,
                                     const clab_side *column, double block[4]) {
    const double *inverse = self->inverse_masses[row->body];
    for (int i = 0; i < 4; i++) {
        const double *a = row->rows[i / 2], *b = column->rows[i % 2];
        block[i] += inverse[0] * (a[0] * b[0] + a[1] * b[1]) + inverse[2] * (a[2] * b[2]);
    }
}

#endif
