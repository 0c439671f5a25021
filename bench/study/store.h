/* The folder that a study's results go to. Several processes may work in it at once. */
#ifndef CLAB_STUDY_STORE_H
#define CLAB_STUDY_STORE_H

#include "base/plain_text.h"
#include "study/plan.h"

/* Start as zeros. */
typedef struct store {
    const char *path;
    json_t *description; /* study.json */
} store;

/* Describes the study, and refuses a folder that holds another study or build. It changes nothing
 * there. `plugins` has the file and hash of each. Close the store after a failure too. */
clab_status store_check(store *self, const char *path, const plan *whole, const json_t *plugins,
                        clab_error *error);

/* Enters the folder, and stores the description and a copy of each file of the study. */
clab_status store_open(store *self, const study *source, const char *command, clab_error *error);
void store_close(store *self);

plain_text store_path(const store *self, const char *name);

/* A name such as runs/000012.json. */
plain_text store_name(const char *folder, size_t number, const char *extension);

/* `document` gets a record or a fit of this study, or NULL if there is none. A damaged one counts
 * as none. */
clab_status store_read(const store *self, const char *name, json_t **document, clab_error *error);

/* Adds the keys that tie the document to the study. */
clab_status store_write(const store *self, const char *name, json_t *document, clab_error *error);

typedef enum store_lock { LOCK_RUN, LOCK_FIT, LOCK_FOLDER } store_lock;

/* Waits for other processes to be done with it. It fails if a signal ends the wait. */
clab_status store_take(const store *self, store_lock kind, size_t number, clab_error *error);
void store_give_back(const store *self, store_lock kind, size_t number);

#endif
