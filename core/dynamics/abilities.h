/* What a descriptor says that its solver can do, and what may be tuned. */
#ifndef CLAB_DYNAMICS_ABILITIES_H
#define CLAB_DYNAMICS_ABILITIES_H

#include "instrumentation.h"

/* Checks the work and every tunable, of a solver whose parameters are sound. */
clab_status clab_solver_check_abilities(const clab_solver *solver, clab_error *error);

#endif
