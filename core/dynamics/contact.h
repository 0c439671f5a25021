/* One manifold in double, and the contact law's residual. */
#ifndef CLAB_DYNAMICS_CONTACT_H
#define CLAB_DYNAMICS_CONTACT_H

#include "collision/pairs.h"
#include "common/vec2.h"

#include <contactlab/views.h>

typedef struct clab_contact_point {
    clab_vec2 anchor_a, anchor_b;
    double depth;
    double impulse[2]; /* normal, tangent */
} clab_contact_point;

typedef struct clab_contact {
    clab_pair pair;
    clab_vec2 normal;
    double friction, restitution;
    int point_count;
    clab_contact_point points[2];
} clab_contact;

clab_contact clab_contact_at(const clab_pairs *pairs, size_t slot);

/* v += M^-1 J^T impulse, for one point. */
void clab_contact_apply(const clab_contact *contact, int point, const double impulse[2],
                        const clab_bodies *bodies, clab_velocity *velocities);

/* J v: the normal and tangent velocity of b against a at one point. */
void clab_contact_velocity(const clab_contact *contact, int point, const clab_velocity *velocities,
                           double relative[2]);

/* The point's two diagonal entries of W = J M^-1 J^T. */
void clab_contact_diagonal(const clab_contact *contact, int point, const clab_bodies *bodies,
                           double diagonal[2]);

/* What turns a row's impulse into a velocity: its diagonal, or the other row's if it has so little
 * that it would hide any error. The contact law is the same for any positive scale. */
static inline double clab_row_scale(const double diagonal[2], int row) {
    const double least_share = 1e-6;
    return diagonal[row] < least_share * diagonal[1 - row] ? diagonal[1 - row] : diagonal[row];
}

/* The larger of two residuals. A NaN survives. */
static inline double clab_worse(double a, double b) {
    return a > b || a != a ? a : b;
}

static inline double clab_lesser(double a, double b) {
    return a < b ? a : b;
}

/* How far a point is from the contact law, in m/s. `velocity` is its part of W r + q.
 *
 * rn = Wnn (ln - max(0, ln - vn / Wnn)) is the lesser of vn and Wnn ln, and
 * rt = Wtt (lt - clamp(lt - vt / Wtt, +-mu ln)) is vt held between Wtt (lt -+ mu ln).
 * In this form a large impulse does not swallow a small velocity. */
static inline double clab_point_residual(const double impulse[2], const double velocity[2],
                                         const double diagonal[2], double friction) {
    if (!isfinite(impulse[0] + impulse[1] + velocity[0] + velocity[1]))
        return NAN;
    const double bound = friction * clab_worse(impulse[0], 0);
    const double normal = clab_lesser(velocity[0], clab_row_scale(diagonal, 0) * impulse[0]);
    const double scale = clab_row_scale(diagonal, 1);
    const double tangent = clab_worse(scale * (impulse[1] - bound),
                                      clab_lesser(velocity[1], scale * (impulse[1] + bound)));
    return clab_worse(fabs(normal), fabs(tangent));
}

#endif
