/* Whether a step left a state that no step can follow, and where. */
#ifndef CLAB_DYNAMICS_DIVERGENCE_H
#define CLAB_DYNAMICS_DIVERGENCE_H

#include <contactlab/world.h>

typedef struct clab_divergence {
    uint64_t step; /* counted from 1 */
    size_t body;
    const char *cause; /* constant text, which follows "body 3"; NULL if nothing diverged */
} clab_divergence;

/* For a step that has been counted. `grain` is that of the threads' loop over the bodies. */
clab_status clab_check_divergence(const clab_step *step, size_t grain, clab_error *error);

/* Of the last step, if that gave CLAB_DIVERGED. A solver that returns it itself names no body. */
clab_divergence clab_world_divergence(const clab_world *world);

#endif
