/* Drift, jitter and creep. */
#ifndef CLAB_METRICS_MOTION_H
#define CLAB_METRICS_MOTION_H

#include "metrics/metrics.h"
#include "metrics/poses.h"

/* Squared moves (m^2) and turns (rad^2), summed over the dynamic bodies and some steps. */
typedef struct motion_sums {
    double moves, turns;
    long steps;
} motion_sums;

/* Start as zeros. The arrays are indexed by body. */
typedef struct motion_meter {
    size_t count, dynamic_count;
    bool *dynamic;
    placement *start, *latest;
    clab_vec2 *window_start;
    motion_sums last_step, window;
    stride longest;     /* of the last step, over all bodies */
    double peak_square; /* m^2; of the farthest that a dynamic body has been from its start */
} motion_meter;

clab_status motion_create(motion_meter *self, const clab_scene *scene, const clab_bodies *start,
                          clab_error *error);
void motion_destroy(motion_meter *self);

void motion_observe(motion_meter *self, const clab_bodies *bodies, bool in_window);

drift_figures motion_drift(const motion_meter *self, clab_vec2 gravity);
double motion_peak_drift(const motion_meter *self);
jitter_figures motion_jitter(const motion_meter *self, motion_sums sums, double dt);
double motion_creep(const motion_meter *self, double dt);

#endif
