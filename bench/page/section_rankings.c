/* The summary's rankings, as tables. */
#include "common/memory.h"
#include "page/html_table.h"
#include "page/rows.h"
#include "page/sections.h"
#include "page/wording.h"

enum {
    MOST_RANKINGS = 40,
    MOST_ROWS = 60,
    MOST_LIMITS = 8,
    SAMPLES_FOR_CONFIDENCE = 6 /* the range of fewer holds their median less than 95% of the time */
};

static const html_column OVERALL_COLUMNS[] = {{"label", "solver", CELL_SOLVER},
                                              {"mean_place", "mean place", CELL_VALUE},
                                              {"first", "first", CELL_VALUE},
                                              {"clearly_first", "clearly first", CELL_VALUE},
                                              {"unplaced", "without a place", CELL_VALUE},
                                              {"rankings", "rankings", CELL_IF_VARIED},
                                              {"stood", "stood", CELL_STOOD},
                                              {"disqualified", "in some ranking", CELL_VALUE},
                                              {0}};

static void write_heading(const sheet *page, const char *subject, const json_t *ranking) {
    const plain_text time = row_has(ranking, "budget")
                                ? wording_conditions(ranking, KEYS("budget"), NULL)
                                : plain_line("times not equal");
    const plain_text title = wording_join(subject, time.text);
    sheet_element(page, "h3", wording_join(title.text, sheet_machine(page, ranking).text).text);
}

void section_overall(sheet *page) {
    const json_t *overall = json_object_get(page->summary, "overall");
    const size_t count = clab_min_size(json_array_size(overall), MOST_RANKINGS);
    for (size_t i = 0; i < count; i++) {
        const json_t *table = json_array_get(overall, i);
        write_heading(
            page, plain_format("Over %.0f rankings", field_number(table, "rankings")).text, table);
        html_table_write(page, OVERALL_COLUMNS, json_object_get(table, "entries"), MOST_ROWS);
    }
    sheet_left_out(page, json_array_size(overall) - count, "more tables");
}

/* Speaks for the placed entry with the fewest samples, of those that have an interval. */
static plain_text describe_confidence(const json_t *entries) {
    const json_t *weakest = NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const double confidence = field_number(entry, "confidence");
        if (row_has(entry, "error") && confidence > 0 &&
            !(confidence >= field_number(weakest, "confidence")))
            weakest = entry;
    }
    if (!rows_first_with(entries, "error"))
        return plain_line("No solver has a figure to be ranked by.");
    if (!weakest)
        return plain_line("One sample each: nothing shows whether this order would hold again.");
    if (field_number(weakest, "confidence") >= STATISTICS_CONFIDENCE)
        return plain_line("Intervals of the error have at least 95% confidence.");
    return plain_format("Few samples: the range of %.0f holds the true median with only %.0f%% "
                        "confidence. It takes %d to reach 95%%.",
                        field_number(weakest, "samples"), 100 * field_number(weakest, "confidence"),
                        SAMPLES_FOR_CONFIDENCE);
}

static void add_limit(json_t *families, const char *key, const json_t *best) {
    for (size_t i = 0; i < json_array_size(best); i++) {
        const json_t *entry = json_array_get(best, i);
        const char *family = field_text(entry, "family");
        if (!json_object_get(families, family))
            json_object_set_new(families, family, json_pack("{s:s}", "family", family));
        json_t *row = json_object_get(families, family);
        const plain_text detail =
            wording_join(i == 0 ? "lowest" : "",
                         row_says(entry, "label", family) ? "" : field_text(entry, "label"));
        json_object_set(row, key, json_object_get(entry, "error"));
        json_object_set_new(row, plain_format("%s_detail", key).text, json_string(detail.text));
    }
}

/* A row for each family, and a column for each limit of time. */
static void write_within(const sheet *page, const json_t *limits) {
    const size_t count = clab_min_size(json_array_size(limits), MOST_LIMITS);
    if (count < 2)
        return;
    html_column columns[MOST_LIMITS + 2] = {{"family", "solver", CELL_SOLVER}};
    plain_text headings[MOST_LIMITS];
    json_t *families = json_object();
    for (size_t i = 0; i < count; i++) {
        const json_t *limit = json_array_get(limits, i);
        headings[i] = plain_format("≤ %s ms", wording_number(field_number(limit, "step_ms")).text);
        columns[i + 1] = (html_column){headings[i].text, headings[i].text, CELL_VALUE};
        add_limit(families, headings[i].text, json_object_get(limit, "best"));
    }
    json_t *rows = json_array();
    for (void *at = json_object_iter(families); at; at = json_object_iter_next(families, at))
        json_array_append(rows, json_object_iter_value(at));
    sheet_element(page, "p class=\"aside\"",
                  "The lowest error that each solver reaches within a time for a step:");
    html_table_write(page, columns, rows, MOST_ROWS);
    json_decref(rows);
    json_decref(families);
}

static plain_text describe_tuning(const json_t *ranking) {
    const json_t *fit =
        json_object_get(rows_first_with(json_object_get(ranking, "entries"), "fit"), "fit");
    if (!fit)
        return plain_line("");
    if (!row_has(fit, "tuned_for"))
        return plain_line(
            " Only the work is fitted; other parameters are as the study gives them.");
    if (field_number(fit, "tuned_for") == 1)
        return plain_line(" Each solver is tuned for this scene alone. Ties allow for a search "
                          "that halves an error.");
    return plain_format(" Each solver is tuned once for all %.0f scenes, and meets the budget on "
                        "its slowest. Ties allow for a search that halves an error.%s",
                        field_number(fit, "tuned_for"),
                        row_has(ranking, "is_set") ? " A seed's error is that of its worst scene."
                                                   : "");
}

static void write_ranking(const sheet *page, const json_t *ranking, const json_t *all) {
    const json_t *entries = json_object_get(ranking, "entries");
    const plain_text figure = wording_figure(field_text(ranking, "figure"));
    const html_column columns[] = {{"place", "place", CELL_PLACE},
                                   {"label", "solver", CELL_SOLVER},
                                   {"error", figure.text, CELL_ESTIMATE},
                                   {"stood_share", "stood", CELL_STOOD},
                                   {"step_ms", "time taken (ms)", CELL_ESTIMATE},
                                   {"fit", "fitted", CELL_FIT},
                                   {"precision", "precision", CELL_IF_VARIED},
                                   {"threads", "threads", CELL_IF_VARIED},
                                   {"mishap", "remarks", CELL_REMARKS},
                                   {0}};
    const plain_text apart =
        wording_conditions(ranking, KEYS("narrowphase", "precision", "threads", "dt"), all);
    write_heading(page, wording_join(field_text(ranking, "scene"), apart.text).text, ranking);
    plain_text conditions = wording_conditions(
        ranking, KEYS("narrowphase", "precision", "threads", "steps", "dt"), NULL);
    const double aim = field_number(ranking, "budget_ms");
    if (!isnan(aim))
        conditions = plain_format("%s; %s ms a step", conditions.text, wording_number(aim).text);
    sheet_element(page, "p class=\"aside\"",
                  plain_format("%s. %s%s", conditions.text, describe_confidence(entries).text,
                               describe_tuning(ranking).text)
                      .text);
    html_table_write(page, columns, entries, MOST_ROWS);
    write_within(page, json_object_get(ranking, "within"));
}

void section_rankings(sheet *page) {
    const json_t *rankings = json_object_get(page->summary, "rankings");
    const size_t count = clab_min_size(json_array_size(rankings), MOST_RANKINGS);
    for (size_t i = 0; i < count; i++)
        write_ranking(page, json_array_get(rankings, i), rankings);
    sheet_left_out(page, json_array_size(rankings) - count,
                   "more rankings; report --json prints them all");
}
