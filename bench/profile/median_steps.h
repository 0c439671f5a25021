/* The times of a profile, without what other processes took. Each step counts as the median step of
 * its kind. That is a real step, so its parts add up, which the medians of the parts would not.
 * Steps are of a kind if they ran the same sections, so work that only some steps do still counts.
 */
#ifndef CLAB_PROFILE_MEDIAN_STEPS_H
#define CLAB_PROFILE_MEDIAN_STEPS_H

#include "base/arena.h"
#include "instrumentation.h"

/* Medians are taken in batches, which bounds the memory and follows a scene that changes. */
enum { MEDIAN_BATCH = 250 };

/* In seconds, as a probe has them. */
typedef struct thread_times {
    double sections[CLAB_SECTION_COUNT], waited_in[CLAB_SECTION_COUNT], waits[CLAB_WAIT_COUNT];
} thread_times;

typedef struct step_times {
    double seconds, phase_seconds[CLAB_PHASE_COUNT];
    thread_times *threads;
} step_times;

typedef struct median_steps {
    int threads;
    step_times batch[MEDIAN_BATCH];
    size_t count;
    step_times sum; /* over the batches that have ended */
} median_steps;

void median_steps_start(median_steps *self, int threads, arena *memory);

/* Room for one more step, for the caller to fill. */
step_times *median_steps_next(median_steps *self);

/* Call it after the last step. */
void median_steps_end_batch(median_steps *self);

#endif
