/* An alias shares its anchor's value, so it costs no memory. Its cost to whoever walks the values
 * is counted as it is read. Values come from malloc, as they are too many and too small to be
 * aligned to cache lines. */
#include "formats/yaml_file.h"

#include "common/memory.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <yaml.h>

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
    const char *path;
    FILE *input;
    yaml_parser_t parser;
    yaml_event_t current;
    size_t bytes_read, bytes_at_current, lines_read;
    bool at_line_start;
    int read_errno;
    const char *suspect; /* NULL, or the last thing read that is likely to break the syntax */
    size_t suspect_line;

    yaml_file *file;
    const yaml_stream *streams;
    void *anchors; /* a search tree of the anchored values */
    size_t anchor_count;
    size_t held, written, aliased; /* counts of values */
    clab_error *error;
} reader;

#define FAIL_AT(self, line, status, ...)                                                           \
    (clab_error_set((self)->error, status, __VA_ARGS__),                                           \
     clab_error_prefix((self)->error, "%s:%zu", (self)->path, line), status)
#define FAIL_HERE(self, ...) FAIL_AT(self, (self)->current.start_mark.line + 1, __VA_ARGS__)

static const size_t MEGABYTE = 1000000;

static bool is_too_large(size_t bytes) {
    return bytes > YAML_MAX_FILE_MB * MEGABYTE;
}

static bool token_is_too_long(const reader *self) {
    return self->bytes_read - self->bytes_at_current > YAML_MAX_TOKEN_MB * MEGABYTE;
}

/* People write comment lines in JSON with //, which YAML would take for a key. libyaml decodes the
 * text after this, so a byte-order mark and the zeros of UTF-16 are passed over like blanks. */
static void convert_comment_line(unsigned char *line, size_t size) {
    size_t at = 0;
    while (at < size && strchr(" \t\xef\xbb\xbf\xfe\xff", line[at]))
        at++;
    if (at + 1 < size && line[at] == '/' && line[at + 1 + !line[at + 1]] == '/')
        line[at] = '#';
}

/* Notes what pasting leaves behind, to explain a syntax error that may follow. */
static void note_suspects(reader *self, const char *line) {
    static const struct {
        const char *bytes, *name;
    } suspects[] = {{"\xc2\xa0", "a no-break space"},
                    {"\xe2\x80\x9c", "a curly quote"},
                    {"```", "a Markdown fence"},
                    {"/*", "a /* comment"},
                    {" // ", "a // comment after a value"}};
    for (size_t i = 0; i < CLAB_COUNT_OF(suspects); i++) {
        if (strstr(line, suspects[i].bytes)) {
            self->suspect = suspects[i].name;
            self->suspect_line = self->lines_read;
        }
    }
}

/* libyaml decodes all that it is given at once, and reports a bad byte without its line. Giving it
 * a line at a time makes that line the one read last. */
static int read_line(void *context, unsigned char *buffer, size_t capacity, size_t *size) {
    reader *self = context;
    size_t count = 0;
    int byte = 0;
    self->lines_read += self->at_line_start;
    while (count + 1 < capacity && byte != '\n' && (byte = getc_unlocked(self->input)) != EOF)
        buffer[count++] = (unsigned char)byte;
    buffer[count] = 0;
    if (self->at_line_start)
        convert_comment_line(buffer, count);
    note_suspects(self, (const char *)buffer);
    self->at_line_start = byte == '\n';
    self->read_errno = ferror(self->input) ? errno : 0;
    self->bytes_read += count;
    *size = count;
    return !self->read_errno && !is_too_large(self->bytes_read) && !token_is_too_long(self);
}

static clab_status fail_too_large(const reader *self) {
    return CLAB_FAIL(self->error, CLAB_LIMIT, "%s: the file is past the limit of %d MB", self->path,
                     YAML_MAX_FILE_MB);
}

static clab_status fail_unreadable(const reader *self, int cause) {
    return CLAB_FAIL(self->error, CLAB_INVALID, "%s: cannot read the file: %s", self->path,
                     strerror(cause));
}

static clab_status fail_to_read(const reader *self) {
    if (self->read_errno)
        return fail_unreadable(self, self->read_errno);
    if (is_too_large(self->bytes_read))
        return fail_too_large(self);
    if (token_is_too_long(self))
        return FAIL_AT(self, self->lines_read, CLAB_LIMIT,
                       "a value or comment is past the limit of %d MB", YAML_MAX_TOKEN_MB);
    return FAIL_AT(self, self->lines_read, CLAB_INVALID, "%s; save the file as UTF-8 text",
                   self->parser.problem);
}

static clab_status fail_to_parse(const reader *self) {
    const yaml_parser_t *parser = &self->parser;
    const size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        return FAIL_AT(self, line, CLAB_INVALID, "YAML forbids a tab here; indent with spaces");
    if (self->suspect)
        return FAIL_AT(self, line, CLAB_INVALID, "%s; line %zu has %s", parser->problem,
                       self->suspect_line, self->suspect);
    if (!parser->context)
        return FAIL_AT(self, line, CLAB_INVALID, "%s", parser->problem);
    return FAIL_AT(self, line, CLAB_INVALID, "%s %s that starts on line %zu", parser->problem,
                   parser->context, parser->context_mark.line + 1);
}

static clab_status advance(reader *self) {
    yaml_event_delete(&self->current);
    self->bytes_at_current = self->bytes_read;
    if (yaml_parser_parse(&self->parser, &self->current))
        return CLAB_OK;
    if (self->parser.error == YAML_READER_ERROR)
        return fail_to_read(self);
    return self->parser.problem
               ? fail_to_parse(self)
               : CLAB_FAIL(self->error, CLAB_NO_MEMORY, "%s: out of memory", self->path);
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

static clab_status count_held(reader *self, size_t values) {
    self->written += values;
    self->held += values;
    if (self->held > YAML_MAX_HELD_VALUES)
        return FAIL_HERE(self, CLAB_LIMIT, "past the limit of %d values held at one time",
                         YAML_MAX_HELD_VALUES);
    return CLAB_OK;
}

/* The events of scalars, lists and maps all begin with an anchor and a tag, so any one's will do.
 * YAML's own tags change nothing here, but ignoring one such as !degrees would misread a value. */
static clab_status begin_value(reader *self, yaml_held **begun) {
    static const char standard[] = "tag:yaml.org,2002:";
    const yaml_event_t *event = &self->current;
    const yaml_kind kind = event->type == YAML_SCALAR_EVENT           ? YAML_TEXT
                           : event->type == YAML_SEQUENCE_START_EVENT ? YAML_LIST
                                                                      : YAML_MAP;
    const char *anchor = (const char *)event->data.scalar.anchor;
    const char *tag = (const char *)event->data.scalar.tag;
    const char *text = kind == YAML_TEXT ? (const char *)event->data.scalar.value : "";
    const size_t length = strlen(text);
    if (tag && strncmp(tag, standard, sizeof standard - 1) != 0)
        return FAIL_HERE(self, CLAB_INVALID, "unknown tag '%.40s'", tag);
    if (kind == YAML_TEXT && length != event->data.scalar.length)
        return FAIL_HERE(self, CLAB_INVALID, "a value holds a null character");
    const size_t anchor_size = anchor ? strlen(anchor) + 1 : 0;
    const size_t size = length + 1 + anchor_size;
    const size_t weight = 1 + size / BYTES_PER_VALUE;
    CLAB_TRY(count_held(self, weight));
    yaml_held *held = malloc(sizeof *held + size);
    if (!held)
        return FAIL_HERE(self, CLAB_NO_MEMORY, "out of memory");
    *held = (yaml_held){
        .value = {kind, self->path, self->current.start_mark.line + 1, held->strings, 0, NULL},
        .previous = self->file->newest,
        .weight = weight,
        .height = kind != YAML_TEXT};
    *begun = self->file->newest = held;
    memcpy(held->strings, text, length + 1);
    if (!anchor)
        return CLAB_OK;
    held->anchor = memcpy(held->strings + length + 1, anchor, anchor_size);
    return remember_anchor(self, held);
}

static clab_status check_depth(const reader *self, int depth) {
    if (depth > YAML_MAX_DEPTH)
        return FAIL_HERE(self, CLAB_LIMIT, "nesting is past the limit of %d levels",
                         YAML_MAX_DEPTH);
    return CLAB_OK;
}

static clab_status read_alias(reader *self, int depth, yaml_held **result) {
    const yaml_held wanted = {.anchor = (const char *)self->current.data.alias.anchor};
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

/* What takes the next value of `parent`, which lies `depth` levels down, or NULL. */
static const yaml_stream *next_stream(const reader *self, const yaml_value *parent, int depth) {
    if (!self->streams || depth != 1 || parent->kind != YAML_MAP || parent->count % 2 == 0)
        return NULL;
    for (const yaml_stream *stream = self->streams; stream->key; stream++)
        if (strcasecmp(parent->items[parent->count - 1]->text, stream->key) == 0)
            return stream;
    return NULL;
}

// NOLINTBEGIN(misc-no-recursion): YAML_MAX_DEPTH bounds it
static clab_status read_value(reader *self, int depth, const yaml_stream *stream,
                              yaml_held **result);

/* A streamed item with an anchor in it stays, as later items may refer to it. */
static clab_status read_item(reader *self, int depth, const yaml_stream *stream,
                             yaml_held *parent) {
    const yaml_held *newest_before = self->file->newest;
    const size_t anchors_before = self->anchor_count;
    const size_t held_before = self->held;
    yaml_held *item = NULL;
    CLAB_TRY(read_value(self, depth, next_stream(self, &parent->value, depth), &item));
    if (!stream)
        return append(self, parent, item);
    CLAB_TRY(stream->take(stream->context, &item->value, self->error));
    if (self->anchor_count == anchors_before) {
        release_after(self->file, newest_before);
        self->held = held_before;
    }
    return CLAB_OK;
}

static clab_status read_items(reader *self, int depth, const yaml_stream *stream,
                              yaml_held *parent) {
    CLAB_TRY(check_depth(self, depth));
    for (;;) {
        CLAB_TRY(advance(self));
        const yaml_event_type_t type = self->current.type;
        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT)
            return CLAB_OK;
        CLAB_TRY(read_item(self, depth, stream, parent));
    }
}

/* Reads the value that the current event begins, inside `depth` lists and maps. */
static clab_status read_value(reader *self, int depth, const yaml_stream *stream,
                              yaml_held **result) {
    if (self->current.type == YAML_ALIAS_EVENT)
        return read_alias(self, depth, result);
    CLAB_TRY(begin_value(self, result));
    yaml_held *held = *result;
    const yaml_kind kind = held->value.kind;
    if (kind != YAML_TEXT)
        CLAB_TRY(
            read_items(self, depth + 1, kind == YAML_LIST && !held->anchor ? stream : NULL, held));
    held->is_complete = true;
    return CLAB_OK;
}
// NOLINTEND(misc-no-recursion)

/* A stray --- makes an empty document, which does not count. */
static clab_status read_document(reader *self) {
    const yaml_event_t *event = &self->current;
    CLAB_TRY(advance(self));
    if (event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0)
        return CLAB_OK;
    if (self->file->root)
        return FAIL_HERE(self, CLAB_INVALID, "a second document; a file holds only one");
    yaml_held *root = NULL;
    CLAB_TRY(read_value(self, 0, NULL, &root));
    self->file->root = &root->value;
    return CLAB_OK;
}

static clab_status read_documents(reader *self) {
    struct stat about;
    if (!self->input || fstat(fileno(self->input), &about) != 0)
        return fail_unreadable(self, errno);
    if (is_too_large((size_t)about.st_size))
        return fail_too_large(self);
    if (!yaml_parser_initialize(&self->parser))
        return CLAB_FAIL(self->error, CLAB_NO_MEMORY, "%s: out of memory", self->path);
    yaml_parser_set_input(&self->parser, read_line, self);
    while (self->current.type != YAML_STREAM_END_EVENT) {
        CLAB_TRY(advance(self));
        if (self->current.type == YAML_DOCUMENT_START_EVENT)
            CLAB_TRY(read_document(self));
    }
    if (!self->file->root)
        return CLAB_FAIL(self->error, CLAB_INVALID, "%s:1: the file is empty", self->path);
    return CLAB_OK;
}

clab_status yaml_file_read(const char *path, const yaml_stream *streams, yaml_file *file,
                           clab_error *error) {
    *file = (yaml_file){0};
    reader self = {
        .path = path, .at_line_start = true, .file = file, .streams = streams, .error = error};
    self.input = fopen(path, "rb");
    const clab_status status = read_documents(&self);
    yaml_event_delete(&self.current);
    yaml_parser_delete(&self.parser);
    if (self.input)
        (void)fclose(self.input);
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
