/* Writing a file so that a failure never leaves half of it in place of a good one. */
#ifndef CLAB_FORMATS_OUTPUT_FILE_H
#define CLAB_FORMATS_OUTPUT_FILE_H

#include "base/arena.h"

#include <contactlab/status.h>
#include <stdbool.h>
#include <stdio.h>

/* The text goes to a temporary file beside the target, which replaces it on commit. A target that
 * is not a regular file, such as a pipe or /dev/stdout, is written directly. */
typedef struct output_file {
    FILE *stream;
    arena memory;
    const char *path;      /* as given */
    const char *target;    /* absolute, with links followed; NULL when written directly */
    const char *temporary; /* likewise NULL */
    bool durable; /* set it to have the commit wait for the disk, so that a power cut is safe */
} output_file;

/* On failure the file is left as zeros. */
clab_status output_open(output_file *file, const char *path, clab_error *error);

/* Reports any write that has failed so far, so that a long job can stop early. */
clab_status output_check(const output_file *file, clab_error *error);

/* Reports any write that failed since opening. It closes the file either way. */
clab_status output_commit(output_file *file, clab_error *error);

/* Closes the file and keeps what was there before. Harmless on zeros, and after a commit. */
void output_abandon(output_file *file);

/* Whether an open file would write over the file at `path`, which need not exist yet. */
bool output_overwrites(const output_file *file, const char *path);

/* Removes the temporary files that killed processes left. This process must have none open there.
 */
void output_sweep(const char *folder);

/* Makes a folder and its parents, if they are missing. */
clab_status output_make_folder(const char *path, clab_error *error);

#endif
