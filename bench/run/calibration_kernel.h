/* The work by which a machine's speed is measured. Stored results are in units of it, so it must
 * never change. */
#ifndef CLAB_RUN_CALIBRATION_KERNEL_H
#define CLAB_RUN_CALIBRATION_KERNEL_H

typedef struct calibration_slice {
    double seconds; /* grows with a lower clock or a busy sibling thread, as a typical step does */
    double load;    /* grows with a busy sibling alone; its level depends on the processor */
} calibration_slice;

/* Takes a few microseconds and 2 KiB of memory. */
calibration_slice calibration_take_slice(void);

#endif
