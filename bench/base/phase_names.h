/* What records and profiles call the phases of a step. */
#ifndef CLAB_BASE_PHASE_NAMES_H
#define CLAB_BASE_PHASE_NAMES_H

#include <contactlab/solver.h>

static inline const char *phase_name(int phase) {
    static const char *const NAMES[CLAB_PHASE_COUNT] = {[CLAB_PHASE_BROADPHASE] = "broadphase",
                                                        [CLAB_PHASE_NARROWPHASE] = "narrowphase",
                                                        [CLAB_PHASE_PREPARE] = "prepare",
                                                        [CLAB_PHASE_SOLVE] = "solve",
                                                        [CLAB_PHASE_INTEGRATE] = "integrate"};
    return NAMES[phase];
}

#endif
