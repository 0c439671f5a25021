/* What a tuning has measured, by the text of each question. A search is decided by its seed and by
 * these answers alone, so one that starts again passes through them to where it stopped. */
#ifndef CLAB_TUNE_JOURNAL_H
#define CLAB_TUNE_JOURNAL_H

#include "base/plain_text.h"

#include <contactlab/status.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct journal {
    plain_text path; /* empty if it is kept in memory only */
    json_t *document;
    json_t *answers; /* in the document, by their questions */
    double saved_at; /* s, of clab_now */
    bool changed;
} journal;

/* `path` may be NULL. A missing or damaged file counts as empty. */
clab_status journal_open(journal *self, const char *path, clab_error *error);

/* Takes the answer. The file is written about once a second. */
clab_status journal_add(journal *self, const char *question, json_t *answer, clab_error *error);

/* Writes what is left. Call it after a failure too. */
clab_status journal_close(journal *self, clab_error *error);

#endif
