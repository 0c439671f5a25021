#include "formats/yaml_events.h"

#include "common/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const size_t MEGABYTE = 1000000;

static bool is_too_large(size_t bytes) {
    return bytes > YAML_MAX_FILE_MB * MEGABYTE;
}

static bool token_is_too_long(const yaml_events *events) {
    return events->bytes_read - events->bytes_at_current > YAML_MAX_TOKEN_MB * MEGABYTE;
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
static void note_suspects(yaml_events *events, const char *line) {
    static const struct {
        const char *bytes, *name;
    } suspects[] = {{"\xc2\xa0", "a no-break space"},
                    {"\xe2\x80\x9c", "a curly quote"},
                    {"```", "a Markdown fence"},
                    {"/*", "a /* comment"},
                    {" // ", "a // comment after a value"}};
    for (size_t i = 0; i < CLAB_COUNT_OF(suspects); i++) {
        if (strstr(line, suspects[i].bytes)) {
            events->suspect = suspects[i].name;
            events->suspect_line = events->lines_read;
        }
    }
}

/* libyaml decodes all that it is given at once, and reports a bad byte without its line. Giving it
 * a line at a time makes that line the one read last. */
static int read_line(void *context, unsigned char *buffer, size_t capacity, size_t *size) {
    yaml_events *events = context;
    size_t count = 0;
    int byte = 0;
    events->lines_read += events->at_line_start;
    while (count + 1 < capacity && byte != '\n' && (byte = getc_unlocked(events->file)) != EOF)
        buffer[count++] = (unsigned char)byte;
    buffer[count] = 0;
    if (events->at_line_start)
        convert_comment_line(buffer, count);
    note_suspects(events, (const char *)buffer);
    events->at_line_start = byte == '\n';
    events->read_errno = ferror(events->file) ? errno : 0;
    events->bytes_read += count;
    *size = count;
    return !events->read_errno && !is_too_large(events->bytes_read) && !token_is_too_long(events);
}

static clab_status fail_too_large(const yaml_events *events, clab_error *error) {
    return CLAB_FAIL(error, CLAB_LIMIT, "%s: the file is past the limit of %d MB", events->path,
                     YAML_MAX_FILE_MB);
}

static clab_status fail_unreadable(const yaml_events *events, int cause, clab_error *error) {
    return CLAB_FAIL(error, CLAB_INVALID, "%s: cannot read the file: %s", events->path,
                     strerror(cause));
}

static clab_status fail_out_of_memory(const yaml_events *events, clab_error *error) {
    return CLAB_FAIL(error, CLAB_NO_MEMORY, "%s: out of memory", events->path);
}

clab_status yaml_events_open(yaml_events *events, const char *path, clab_error *error) {
    *events = (yaml_events){.path = path, .file = fopen(path, "rb"), .at_line_start = true};
    struct stat about;
    if (!events->file || fstat(fileno(events->file), &about) != 0)
        return fail_unreadable(events, errno, error);
    if (is_too_large((size_t)about.st_size))
        return fail_too_large(events, error);
    if (!yaml_parser_initialize(&events->parser))
        return fail_out_of_memory(events, error);
    yaml_parser_set_input(&events->parser, read_line, events);
    return CLAB_OK;
}

void yaml_events_close(yaml_events *events) {
    yaml_event_delete(&events->current);
    yaml_parser_delete(&events->parser);
    if (events->file)
        (void)fclose(events->file);
}

static clab_status fail_to_read(const yaml_events *events, clab_error *error) {
    if (events->read_errno)
        return fail_unreadable(events, events->read_errno, error);
    if (is_too_large(events->bytes_read))
        return fail_too_large(events, error);
    if (token_is_too_long(events))
        return CLAB_FAIL(error, CLAB_LIMIT, "%s:%zu: a value or comment is past the limit of %d MB",
                         events->path, events->lines_read, YAML_MAX_TOKEN_MB);
    return CLAB_FAIL(error, CLAB_INVALID, "%s:%zu: %s; save the file as UTF-8 text", events->path,
                     events->lines_read, events->parser.problem);
}

static clab_status fail_to_parse(const yaml_events *events, clab_error *error) {
    const yaml_parser_t *parser = &events->parser;
    const size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        return CLAB_FAIL(error, CLAB_INVALID, "%s:%zu: YAML forbids a tab here; indent with spaces",
                         events->path, line);
    if (events->suspect)
        return CLAB_FAIL(error, CLAB_INVALID, "%s:%zu: %s; line %zu has %s", events->path, line,
                         parser->problem, events->suspect_line, events->suspect);
    if (!parser->context)
        return CLAB_FAIL(error, CLAB_INVALID, "%s:%zu: %s", events->path, line, parser->problem);
    return CLAB_FAIL(error, CLAB_INVALID, "%s:%zu: %s %s that starts on line %zu", events->path,
                     line, parser->problem, parser->context, parser->context_mark.line + 1);
}

clab_status yaml_events_next(yaml_events *events, clab_error *error) {
    yaml_event_delete(&events->current);
    events->bytes_at_current = events->bytes_read;
    if (yaml_parser_parse(&events->parser, &events->current))
        return CLAB_OK;
    if (events->parser.error == YAML_READER_ERROR)
        return fail_to_read(events, error);
    if (!events->parser.problem)
        return fail_out_of_memory(events, error);
    return fail_to_parse(events, error);
}
