/* Gives loose islands their momentum back, after a solver that does not keep it. */
#ifndef CLAB_SHARED_MOMENTUM_H
#define CLAB_SHARED_MOMENTUM_H

#include "common/vec2.h"
#include "shared/body_graph.h"

/* `changes` is what contacts and joints did to each body's velocity. Those within an island cannot
 * move it as a whole, so this takes out the rigid motion nearest to the changes in kinetic energy.
 * That leaves them no linear or angular momentum, and alters no velocity across a contact. */
void clab_restore_momentum(const clab_body_graph *graph, clab_step *step, clab_velocity *changes);

#endif
