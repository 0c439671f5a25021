#include "page/ranking.h"

#include "page/rows.h"
#include "page/timing.h"
#include "results/results.h"

/* Errors with a ratio nearer to 1 are equal: solvers that all stop at one slop differ by rounding.
 */
static const double ALIKE = 1.01;

/* Another search may find a tuned solver an error that is lower by this factor. */
static const double SEARCH_LUCK = 2;

static json_t *make_row(const json_t *entry) {
    json_t *row = json_pack("{s:n, s:n, s:n}", "place", "place_low", "place_high");
    row_copy(row, entry,
             KEYS("label", "family", "error", "error_low", "error_high", "confidence", "seeds",
                  "samples", "stood", "stood_share", "stood_share_low", "stood_share_high",
                  "mishap", "runs", "step_ms", "step_ms_low", "step_ms_high", "step_ms_ratio",
                  "budget_ms", "fit", "precision", "threads", "solver", "disqualified",
                  "failed_cases", "budgeted_ms", "budgeted_ratio"));
    return row;
}

static bool deserves_place(const json_t *row) {
    return row_has(row, "error") && !row_says(row, "timing", "well over");
}

/* Of rows sorted by `key`, those that lie under the value, or also at it. Null is infinite. */
static size_t count_under(const json_t *sorted, const char *key, double value, bool or_equal) {
    size_t low = 0, high = json_array_size(sorted);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const double found = fmin(field_number(json_array_get(sorted, middle), key), INFINITY);
        if (found < value || (or_equal && found == value))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double least_error(const json_t *row) {
    const bool tuned = row_has(json_object_get(row, "fit"), "tuned_for");
    return field_number(row, "error_low") / (tuned ? SEARCH_LUCK : 1);
}

/* The medians give the place. Overlap is not transitive, so ties form no groups: each entry gets
 * the range of places that it might have, given those whose intervals lie clear of its own. */
static void give_places(const json_t *rows) {
    json_t *placed = rows_where(rows, deserves_place);
    json_t *by_low = json_array();
    for (size_t i = 0; i < json_array_size(placed); i++)
        json_array_append_new(by_low,
                              json_pack("{so}", "error_low",
                                        field_from_number(least_error(json_array_get(placed, i)))));
    json_t *by_high = json_copy(placed);
    rows_sort(by_low, "error_low");
    rows_sort(by_high, "error_high");
    for (size_t i = 0; i < json_array_size(placed); i++) {
        json_t *row = json_array_get(placed, i);
        const double low = least_error(row) / ALIKE;
        const double high = fmin(field_number(row, "error_high"), INFINITY) * ALIKE;
        row_set_count(row, "place",
                      1 + count_under(placed, "error", field_number(row, "error") / ALIKE, false));
        row_set_count(row, "place_low", 1 + count_under(by_high, "error_high", low, false));
        row_set_count(row, "place_high", count_under(by_low, "error_low", high, true));
    }
    json_decref(by_high);
    json_decref(by_low);
    json_decref(placed);
}

/* An engine runs once, whatever the narrowphase and precision, and perhaps on fewer threads than
 * asked. It meets our solvers with the most threads that it has, up to theirs. */
static void add_engines(json_t *rows, const json_t *engines, double threads) {
    for (size_t i = 0; i < json_array_size(engines); i++) {
        const json_t *by_threads = json_array_get(engines, i);
        const json_t *best = NULL;
        for (size_t k = 0; k < json_array_size(by_threads); k++) {
            const json_t *entry = json_array_get(by_threads, k);
            const double own = field_number(entry, "threads");
            if (!(own > threads) && !(own <= field_number(best, "threads")))
                best = entry;
        }
        if (best)
            json_array_append_new(rows, make_row(best));
    }
}

static json_t *rank(const json_t *entries, const json_t *engines) {
    const json_t *first = json_array_get(entries, 0);
    json_t *ranking = json_object();
    row_copy(ranking, first,
             KEYS("scene", "budget", "machine", "narrowphase", "precision", "threads", "dt",
                  "steps", "figure", "is_set"));
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++)
        json_array_append_new(rows, make_row(json_array_get(entries, i)));
    add_engines(rows, engines, field_number(first, "threads"));
    json_object_set_new(ranking, "budget_ms", field_from_number(timing_judge(rows)));
    rows_sort(rows, "step_ms");
    rows_sort(rows, "error");
    const bool equal_time = row_has(first, "budget");
    json_object_set_new(ranking, "equal_time", json_boolean(equal_time));
    json_object_set_new(ranking, "entries", rows);
    json_object_set_new(ranking, "within", equal_time ? json_array() : ranking_within_times(rows));
    give_places(rows);
    rows_sort(rows, "failed_cases");
    rows_sort(rows, "place");
    return ranking;
}

static bool is_ours(const json_t *entry) {
    return !row_is_engine(entry);
}

static void rank_scene(json_t *rankings, const json_t *entries) {
    json_t *ours = rows_where(entries, is_ours);
    json_t *others = rows_where(entries, row_is_engine);
    const bool mixed = json_array_size(ours) > 0;
    json_t *engines = mixed ? results_group(others, KEYS("label")) : NULL;
    json_t *groups = mixed ? results_group(ours, KEYS("narrowphase", "precision", "threads"))
                           : results_group(others, KEYS("threads"));
    for (size_t i = 0; i < json_array_size(groups); i++)
        json_array_append_new(rankings, rank(json_array_get(groups, i), engines));
    json_decref(groups);
    json_decref(engines);
    json_decref(others);
    json_decref(ours);
}

static bool has_budget(const json_t *entry) {
    return row_has(entry, "budget");
}

static bool lacks_budget(const json_t *entry) {
    return !has_budget(entry);
}

/* A solver that is not fitted is entered under each budget, with the time that it takes. */
static void rank_budgets(json_t *rankings, const json_t *entries) {
    json_t *fitted = rows_where(entries, has_budget);
    json_t *fixed = rows_where(entries, lacks_budget);
    json_t *budgets = results_group(fitted, KEYS("budget"));
    for (size_t i = 0; i < json_array_size(budgets); i++) {
        json_t *group = json_array_get(budgets, i);
        for (size_t k = 0; k < json_array_size(fixed); k++) {
            json_t *guest = json_copy(json_array_get(fixed, k));
            row_copy(guest, json_array_get(group, 0), KEYS("budget"));
            json_array_append_new(group, guest);
        }
        rank_scene(rankings, group);
    }
    if (json_array_size(fitted) == 0)
        rank_scene(rankings, fixed);
    json_decref(budgets);
    json_decref(fixed);
    json_decref(fitted);
}

json_t *ranking_of_entries(const json_t *entries) {
    json_t *scenes = results_group(entries, KEYS("machine", "scene", "dt", "steps"));
    json_t *rankings = json_array();
    for (size_t i = 0; i < json_array_size(scenes); i++)
        rank_budgets(rankings, json_array_get(scenes, i));
    json_decref(scenes);
    return rankings;
}
