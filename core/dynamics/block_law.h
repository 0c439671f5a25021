/* The law of one block of a frozen problem, which ties its two impulses r to its two velocities v.
 * It is a contact's friction cone, or a box: two rows of joints, each with bounds of its own. An
 * equality is a row whose bounds are infinite. */
#ifndef CLAB_DYNAMICS_BLOCK_LAW_H
#define CLAB_DYNAMICS_BLOCK_LAW_H

#include "dynamics/contact.h"

#include <math.h>

typedef struct clab_row_bounds {
    double lower, upper;
} clab_row_bounds;

typedef struct clab_block_law {
    const double *diagonal;     /* its two entries of W */
    double friction;            /* of a cone */
    const clab_row_bounds *box; /* of its two rows; NULL for a cone */
} clab_block_law;

static inline double clab_clamp_size(double value, double bound) {
    const double below = value < bound ? value : bound;
    return below > -bound ? below : -bound;
}

/* A NaN survives. */
static inline double clab_hold_within(double value, clab_row_bounds bounds) {
    const double below = value > bounds.upper ? bounds.upper : value;
    return below < bounds.lower ? bounds.lower : below;
}

/* Gives impulses that the law allows. A cone keeps its normal impulse, if that pushes. */
static inline void clab_law_project(const clab_block_law *law, const double r[2],
                                    double allowed[2]) {
    if (law->box) {
        allowed[0] = clab_hold_within(r[0], law->box[0]);
        allowed[1] = clab_hold_within(r[1], law->box[1]);
        return;
    }
    allowed[0] = fmax(r[0], 0);
    allowed[1] = clab_clamp_size(r[1], law->friction * allowed[0]);
}

/* How far the block is from its law, in the units of v. A row of a box has the form of a cone's
 * tangent row: see clab_point_residual. */
static inline double clab_law_residual(const clab_block_law *law, const double r[2],
                                       const double v[2]) {
    if (!law->box)
        return clab_point_residual(r, v, law->diagonal, law->friction);
    if (!isfinite(r[0] + r[1] + v[0] + v[1]))
        return NAN;
    double largest = 0;
    for (int row = 0; row < 2; row++) {
        const double least = law->diagonal[row] * (r[row] - law->box[row].upper);
        const double most = law->diagonal[row] * (r[row] - law->box[row].lower);
        largest = fmax(largest, fabs(fmax(least, fmin(v[row], most))));
    }
    return largest;
}

/* The block's term of FCLIB's error, |r - P(r - v')|^2. */
static inline double clab_law_squared_error(const clab_block_law *law, const double r[2],
                                            const double v[2]) {
    const double mu = law->friction;
    double z[2] = {r[0] - (law->box ? v[0] : v[0] + mu * fabs(v[1])), r[1] - v[1]};
    if (law->box) {
        clab_law_project(law, z, z);
    } else if (mu * fabs(z[1]) <= -z[0]) {
        z[0] = z[1] = 0;
    } else if (fabs(z[1]) > mu * z[0]) {
        z[0] = (z[0] + mu * fabs(z[1])) / (1 + mu * mu);
        z[1] = copysign(mu * z[0], z[1]);
    }
    return (r[0] - z[0]) * (r[0] - z[0]) + (r[1] - z[1]) * (r[1] - z[1]);
}

/* The d that turns a row's impulse into a velocity. A cone's rows share the mean of their diagonal.
 * Those of a box may differ in their units, so each has its own. */
static inline double clab_law_weight(const clab_block_law *law, size_t row) {
    return law->box ? law->diagonal[row] : (law->diagonal[0] + law->diagonal[1]) / 2;
}

/* The sum of d dr^2, which is an energy. */
static inline double clab_law_size(const clab_block_law *law, const double change[2]) {
    if (law->box)
        return law->diagonal[0] * change[0] * change[0] + law->diagonal[1] * change[1] * change[1];
    return clab_law_weight(law, 0) * (change[0] * change[0] + change[1] * change[1]);
}

/* The step of a block's rows in a sweep. */
typedef struct clab_sweep_rule {
    double inverse[2]; /* as a rule, of the diagonal */
    double coupling;   /* the entry of W below the diagonal */
    double friction;
    const clab_row_bounds *box;
} clab_sweep_rule;

static inline clab_sweep_rule clab_law_sweep_rule(const clab_block_law *law, double coupling) {
    const double second = law->box ? law->diagonal[1] : clab_row_scale(law->diagonal, 1);
    return (clab_sweep_rule){{1 / law->diagonal[0], 1 / second}, coupling, law->friction, law->box};
}

/* Projected Gauss-Seidel on one row of a box. Returns the change of its impulse. */
static inline double clab_relax_row(clab_row_bounds bounds, double inverse, double velocity,
                                    double *impulse) {
    const double old = *impulse;
    *impulse = clab_hold_within(old - inverse * velocity, bounds);
    return *impulse - old;
}

/* The same on a cone's normal row, and then on its tangent row. */
static inline void clab_relax_cone(const clab_sweep_rule *rule, const double velocity[2],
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

static inline void clab_relax_block(const clab_sweep_rule *rule, const double velocity[2],
                                    double impulse[2], double change[2]) {
    if (!rule->box) {
        clab_relax_cone(rule, velocity, impulse, change);
        return;
    }
    change[0] = clab_relax_row(rule->box[0], rule->inverse[0], velocity[0], &impulse[0]);
    change[1] = clab_relax_row(rule->box[1], rule->inverse[1],
                               velocity[1] + rule->coupling * change[0], &impulse[1]);
}

/* A block's law, made linear. A Newton step changes its impulse by offset - gain dv, where dv is
 * the change of its velocity. */
typedef struct clab_linear_law {
    double offset[2];
    double gain[2][2];
} clab_linear_law;

/* Whether the step knows both new impulses beforehand. */
static inline bool clab_law_is_open(const clab_linear_law *law) {
    return law->gain[0][0] == 0 && law->gain[1][1] == 0;
}

/* An open point loses its impulse. A sliding point's tangent impulse follows its normal one. */
static inline clab_linear_law clab_linearize_cone(const clab_block_law *law, const double r[2],
                                                  const double v[2], double damping) {
    const double d = clab_law_weight(law, 0), mu = law->friction;
    const double z[2] = {r[0] - v[0] / d, r[1] - v[1] / d};
    const double gain = 1 / (damping * d);
    if (!(z[0] > 0))
        return (clab_linear_law){.offset = {-r[0], -r[1]}};
    if (fabs(z[1]) < mu * z[0])
        return (clab_linear_law){{-gain * v[0], -gain * v[1]}, {{gain, 0}, {0, gain}}};
    const double slope = copysign(mu, z[1]);
    return (clab_linear_law){{-gain * v[0], slope * (r[0] - gain * v[0]) - r[1]},
                             {{gain, 0}, {slope * gain, 0}}};
}

/* By the case that z = r - v / d falls into, as in Alart and Curnier's function. A closed row asks
 * for v + dv + damping d dr = 0. A row of a box that is not closed goes to its bound. */
static inline clab_linear_law clab_law_linearize(const clab_block_law *law, const double r[2],
                                                 const double v[2], double damping) {
    if (!law->box)
        return clab_linearize_cone(law, r, v, damping);
    clab_linear_law linear = {0};
    for (int row = 0; row < 2; row++) {
        const clab_row_bounds bounds = law->box[row];
        const double z = r[row] - v[row] / law->diagonal[row];
        const bool closed = z > bounds.lower && z < bounds.upper;
        linear.gain[row][row] = closed ? 1 / (damping * law->diagonal[row]) : 0;
        linear.offset[row] =
            closed ? -linear.gain[row][row] * v[row] : clab_hold_within(z, bounds) - r[row];
    }
    return linear;
}

#endif
