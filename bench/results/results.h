/* A stored set of results, as `report` and `diff` read it. docs/studies.md describes the folder. */
#ifndef CLAB_RESULTS_RESULTS_H
#define CLAB_RESULTS_RESULTS_H

#include "base/plain_text.h"

#include <contactlab/status.h>
#include <jansson.h>
#include <stdbool.h>

enum {
    RESULTS_FORMAT = 1,        /* of study.json, runs.json and each record */
    RESULTS_MOST_RUNS = 100000 /* in one study; its report holds about 15 kB for each */
};

/* Start as zeros. Each record has the extra key `folder`, which says where it was found. Those of
 * `run --out` and `compare --out` get a study.json of defaults, and lack the keys of a study. */
typedef struct results {
    json_t *study;  /* study.json */
    json_t *runs;   /* records of stepped scenes, by their number */
    json_t *solves; /* records of frozen problems, likewise */
    size_t missing; /* runs of the study that no folder holds */
    size_t repeats; /* records left out, since an earlier folder has that run from that machine */
} results;

/* Merges folders of one study and one build, and refuses any others. Close it after a failure too.
 * Records are JSON objects of a known format, but their fields may be anything. */
clab_status results_open(results *self, const char *const *folders, size_t count,
                         clab_error *error);
void results_close(results *self);

/* Fails unless a study.json or a record, found at `where`, is of the same study and build as the
 * study.json `study`. `other` says whose that is. */
clab_status results_check_origin(const json_t *study, const char *other, const json_t *found,
                                 const char *where, clab_error *error);

/* The path of the file that a record names under `key`, such as "series". False if it names none,
 * one outside its folder, or something that is no regular file. */
bool results_file(const json_t *record, const char *key, plain_text *path);

/* A new array of arrays: the records that agree in all `keys`, which end with NULL. Groups are in
 * the order of their first records. A missing key counts as null. */
json_t *results_group(const json_t *records, const char *const *keys);

/* Whether the run came to its end, as `ok`, `collapsed` or `escaped`. */
bool results_finished(const json_t *record);

#endif
