/* The folder that a command's records, data and plots go to. */
#ifndef CLAB_FORMATS_REPORT_FOLDER_H
#define CLAB_FORMATS_REPORT_FOLDER_H

#include "base/plain_text.h"
#include "formats/folder_lock.h"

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

#endif
