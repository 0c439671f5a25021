/* The rankings as JSON. Keys may be added; none may go or change its meaning. */
#include "base/fields.h"
#include "ranking/ranking.h"

static json_t *describe_each(list items, json_t *(*describe)(const void *item)) {
    json_t *array = json_array();
    FOR_EACH(const void, item, items)
        json_array_append_new(array, describe(item));
    return array;
}

/* Takes `more`. */
static json_t *with_keys(const run_keys *row, key_set keys, json_t *more) {
    json_t *described = keys_describe(row, keys);
    json_object_update_new(described, more);
    return described;
}

static void set_range(json_t *object, const char *key, json_t *(*encode)(double), estimate range) {
    json_object_set_new(object, key, encode(range.value));
    json_object_set_new(object, plain_format("%s_low", key).text, encode(range.low));
    json_object_set_new(object, plain_format("%s_high", key).text, encode(range.high));
}

static json_t *describe_standing(const void *item) {
    const standing *self = item;
    const solver_entry *entry = self->entry;
    json_t *described = json_object();
    set_range(described, "place", field_from_whole,
              (estimate){self->place, self->place_low, self->place_high, 0});
    set_range(described, "error", field_from_number, entry->error);
    set_range(described, "stood_share", field_from_number, entry->stood_share);
    set_range(described, "step_ms", field_from_number, entry->step_ms);
    json_object_update_new(
        described,
        json_pack("{so sI sI sI sI sI so so so so so sO? so so so so}", "confidence",
                  field_from_number(entry->error.confidence), "runs", (json_int_t)entry->runs,
                  "seeds", (json_int_t)entry->seeds, "samples", (json_int_t)entry->samples, "stood",
                  (json_int_t)entry->stood, "failed_cases", (json_int_t)entry->failed_cases,
                  "mishap", field_from_text(entry->mishap), "disqualified",
                  field_from_text(entry->disqualified), "solver",
                  field_from_text(entry->record->solver), "step_ms_ratio",
                  field_from_number(entry->step_ms_ratio), "budget_ms",
                  field_from_number(entry->record->budget_ms), "fit",
                  json_object_get(entry->record->stored, "fit"), "budgeted_ms",
                  field_from_number(entry->budgeted->step_ms.value), "budgeted_ratio",
                  field_from_number(entry->budgeted->step_ms_ratio), "budget_share",
                  field_from_number(self->budget_share), "timing",
                  field_from_text(timing_name(self->timing))));
    json_object_set_new(described, "path", field_from_text(entry->record->path));
    return with_keys(item, KEY_LABEL | KEY_FAMILY | KEY_PRECISION | KEY_THREADS, described);
}

static json_t *describe_offer(const void *item) {
    const standing *self = item;
    return with_keys(item, KEY_LABEL | KEY_FAMILY,
                     json_pack("{sf sf}", "error", self->error, "step_ms", self->step_ms));
}

static json_t *describe_limit(const void *item) {
    const time_limit *self = item;
    return json_pack("{sf so}", "step_ms", self->step_ms, "best",
                     describe_each(self->best, describe_offer));
}

static json_t *describe_ranking(const void *item) {
    const ranking *self = item;
    return with_keys(item, KEY_SCENE | KEY_BUDGET | KEY_MACHINE | KEYS_OF_CONDITIONS | KEY_FIGURE,
                     json_pack("{so so sb so so}", "is_set",
                               self->is_set ? json_true() : json_null(), "budget_ms",
                               field_from_number(self->budget_ms), "equal_time",
                               keys_have_budget(self), "entries",
                               describe_each(self->standings, describe_standing), "within",
                               describe_each(self->limits, describe_limit)));
}

static json_t *describe_overall_standing(const void *item) {
    const overall_standing *self = item;
    return with_keys(
        item, KEY_LABEL | KEY_FAMILY,
        json_pack("{sf sI sI sI sI sI sI so}", "mean_place", self->mean_place, "rankings",
                  (json_int_t)self->rankings, "first", (json_int_t)self->first, "clearly_first",
                  (json_int_t)self->clearly_first, "unplaced", (json_int_t)self->unplaced, "stood",
                  (json_int_t)self->stood, "samples", (json_int_t)self->samples, "disqualified",
                  field_from_text(self->disqualified)));
}

static json_t *describe_overall(const void *item) {
    const overall_ranking *self = item;
    return with_keys(item, KEY_BUDGET | KEY_MACHINE,
                     json_pack("{sb sI so}", "equal_time", keys_have_budget(self), "rankings",
                               (json_int_t)self->rankings, "entries",
                               describe_each(self->standings, describe_overall_standing)));
}

static json_t *describe_machine(const void *item) {
    const run_record *record = item;
    const machine_facts *machine = &record->machine;
    return with_keys(
        item, KEY_MACHINE,
        json_pack("{so so so so so}", "cpu", field_from_text(machine->cpu), "cores",
                  field_from_whole(machine->cores), "compiler", field_from_text(machine->compiler),
                  "flags", field_from_text(machine->flags), "isa", field_from_text(record->isa)));
}

json_t *ranking_describe(const results *set, list rankings, list overall) {
    return json_pack("{so so so}", "machines", describe_each(set->machines, describe_machine),
                     "overall", describe_each(overall, describe_overall), "rankings",
                     describe_each(rankings, describe_ranking));
}
