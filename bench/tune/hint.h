/* After a collapse: a setting that is likely to hold. */
#ifndef CLAB_TUNE_HINT_H
#define CLAB_TUNE_HINT_H

#include "run/run.h"

#include <contactlab/registry.h>

/* Tries some sturdy settings of the built-in solvers on the request's scene, for about `seconds` in
 * all. The new object has the `solver` that did not fall, and the `steps` that it was tried for. It
 * is null if all fell. There is none if the request's progress says to stop. */
json_t *hint_find(const run_request *request, const clab_registry *registry, double seconds);

#endif
