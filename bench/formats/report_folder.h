/* The folder that a command's records, data and plots go to. */
#ifndef CLAB_FORMATS_REPORT_FOLDER_H
#define CLAB_FORMATS_REPORT_FOLDER_H

#include "base/plain_text.h"

#include <contactlab/status.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct report_folder {
    const char *path;
    bool gnuplot_missing; /* some plot has its data and script, but no pictures */
} report_folder;

/* Makes the folder if it is missing, and has it to itself until folder_leave. It fails if another
 * process is writing there. In a process that is in a folder already, it only makes a part of it.
 */
clab_status report_folder_prepare(const report_folder *folder, clab_error *error);

plain_text report_path(const report_folder *folder, const char *name);

/* Replaces the file `name` with what `write` prints, or leaves it as it was. */
typedef void report_writer(FILE *stream, const void *content);
clab_status report_write(const report_folder *folder, const char *name, report_writer *write,
                         const void *content, clab_error *error);

/* The writer of a json_t. */
void report_json(FILE *stream, const void *document);

/* The part of file names that stands for a scene: a file's is its name without the folder and
 * the extension, also in "a/tower.yaml at 30". */
plain_text report_scene_stem(const char *scene);

/* Numbers a stem if `taken`, a JSON object, holds it in any letter case, and adds it there. */
plain_text report_unique_stem(json_t *taken, const char *stem);

/* How processes share a folder of results. A lock is one byte of a hidden file there, under
 * fcntl(2): it ends with its process, and belongs to all of it, so a process is in one folder. */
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
