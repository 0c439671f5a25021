/* Copies the running step into a frozen problem. Capture it, set its targets, and subtract them. */
#ifndef CLAB_DYNAMICS_CAPTURE_H
#define CLAB_DYNAMICS_CAPTURE_H

#include "dynamics/problem_internal.h"
#include "dynamics/world_internal.h"
#include <contactlab/kit/target.h>

/* Fills a problem that is zeros but for its joints' `push`, from a step that is being audited. It
 * leaves J v in q, and the contacts without targets. */
clab_status clab_capture(clab_problem *problem, const clab_step *step, clab_error *error);

/* Where the world keeps a contact of the problem last captured. */
static inline size_t clab_captured_slot(const clab_world *world, size_t contact) {
    return (size_t)world->view.order.items[contact].value;
}

/* With `carrying`, each point reads its speed of approach from its carry, and leaves the next. */
void clab_capture_targets(clab_problem *problem, const clab_world *world, target_rule rule,
                          bool carrying);

/* Makes q = J v - u. */
void clab_subtract_targets(clab_problem *problem);

#endif
