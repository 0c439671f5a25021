/* The state of a solver on the vector path. vector.h has its functions. */
#ifndef CLAB_DYNAMICS_HOST_H
#define CLAB_DYNAMICS_HOST_H

#include "dynamics/stores.h"
#include "graph/layout.h"

typedef struct clab_host {
    double values[CLAB_MAX_PARAMETERS];
    clab_method method;
    const clab_solver_kernel *kernel;
    clab_layout layout;

    /* Of the running step or solve. */
    const clab_stores *stores;
    clab_system system;
} clab_host;

#endif
