/* The work by which a machine's speed is measured. Stored results are in units of it, so it must
 * never change. */
#ifndef CLAB_RUN_CALIBRATION_KERNEL_H
#define CLAB_RUN_CALIBRATION_KERNEL_H

/* Times one slice, of a few microseconds and 2 KiB of memory. */
double calibration_slice_seconds(void);

#endif
