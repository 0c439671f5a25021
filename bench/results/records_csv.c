#include "results/records_csv.h"

#include "common/text.h"
#include "results/run_record.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Far more than records have. A damaged one cannot make the table grow with its square. */
enum { MOST_KEYS = 200 };

/* The columns are an object of the records' keys, each with an object of its inner keys. */
typedef struct columns {
    json_t *keys;
    bool beyond_ascii;
} columns;

static bool is_beyond_ascii(const json_t *value) {
    for (const char *byte = json_string_value(value); byte && *byte; byte++)
        if ((unsigned char)*byte >= 0x80)
            return true;
    return false;
}

static json_t *add_key(json_t *keys, const char *key) {
    if (!json_object_get(keys, key) && json_object_size(keys) < MOST_KEYS)
        json_object_set_new(keys, key, json_object());
    return json_object_get(keys, key);
}

static void add_columns(columns *self, json_t *record) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(record, key, value) {
        if (same_text(key, "history") || same_text(key, "neighbours"))
            continue;
        json_t *inner_keys = add_key(self->keys, key);
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
            add_key(inner_keys, json_object_iter_key(at));
        self->beyond_ascii |= is_beyond_ascii(value);
    }
}

static void write_value(FILE *stream, const json_t *value) {
    char number[CLAB_NUMBER_SIZE];
    if (json_is_string(value)) {
        plain_write_cell(stream, json_string_value(value));
    } else if (json_is_real(value)) {
        fputs(clab_format_number(json_real_value(value), number), stream);
    } else if (json_is_integer(value)) {
        fprintf(stream, "%lld", json_integer_value(value));
    } else if (json_is_boolean(value) || json_array_size(value) > 0) {
        char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
        plain_write_cell(stream, text ? text : "");
        free(text);
    }
}

/* `inner` is NULL for a plain key, and `record` for the line of headings. */
static void write_cell(FILE *stream, const json_t *record, const char *key, const char *inner) {
    const json_t *value = json_object_get(record, key);
    if (record)
        write_value(stream, inner ? json_object_get(value, inner) : value);
    else
        plain_write_cell(stream, inner ? plain_format("%s.%s", key, inner).text : key);
}

static void write_line(FILE *stream, json_t *keys, const json_t *record) {
    const char *separator = "";
    const char *key = NULL;
    json_t *inner_keys = NULL;
    json_object_foreach(keys, key, inner_keys) {
        void *at = json_object_iter(inner_keys);
        do {
            fputs(separator, stream);
            separator = ",";
            write_cell(stream, record, key, json_object_iter_key(at));
        } while ((at = json_object_iter_next(inner_keys, at)));
    }
    fputc('\n', stream);
}

void records_csv_write(FILE *stream, const void *records) {
    columns table = {json_object(), false};
    add_key(table.keys, "format");
    FOR_EACH(const run_record, record, *(const list *)records)
        add_columns(&table, record->stored);
    /* Without a byte-order mark, Excel reads UTF-8 as a local code page. */
    if (table.beyond_ascii)
        fputs("\xef\xbb\xbf", stream);
    write_line(stream, table.keys, NULL);
    FOR_EACH(const run_record, record, *(const list *)records)
        write_line(stream, table.keys, record->stored);
    json_decref(table.keys);
}
