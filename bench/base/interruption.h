/* Ctrl-C and its like, as a request to stop that long work looks at between its pieces. A first
 * Ctrl-C waits for that. A second one, SIGTERM or SIGHUP ends the program within half a second. */
#ifndef CLAB_BASE_INTERRUPTION_H
#define CLAB_BASE_INTERRUPTION_H

#include <contactlab/status.h>

/* From now on these signals ask the work to stop. */
void interruption_catch(void);

/* From now on they simply end the process again. */
void interruption_release(void);

/* The signal that asked to stop, or 0. */
int interruption_signal(void);

/* Fails once the work should stop. */
clab_status interruption_check(clab_error *error);

/* Ends the program by that signal, if there was one: a calling shell then stops its loop too. */
void interruption_end(void);

/* Until it is forgotten, this file is removed if the program is ended in the midst of its work. So
 * is a folder that this leaves empty. The text must last as long. */
void interruption_note_temporary(const char *path);
void interruption_forget_temporary(const char *path);

#endif
