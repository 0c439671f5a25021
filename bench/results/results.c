/* Questions about records. */
#include "results/results.h"

#include "base/fields.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A plug-in may have been renamed or moved. */
static bool same_plugins(const json_t *ours, const json_t *theirs) {
    for (size_t i = 0; i < json_array_size(ours); i++)
        if (strcmp(field_text(json_array_get(ours, i), "hash"),
                   field_text(json_array_get(theirs, i), "hash")) != 0)
            return false;
    return json_array_size(ours) == json_array_size(theirs);
}

clab_status results_check_origin(const json_t *study, const char *other, const json_t *found,
                                 const char *where, clab_error *error) {
    if (strcmp(field_text(study, "study"), field_text(found, "study")) != 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' is of another study than %s: the name, a scene, a solver or a "
                         "setting differs",
                         where, other);
    if (strcmp(field_text(study, "build"), field_text(found, "build")) != 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' is of another build of contactlab (%.12s) than %s (%.12s)", where,
                         field_text(found, "build"), other, field_text(study, "build"));
    if (!same_plugins(json_object_get(study, "plugins"), json_object_get(found, "plugins")))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' is of another build of a plug-in or a peer than %s", where, other);
    return CLAB_OK;
}

bool results_file(const json_t *record, const char *key, plain_text *path) {
    const char *name = field_text(record, key);
    if (!name[0] || name[0] == '/' || strstr(plain_format("/%s/", name).text, "/../"))
        return false;
    *path = plain_format("%s/%s", field_text(record, "folder"), name);
    /* A pipe would be waited for, and a device read, for ever. */
    struct stat found;
    return stat(path->text, &found) != 0 || S_ISREG(found.st_mode);
}

/* The caller frees it. */
static char *values_as_text(const json_t *record, const char *const *keys) {
    json_t *values = json_array();
    for (; *keys; keys++) {
        json_t *value = json_object_get(record, *keys);
        json_array_append(values, value ? value : json_null());
    }
    char *text = json_dumps(values, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(values);
    return text;
}

json_t *results_group(const json_t *records, const char *const *keys) {
    json_t *groups = json_array();
    json_t *by_values = json_object();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        char *text = values_as_text(record, keys);
        const char *values = text ? text : "";
        if (!json_object_get(by_values, values)) {
            json_object_set_new(by_values, values, json_array());
            json_array_append(groups, json_object_get(by_values, values));
        }
        json_array_append(json_object_get(by_values, values), record);
        free(text);
    }
    json_decref(by_values);
    return groups;
}

bool results_finished(const json_t *record) {
    const char *status = field_text(record, "status");
    return strcmp(status, "ok") == 0 || strcmp(status, "collapsed") == 0 ||
           strcmp(status, "escaped") == 0;
}
