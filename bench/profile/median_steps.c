#include "profile/median_steps.h"

#include "base/quantile.h"

/* Steps within this share of the median one's time are averaged with it, to steady its parts. */
static const double NEAR_MEDIAN = 0.05;

void median_steps_start(median_steps *self, int threads, arena *memory) {
    const size_t bytes = (size_t)threads * sizeof(thread_times);
    self->threads = threads;
    self->sum.threads = arena_take(memory, bytes);
    for (size_t i = 0; i < MEDIAN_BATCH; i++)
        self->batch[i].threads = arena_take(memory, bytes);
}

step_times *median_steps_next(median_steps *self) {
    if (self->count == MEDIAN_BATCH)
        median_steps_end_batch(self);
    return &self->batch[self->count++];
}

static int kind_of(const step_times *step) {
    int sections_run = 0;
    for (int section = 0; section < CLAB_SECTION_COUNT; section++)
        sections_run |= (step->threads->sections[section] > 0) << section;
    return sections_run;
}

static int by_kind_and_time(const void *a, const void *b) {
    return kind_of(a) != kind_of(b) ? kind_of(a) - kind_of(b) : quantile_order(a, b);
}

static void add_times(double *sums, const double *times, size_t count, double weight) {
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * times[i];
}

static void add_step(median_steps *self, const step_times *step, double weight) {
    self->sum.seconds += weight * step->seconds;
    add_times(self->sum.phase_seconds, step->phase_seconds, CLAB_PHASE_COUNT, weight);
    for (int thread = 0; thread < self->threads; thread++) {
        thread_times *sum = &self->sum.threads[thread];
        const thread_times *own = &step->threads[thread];
        add_times(sum->sections, own->sections, CLAB_SECTION_COUNT, weight);
        add_times(sum->waited_in, own->waited_in, CLAB_SECTION_COUNT, weight);
        add_times(sum->waits, own->waits, CLAB_WAIT_COUNT, weight);
    }
}

/* Interruptions only add time, so of two middle steps the faster is taken. */
static void add_kind(median_steps *self, const step_times *sorted, size_t count) {
    const double median = sorted[(count - 1) / 2].seconds;
    size_t first = 0;
    size_t end = count;
    while (sorted[first].seconds < (1 - NEAR_MEDIAN) * median)
        first++;
    while (sorted[end - 1].seconds > (1 + NEAR_MEDIAN) * median)
        end--;
    for (size_t i = first; i < end; i++)
        add_step(self, &sorted[i], (double)count / (double)(end - first));
}

void median_steps_end_batch(median_steps *self) {
    qsort(self->batch, self->count, sizeof *self->batch, by_kind_and_time);
    for (size_t first = 0, end = 0; first < self->count; first = end) {
        while (end < self->count && kind_of(&self->batch[end]) == kind_of(&self->batch[first]))
            end++;
        add_kind(self, self->batch + first, end - first);
    }
    self->count = 0;
}
