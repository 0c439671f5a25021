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
static plain_text free_stem(const json_t *record, const char *out) {
    const json_int_t run = json_integer_value(json_object_get(record, "run"));
    plain_text stem = plain_format("%06lld", run);
    for (int n = 2; file_exists(plain_format("%s/runs/%s.json", out, stem.text).text); n++)
        stem = plain_format("%06lld-%d", run, n);
    return stem;
}

static clab_status copy_named(json_t *record, const char *key, const char *name, const char *out,
                              clab_error *error) {
    plain_text path;
    if (!results_file(record, key, &path) || !file_exists(path.text))
        return CLAB_OK;
    json_object_set_new(record, key, json_string(name));
    return file_copy(path.text, plain_format("%s/%s", out, name).text, error);
}

static clab_status copy_record(json_t *record, const char *out, clab_error *error) {
    const plain_text stem = free_stem(record, out);
    CLAB_TRY(
        copy_named(record, "series", plain_format("series/%s.csv", stem.text).text, out, error));
    CLAB_TRY(
        copy_named(record, "replay", plain_format("replays/%s.json", stem.text).text, out, error));
    json_object_del(record, "folder");
    const clab_status status =
        file_write_json(plain_format("%s/runs/%s.json", out, stem.text).text, record, error);
    json_object_set_new(record, "folder", json_string_nocheck(out));
    return status;
}

static clab_status copy_records(const json_t *records, const char *out, clab_error *error) {
    for (size_t i = 0; i < json_array_size(records); i++)
        if (strcmp(field_text(json_array_get(records, i), "folder"), out) != 0)
            CLAB_TRY(copy_record(json_array_get(records, i), out, error));
    return CLAB_OK;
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
    CLAB_TRY(copy_records(set->runs, out, error));
    return copy_records(set->solves, out, error);
}
