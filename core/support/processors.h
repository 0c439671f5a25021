/* How many threads a computation may have. */
#ifndef CLAB_SUPPORT_PROCESSORS_H
#define CLAB_SUPPORT_PROCESSORS_H

#include "instrumentation.h"

/* OpenMP ends the process if it cannot start a thread. This fails instead, and leaves none. */
clab_status clab_try_threads(int threads, clab_error *error);

#endif
