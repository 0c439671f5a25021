#include "results/gathering.h"

#include "base/fields.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

/* Copies what `out` lacks of a file or a whole folder, but no link. */
static clab_status copy_missing(const char *folder, const char *part, const char *out,
                                clab_error *error) {
    const plain_text path = plain_format("%s/%s", folder, part);
    const plain_text copy = plain_format("%s/%s", out, part);
    struct stat about = {0};
    (void)lstat(path.text, &about);
    if (S_ISREG(about.st_mode) && !file_exists(copy.text))
        return file_copy(path.text, copy.text, error);
    DIR *listing = S_ISDIR(about.st_mode) ? opendir(path.text) : NULL;
    if (!listing)
        return CLAB_OK;
    clab_status status = CLAB_OK;
    for (const struct dirent *entry; status == CLAB_OK && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = copy_missing(path.text, entry->d_name, copy.text, error);
    (void)closedir(listing);
    return status;
}

/* The same run from a second machine is 000012-2. */
static plain_text free_stem(double run, const char *out) {
    plain_text stem = plain_format("%06.0f", run);
    for (int n = 2; file_exists(plain_format("%s/runs/%s.json", out, stem.text).text); n++)
        stem = plain_format("%06.0f-%d", run, n);
    return stem;
}

/* `name` is the record's member for `key`. */
static clab_status copy_named(run_record *record, const char *key, const char **name,
                              const char *copy, const char *out, clab_error *error) {
    plain_text path;
    if (!record_file(record, *name, &path) || !file_exists(path.text))
        return CLAB_OK;
    json_object_set_new(record->stored, key, json_string(copy));
    *name = field_text(record->stored, key);
    return file_copy(path.text, plain_format("%s/%s", out, copy).text, error);
}

static clab_status copy_record(run_record *record, const char *out, clab_error *error) {
    const plain_text stem = free_stem(record->run, out);
    CLAB_TRY(copy_named(record, "series", &record->series,
                        plain_format("series/%s.csv", stem.text).text, out, error));
    CLAB_TRY(copy_named(record, "replay", &record->replay,
                        plain_format("replays/%s.json", stem.text).text, out, error));
    record->folder = out;
    return file_write_json(plain_format("%s/runs/%s.json", out, stem.text).text, record->stored,
                           error);
}

clab_status results_gather(const results *set, const char *const *folders, size_t count,
                           const char *out, clab_error *error) {
    const plain_text description = plain_format("%s/study.json", out);
    CLAB_TRY(output_make_folder(plain_format("%s/runs", out).text, error));
    if (!file_exists(description.text))
        CLAB_TRY(file_write_json(description.text, set->study, error));
    for (size_t i = 0; i < count; i++) {
        CLAB_TRY(copy_missing(folders[i], "inputs", out, error));
        CLAB_TRY(copy_missing(folders[i], "fits", out, error));
    }
    FOR_EACH(run_record, record, set->records)
        if (!same_text(record->folder, out))
            CLAB_TRY(copy_record(record, out, error));
    return CLAB_OK;
}
