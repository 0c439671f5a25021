/* The law of one block of a frozen problem, which ties its impulses r to its velocities v. It is a
 * contact's friction cone, or a box: rows of joints, each with bounds of its own. An equality is a
 * row whose bounds are infinite. Each formula is written for three rows, and in 2D the third is 0.
 */
#ifndef CLAB_DYNAMICS_BLOCK_LAW_H
#define CLAB_DYNAMICS_BLOCK_LAW_H

#include "dynamics/contact.h"

#include <math.h>

enum { CLAB_MOST_ROWS = 3 };

typedef struct clab_row_bounds {
    double lower, upper;
} clab_row_bounds;

typedef struct clab_block_law {
    size_t rows;
    const double *diagonal;     /* its entries of W */
    double friction;            /* of a cone */
    const clab_row_bounds *box; /* of its rows; NULL for a cone */
} clab_block_law;

typedef struct clab_block {
    double of[CLAB_MOST_ROWS];
} clab_block;

/* The derivative of a projection. */
typedef struct clab_slope {
    double of[CLAB_MOST_ROWS][CLAB_MOST_ROWS];
} clab_slope;

/* A constant number of rows, and a slope of NULL, then cost nothing. */
#define CLAB_LAW static inline __attribute__((always_inline))

CLAB_LAW clab_block clab_block_at(const clab_block_law *law, const double *vector, size_t point) {
    const double *own = vector + law->rows * point;
    return (clab_block){{own[0], own[1], law->rows == 3 ? own[2] : 0}};
}

CLAB_LAW void clab_block_put(const clab_block_law *law, double *vector, size_t point,
                             clab_block value) {
    double *own = vector + law->rows * point;
    own[0] = value.of[0];
    own[1] = value.of[1];
    if (law->rows == 3)
        own[2] = value.of[2];
}

CLAB_LAW double clab_tangent_size(const clab_block_law *law, clab_block a) {
    return law->rows == 3 ? sqrt(a.of[1] * a.of[1] + a.of[2] * a.of[2]) : fabs(a.of[1]);
}

/* The d that turns a row's impulse into a velocity. A cone's rows share the mean of their diagonal.
 * Those of a box may differ in their units, so each has its own. */
CLAB_LAW double clab_law_weight(const clab_block_law *law, size_t row) {
    const double *d = law->diagonal;
    return law->box ? d[row] : law->rows == 3 ? (d[0] + d[1] + d[2]) / 3 : (d[0] + d[1]) / 2;
}

/* Here and below a NaN survives, and a slope that is not NULL comes in as zeros. */
CLAB_LAW clab_block clab_hold_in_box(const clab_block_law *law, clab_block z, clab_slope *slope) {
    for (size_t row = 0; row < law->rows; row++) {
        const clab_row_bounds bounds = law->box[row];
        if (slope)
            slope->of[row][row] = z.of[row] > bounds.lower && z.of[row] < bounds.upper;
        const double below = z.of[row] > bounds.upper ? bounds.upper : z.of[row];
        z.of[row] = below < bounds.lower ? bounds.lower : below;
    }
    return z;
}

/* Shortens the tangent part to `radius`, which changes with the normal part of z at the first
 * rate, and with the length of its tangent part at the second. */
CLAB_LAW clab_block clab_hold_on_rim(clab_block z, double length, double radius, double by_normal,
                                     double by_length, clab_slope *slope) {
    const double inverse = length > 0 ? 1 / length : 0;
    const double t[] = {0, z.of[1] * inverse, z.of[2] * inverse};
    for (size_t i = 1; slope && i < CLAB_MOST_ROWS; i++) {
        slope->of[i][0] = by_normal * t[i];
        for (size_t k = 1; k < CLAB_MOST_ROWS; k++)
            slope->of[i][k] = radius * inverse * ((i == k) - t[i] * t[k]) + by_length * t[i] * t[k];
    }
    if (z.of[2] == 0) /* exactly on the rim */
        return (clab_block){{z.of[0], copysign(radius, z.of[1]), 0}};
    return (clab_block){{z.of[0], radius * t[1], radius * t[2]}};
}

/* Keeps a normal impulse that pushes, and holds the tangent one within a disc whose radius changes
 * with the normal one at the given rate. */
CLAB_LAW clab_block clab_hold_in_disc(const clab_block_law *law, clab_block z, double radius,
                                      double rate, clab_slope *slope) {
    const double length = clab_tangent_size(law, z);
    if (slope)
        slope->of[0][0] = z.of[0] > 0;
    z.of[0] = z.of[0] < 0 ? 0 : z.of[0];
    if (length >= radius)
        return clab_hold_on_rim(z, length, radius, rate, 0, slope);
    if (slope)
        slope->of[1][1] = slope->of[2][2] = 1;
    return z;
}

/* Alart and Curnier's projection. The law is r = hold(r - v / d), for any d > 0. */
CLAB_LAW clab_block clab_law_hold(const clab_block_law *law, clab_block z, clab_slope *slope) {
    if (law->box)
        return clab_hold_in_box(law, z, slope);
    if (z.of[0] <= 0)
        return (clab_block){{0}};
    return clab_hold_in_disc(law, z, law->friction * z.of[0], law->friction, slope);
}

/* The nearest point of the cone or the box. r = nearest(r - v / d) is the relaxed law, in which a
 * point that slides also parts; with De Saxce's term added to v it is Coulomb's. */
CLAB_LAW clab_block clab_law_nearest(const clab_block_law *law, clab_block z, clab_slope *slope) {
    if (law->box)
        return clab_hold_in_box(law, z, slope);
    const double mu = law->friction, length = clab_tangent_size(law, z);
    if (mu * length <= -z.of[0])
        return (clab_block){{0}};
    if (!(length >= mu * z.of[0]))
        return clab_hold_in_disc(law, z, INFINITY, 0, slope);
    const double share = 1 / (1 + mu * mu);
    z.of[0] = (z.of[0] + mu * length) / (1 + mu * mu);
    if (slope) {
        slope->of[0][0] = share;
        for (size_t k = 1; k < CLAB_MOST_ROWS && length > 0; k++)
            slope->of[0][k] = share * mu * z.of[k] / length;
    }
    return clab_hold_on_rim(z, length, mu * z.of[0], share * mu, share * mu * mu, slope);
}

/* De Saxce's term, which is added to the normal velocity. */
CLAB_LAW double clab_law_lift(const clab_block_law *law, clab_block v) {
    return law->box ? 0 : law->friction * clab_tangent_size(law, v);
}

/* As clab_point_residual, with the length of the tangent rows' errors. */
CLAB_LAW double clab_round_cone_residual(const clab_block_law *law, clab_block r, clab_block v) {
    const double diagonal[] = {law->diagonal[0], (law->diagonal[1] + law->diagonal[2]) / 2};
    const double scale = clab_row_scale(diagonal, 1);
    const double pressure = clab_row_scale(diagonal, 0) * r.of[0];
    const double radius = r.of[0] > 0 ? scale * law->friction * r.of[0] : 0;
    const clab_block z = {{0, scale * r.of[1] - v.of[1], scale * r.of[2] - v.of[2]}};
    const double length = clab_tangent_size(law, z);
    clab_block miss = v;
    for (size_t k = 1; k < CLAB_MOST_ROWS && length > radius; k++)
        miss.of[k] = scale * r.of[k] - radius / length * z.of[k];
    return clab_worse(fabs(v.of[0] < pressure ? v.of[0] : pressure), clab_tangent_size(law, miss));
}

/* How far the block is from its law, in the units of v. A row of a box has the form of a cone's
 * tangent row: see clab_point_residual. */
CLAB_LAW double clab_law_residual(const clab_block_law *law, clab_block r, clab_block v) {
    if (!law->box && law->rows == 2)
        return clab_point_residual(r.of, v.of, law->diagonal, law->friction);
    if (!isfinite(r.of[0] + r.of[1] + r.of[2] + v.of[0] + v.of[1] + v.of[2]))
        return NAN;
    if (!law->box)
        return clab_round_cone_residual(law, r, v);
    double largest = 0;
    for (size_t row = 0; row < law->rows; row++) {
        const double least = law->diagonal[row] * (r.of[row] - law->box[row].upper);
        const double most = law->diagonal[row] * (r.of[row] - law->box[row].lower);
        largest = fmax(largest, fabs(fmax(least, fmin(v.of[row], most))));
    }
    return largest;
}

/* The block's term of FCLIB's error, |r - P(r - v')|^2. */
CLAB_LAW double clab_law_squared_error(const clab_block_law *law, clab_block r, clab_block v) {
    v.of[0] += clab_law_lift(law, v);
    const clab_block z = clab_law_nearest(
        law, (clab_block){{r.of[0] - v.of[0], r.of[1] - v.of[1], r.of[2] - v.of[2]}}, NULL);
    double sum = 0;
    for (size_t row = 0; row < law->rows; row++)
        sum += (r.of[row] - z.of[row]) * (r.of[row] - z.of[row]);
    return sum;
}

#endif
