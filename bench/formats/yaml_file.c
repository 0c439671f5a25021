/* An alias shares its anchor's value, so it costs no memory. Its cost to whoever walks the values
 * is counted as it is read. Values come from malloc, as they are too many and too small to be
 * aligned to cache lines. */
#include "formats/yaml_file.h"

#include "common/memory.h"
#include "formats/yaml_events.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A long text counts as several values, since it takes as long to read. */
enum { BYTES_PER_VALUE = 64 };

typedef struct yaml_held {
    yaml_value value;
    struct yaml_held *previous;
    size_t weight; /* the values in it, were its aliases written out */
    int height;    /* its levels of lists and maps, likewise */
    bool is_complete;
    const char *anchor; /* NULL, or in `strings` after the text */
    char strings[];
} yaml_held;

typedef struct reader {
    yaml_events events;
    yaml_file *file;
    const yaml_stream *stream;
    void *anchors; /* a search tree of the anchored values */
    size_t anchor_count;
    size_t held, written, aliased; /* counts of values */
    clab_error *error;
} reader;

/* Fails at the line of the current event. */
#define FAIL_HERE(self, status, ...)                                                               \
    (clab_error_set((self)->error, status, __VA_ARGS__), locate_here(self), status)

static size_t current_line(const reader *self) {
    return self->events.current.start_mark.line + 1;
}

static void locate_here(const reader *self) {
    clab_error_prefix(self->error, "%s:%zu", self->events.path, current_line(self));
}

static clab_status advance(reader *self) {
    return yaml_events_next(&self->events, self->error);
}

static void release_after(yaml_file *file, const yaml_held *last_kept) {
    while (file->newest != last_kept) {
        yaml_held *held = file->newest;
        file->newest = held->previous;
        free((void *)held->value.items);
        free(held);
    }
}

static int compare_anchors(const void *a, const void *b) {
    return strcmp(((const yaml_held *)a)->anchor, ((const yaml_held *)b)->anchor);
}

/* A name that is used again means the newer value from there on. */
static clab_status remember_anchor(reader *self, yaml_held *held) {
    yaml_held **slot = (yaml_held **)tsearch(held, &self->anchors, compare_anchors);
    if (!slot)
        return FAIL_HERE(self, CLAB_NO_MEMORY, "out of memory");
    *slot = held;
    self->anchor_count++;
    return CLAB_OK;
}

/* What scalars, lists and maps have in common, though libyaml gives each a struct of its own. */
typedef struct opening {
    yaml_kind kind;
    const yaml_char_t *anchor, *tag, *text;
    size_t length;
} opening;

static opening opening_of(const yaml_event_t *event) {
    const yaml_char_t *none = (const yaml_char_t *)"";
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return (opening){YAML_LIST, event->data.sequence_start.anchor,
                         event->data.sequence_start.tag, none, 0};
    if (event->type == YAML_MAPPING_START_EVENT)
        return (opening){YAML_MAP, event->data.mapping_start.anchor, event->data.mapping_start.tag,
                         none, 0};
    return (opening){YAML_TEXT, event->data.scalar.anchor, event->data.scalar.tag,
                     event->data.scalar.value, event->data.scalar.length};
}

/* YAML's own tags change nothing here, but ignoring one such as !degrees would misread a value. */
static clab_status check_opening(const reader *self, const opening *found) {
    static const char standard[] = "tag:yaml.org,2002:";
    if (found->tag && strncmp((const char *)found->tag, standard, sizeof standard - 1) != 0)
        return FAIL_HERE(self, CLAB_INVALID, "unknown tag '%.40s'", (const char *)found->tag);
    if (strlen((const char *)found->text) != found->length)
        return FAIL_HERE(self, CLAB_INVALID, "a value holds a null character");
    return CLAB_OK;
}

static clab_status count_held(reader *self, size_t values) {
    self->written += values;
    self->held += values;
    if (self->held > YAML_MAX_HELD_VALUES)
        return FAIL_HERE(self, CLAB_LIMIT, "past the limit of %d values held at one time",
                         YAML_MAX_HELD_VALUES);
    return CLAB_OK;
}

static clab_status begin_value(reader *self, yaml_held **begun) {
    const opening found = opening_of(&self->events.current);
    const size_t anchor_size = found.anchor ? strlen((const char *)found.anchor) + 1 : 0;
    const size_t size = found.length + 1 + anchor_size;
    const size_t weight = 1 + size / BYTES_PER_VALUE;
    CLAB_TRY(check_opening(self, &found));
    CLAB_TRY(count_held(self, weight));
    yaml_held *held = malloc(sizeof *held + size);
    if (!held)
        return FAIL_HERE(self, CLAB_NO_MEMORY, "out of memory");
    *held = (yaml_held){
        .value = {found.kind, self->events.path, current_line(self), held->strings, 0, NULL},
        .previous = self->file->newest,
        .weight = weight,
        .height = found.kind != YAML_TEXT};
    *begun = self->file->newest = held;
    memcpy(held->strings, found.text, found.length + 1);
    if (!found.anchor)
        return CLAB_OK;
    held->anchor = memcpy(held->strings + found.length + 1, found.anchor, anchor_size);
    return remember_anchor(self, held);
}

static clab_status check_depth(const reader *self, int depth) {
    if (depth > YAML_MAX_DEPTH)
        return FAIL_HERE(self, CLAB_LIMIT, "nesting is past the limit of %d levels",
                         YAML_MAX_DEPTH);
    return CLAB_OK;
}

static clab_status read_alias(reader *self, int depth, yaml_held **result) {
    const yaml_held wanted = {.anchor = (const char *)self->events.current.data.alias.anchor};
    yaml_held **slot = (yaml_held **)tfind(&wanted, &self->anchors, compare_anchors);
    if (!slot)
        return FAIL_HERE(self, CLAB_INVALID, "alias *%.40s has no anchor before it", wanted.anchor);
    if (!(*slot)->is_complete)
        return FAIL_HERE(self, CLAB_INVALID, "alias *%.40s is inside its own anchor",
                         wanted.anchor);
    *result = *slot;
    CLAB_TRY(count_held(self, 1));
    self->aliased += (*slot)->weight;
    if (self->aliased > YAML_MAX_ALIASED_BASE + YAML_MAX_ALIASED_PER_VALUE * self->written)
        return FAIL_HERE(self, CLAB_LIMIT,
                         "aliases expand past the limit of %d values, plus %d for each one written",
                         YAML_MAX_ALIASED_BASE, YAML_MAX_ALIASED_PER_VALUE);
    return check_depth(self, depth + (*slot)->height);
}

/* The capacity is the count rounded up to a power of two, so it need not be stored. */
static clab_status append(reader *self, yaml_held *parent, const yaml_held *item) {
    enum { FIRST_CAPACITY = 4 };
    yaml_value *value = &parent->value;
    const size_t count = value->count;
    if (count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)) {
        const size_t capacity = clab_max_size(FIRST_CAPACITY, 2 * count);
        void *grown = realloc((void *)value->items, capacity * sizeof(const yaml_value *));
        if (!grown)
            return FAIL_HERE(self, CLAB_NO_MEMORY, "out of memory");
        value->items = grown;
    }
    value->items[value->count++] = &item->value;
    parent->weight += item->weight;
    if (item->height >= parent->height)
        parent->height = item->height + 1;
    return CLAB_OK;
}

/* Whether the next value of `parent`, which lies `depth` levels down, is the one to stream. */
static bool streams_next(const reader *self, const yaml_value *parent, int depth) {
    return self->stream && depth == 1 && parent->kind == YAML_MAP && parent->count % 2 == 1 &&
           strcasecmp(parent->items[parent->count - 1]->text, self->stream->key) == 0;
}

// NOLINTBEGIN(misc-no-recursion): YAML_MAX_DEPTH bounds it
static clab_status read_value(reader *self, int depth, bool streams, yaml_held **result);

static clab_status keep_item(reader *self, int depth, yaml_held *parent) {
    yaml_held *item = NULL;
    CLAB_TRY(read_value(self, depth, streams_next(self, &parent->value, depth), &item));
    return append(self, parent, item);
}

/* An item with an anchor in it stays, as later items may refer to it. */
static clab_status stream_item(reader *self, int depth) {
    const yaml_held *newest_before = self->file->newest;
    const size_t anchors_before = self->anchor_count;
    const size_t held_before = self->held;
    yaml_held *item = NULL;
    CLAB_TRY(read_value(self, depth, false, &item));
    CLAB_TRY(self->stream->take(self->stream->context, &item->value, self->error));
    if (self->anchor_count == anchors_before) {
        release_after(self->file, newest_before);
        self->held = held_before;
    }
    return CLAB_OK;
}

static clab_status read_items(reader *self, int depth, bool streams, yaml_held *parent) {
    CLAB_TRY(check_depth(self, depth));
    for (;;) {
        CLAB_TRY(advance(self));
        const yaml_event_type_t type = self->events.current.type;
        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT)
            return CLAB_OK;
        CLAB_TRY(streams ? stream_item(self, depth) : keep_item(self, depth, parent));
    }
}

/* Reads the value that the current event begins, inside `depth` lists and maps. */
static clab_status read_value(reader *self, int depth, bool streams, yaml_held **result) {
    if (self->events.current.type == YAML_ALIAS_EVENT)
        return read_alias(self, depth, result);
    CLAB_TRY(begin_value(self, result));
    yaml_held *held = *result;
    const yaml_kind kind = held->value.kind;
    if (kind != YAML_TEXT)
        CLAB_TRY(read_items(self, depth + 1, streams && kind == YAML_LIST && !held->anchor, held));
    held->is_complete = true;
    return CLAB_OK;
}
// NOLINTEND(misc-no-recursion)

/* A stray --- makes an empty document, which does not count. */
static clab_status read_document(reader *self) {
    const yaml_event_t *event = &self->events.current;
    CLAB_TRY(advance(self));
    if (event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0)
        return CLAB_OK;
    if (self->file->root)
        return FAIL_HERE(self, CLAB_INVALID, "a second document; a file holds only one");
    yaml_held *root = NULL;
    CLAB_TRY(read_value(self, 0, false, &root));
    self->file->root = &root->value;
    return CLAB_OK;
}

static clab_status read_documents(reader *self) {
    while (self->events.current.type != YAML_STREAM_END_EVENT) {
        CLAB_TRY(advance(self));
        if (self->events.current.type == YAML_DOCUMENT_START_EVENT)
            CLAB_TRY(read_document(self));
    }
    if (!self->file->root)
        return CLAB_FAIL(self->error, CLAB_INVALID, "%s:1: the file is empty", self->events.path);
    return CLAB_OK;
}

clab_status yaml_file_read(const char *path, const yaml_stream *stream, yaml_file *file,
                           clab_error *error) {
    *file = (yaml_file){0};
    reader self = {.file = file, .stream = stream, .error = error};
    clab_status status = yaml_events_open(&self.events, path, error);
    if (status == CLAB_OK)
        status = read_documents(&self);
    yaml_events_close(&self.events);
    while (self.anchors)
        tdelete(*(yaml_held **)self.anchors, &self.anchors, compare_anchors);
    if (status != CLAB_OK)
        yaml_file_close(file);
    return status;
}

void yaml_file_close(yaml_file *file) {
    release_after(file, NULL);
    file->root = NULL;
}
