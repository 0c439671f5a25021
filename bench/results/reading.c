/* Reads folders of results, and merges them in memory. */
#include "base/fields.h"
#include "formats/whole_file.h"
#include "results/results.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

enum { MOST_RECORDS = 4 * RESULTS_MOST_RUNS }; /* a whole study on several machines */

typedef struct reading {
    results *set;
    const char *folder;
    plain_text first; /* how errors call the first folder */
} reading;

/* A plug-in may have been renamed or moved. */
static bool same_plugins(const json_t *ours, const json_t *theirs) {
    for (size_t i = 0; i < json_array_size(ours); i++)
        if (!same_text(field_text(json_array_get(ours, i), "hash"),
                       field_text(json_array_get(theirs, i), "hash")))
            return false;
    return json_array_size(ours) == json_array_size(theirs);
}

clab_status results_check_origin(const json_t *study, const char *other, const json_t *found,
                                 const char *where, clab_error *error) {
    if (!same_text(field_text(study, "study"), field_text(found, "study")))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' is of another study than %s: the name, a scene, a solver or a "
                         "setting differs",
                         where, other);
    if (!same_text(field_text(study, "build"), field_text(found, "build")))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' is of another build of contactlab (%.12s) than %s (%.12s)", where,
                         field_text(found, "build"), other, field_text(study, "build"));
    if (!same_plugins(json_object_get(study, "plugins"), json_object_get(found, "plugins")))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' is of another build of a plug-in or a peer than %s", where, other);
    return CLAB_OK;
}

static clab_status read_document(results *set, const char *path, json_t **document,
                                 clab_error *error) {
    if (set->records.count >= MOST_RECORDS)
        return CLAB_FAIL(error, CLAB_LIMIT, "the folders are past the limit of %d records",
                         MOST_RECORDS);
    CLAB_TRY(file_read_json(path, RESULTS_FORMAT, document, error));
    json_array_append_new(set->documents, *document);
    return CLAB_OK;
}

/* The first folder's description stands for all. */
static clab_status adopt_study(reading *self, json_t *study, clab_error *error) {
    if (!self->set->study)
        self->set->study = json_incref(study);
    return results_check_origin(self->set->study, self->first.text, study, self->folder, error);
}

static clab_status refuse_damaged(clab_error *error) {
    return CLAB_FAIL(error, CLAB_INVALID, "%s. Run suite again to take that run anew, or remove it",
                     plain_line(error ? error->message : "").text);
}

static clab_status read_record(reading *self, const char *name, clab_error *error) {
    results *set = self->set;
    const plain_text path = plain_format("%s/runs/%s", self->folder, name);
    json_t *stored = NULL;
    const clab_status status = read_document(set, path.text, &stored, error);
    CLAB_TRY(status == CLAB_INVALID ? refuse_damaged(error) : status);
    CLAB_TRY(results_check_origin(set->study, self->first.text, stored, path.text, error));
    run_record *read = LIST_NEW(&set->records, run_record);
    if (record_read_numbered(stored, (double)strtol(name, NULL, 10), &set->memory, read, error) !=
        CLAB_OK) {
        clab_error_prefix(error, "'%s' is damaged", path.text);
        return refuse_damaged(error);
    }
    read->folder = self->folder;
    return CLAB_OK;
}

static int is_record(const struct dirent *entry) {
    return fnmatch("[0-9]*.json", entry->d_name, 0) == 0;
}

static clab_status take_study(reading *self, json_t *study, clab_error *error) {
    CLAB_TRY(adopt_study(self, study, error));
    const plain_text path = plain_format("%s/runs", self->folder);
    struct dirent **entries = NULL;
    const int count = scandir(path.text, &entries, is_record, alphasort);
    if (count < 0 && errno != ENOENT)
        return CLAB_FAIL(error, CLAB_IO, "cannot read '%s': %s", path.text, strerror(errno));
    clab_status status = CLAB_OK;
    for (int i = 0; i < count; i++) {
        if (status == CLAB_OK)
            status = read_record(self, entries[i]->d_name, error);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static clab_status add_compared(reading *self, json_t *stored, clab_error *error) {
    if (field_number(stored, "format") != RESULTS_FORMAT)
        return CLAB_FAIL(error, CLAB_INVALID, "it is not a record of format %d", RESULTS_FORMAT);
    return results_add(self->set, stored, self->folder, error);
}

static void list_solvers(const results *set) {
    json_t *labels = json_array();
    FOR_EACH(list, records, keys_group(set->records, KEY_LABEL))
        json_array_append_new(labels, json_string(((run_keys *)records->items[0])->label));
    json_object_update_new(set->study, json_pack("{so sI}", "solvers", labels, "runs",
                                                 (json_int_t)set->records.count));
}

/* A comparison has no description, so its records give one. */
static clab_status take_comparison(reading *self, json_t *document, clab_error *error) {
    json_t *runs = json_object_get(document, "runs");
    const json_t *first = json_array_get(runs, 0);
    json_t *study =
        json_pack("{si ss ss sn ss sO? sn sn s[] s[]}", "format", RESULTS_FORMAT, "version",
                  field_text(first, "version"), "name", "Comparison", "about", "build",
                  field_text(first, "build"), "plugins", json_object_get(first, "plugins"),
                  "command", "rank_by", "solvers", "skipped");
    json_array_append_new(self->set->documents, study);
    CLAB_TRY(adopt_study(self, study, error));
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (add_compared(self, json_array_get(runs, i), error) != CLAB_OK) {
            clab_error_prefix(error, "entry %zu of '%s/runs.json' is damaged", i + 1, self->folder);
            return CLAB_INVALID;
        }
    list_solvers(self->set);
    return CLAB_OK;
}

static clab_status read_folder(reading *self, clab_error *error) {
    const plain_text study = plain_format("%s/study.json", self->folder);
    const plain_text comparison = plain_format("%s/runs.json", self->folder);
    const bool is_study = file_exists(study.text);
    if (!file_exists(self->folder))
        return CLAB_FAIL(error, CLAB_IO, "cannot read '%s': %s", self->folder, strerror(errno));
    if (!is_study && !file_exists(comparison.text))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' holds no results: give a folder that suite or compare wrote",
                         self->folder);
    json_t *document = NULL;
    CLAB_TRY(read_document(self->set, is_study ? study.text : comparison.text, &document, error));
    return (is_study ? take_study : take_comparison)(self, document, error);
}

clab_status results_read(results *self, const char *const *folders, size_t count,
                         clab_error *error) {
    reading read = {self, NULL, plain_format("'%s'", folders[0])};
    for (size_t i = 0; i < count; i++) {
        read.folder = folders[i];
        CLAB_TRY(read_folder(&read, error));
    }
    results_complete(self);
    return CLAB_OK;
}
