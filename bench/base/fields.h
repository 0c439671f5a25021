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

static inline json_t *field_from_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *field_from_whole(double value) {
    return fabs(value) < 0x1p63 ? json_integer((json_int_t)value) : json_null();
}

/* An empty text is null. */
static inline json_t *field_from_text(const char *text) {
    return text[0] ? json_string(text) : json_null();
}

#endif
