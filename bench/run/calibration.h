/* Step times in units of a fixed kernel that is timed between the steps, so that runs taken at
 * different times can be compared. docs/metrics.md defines the figures. */
#ifndef CLAB_RUN_CALIBRATION_H
#define CLAB_RUN_CALIBRATION_H

#include <stddef.h>

typedef struct calibration_slice {
    double seconds; /* grows with a lower clock or a busy sibling thread, as a typical step does */
    double load;    /* grows with a busy sibling alone; its level depends on the processor */
} calibration_slice;

/* Takes a few microseconds and 2 KiB of memory. */
calibration_slice calibration_take_slice(void);

enum { CALIBRATION_SLICES = 3, CALIBRATION_BLOCK = 16 };

/* Start as zeros. It allocates nothing. */
typedef struct calibration {
    double slices[CALIBRATION_SLICES], loads[CALIBRATION_SLICES]; /* the latest, as rings */
    size_t slice_count;
    double owed_seconds; /* to the kernel */
    double last_step_seconds;
    double cpu_seconds; /* of this thread, before the step; NaN if not read */
    long sleeps;        /* likewise */

    double block[CALIBRATION_BLOCK]; /* the latest steps in slices, as a ring */
    size_t steps;
    double step_sum, slice_sum, log_load_sum;
} calibration;

/* NaN without a step. */
typedef struct calibration_figures {
    double slice_ms, load;
    double step; /* in slices */
} calibration_figures;

/* Call these round each step but the first. */
void calibration_before_step(calibration *self);
void calibration_after_step(calibration *self, double step_seconds);

/* The arithmetic alone: counts a step, given the slice that stands for its time. */
void calibration_add(calibration *self, double step_seconds, calibration_slice slice);

calibration_figures calibration_summarise(const calibration *self);

#endif
