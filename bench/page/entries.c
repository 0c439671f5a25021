#include "page/entries.h"

#include "base/phase_names.h"
#include "metrics/figures.h"
#include "page/rows.h"
#include "support/memory.h"

static bool has_stood(const json_t *record) {
    return row_says(record, "status", "ok") && !(field_number(record, "escaped") > 0);
}

/* Only a scene that stands can collapse. Records from before drift_peak rank by their last step. */
static const char *suited_figure(const json_t *record) {
    const bool stands =
        json_is_true(json_object_get(record, "stands")) || row_says(record, "status", "collapsed");
    if (stands && !json_object_get(record, "drift_peak"))
        return "drift_max";
    return figure_suited(stands, row_has(record, "answer"))->key;
}

/* The record of a run that failed does not tell what kind of scene it had. */
static json_t *choose_figures(const results *set) {
    const char *chosen = field_text(set->study, "rank_by");
    json_t *figures = json_object();
    for (size_t i = 0; i < json_array_size(set->runs); i++) {
        const json_t *record = json_array_get(set->runs, i);
        const char *scene = field_text(record, "scene");
        if (row_has(record, "state_hash") || !json_object_get(figures, scene))
            json_object_set_new(figures, scene,
                                json_string(chosen[0] ? chosen : suited_figure(record)));
    }
    return figures;
}

/* Repeats end alike, unless a limit cut one short. */
static json_t *pick_repeat(const json_t *repeats) {
    for (size_t i = 0; i < json_array_size(repeats); i++)
        if (results_finished(json_array_get(repeats, i)))
            return json_array_get(repeats, i);
    return json_array_get(repeats, 0);
}

/* One run for each state that the seeds ended in. */
static json_t *distinct_samples(const json_t *seeds) {
    json_t *samples = json_array();
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(seeds); i++) {
        json_t *record = pick_repeat(json_array_get(seeds, i));
        const char *hash = field_text(record, "state_hash");
        if (!hash[0] || !json_object_get(seen, hash))
            json_array_append(samples, record);
        json_object_set_new(seen, hash, json_true());
    }
    json_decref(seen);
    return samples;
}

static estimate median_error(const json_t *samples, const char *key) {
    double *values = NULL;
    size_t count = 0;
    if (CLAB_ALLOCATE(values, json_array_size(samples) + 1, NULL) == CLAB_OK)
        for (size_t i = 0; i < json_array_size(samples); i++) {
            const json_t *sample = json_array_get(samples, i);
            values[count] = has_stood(sample) ? fabs(field_number(sample, key)) : INFINITY;
            count += !isnan(values[count]);
        }
    const estimate median = statistics_median(values, count);
    clab_free(values);
    return median;
}

/* What became of the first sample that did not stand, or NULL. */
static const char *first_mishap(const json_t *samples) {
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *sample = json_array_get(samples, i);
        if (!has_stood(sample))
            return row_says(sample, "status", "ok") ? "escaped" : field_text(sample, "status");
    }
    return NULL;
}

static void set_medians(json_t *entry, const json_t *rows, const char *const *keys) {
    for (; *keys; keys++)
        json_object_set_new(entry, *keys, field_from_number(rows_median(rows, *keys).value));
}

/* The one with the median error, of those with a series. The first seed would mislead: it alone is
 * not disturbed, so a scene may stay in perfect balance under it. */
static json_t *typical_sample(const json_t *samples, const char *key) {
    json_t *ordered = json_array();
    for (size_t i = 0; i < json_array_size(samples); i++) {
        json_t *sample = json_array_get(samples, i);
        json_t *error = has_stood(sample) ? json_object_get(sample, key) : NULL;
        if (row_has(sample, "series"))
            json_array_append_new(ordered, json_pack("{s:O, s:O?}", "run", sample, "error", error));
    }
    rows_sort(ordered, "error");
    json_t *typical = json_object_get(json_array_get(ordered, json_array_size(ordered) / 2), "run");
    json_decref(ordered);
    return typical;
}

static void add_accuracy(json_t *entry, const json_t *records) {
    json_t *seeds = results_group(records, KEYS("seed"));
    json_t *samples = distinct_samples(seeds);
    json_t *standing = rows_where(samples, has_stood);
    const estimate error = median_error(samples, field_text(entry, "figure"));
    row_set_estimate(entry, "error", error);
    json_object_set_new(entry, "confidence", field_from_number(error.confidence));
    json_object_set(entry, "record", typical_sample(samples, field_text(entry, "figure")));
    row_set_count(entry, "seeds", json_array_size(seeds));
    row_set_count(entry, "samples", json_array_size(samples));
    row_set_count(entry, "stood", json_array_size(standing));
    row_set_estimate(entry, "stood_share",
                     statistics_share(json_array_size(standing), json_array_size(samples)));
    json_object_set_new(entry, "mishap", json_pack("s?", first_mishap(samples)));
    for (size_t i = 0; figure_at(i); i++)
        set_medians(entry, standing, KEYS(figure_at(i)->key));
    json_decref(standing);
    json_decref(samples);
    json_decref(seeds);
}

static void add_times(json_t *entry, const json_t *records) {
    json_t *finished = rows_where(records, results_finished);
    json_t *phases = json_array();
    for (size_t i = 0; i < json_array_size(finished); i++)
        json_array_append(phases, json_object_get(json_array_get(finished, i), "phase_ms"));
    row_set_estimate(entry, "step_ms", rows_median(finished, "step_ms"));
    set_medians(entry, finished, KEYS("step_ms_ratio", "step_ms_p99", "peak_memory_mb"));
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        json_object_set_new(entry, plain_format("%s_ms", phase_name(phase)).text,
                            field_from_number(rows_median(phases, phase_name(phase)).value));
    json_decref(phases);
    json_decref(finished);
}

static json_t *make_entry(const json_t *records, const json_t *machine, const json_t *figures) {
    json_t *first = pick_repeat(records);

    json_t *entry = json_object();
    row_copy(entry, first,
             KEYS("label", "family", "scene", "scene_family", "scene_parameters", "budget",
                  "budget_ms", "fit", "narrowphase", "precision", "threads", "dt", "steps",
                  "bodies"));
    json_object_set(
        entry, "threads_used",
        json_object_get(first, row_has(first, "threads_used") ? "threads_used" : "threads"));
    row_copy(entry, machine, KEYS("machine"));
    json_object_set(entry, "figure", json_object_get(figures, field_text(first, "scene")));

    row_set_count(entry, "runs", json_array_size(records));
    add_accuracy(entry, records);
    add_times(entry, records);
    return entry;
}

json_t *entries_collect(const results *set, const json_t *machines) {
    json_t *figures = choose_figures(set);
    json_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(machines); i++) {
        const json_t *machine = json_array_get(machines, i);
        json_t *groups = results_group(
            json_object_get(machine, "runs"),
            KEYS("scene", "label", "budget", "narrowphase", "precision", "threads", "dt", "steps"));
        for (size_t k = 0; k < json_array_size(groups); k++)
            json_array_append_new(entries, make_entry(json_array_get(groups, k), machine, figures));
        json_decref(groups);
    }
    json_decref(figures);
    return entries;
}
