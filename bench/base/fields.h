/* The fields of records. A figure that does not apply is null there, and NaN in C. */
#ifndef CLAB_BASE_FIELDS_H
#define CLAB_BASE_FIELDS_H

#include <jansson.h>
#include <math.h>
#include <stdbool.h>

/* Empty if there is no such text. */
static inline const char *field_text(const json_t *record, const char *key) {
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

static inline double field_number(const json_t *record, const char *key) {
    const json_t *value = json_object_get(record, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Whether some records differ in this field. */
static inline bool field_varies(const json_t *records, const char *key) {
    const json_t *first = json_object_get(json_array_get(records, 0), key);
    for (size_t i = 1; i < json_array_size(records); i++)
        if (!json_equal(first, json_object_get(json_array_get(records, i), key)))
            return true;
    return false;
}

static inline json_t *field_from_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

#endif
