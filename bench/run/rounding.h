/* Whether f32 is too coarse for a run's steps. How much a solver loses depends on its substeps and
 * on what it keeps in double, which it does not say. So where the run's magnitudes leave room for a
 * loss, the same solver is tried on one body at those magnitudes, and the loss is measured. */
#ifndef CLAB_RUN_ROUNDING_H
#define CLAB_RUN_ROUNDING_H

#include "run/run.h"

/* The magnitudes that a run met. */
typedef struct rounding_exposure {
    clab_vec2 pull;  /* m/s^2; gravity, or without it the strongest load */
    double speed;    /* m/s; the greatest along the pull, of the states sampled */
    double distance; /* m; the greatest coordinate of a dynamic body at the start */
    double size;     /* m; of the largest shape */
    long steps;
    bool touched;
} rounding_exposure;

rounding_exposure rounding_start(const scenario *opened, const clab_bodies *bodies);

/* Call it after every step. */
void rounding_observe(rounding_exposure *self, const clab_bodies *bodies, size_t contacts);

/* A new array of texts. */
json_t *rounding_warn(const rounding_exposure *self, const run_request *request);

#endif
