#include "formats/yaml_value.h"

#include "common/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

clab_status yaml_locate(const yaml_value *value, clab_status status, clab_error *error) {
    if (status != CLAB_OK)
        clab_error_prefix(error, "%s:%zu", value->path, value->line);
    return status;
}

static clab_status locate_field(yaml_field field, clab_status status, clab_error *error) {
    if (status != CLAB_OK)
        clab_error_prefix(error, "%s", field.name);
    return yaml_locate(field.value, status, error);
}

clab_status yaml_expect(yaml_field field, yaml_kind kind, clab_error *error) {
    static const char *const kinds[] = {[YAML_TEXT] = "a single value",
                                        [YAML_LIST] = "a list",
                                        [YAML_MAP] = "a map of 'key: value' pairs"};
    const yaml_value *value = field.value;
    if (!value)
        return CLAB_OK;
    if (value->kind == YAML_TEXT && !*value->text)
        return YAML_FAIL(value, error, "%s is empty", field.name);
    if (value->kind == kind)
        return CLAB_OK;
    if (value->kind == YAML_TEXT)
        return YAML_FAIL(value, error, "%s must be %s, not '%.40s'", field.name, kinds[kind],
                         value->text);
    return YAML_FAIL(value, error, "%s must be %s, not %s", field.name, kinds[kind],
                     kinds[value->kind]);
}

static const char *name_at(const void *names, size_t index) {
    return ((const char *const *)names)[index];
}

static bool is_merge_key(const yaml_value *key) {
    return strcmp(key->text, "<<") == 0;
}

/* YAML reads {density: 1,5} as a density of 1 and a key 5. */
static clab_status find_key(const yaml_value *key, const char *const *keys, size_t *index,
                            clab_error *error) {
    CLAB_TRY(yaml_expect((yaml_field){"a key", key}, YAML_TEXT, error));
    if (isdigit((unsigned char)key->text[0]))
        return YAML_FAIL(key, error, "stray ',%.40s'; if that is a decimal comma, write a point",
                         key->text);
    return yaml_locate(key, clab_find_name("key", key->text, name_at, keys, index, error), error);
}

/* The first to give a key wins: the map itself, then what it merges, in order. */
// NOLINTNEXTLINE(misc-no-recursion): YAML_MAX_DEPTH bounds it
static clab_status fill_fields(yaml_field map, const char *const *keys, yaml_field *fields,
                               clab_error *error) {
    enum { MERGE = YAML_MAX_KEYS };
    const yaml_value *given[MERGE + 1] = {NULL};
    CLAB_TRY(yaml_expect(map, YAML_MAP, error));
    for (size_t i = 0; i < map.value->count; i += 2) {
        const yaml_value *key = map.value->items[i];
        size_t index = MERGE;
        if (!is_merge_key(key))
            CLAB_TRY(find_key(key, keys, &index, error));
        if (given[index])
            return YAML_FAIL(key, error, "repeated key '%s'", key->text);
        given[index] = map.value->items[i + 1];
        if (index != MERGE && !fields[index].value)
            fields[index].value = given[index];
    }
    const yaml_value *merged = given[MERGE];
    if (!merged)
        return CLAB_OK;
    if (merged->kind != YAML_LIST)
        return fill_fields((yaml_field){"<<", merged}, keys, fields, error);
    for (size_t i = 0; i < merged->count; i++)
        CLAB_TRY(fill_fields((yaml_field){"<<", merged->items[i]}, keys, fields, error));
    return CLAB_OK;
}

clab_status yaml_get_fields(yaml_field map, const char *const *keys, yaml_field *fields,
                            clab_error *error) {
    for (size_t i = 0; keys[i]; i++)
        fields[i] = (yaml_field){keys[i], NULL};
    return map.value ? fill_fields(map, keys, fields, error) : CLAB_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): YAML_MAX_DEPTH bounds it
yaml_field yaml_peek_field(const yaml_value *map, const char *key) {
    yaml_field found = {key, NULL};
    for (size_t i = 0; map->kind == YAML_LIST && !found.value && i < map->count; i++)
        found = yaml_peek_field(map->items[i], key);
    for (size_t i = 0; map->kind == YAML_MAP && i < map->count; i += 2) {
        if (strcasecmp(map->items[i]->text, key) == 0)
            return (yaml_field){key, map->items[i + 1]};
        if (is_merge_key(map->items[i]))
            found = yaml_peek_field(map->items[i + 1], key);
    }
    return found;
}

clab_status yaml_check_format(const yaml_value *root, int newest, clab_error *error) {
    yaml_field field = {"format", NULL};
    for (size_t i = 0; root->kind == YAML_MAP && i < root->count && !field.value; i += 2)
        if (strcasecmp(root->items[i]->text, field.name) == 0)
            field.value = root->items[i + 1];
    if (!field.value)
        return CLAB_OK;
    double version = 0;
    CLAB_TRY(yaml_get_number(field, &version, error));
    if (version < 1 || version != floor(version))
        return YAML_FAIL(field.value, error, "there is no format %.40s; write 'format: %d'",
                         field.value->text, newest);
    if (version > newest)
        return YAML_FAIL(field.value, error,
                         "format %.40s is newer than this contactlab, which reads up to format %d",
                         field.value->text, newest);
    return CLAB_OK;
}

clab_status yaml_get_number(yaml_field field, double *number, clab_error *error) {
    if (!field.value)
        return CLAB_OK;
    CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
    return locate_field(field, clab_parse_number(field.value->text, number, error), error);
}

clab_status yaml_get_boolean(yaml_field field, bool *flag, clab_error *error) {
    if (!field.value)
        return CLAB_OK;
    CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
    return locate_field(field, clab_parse_boolean(field.value->text, flag, error), error);
}

static bool parse_digits(const char *text, uint64_t *bits) {
    const char *digits = text + (text[0] == '+');
    const bool hexadecimal = strncasecmp(digits, "0x", 2) == 0;
    char *end = NULL;
    errno = 0;
    *bits = strtoull(digits, &end, hexadecimal ? 16 : 10);
    return isdigit((unsigned char)digits[0]) && !*end && errno == 0;
}

/* A form such as 4.0 passes through a double, so it counts only where that is exact. */
clab_status yaml_get_bits(yaml_field field, uint64_t *bits, clab_error *error) {
    CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
    if (!field.value || parse_digits(field.value->text, bits))
        return CLAB_OK;
    double number = 0;
    if (clab_parse_number(field.value->text, &number, NULL) != CLAB_OK || number != floor(number) ||
        number < -1 || number >= 0x1p53)
        return YAML_FAIL(field.value, error,
                         "%s must be up to 64 bits, as in 5 or 0xff00, or -1 for all; not '%.40s'",
                         field.name, field.value->text);
    *bits = (uint64_t)(int64_t)number;
    return CLAB_OK;
}

clab_status yaml_get_vector(yaml_field field, clab_vec2 *vector, clab_error *error) {
    const yaml_value *list = field.value;
    if (!list)
        return CLAB_OK;
    if (list->kind != YAML_LIST || list->count < 2)
        return YAML_FAIL(list, error, "%s must be two numbers, as in [1, 0.5]", field.name);
    if (list->count > 2)
        return YAML_FAIL(
            list, error,
            "%s must be two numbers, not %zu; if one has a decimal comma, write a point",
            field.name, list->count);
    CLAB_TRY(yaml_get_number((yaml_field){field.name, list->items[0]}, &vector->x, error));
    return yaml_get_number((yaml_field){field.name, list->items[1]}, &vector->y, error);
}

clab_status yaml_get_choice(yaml_field field, const char *const *choices, size_t *index,
                            clab_error *error) {
    if (!field.value)
        return CLAB_OK;
    CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
    const char *name = field.value->text;
    return yaml_locate(field.value,
                       clab_find_name(field.name, name, name_at, choices, index, error), error);
}
