#include "page/ranking.h"

#include "page/rows.h"
#include "results/results.h"

/* The entries of all the rankings, each with the place that it `counts_as`. Equals share the mean
 * of their places, and those without a place the mean of the last ones, so that no one gains by a
 * tie or by failing. Those that fail `check` come last of all. */
static void add_standings(json_t *standings, const json_t *ranking) {
    json_t *ties =
        results_group(json_object_get(ranking, "entries"), KEYS("place", "failed_cases"));
    size_t ahead = 0;
    for (size_t i = 0; i < json_array_size(ties); i++) {
        const json_t *tie = json_array_get(ties, i);
        const double place = (double)ahead + 0.5 * (double)(json_array_size(tie) + 1);
        for (size_t k = 0; k < json_array_size(tie); k++) {
            json_t *standing = json_pack("{s:f}", "counts_as", place);
            row_copy(
                standing, json_array_get(tie, k),
                KEYS("label", "family", "place", "place_high", "stood", "samples", "disqualified"));
            json_array_append_new(standings, standing);
        }
        ahead += json_array_size(tie);
    }
    json_decref(ties);
}

static json_t *sum_up_solver(const json_t *standings) {
    const size_t count = json_array_size(standings);
    size_t first = 0, clearly_first = 0, unplaced = 0, stood = 0, samples = 0;
    double places = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *standing = json_array_get(standings, i);
        places += field_number(standing, "counts_as");
        first += field_number(standing, "place") == 1;
        clearly_first +=
            field_number(standing, "place_high") == 1 && field_number(standing, "samples") > 1;
        unplaced += !row_has(standing, "place");
        stood += (size_t)json_integer_value(json_object_get(standing, "stood"));
        samples += (size_t)json_integer_value(json_object_get(standing, "samples"));
    }
    json_t *row = json_object();
    row_copy(row, json_array_get(standings, 0), KEYS("label", "family"));
    json_object_set_new(row, "mean_place", field_from_number(places / (double)count));
    row_set_count(row, "rankings", count);
    row_set_count(row, "first", first);
    row_set_count(row, "clearly_first", clearly_first);
    row_set_count(row, "unplaced", unplaced);
    row_set_count(row, "stood", stood);
    row_set_count(row, "samples", samples);
    row_copy(row, rows_first_with(standings, "disqualified"), KEYS("disqualified"));
    return row;
}

static json_t *sum_up(const json_t *rankings) {
    json_t *standings = json_array();
    for (size_t i = 0; i < json_array_size(rankings); i++)
        add_standings(standings, json_array_get(rankings, i));
    json_t *solvers = results_group(standings, KEYS("label"));
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(solvers); i++)
        json_array_append_new(rows, sum_up_solver(json_array_get(solvers, i)));
    rows_sort(rows, "mean_place");
    json_t *overall = json_object();
    row_copy(overall, json_array_get(rankings, 0), KEYS("budget", "machine", "equal_time"));
    row_set_count(overall, "rankings", json_array_size(rankings));
    json_object_set_new(overall, "entries", rows);
    json_decref(solvers);
    json_decref(standings);
    return overall;
}

static bool is_of_one_scene(const json_t *ranking) {
    return !row_has(ranking, "is_set");
}

json_t *ranking_overall(const json_t *rankings) {
    json_t *of_scenes = rows_where(rankings, is_of_one_scene);
    json_t *groups = results_group(of_scenes, KEYS("machine", "budget"));
    json_decref(of_scenes);
    json_t *overall = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (json_array_size(json_array_get(groups, i)) > 1)
            json_array_append_new(overall, sum_up(json_array_get(groups, i)));
    json_decref(groups);
    return overall;
}
