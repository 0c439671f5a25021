/* How processes share a folder of results. A lock is one byte of a hidden file there, under
 * fcntl(2): it ends with its process, and belongs to all of it, so a process is in one folder. */
#ifndef CLAB_FORMATS_FOLDER_LOCK_H
#define CLAB_FORMATS_FOLDER_LOCK_H

#include <contactlab/status.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    FOLDER_REPORT_LOCK = 1, /* of the tables, the plots and the page */
    FOLDER_FIRST_FREE_LOCK
};

/* Makes the folder if it is missing. The first to enter and the last to leave remove what killed
 * processes left. Leaving gives back every lock, and is harmless outside a folder. */
clab_status folder_enter(const char *path, clab_error *error);
void folder_leave(void);
bool folder_is_entered(void);

/* False if another process has it. On a file system without locks, work goes on without them. */
bool folder_try_lock(size_t number);

/* Waits for it, and fails if a signal ends the wait. */
clab_status folder_lock(size_t number, clab_error *error);
void folder_unlock(size_t number);

#endif
