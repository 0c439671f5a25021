/* What differs for a solver that is a whole engine. */
#ifndef CLAB_DYNAMICS_ENGINE_H
#define CLAB_DYNAMICS_ENGINE_H

#include "dynamics/abilities.h"

/* Passes the forces in, times the engine's step, and reads its bodies and its report. */
clab_status clab_engine_step(clab_step *step, clab_error *error);

#endif
