#include "page/entries.h"

#include "base/phase_names.h"
#include "common/memory.h"
#include "metrics/figures.h"
#include "page/rows.h"
#include "page/sets.h"
#include "run/conformance.h"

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

/* One run for each state that the seeds ended in. Seed 1 alone is not disturbed, so a scene may
 * stay in perfect balance under it: it is not of the population, and counts only if there is no
 * other. */
static json_t *distinct_samples(const json_t *seeds) {
    json_t *samples = json_array();
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(seeds); i++) {
        json_t *record = pick_repeat(json_array_get(seeds, i));
        const char *hash = field_text(record, "state_hash");
        if (field_number(record, "seed") == 1 && json_array_size(seeds) > 1)
            continue;
        if (!hash[0] || !json_object_get(seen, hash))
            json_array_append(samples, record);
        json_object_set_new(seen, hash, json_true());
    }
    json_decref(seen);
    return samples;
}

static double error_of(const json_t *sample, const char *key) {
    return has_stood(sample) ? fabs(field_number(sample, key)) : INFINITY;
}

static estimate median_error(const json_t *samples, const char *key) {
    double *values = NULL;
    size_t count = 0;
    if (CLAB_ALLOCATE(values, json_array_size(samples) + 1, NULL) == CLAB_OK)
        for (size_t i = 0; i < json_array_size(samples); i++) {
            values[count] = error_of(json_array_get(samples, i), key);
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

/* The one with the median error, of those with a series. */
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

/* A fit might as well have ended at a neighbouring value of the work. */
static estimate allow_for_neighbours(estimate error, const json_t *records, const char *key) {
    const json_t *neighbours =
        json_object_get(rows_first_with(records, "neighbours"), "neighbours");
    for (size_t i = 0; i < json_array_size(neighbours); i++) {
        error.low = fmin(error.low, error_of(json_array_get(neighbours, i), key));
        error.high = fmax(error.high, error_of(json_array_get(neighbours, i), key));
    }
    return error;
}

/* Sets why the entry wins nothing, however small its errors are, or null. */
static void add_offences(json_t *entry, const json_t *records) {
    const json_t *failed =
        json_object_get(rows_first_with(records, "failed_cases"), "failed_cases");
    plain_text reason = conformance_words(failed);
    for (size_t i = 0; !reason.text[0] && i < json_array_size(records); i++)
        if (field_number(json_array_get(records, i), "escaped") > 0)
            reason = plain_line("lost bodies");
    row_set_count(entry, "failed_cases", json_array_size(failed));
    json_object_set_new(entry, "disqualified",
                        json_pack("s?", reason.text[0] ? plain_line(reason.text).text : NULL));
}

static void add_accuracy(json_t *entry, const json_t *records) {
    json_t *seeds = results_group(records, KEYS("seed"));
    json_t *samples = distinct_samples(seeds);
    json_t *standing = rows_where(samples, has_stood);
    const char *key = field_text(entry, "figure");
    const estimate error = allow_for_neighbours(median_error(samples, key), records, key);
    add_offences(entry, records);
    row_set_estimate(entry, "error",
                     row_has(entry, "disqualified") ? (estimate){NAN, NAN, NAN, NAN} : error);
    json_object_set_new(entry, "confidence", field_from_number(error.confidence));
    json_object_set(entry, "record", typical_sample(samples, key));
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
             KEYS("label", "family", "solver", "is_set", "scene", "scene_family",
                  "scene_parameters", "budget", "budget_ms", "fit", "narrowphase", "precision",
                  "threads", "dt", "steps", "bodies"));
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

static json_t *make_entries(const json_t *records, const json_t *machine, const json_t *figures) {
    json_t *entries = json_array();
    json_t *groups = results_group(records, KEYS("scene", "label", "budget", "narrowphase",
                                                 "precision", "threads", "dt", "steps"));
    for (size_t i = 0; i < json_array_size(groups); i++)
        json_array_append_new(entries, make_entry(json_array_get(groups, i), machine, figures));
    json_decref(groups);
    return entries;
}

/* A setting that serves a set meets its budget on the slowest scene. The set's entry comes first.
 */
static void set_budgeted_times(json_t *entries) {
    json_t *groups = results_group(
        entries, KEYS("label", "budget", "narrowphase", "precision", "threads", "dt", "steps"));
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        for (size_t k = 0; k < json_array_size(group); k++) {
            const json_t *timed =
                json_array_get(group, row_has(json_array_get(group, 0), "is_set") ? 0 : k);
            json_object_set(json_array_get(group, k), "budgeted_ms",
                            json_object_get(timed, "step_ms"));
            json_object_set(json_array_get(group, k), "budgeted_ratio",
                            json_object_get(timed, "step_ms_ratio"));
        }
    }
    json_decref(groups);
}

json_t *entries_collect(const results *set, const json_t *machines) {
    json_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(machines); i++) {
        const json_t *machine = json_array_get(machines, i);
        json_t *figures = choose_figures(set);
        json_t *runs = json_object_get(machine, "runs");
        json_t *records = row_has(set->study, "tune") ? sets_merge(runs, figures) : json_array();
        json_array_extend(records, runs);
        json_t *made = make_entries(records, machine, figures);
        set_budgeted_times(made);
        json_array_extend(entries, made);
        json_decref(made);
        json_decref(records);
        json_decref(figures);
    }
    return entries;
}
