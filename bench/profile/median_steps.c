/* The times of a profile, without what other processes took. Each step counts as the median step of
 * its kind. That is a real step, so its parts add up, which the medians of the parts would not.
 * Steps are of a kind if they ran the same sections, so work that only some steps do still counts.
 */
#include "profile/profile_parts.h"

#include <math.h>

/* Steps within this share of the median one's time are averaged with it, to steady its parts. */
static const double NEAR_MEDIAN = 0.05;

static uint64_t kind_of(const void *step, size_t sections) {
    uint64_t sections_run = 0;
    for (size_t section = 0; section < sections; section++)
        sections_run |= (uint64_t)(((const step_times *)step)->threads->sections[section] > 0)
                        << section;
    return sections_run;
}

static void add_times(double *sums, const double *times, size_t count, double weight) {
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * times[i];
}

static void add_step(profile *self, const step_times *step, double weight) {
    self->times.seconds += weight * step->seconds;
    add_times(self->times.phase_seconds, step->phase_seconds, CLAB_PHASE_COUNT, weight);
    for (int thread = 0; thread < self->threads; thread++) {
        thread_times *sum = &self->times.threads[thread];
        const thread_times *own = &step->threads[thread];
        add_times(sum->sections, own->sections, CLAB_SECTION_COUNT, weight);
        add_times(sum->waited_in, own->waited_in, CLAB_SECTION_COUNT, weight);
        add_times(sum->waits, own->waits, CLAB_WAIT_COUNT, weight);
    }
}

/* Interruptions only add time, so of two middle steps the faster is taken. */
void median_steps_add(profile *self, list batch) {
    list_sort(batch, offsetof(step_times, seconds));
    FOR_EACH(const list, kind, list_group(batch, kind_of, CLAB_SECTION_COUNT)) {
        const step_times *median = kind->items[(kind->count - 1) / 2];
        list near = {.memory = batch.memory};
        FOR_EACH(const step_times, step, *kind)
            if (fabs(step->seconds - median->seconds) <= NEAR_MEDIAN * median->seconds)
                list_add(&near, step);
        FOR_EACH(const step_times, step, near)
            add_step(self, step, (double)kind->count / (double)near.count);
    }
}
