/* Reads a YAML or JSON file into values, with aliases resolved, in linear time and memory. */
#ifndef CLAB_FORMATS_YAML_FILE_H
#define CLAB_FORMATS_YAML_FILE_H

#include "formats/yaml_value.h"

/* Past one of these limits, reading fails with CLAB_LIMIT. */
enum {
    YAML_MAX_FILE_MB = 2000,
    YAML_MAX_TOKEN_MB = 16,           /* of a value and the comments before it, held whole */
    YAML_MAX_DEPTH = 64,              /* of lists and maps, also through aliases */
    YAML_MAX_HELD_VALUES = 5000000,   /* in memory at one time */
    YAML_MAX_ALIASED_BASE = 10000000, /* values that aliases may stand for in any file, */
    YAML_MAX_ALIASED_PER_VALUE = 100  /* and in addition for each value written out */
};

/* The list under `key` of the top map is handed over one item at a time, and left empty. An item
 * lasts only for that call. A list that has an anchor, or comes from one, is kept whole instead. */
typedef struct yaml_stream {
    const char *key;
    clab_status (*take)(void *context, const yaml_value *item, clab_error *error);
    void *context;
} yaml_stream;

typedef struct yaml_file {
    const yaml_value *root;
    struct yaml_held *newest; /* the chain of all its values */
} yaml_file;

/* The file must hold one document. `path` must outlive it. `streams` is NULL, or ends with one
 * that has no key. */
clab_status yaml_file_read(const char *path, const yaml_stream *streams, yaml_file *file,
                           clab_error *error);
void yaml_file_close(yaml_file *file);

#endif
