#include "support/processors.h"

#include <contactlab/execution.h>
#include <omp.h>
#include <pthread.h>

int clab_most_threads(void) {
    const int processors = omp_get_num_procs();
    const int allowed = omp_get_max_threads() > processors ? omp_get_max_threads() : processors;
    return allowed < omp_get_thread_limit() ? allowed : omp_get_thread_limit();
}

int clab_threads_used(int asked) {
    return asked > 1 && asked > clab_most_threads() ? clab_most_threads() : asked;
}

/* The threads wait at the gate, so that all of them exist at one time. */
static void *pass_gate(void *gate) {
    (void)pthread_mutex_lock(gate);
    (void)pthread_mutex_unlock(gate);
    return NULL;
}

clab_status clab_try_threads(int threads, clab_error *error) {
    pthread_t others[CLAB_MAX_THREADS];
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    int started = 0;
    (void)pthread_mutex_lock(&gate);
    while (started + 1 < threads && pthread_create(&others[started], NULL, pass_gate, &gate) == 0)
        started++;
    (void)pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++)
        (void)pthread_join(others[i], NULL);
    (void)pthread_mutex_destroy(&gate);
    if (started + 1 < threads)
        return CLAB_FAIL(error, CLAB_NO_MEMORY,
                         "only %d of %d threads could start: the system's limit on memory or on "
                         "processes is reached",
                         started + 1, threads);
    return CLAB_OK;
}
