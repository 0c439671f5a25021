/* A set of results: what a command has just measured, or what folders hold. Every view and `diff`
 * start from one. docs/studies.md describes a folder. */
#ifndef CLAB_RESULTS_RESULTS_H
#define CLAB_RESULTS_RESULTS_H

#include "results/run_record.h"

enum {
    RESULTS_FORMAT = 1,        /* of study.json, runs.json and each record */
    RESULTS_MOST_RUNS = 100000 /* in one study; its report holds about 20 kB for each */
};

/* It points into itself, so it stays where it was started. */
typedef struct results {
    arena memory;
    json_t *study;     /* study.json; for other results one of defaults, without the key `study` */
    json_t *documents; /* that the records point into */
    list records;      /* of run_record, by their number */
    list runs, solves; /* those of stepped scenes, and of frozen problems */
    list machines;     /* a record from each unlike machine or instruction set */
    size_t missing;    /* runs of the study that no folder holds */
    size_t repeats; /* records left out, since an earlier folder has that run from that machine */
} results;

/* A set is started, gets records or folders, and is then completed. Close it in any case. */
void results_start(results *self);
void results_close(results *self);

/* Adds a record that is not of a study. `folder` holds the files that it names. */
clab_status results_add(results *self, json_t *stored, const char *folder, clab_error *error);

/* Sorts the records, and gives each its machine, its figure, its error and its colour. */
void results_complete(results *self);

/* Merges folders of one study and one build into a started set, and completes it. It refuses any
 * other folders, and names a damaged record. */
clab_status results_read(results *self, const char *const *folders, size_t count,
                         clab_error *error);

/* Fails unless a study.json or a record, found at `where`, is of the same study and build as the
 * study.json `study`. `other` says whose that is. */
clab_status results_check_origin(const json_t *study, const char *other, const json_t *found,
                                 const char *where, clab_error *error);

/* A list of messages, one for each series that is missing or cut short. Their records no longer
 * name them. */
list results_drop_damaged_series(results *self);

#endif
