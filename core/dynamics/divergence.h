/* Whether a step left a state that no step can follow, and where. */
#ifndef CLAB_DYNAMICS_DIVERGENCE_H
#define CLAB_DYNAMICS_DIVERGENCE_H

#include "instrumentation.h"

/* For a step that has been counted. `grain` is that of the threads' loop over the bodies. */
clab_status clab_check_divergence(const clab_step *step, size_t grain, clab_error *error);

#endif
