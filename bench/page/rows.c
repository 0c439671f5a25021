#include "page/rows.h"

#include "base/plain_text.h"
#include "common/memory.h"

#include <stdlib.h>

void row_copy(json_t *target, const json_t *source, const char *const *keys) {
    for (; *keys; keys++) {
        json_t *value = json_object_get(source, *keys);
        json_object_set(target, *keys, value ? value : json_null());
    }
}

void row_set_count(json_t *row, const char *key, size_t count) {
    json_object_set_new(row, key, json_integer((json_int_t)count));
}

void row_set_estimate(json_t *row, const char *key, estimate value) {
    json_object_set_new(row, key, field_from_number(value.value));
    json_object_set_new(row, plain_format("%s_low", key).text, field_from_number(value.low));
    json_object_set_new(row, plain_format("%s_high", key).text, field_from_number(value.high));
}

estimate rows_median(const json_t *rows, const char *key) {
    double *values = NULL;
    size_t count = 0;
    if (CLAB_ALLOCATE(values, json_array_size(rows) + 1, NULL) == CLAB_OK)
        for (size_t i = 0; i < json_array_size(rows); i++) {
            values[count] = field_number(json_array_get(rows, i), key);
            count += !isnan(values[count]);
        }
    const estimate median = statistics_median(values, count);
    clab_free(values);
    return median;
}

json_t *rows_first_with(const json_t *rows, const char *key) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (row_has(json_array_get(rows, i), key))
            return json_array_get(rows, i);
    return NULL;
}

bool rows_differ(const json_t *rows, const char *key) {
    const json_t *first = json_object_get(rows_first_with(rows, key), key);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (row_has(row, key) && !json_equal(first, json_object_get(row, key)))
            return true;
    }
    return false;
}

json_t *rows_where(const json_t *rows, bool (*test)(const json_t *row)) {
    json_t *passed = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (test(json_array_get(rows, i)))
            json_array_append(passed, json_array_get(rows, i));
    return passed;
}

typedef struct sort_item {
    double value;
    size_t position;
    json_t *row;
} sort_item;

static int by_value(const void *left, const void *right) {
    const sort_item *a = left;
    const sort_item *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

void rows_sort(json_t *rows, const char *key) {
    const size_t count = json_array_size(rows);
    sort_item *items = NULL;
    if (CLAB_ALLOCATE(items, count + 1, NULL) != CLAB_OK)
        return;
    for (size_t i = 0; i < count; i++) {
        json_t *row = json_incref(json_array_get(rows, i));
        const double value = field_number(row, key);
        items[i] = (sort_item){isnan(value) ? INFINITY : value, i, row};
    }
    qsort(items, count, sizeof *items, by_value);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(rows, i, items[i].row);
    clab_free(items);
}
