/* How many threads a computation may have. */
#ifndef CLAB_SUPPORT_PROCESSORS_H
#define CLAB_SUPPORT_PROCESSORS_H

#include <contactlab/status.h>

/* The threads of a step meet hundreds of times, and each meeting would wait for the scheduler if
 * they had to share processors. So no more run than this: one for each processor that the caller
 * may use, unless OMP_NUM_THREADS asks for more or OMP_THREAD_LIMIT for fewer. */
int clab_most_threads(void);

/* How many run when so many are asked for. */
int clab_threads_used(int asked);

/* OpenMP ends the process if it cannot start a thread. This fails instead, and leaves none. */
clab_status clab_try_threads(int threads, clab_error *error);

#endif
