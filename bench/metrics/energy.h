/* The energy that contacts add, apart from what the integrator does in free flight.
 *
 * A step x += (v + s g dt) dt, v += g dt changes the energy per kilogram E by (1/2 - s) g^2 dt^2,
 * but keeps H = E + (s - 1/2) dt g.v. Explicit Euler has s = 0, semi-implicit Euler s = 1, and
 * substeps lie between. Engines do not say which they use, so the meter follows H for a range of
 * s and reports the smallest gain. H equals E at rest, so no s can hide a lasting gain.
 *
 * A solver with a margin stops a body at the surface in one step, and bounces it in the next. So
 * where there is restitution, energy that bodies lose in one step and get back in the next was only
 * withheld, and does not lower the minimum that a gain counts from. */
#ifndef CLAB_METRICS_ENERGY_H
#define CLAB_METRICS_ENERGY_H

#include "metrics/poses.h"

enum { ENERGY_SCHEMES = 33 }; /* s in steps of 1/32, which is exact for 1, 2, 4, 8, 16 substeps */

/* Of H for one s, in J/kg. A state's level is H with what was withheld, known a step later. */
typedef struct energy_scheme {
    double latest;
    double level, lowest; /* of the states before the latest */
    double rise;
} energy_scheme;

/* Start as zeros. */
typedef struct energy_meter {
    struct body_weight *weights;
    double total_mass;
    clab_vec2 gravity;
    bool driven;                   /* by a kinematic body that moves */
    double latest;                 /* E in J/kg; NaN without dynamic bodies */
    double power;                  /* the mean of g.v over the mass, W/kg */
    double dt, first, first_power; /* dt is 0 before the starting state */
    struct body_energy *of_bodies; /* in the latest state; NULL without restitution */
    double lost;                   /* J/kg; in the latest step, by the bodies that lost */
    energy_scheme schemes[ENERGY_SCHEMES];
} energy_meter;

clab_status energy_create(energy_meter *self, const clab_scene *scene, clab_error *error);
void energy_destroy(energy_meter *self);

/* Call it with the starting state too. Each body's potential is 0 at its place in `start`. */
void energy_observe(energy_meter *self, const clab_bodies *bodies, const placement *start,
                    double dt);

double energy_gain(const energy_meter *self);

/* Of H from the start to now, for the s that brings it nearest to 0. */
double energy_change(const energy_meter *self);

#endif
