#include "page/sets.h"

#include "common/random.h"
#include "page/rows.h"
#include "results/results.h"

#include <inttypes.h>

/* The figure of a set whose scenes are ranked by several. */
static const char MIXED_FIGURE[] = "worst_error";

static const char *common_figure(json_t *figures) {
    const char *common = NULL;
    for (void *at = json_object_iter(figures); at; at = json_object_iter_next(figures, at)) {
        const char *key = json_string_value(json_object_iter_value(at));
        common = !common || strcmp(common, key) == 0 ? key : MIXED_FIGURE;
    }
    return common;
}

/* `part` is a record or one of its neighbours. An error that is missing stays so. */
static void add_part(json_t *whole, const json_t *part, const char *its_figure,
                     const char *figure) {
    const double error = fabs(field_number(part, its_figure));
    if (!json_object_get(whole, figure) || isnan(error) || error > field_number(whole, figure))
        json_object_set_new(whole, figure, field_from_number(error));
    if (!row_has(whole, "status") || row_says(whole, "status", "ok"))
        row_copy(whole, part, KEYS("status"));
    json_object_set_new(whole, "escaped",
                        json_real(fmax(field_number(whole, "escaped"), 0) +
                                  fmax(field_number(part, "escaped"), 0)));
}

static void add_neighbours(json_t *merged, const json_t *record, const char *its_figure,
                           const char *figure) {
    const json_t *parts = json_object_get(record, "neighbours");
    if (parts && !row_has(merged, "neighbours"))
        json_object_set_new(merged, "neighbours", json_array());
    json_t *wholes = json_object_get(merged, "neighbours");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        if (i == json_array_size(wholes))
            json_array_append_new(wholes, json_object());
        add_part(json_array_get(wholes, i), json_array_get(parts, i), its_figure, figure);
    }
}

static json_t *merge(const json_t *group, const json_t *figures, const char *name,
                     const char *figure) {
    json_t *merged = json_pack("{ss ss sb}", "scene", name, "scene_family", name, "is_set", true);
    const json_t *slowest = json_array_get(group, 0);
    uint64_t hash = 0;
    for (size_t i = 0; i < json_array_size(group); i++) {
        const json_t *record = json_array_get(group, i);
        const char *its_figure = field_text(figures, field_text(record, "scene"));
        const char *state = field_text(record, "state_hash");
        add_part(merged, record, its_figure, figure);
        add_neighbours(merged, record, its_figure, figure);
        hash = clab_hash_bytes(hash, state, strlen(state));
        if (!row_has(slowest, "step_ms") ||
            field_number(record, "step_ms") > field_number(slowest, "step_ms"))
            slowest = record;
    }
    json_object_set_new(merged, "state_hash", json_sprintf("%016" PRIx64, hash));
    row_copy(merged, slowest,
             KEYS("label", "family", "solver", "budget", "budget_ms", "fit", "failed_cases",
                  "narrowphase", "precision", "threads", "threads_used", "dt", "steps", "seed",
                  "step_ms", "step_ms_ratio", "step_ms_p99"));
    return merged;
}

json_t *sets_merge(const json_t *records, json_t *figures) {
    json_t *merged = json_array();
    json_t *scenes = results_group(records, KEYS("scene"));
    const size_t count = json_array_size(scenes);
    json_decref(scenes);
    if (count < 2)
        return merged;
    const plain_text name = plain_format("all %zu scenes", count);
    const plain_text figure = plain_line(common_figure(figures));
    json_t *groups = results_group(records, KEYS("label", "budget", "narrowphase", "precision",
                                                 "threads", "dt", "steps", "seed", "repeat"));
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (json_array_size(json_array_get(groups, i)) == count)
            json_array_append_new(
                merged, merge(json_array_get(groups, i), figures, name.text, figure.text));
    json_decref(groups);
    json_object_set_new(figures, name.text, json_string(figure.text));
    return merged;
}
