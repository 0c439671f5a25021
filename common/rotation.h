/* Sine and cosine from additions and multiplications alone. Maths libraries differ in the last
 * bit, from one machine to the next, and a stack amplifies that into another result. */
#ifndef CLAB_COMMON_ROTATION_H
#define CLAB_COMMON_ROTATION_H

#include <contactlab/geometry.h>

/* Adding and subtracting 1.5 * 2^52 rounds to the nearest integer. */
static inline double clab_nearest_integer(double value) {
    return (value + 0x1.8p52) - 0x1.8p52;
}

/* Good to about 2e-16 for angles up to a million radians, and exact at 0. It has no branch, so
 * that a loop over it vectorises. */
static inline void clab_sine_cosine(double angle, double *sine, double *cosine) {
    /* angle = quarters * pi/2 + r, with pi/2 in two parts (Cody and Waite's reduction). */
    const double quarters = clab_nearest_integer(angle * 0.63661977236758134308);
    const double r = (angle - quarters * 0x1.921fb544p0) - quarters * 0x1.0b4611a626331p-34;

    /* Taylor series, for |r| <= pi/4. */
    const double z = r * r;
    double s = -1.0 / 1307674368000.0;
    s = s * z + 1.0 / 6227020800.0;
    s = s * z - 1.0 / 39916800.0;
    s = s * z + 1.0 / 362880.0;
    s = s * z - 1.0 / 5040.0;
    s = s * z + 1.0 / 120.0;
    s = s * z - 1.0 / 6.0;
    s = s * z * r + r;
    double c = 1.0 / 20922789888000.0;
    c = c * z - 1.0 / 87178291200.0;
    c = c * z + 1.0 / 479001600.0;
    c = c * z - 1.0 / 3628800.0;
    c = c * z + 1.0 / 40320.0;
    c = c * z - 1.0 / 720.0;
    c = c * z + 1.0 / 24.0;
    c = c * z - 0.5;
    c = c * z + 1.0;

    /* Turn by the quarters, counted from -2 to 2; their cosine and sine are 0 or +-1. */
    const double k = quarters - 4.0 * clab_nearest_integer(0.25 * quarters);
    const double size = __builtin_fabs(k);
    const double quarter_cosine = 1.0 - size;
    const double quarter_sine = k * (2.0 - size);
    *sine = s * quarter_cosine + c * quarter_sine;
    *cosine = c * quarter_cosine - s * quarter_sine;
}

static inline clab_pose clab_pose_at(double x, double y, double angle) {
    clab_pose pose = {{x, y}, 1, 0};
    clab_sine_cosine(angle, &pose.sine, &pose.cosine);
    return pose;
}

#endif
