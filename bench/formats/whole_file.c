#include "formats/whole_file.h"

#include "base/plain_text.h"
#include "common/random.h"
#include "formats/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 4096 };

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

clab_status file_cannot_read(const char *path, clab_error *error) {
    return CLAB_FAIL(error, CLAB_IO, "cannot read '%s': %s", path, strerror(errno));
}

clab_status file_read_json(const char *path, int newest, json_t **document, clab_error *error) {
    struct stat about;
    if (stat(path, &about) != 0)
        return file_cannot_read(path, error);
    if (!S_ISREG(about.st_mode))
        return CLAB_FAIL(error, CLAB_IO, "cannot read '%s': it is not a file", path);
    if (about.st_size > JSON_MOST_BYTES)
        return CLAB_FAIL(error, CLAB_LIMIT, "'%s' is past the limit of %d bytes for a result file",
                         path, JSON_MOST_BYTES);
    json_error_t cause;
    json_t *read = json_load_file(path, JSON_REJECT_DUPLICATES, &cause);
    if (!read && json_error_code(&cause) == json_error_cannot_open_file)
        return file_cannot_read(path, error);
    if (!read)
        return CLAB_FAIL(error, CLAB_INVALID, "'%s' is damaged at line %d: %s", path, cause.line,
                         cause.text);
    const json_int_t format = json_integer_value(json_object_get(read, "format"));
    if (format >= 1 && format <= newest) {
        *document = read;
        return CLAB_OK;
    }
    json_decref(read);
    if (format < 1)
        return CLAB_FAIL(error, CLAB_INVALID, "'%s' is not contactlab's: it states no format",
                         path);
    return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                     "'%s' has format %lld, and this contactlab reads up to format %d", path,
                     format, newest);
}

/* A failed write stays in the stream's error flag, which the commit checks. */
clab_status file_write_json(const char *path, const json_t *document, clab_error *error) {
    output_file file;
    CLAB_TRY(output_open(&file, path, error));
    (void)json_dumpf(document, file.stream, JSON_COMPACT);
    fputc('\n', file.stream);
    file.durable = true;
    return output_commit(&file, error);
}

/* `copy` may be NULL. */
static clab_status read_through(const char *path, FILE *copy, uint64_t *hash, clab_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return file_cannot_read(path, error);
    unsigned char bytes[CHUNK];
    while (!feof(file) && !ferror(file)) {
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        *hash = size > 0 ? clab_hash_bytes(*hash, bytes, size) : *hash;
        if (copy)
            (void)fwrite(bytes, 1, size, copy);
    }
    const clab_status status = ferror(file) ? file_cannot_read(path, error) : CLAB_OK;
    (void)fclose(file);
    return status;
}

clab_status file_append_to(FILE *stream, const char *path, clab_error *error) {
    uint64_t unused = 0;
    return read_through(path, stream, &unused, error);
}

clab_status file_copy(const char *from, const char *to, clab_error *error) {
    plain_text path = plain_format("%s", to);
    CLAB_TRY(output_make_folder(dirname(path.text), error));
    output_file file;
    CLAB_TRY(output_open(&file, to, error));
    const clab_status status = file_append_to(file.stream, from, error);
    if (status == CLAB_OK)
        return output_commit(&file, error);
    output_abandon(&file);
    return status;
}

clab_status file_hash(const char *path, char hash[FILE_HASH_SIZE], clab_error *error) {
    uint64_t value = 0;
    CLAB_TRY(read_through(path, NULL, &value, error));
    (void)snprintf(hash, FILE_HASH_SIZE, "%016" PRIx64, value);
    return CLAB_OK;
}
