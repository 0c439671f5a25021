/* Step times in units of a fixed kernel that is timed between the steps, so that runs taken at
 * different times can be compared. docs/metrics.md defines the figures. */
#ifndef CLAB_RUN_CALIBRATION_H
#define CLAB_RUN_CALIBRATION_H

#include <stddef.h>

enum { CALIBRATION_SLICES = 3, CALIBRATION_BLOCK = 16 };

/* Start as zeros. It allocates nothing. */
typedef struct calibration {
    double slices[CALIBRATION_SLICES]; /* s; the latest, as a ring */
    size_t slice_count;
    double owed_seconds; /* to the kernel */
    double last_step_seconds;
    double cpu_seconds; /* of this thread, before the step; NaN if not read */
    long sleeps;        /* likewise */

    double block[CALIBRATION_BLOCK]; /* the latest steps in slices, as a ring */
    size_t steps;
    double step_sum, slice_sum;
} calibration;

/* NaN without a step. */
typedef struct calibration_figures {
    double slice_ms;
    double step; /* in slices */
} calibration_figures;

/* Call these round each step but the first. */
void calibration_before_step(calibration *self);
void calibration_after_step(calibration *self, double step_seconds);

/* The arithmetic alone: counts a step that took `step_seconds` while a slice took `slice_seconds`.
 */
void calibration_add(calibration *self, double step_seconds, double slice_seconds);

calibration_figures calibration_summarise(const calibration *self);

#endif
