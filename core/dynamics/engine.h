/* What differs for a solver that is a whole engine. */
#ifndef CLAB_DYNAMICS_ENGINE_H
#define CLAB_DYNAMICS_ENGINE_H

#include "dynamics/abilities.h"

/* What runs when `asked` is asked for: an engine has its own precision and limit on threads. */
clab_execution clab_solver_execution(const clab_solver *solver, clab_execution asked);

/* Fails for an engine, saying that it cannot do `what`. */
clab_status clab_refuse_engine(const clab_solver_config *config, const char *what,
                               clab_error *error);

/* Passes the forces in, times the engine's step, and reads its bodies and its report. */
clab_status clab_engine_step(clab_step *step, clab_error *error);

#endif
