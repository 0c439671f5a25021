#include "run/calibration.h"

#include "base/quantile.h"
#include "base/units.h"
#include "common/memory.h"
#include "run/cpu_time.h"
#include "system/system.h"

#include <string.h>

/* Of the steps' time: enough to follow the machine, and too little to disturb it. A slice takes
 * about twice the time that it reports. */
#define KERNEL_SHARE 0.02
/* Shorter steps are seldom interrupted, and would feel the system calls that detect it. */
#define LONG_STEP_SECONDS 1e-4
/* Times the median of its neighbours. A step beyond this was most likely interrupted. */
#define LONGEST_STEP 2.0

static double median(const double *values, size_t count) {
    double sorted[CALIBRATION_BLOCK];
    memcpy(sorted, values, count * sizeof *sorted);
    return quantile_of(sorted, count, 0.5);
}

void calibration_before_step(calibration *self) {
    self->cpu_seconds = NAN;
    if (self->steps > 0 && self->last_step_seconds < LONG_STEP_SECONDS)
        return;
    self->sleeps = system_own_usage().sleeps;
    self->cpu_seconds = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
}

/* On a crowded machine every long step loses its core for a while, and a slice hardly ever does.
 * Time that the solver gave up by itself is its own. */
static double without_preemption(const calibration *self, double step_seconds) {
    if (isnan(self->cpu_seconds))
        return step_seconds;
    const double used = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - self->cpu_seconds;
    return used > 0 && system_own_usage().sleeps == self->sleeps ? fmin(used, step_seconds)
                                                                 : step_seconds;
}

/* A few at most, so that a team's other threads do not fall asleep meanwhile. */
static void take_slices(calibration *self) {
    for (int taken = 0; taken < CALIBRATION_SLICES; taken++) {
        if (self->slice_count >= CALIBRATION_SLICES) {
            if (self->owed_seconds <= 0)
                return;
            self->owed_seconds -= median(self->slices, CALIBRATION_SLICES);
        }
        const calibration_slice slice = calibration_take_slice();
        const size_t place = self->slice_count++ % CALIBRATION_SLICES;
        self->slices[place] = slice.seconds;
        self->loads[place] = slice.load;
    }
    self->owed_seconds = fmin(self->owed_seconds, 0);
}

void calibration_after_step(calibration *self, double step_seconds) {
    self->last_step_seconds = without_preemption(self, step_seconds);
    self->owed_seconds += KERNEL_SHARE * self->last_step_seconds;
    take_slices(self);
    const calibration_slice typical = {median(self->slices, CALIBRATION_SLICES),
                                       median(self->loads, CALIBRATION_SLICES)};
    calibration_add(self, self->last_step_seconds, typical);
}

/* The sum of the first `count` steps of the block. */
static double clipped_sum(const calibration *self, size_t count) {
    const double longest =
        LONGEST_STEP * median(self->block, clab_min_size(self->steps, CALIBRATION_BLOCK));
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fmin(self->block[i], longest);
    return sum;
}

void calibration_add(calibration *self, double step_seconds, calibration_slice slice) {
    self->slice_sum += slice.seconds;
    self->log_load_sum += log(slice.load);
    self->block[self->steps++ % CALIBRATION_BLOCK] = step_seconds / slice.seconds;
    if (self->steps % CALIBRATION_BLOCK == 0)
        self->step_sum += clipped_sum(self, CALIBRATION_BLOCK);
}

calibration_figures calibration_summarise(const calibration *self) {
    if (self->steps == 0)
        return (calibration_figures){NAN, NAN, NAN};
    const double sum = self->step_sum + clipped_sum(self, self->steps % CALIBRATION_BLOCK);
    const double steps = (double)self->steps;
    return (calibration_figures){.slice_ms = self->slice_sum * MS_PER_SECOND / steps,
                                 .load = exp(self->log_load_sum / steps),
                                 .step = sum / steps};
}
