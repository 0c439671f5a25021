/* Files that are read, written, copied or hashed in one go. */
#ifndef CLAB_FORMATS_WHOLE_FILE_H
#define CLAB_FORMATS_WHOLE_FILE_H

#include <contactlab/status.h>
#include <jansson.h>
#include <stdbool.h>

enum {
    FILE_HASH_SIZE = 17,
    JSON_MOST_BYTES = 64000000 /* a document takes up to thirty times its size in memory */
};

bool file_exists(const char *path);

/* Fails, for the cause in errno. */
clab_status file_cannot_read(const char *path, clab_error *error);

/* Reads a JSON object whose `format` is from 1 to `newest`. A newer one fails with
 * CLAB_UNSUPPORTED, and a damaged one with CLAB_INVALID. The caller owns it. */
clab_status file_read_json(const char *path, int newest, json_t **document, clab_error *error);

/* The file is on the disk, whole, before it takes the place of an old one. */
clab_status file_write_json(const char *path, const json_t *document, clab_error *error);

/* A failed write stays in the stream's error flag. */
clab_status file_append_to(FILE *stream, const char *path, clab_error *error);

/* Makes the folders that `to` needs. */
clab_status file_copy(const char *from, const char *to, clab_error *error);

/* Of the file's bytes, in hex. */
clab_status file_hash(const char *path, char hash[FILE_HASH_SIZE], clab_error *error);

#endif
