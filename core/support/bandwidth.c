/* How fast this machine reads an array. */
#include "common/clock.h"
#include "support/read_kernel.h"
#include "support/team.h"

#include <math.h>
#include <string.h>

enum {
    TRIALS = 5,
    TRIAL_BYTES = 64 << 20, /* at least; about a millisecond, far above the clock's step */
    FILLER = 0x3f           /* makes an ordinary number in either precision */
};

typedef struct reading {
    const read_kernel *kernel;
    size_t bytes;
    double rates[CLAB_MAX_THREADS]; /* 0 for a thread that OpenMP did not grant */
} reading;

static double median_rate(const reading *self, clab_worker *worker, const void *array) {
    const size_t passes = (TRIAL_BYTES + self->bytes - 1) / self->bytes;
    double seconds[TRIALS]; /* in rising order */
    for (int trial = 0; trial < TRIALS; trial++) {
        clab_worker_barrier(worker);
        const double began = clab_now();
        (void)self->kernel->sum(array, self->bytes, passes);
        const double taken = clab_now() - began;
        int place = trial;
        for (; place > 0 && seconds[place - 1] > taken; place--)
            seconds[place] = seconds[place - 1];
        seconds[place] = taken;
    }
    return (double)(passes * self->bytes) / seconds[TRIALS / 2];
}

/* Each thread writes its own array first, so that the pages are real and near its core. */
static clab_status read_own_array(void *context, clab_worker *worker) {
    reading *self = context;
    unsigned char *array = NULL;
    const bool failed = CLAB_ALLOCATE(array, self->bytes, NULL) != CLAB_OK;
    if (!failed)
        memset(array, FILLER, self->bytes);
    self->rates[worker->rank] =
        clab_worker_any(worker, failed) ? NAN : median_rate(self, worker, array);
    clab_free(array);
    return CLAB_OK;
}

static double mean_rate(const reading *self) {
    double total = 0;
    int count = 0;
    for (; count < CLAB_MAX_THREADS && self->rates[count] != 0; count++)
        total += self->rates[count];
    return count > 0 ? total / count : NAN;
}

double clab_read_bandwidth(clab_execution execution, size_t bytes) {
    static const read_kernel *const variants[] = CLAB_VARIANTS(clab_read);
    clab_team team = {0};
    if (clab_execution_resolve(&execution, NULL) != CLAB_OK ||
        clab_team_create(&team, execution.threads, NULL) != CLAB_OK)
        return NAN;
    reading self = {.kernel = variants[clab_vector_variant(&execution)],
                    .bytes = clab_round_up(clab_max_size(bytes, 1), READ_CHUNK_BYTES)};
    (void)clab_team_run(&team, true, read_own_array, &self, NULL);
    clab_team_destroy(&team);
    return mean_rate(&self);
}
