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
 * there. `plugins` has the file and hash of each. The caller owns the description, also after a
 * failure. */
clab_status store_check(store *self, const char *path, const plan *whole, const json_t *plugins,
                        clab_error *error);

/* Enters the folder, and stores the description and a copy of each file of the study. */
clab_status store_open(store *self, const study *source, const char *command, clab_error *error);

plain_text store_path(const store *self, const char *name);

/* A name such as runs/000012.json. */
plain_text store_name(const char *folder, size_t number, const char *extension);

/* `document` gets a record or a fit of this study, or NULL if there is none. A damaged one counts
 * as none. */
clab_status store_read(const store *self, const char *name, json_t **document, clab_error *error);

/* Adds the keys that tie the document to the study. */
clab_status store_write(const store *self, const char *name, json_t *document, clab_error *error);

/* A peer's module is as much part of the build as a plug-in is. */
typedef struct peer_module {
    char path[PATH_MAX];
    char hash[FILE_HASH_SIZE]; /* empty unless the solver, which may be zeros, is a peer */
} peer_module;

clab_status peer_module_of(const clab_solver_config *solver, peer_module *module,
                           clab_error *error);

#endif
