/* Mass properties. Moments are always taken about a point of the shape itself: about a far origin,
 * the central inertia would be the small difference of two huge numbers. */
#ifndef CLAB_GEOMETRY_MASS_H
#define CLAB_GEOMETRY_MASS_H

#include "geometry/outline.h"

typedef struct clab_mass {
    double mass; /* kg */
    clab_vec2 center;
    double inertia; /* kg m^2, about the centre */
} clab_mass;

/* A disc about the origin. */
clab_mass clab_mass_of_circle(double radius, double density);

/* A rectangle about the origin. */
clab_mass clab_mass_of_box(clab_vec2 size, double density);

/* The centre is the centroid, also at density 0. */
clab_mass clab_mass_of_outline(const clab_outline *outline, double density);

/* An outline of two vertices or more, grown by a positive radius. The centre is the centroid. */
clab_mass clab_mass_of_rounded(const clab_outline *outline, double radius, double density);

/* Two parts as one rigid body. */
clab_mass clab_mass_combine(clab_mass a, clab_mass b);

#endif
