#include "scenes/body_names.h"

#include "common/memory.h"
#include "common/random.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

enum { FIRST_SLOT_COUNT = 64, NO_BODY = -1 };

static const char *name_of(const body_names *self, int32_t body) {
    return clab_scene_traits(self->scene, (size_t)body)->name;
}

/* The one that holds the name, or else the empty one that would. */
static int32_t *slot_of(const body_names *self, const char *name) {
    size_t at = clab_hash_text(0, name) % self->slot_count;
    while (self->slots[at] && strcmp(name_of(self, self->slots[at] - 1), name) != 0)
        at = (at + 1) % self->slot_count;
    return &self->slots[at];
}

static clab_status make_room(body_names *self, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(self->named, self->count + 1, error));
    if (2 * self->count < self->slot_count)
        return CLAB_OK;
    const size_t slot_count = clab_max_size(FIRST_SLOT_COUNT, 2 * self->slot_count);
    int32_t *slots = NULL;
    CLAB_TRY(CLAB_ALLOCATE(slots, slot_count, error));
    clab_free(self->slots);
    self->slots = slots;
    self->slot_count = slot_count;
    for (size_t i = 0; i < self->count; i++)
        *slot_of(self, name_of(self, self->named[i])) = self->named[i] + 1;
    return CLAB_OK;
}

clab_status body_names_add(body_names *self, int32_t body, clab_error *error) {
    CLAB_TRY(make_room(self, error));
    int32_t *slot = slot_of(self, name_of(self, body));
    if (*slot)
        return CLAB_FAIL(error, CLAB_INVALID, "duplicate name '%.80s': body %d has it already",
                         name_of(self, body), *slot - 1);
    *slot = body + 1;
    self->named[self->count++] = body;
    return CLAB_OK;
}

void body_names_release(body_names *self) {
    clab_free(self->named);
    clab_free(self->slots);
}

static const char *name_at(const void *names, size_t index) {
    const body_names *self = names;
    return index < self->count ? name_of(self, self->named[index]) : NULL;
}

/* clab_find_name overlooks letter case, so what it finds is only a suggestion. */
static clab_status refuse_name(const body_names *self, const char *text, clab_error *error) {
    size_t index = 0;
    if (self->count == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "unknown body '%.80s'; no body has a name", text);
    CLAB_TRY(clab_find_name("body", text, name_at, self, &index, error));
    return CLAB_FAIL(error, CLAB_INVALID, "unknown body '%.80s'; did you mean '%.80s'?", text,
                     name_at(self, index));
}

clab_status body_names_find(const body_names *self, const char *text, int32_t *body,
                            clab_error *error) {
    const size_t count = clab_scene_body_count(self->scene);
    const int32_t named = self->count > 0 ? *slot_of(self, text) - 1 : NO_BODY;
    double number = NAN;
    const bool is_number = clab_parse_number(text, &number, NULL) == CLAB_OK;
    const bool numbered = number >= 0 && number < (double)count && number == floor(number);
    if (numbered && named != NO_BODY && named != (int32_t)number)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%.80s' is one body's number and the name of body %d: rename that", text,
                         named);
    *body = numbered ? (int32_t)number : named;
    if (*body != NO_BODY)
        return CLAB_OK;
    if (is_number)
        return CLAB_FAIL(error, CLAB_INVALID, "there is no body %.80s: the scene has %zu, from 0",
                         text, count);
    return refuse_name(self, text, error);
}
