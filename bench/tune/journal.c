#include "tune/journal.h"

#include "common/clock.h"
#include "formats/whole_file.h"

enum { JOURNAL_FORMAT = 1 };

static const double SAVE_PERIOD = 1; /* s */

clab_status journal_open(journal *self, const char *path, clab_error *error) {
    *self = (journal){.path = plain_format("%s", path ? path : ""), .saved_at = clab_now()};
    if (path && file_exists(path)) {
        const clab_status status = file_read_json(path, JOURNAL_FORMAT, &self->document, error);
        if (status != CLAB_OK && status != CLAB_INVALID)
            return status;
    }
    if (!json_is_object(json_object_get(self->document, "answers"))) {
        json_decref(self->document);
        self->document = json_pack("{si s{}}", "format", JOURNAL_FORMAT, "answers");
    }
    self->answers = json_object_get(self->document, "answers");
    return CLAB_OK;
}

static clab_status save(journal *self, clab_error *error) {
    if (self->changed && self->path.text[0])
        CLAB_TRY(file_write_json(self->path.text, self->document, error));
    self->changed = false;
    self->saved_at = clab_now();
    return CLAB_OK;
}

clab_status journal_add(journal *self, const char *question, json_t *answer, clab_error *error) {
    json_object_set_new_nocheck(self->answers, question, answer);
    self->changed = true;
    return clab_now() - self->saved_at > SAVE_PERIOD ? save(self, error) : CLAB_OK;
}

clab_status journal_close(journal *self, clab_error *error) {
    const clab_status status = save(self, error);
    json_decref(self->document);
    self->document = NULL;
    return status;
}
