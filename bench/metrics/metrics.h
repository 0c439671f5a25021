/* The figures of accuracy, as docs/metrics.md defines them. They come from the scene and from the
 * poses and velocities in a clab_bodies, and nothing else, so they mean the same for any engine.
 * States must be finite and angles must not be wrapped. A figure that does not apply is NaN. */
#ifndef CLAB_METRICS_METRICS_H
#define CLAB_METRICS_METRICS_H

#include <contactlab/scene.h>
#include <contactlab/views.h>
#include <stdbool.h>

typedef struct metrics metrics;

typedef struct metrics_plan {
    const clab_scene *scene; /* outlives the metrics */
    bool stands;             /* collapse is judged */
    bool loaded;             /* forces are applied, so energy is not judged */
    long steps;              /* to come; the last fifth is the window */
    double dt;
} metrics_plan;

typedef struct drift_figures {
    double max, sag, lateral; /* m */
    double tilt;              /* rad */
} drift_figures;

typedef struct jitter_figures {
    double linear, angular; /* m/s, rad/s */
} jitter_figures;

typedef struct joint_figures {
    double gap_peak, gap_mean; /* m */
    double angle_peak;         /* rad */
} joint_figures;

/* Of the run so far. Each but the first has a row in figures.c. */
typedef struct metrics_summary {
    double collapse_time; /* s */
    double drift_peak;    /* m */
    drift_figures drift;
    double creep; /* m/s */
    jitter_figures jitter;
    double penetration_max, penetration_mean; /* m */
    size_t escaped;
    double energy_gain, energy_change; /* J/kg */
    joint_figures joints;

    /* These need more than poses, so the run fills them in. */
    double answer_error, residual, warm_hit_rate;
} metrics_summary;

/* Of the last step alone. */
typedef struct metrics_instant {
    drift_figures drift;
    jitter_figures jitter;
    double energy; /* J/kg; the potential is 0 at the starting poses */
} metrics_instant;

clab_status metrics_create(const metrics_plan *plan, const clab_bodies *start, metrics **created,
                           clab_error *error);
void metrics_destroy(metrics *self);

/* Call it after every step, with the seconds simulated so far. */
clab_status metrics_observe(metrics *self, const clab_bodies *bodies, double time,
                            clab_error *error);

/* Each costs a pass over the bodies. */
metrics_instant metrics_now(const metrics *self);
metrics_summary metrics_summarise(const metrics *self);

#endif
