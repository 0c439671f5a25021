/* Ctrl-C and its like, as a request to stop that long work looks at between its pieces. */
#ifndef CLAB_BASE_INTERRUPTION_H
#define CLAB_BASE_INTERRUPTION_H

#include <contactlab/status.h>

/* From now on these signals no longer end the program, but ask the work to stop. */
void interruption_catch(void);

/* The signal that asked to stop, or 0. */
int interruption_signal(void);

/* Fails once the work should stop. */
clab_status interruption_check(clab_error *error);

#endif
