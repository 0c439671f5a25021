/* Rows are JSON objects: records, and what the page derives from them. Key lists end with NULL. */
#ifndef CLAB_PAGE_ROWS_H
#define CLAB_PAGE_ROWS_H

#include "base/fields.h"
#include "page/statistics.h"

#include <string.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool row_says(const json_t *row, const char *key, const char *text) {
    return strcmp(field_text(row, key), text) == 0;
}

/* Whether the key is there, and not null. */
static inline bool row_has(const json_t *row, const char *key) {
    const json_t *value = json_object_get(row, key);
    return value && !json_is_null(value);
}

/* A whole engine has no narrowphase of ours, and its own precision. */
static inline bool row_is_engine(const json_t *row) {
    return !row_has(row, "narrowphase");
}

/* A missing key is copied as null. */
void row_copy(json_t *target, const json_t *source, const char *const *keys);

void row_set_count(json_t *row, const char *key, size_t count);

/* Sets KEY, KEY_low and KEY_high; what is not finite becomes null. */
void row_set_estimate(json_t *row, const char *key, estimate value);

/* Over the rows that have a number there. */
estimate rows_median(const json_t *rows, const char *key);

/* Whether two rows have different values there, nulls aside. */
bool rows_differ(const json_t *rows, const char *key);

/* The first row that has the key, or NULL. */
json_t *rows_first_with(const json_t *rows, const char *key);

/* A new array of the rows that pass the test. */
json_t *rows_where(const json_t *rows, bool (*test)(const json_t *row));

/* A stable sort in place, by rising numbers, with all else last. */
void rows_sort(json_t *rows, const char *key);

#endif
