/* Reads folders of results, and merges them in memory. */
#include "base/fields.h"
#include "common/memory.h"
#include "formats/whole_file.h"
#include "results/results.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct reading {
    results *set;
    const char *folder;
    plain_text first; /* how errors call the first folder */
    json_t *records;  /* of both kinds, as they were found */
} reading;

/* Adds what follows from a record's other keys, and earlier releases left out. */
static void bring_up_to_date(json_t *record) {
    const json_t *answer = json_object_get(record, "answer");
    if (answer && !json_object_get(record, "answer_error"))
        json_object_set_new(record, "answer_error",
                            field_from_number(fabs(field_number(answer, "error"))));
}

static clab_status keep(reading *self, json_t *record, clab_error *error) {
    enum { MOST_RECORDS = 4 * RESULTS_MOST_RUNS }; /* a whole study on several machines */
    if (json_array_size(self->records) == MOST_RECORDS)
        return CLAB_FAIL(error, CLAB_LIMIT, "the folders are past the limit of %d records",
                         MOST_RECORDS);
    bring_up_to_date(record);
    json_object_set_new(record, "folder", json_string_nocheck(self->folder));
    json_array_append(self->records, record);
    return CLAB_OK;
}

/* The first folder's description stands for all. */
static clab_status adopt_study(reading *self, json_t *study, clab_error *error) {
    if (!self->set->study)
        self->set->study = json_incref(study);
    return results_check_origin(self->set->study, self->first.text, study, self->folder, error);
}

static clab_status read_record(reading *self, const char *name, clab_error *error) {
    const plain_text path = plain_format("%s/runs/%s", self->folder, name);
    json_t *record = NULL;
    CLAB_TRY(file_read_json(path.text, RESULTS_FORMAT, &record, error));
    clab_status status =
        results_check_origin(self->set->study, self->first.text, record, path.text, error);
    if (status == CLAB_OK)
        status = keep(self, record, error);
    json_decref(record);
    return status;
}

static int is_record(const struct dirent *entry) {
    return fnmatch("[0-9]*.json", entry->d_name, 0) == 0;
}

static clab_status read_records(reading *self, clab_error *error) {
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

static clab_status take_study(reading *self, json_t *study, clab_error *error) {
    CLAB_TRY(adopt_study(self, study, error));
    return read_records(self, error);
}

static void add_study_keys(json_t *record) {
    const char *label = field_text(record, json_object_get(record, "label") ? "label" : "solver");
    const char *scene = field_text(record, "scene");
    json_object_update_missing_new(record, json_pack("{ss ss ss ss% si}", "kind", "step", "label",
                                                     label, "family", label, "scene_family", scene,
                                                     strcspn(scene, ":"), "repeat", 1));
}

static clab_status take_comparison(reading *self, json_t *document, clab_error *error) {
    json_t *runs = json_object_get(document, "runs");
    const json_t *first = json_array_get(runs, 0);
    json_t *study =
        json_pack("{si ss ss sn ss sO? sn sn s[] s[]}", "format", RESULTS_FORMAT, "version",
                  field_text(first, "version"), "name", "Comparison", "about", "build",
                  field_text(first, "build"), "plugins", json_object_get(first, "plugins"),
                  "command", "rank_by", "solvers", "skipped");
    const clab_status status = adopt_study(self, study, error);
    json_decref(study);
    CLAB_TRY(status);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *record = json_array_get(runs, i);
        if (field_number(record, "format") != RESULTS_FORMAT)
            return CLAB_FAIL(error, CLAB_INVALID,
                             "entry %zu of '%s/runs.json' is not a record of format %d", i + 1,
                             self->folder, RESULTS_FORMAT);
        add_study_keys(record);
        CLAB_TRY(keep(self, record, error));
    }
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
    CLAB_TRY(
        file_read_json(is_study ? study.text : comparison.text, RESULTS_FORMAT, &document, error));
    const clab_status status = (is_study ? take_study : take_comparison)(self, document, error);
    json_decref(document);
    return status;
}

typedef struct numbered {
    json_int_t run;
    size_t found;
} numbered;

static int by_number(const void *left, const void *right) {
    const numbered *a = left;
    const numbered *b = right;
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    return (a->found > b->found) - (a->found < b->found);
}

/* Sorts the records into the set, the first of each run on each machine. */
static void distribute(results *set, const json_t *records, const numbered *order) {
    json_t *sorted = json_array();
    size_t distinct = 0;
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_array_append(sorted, json_array_get(records, order[i].found));
        distinct += i == 0 || order[i].run != order[i - 1].run;
    }
    json_t *groups = results_group(sorted, (const char *const[]){"run", "machine", "isa", NULL});
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *record = json_array_get(json_array_get(groups, i), 0);
        const bool is_solve = strcmp(field_text(record, "kind"), "solve") == 0;
        json_array_append(is_solve ? set->solves : set->runs, record);
    }
    const json_int_t planned = json_integer_value(json_object_get(set->study, "runs"));
    set->missing = planned > (json_int_t)distinct ? (size_t)planned - distinct : 0;
    set->repeats = json_array_size(sorted) - json_array_size(groups);
    json_decref(groups);
    json_decref(sorted);
}

static clab_status merge(results *set, const json_t *records, clab_error *error) {
    numbered *order = NULL;
    CLAB_TRY(CLAB_ALLOCATE(order, json_array_size(records) + 1, error));
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        if (!json_is_integer(json_object_get(record, "run")))
            json_object_set_new(record, "run", json_integer((json_int_t)i + 1));
        order[i] = (numbered){json_integer_value(json_object_get(record, "run")), i};
    }
    qsort(order, json_array_size(records), sizeof *order, by_number);
    distribute(set, records, order);
    clab_free(order);
    return CLAB_OK;
}

/* A comparison does not list its solvers, so its records must. */
static void list_solvers(results *set) {
    if (json_object_get(set->study, "study"))
        return;
    json_t *groups = results_group(set->runs, (const char *const[]){"label", NULL});
    for (size_t i = 0; i < json_array_size(groups); i++)
        json_array_append(json_object_get(set->study, "solvers"),
                          json_object_get(json_array_get(json_array_get(groups, i), 0), "label"));
    json_object_set_new(set->study, "runs", json_integer((json_int_t)json_array_size(set->runs)));
    json_decref(groups);
}

clab_status results_open(results *self, const char *const *folders, size_t count,
                         clab_error *error) {
    *self = (results){.runs = json_array(), .solves = json_array()};
    reading read = {self, NULL, plain_format("'%s'", folders[0]), json_array()};
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < count; i++) {
        read.folder = folders[i];
        status = read_folder(&read, error);
    }
    if (status == CLAB_OK)
        status = merge(self, read.records, error);
    if (status == CLAB_OK)
        list_solvers(self);
    json_decref(read.records);
    return status;
}

void results_close(results *self) {
    json_decref(self->study);
    json_decref(self->runs);
    json_decref(self->solves);
    *self = (results){0};
}
