/* The values of a YAML or JSON file, and typed access to them. Errors read "FILE:LINE: cause". */
#ifndef CLAB_FORMATS_YAML_VALUE_H
#define CLAB_FORMATS_YAML_VALUE_H

#include <contactlab/geometry.h>
#include <contactlab/status.h>
#include <stdbool.h>
#include <stddef.h>

enum { YAML_MAX_KEYS = 64 }; /* in one table of keys */

typedef enum yaml_kind { YAML_TEXT, YAML_LIST, YAML_MAP } yaml_kind;

typedef struct yaml_value {
    yaml_kind kind;
    const char *path;
    size_t line;      /* from 1 */
    const char *text; /* of a scalar, quoted or not; "" otherwise */
    size_t count;
    const struct yaml_value **items; /* a list's items, or a map's keys and values in turn */
} yaml_value;

/* A value, and the name by which errors call it. The value is NULL if the key was not given. */
typedef struct yaml_field {
    const char *name;
    const yaml_value *value;
} yaml_field;

/* Puts the value's place before the message of a failure. Returns `status`. */
clab_status yaml_locate(const yaml_value *value, clab_status status, clab_error *error);

#define YAML_FAIL(value, error, ...)                                                               \
    ((void)yaml_locate(value, CLAB_FAIL(error, CLAB_INVALID, __VA_ARGS__), error), CLAB_INVALID)

/* Sets fields[i] for keys[i]; `keys` ends with NULL. Keys match in any letter case, and merge keys
 * (<<) supply what the map itself does not. An unknown or repeated key is an error. */
clab_status yaml_get_fields(yaml_field map, const char *const *keys, yaml_field *fields,
                            clab_error *error);

/* One key of a map that has not been checked yet, for a key that decides which others there are. */
yaml_field yaml_peek_field(const yaml_value *map, const char *key);

/* Checks a document's `format` key, which may be left out in format 1. Call it before anything
 * else, since a newer file may have keys that this version does not know. */
clab_status yaml_check_format(const yaml_value *root, int newest, clab_error *error);

/* These leave their result alone if the field was not given, so that it can hold the default. */
clab_status yaml_get_number(yaml_field field, double *number, clab_error *error);
clab_status yaml_get_boolean(yaml_field field, bool *flag, clab_error *error);
clab_status yaml_get_vector(yaml_field field, clab_vec2 *vector, clab_error *error);
clab_status yaml_get_choice(yaml_field field, const char *const *choices, size_t *index,
                            clab_error *error);

/* All 64 exactly, which a double cannot hold: in decimal, in hexadecimal, or -1 for all. */
clab_status yaml_get_bits(yaml_field field, uint64_t *bits, clab_error *error);

/* Fails if the field was given as another kind of value. */
clab_status yaml_expect(yaml_field field, yaml_kind kind, clab_error *error);

#endif
