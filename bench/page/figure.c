#include "page/figure.h"

#include "common/memory.h"
#include "page/rows.h"
#include "page/wording.h"
#include "plot/plot_html.h"

/* A line of the page's plots is some 600 pixels long, and its spikes survive thinning. The lines
 * of a crowded plot share what five would have. */
enum { LINE_POINTS = 160, LEAST_LINE_POINTS = 60, PLOT_POINTS = 5 * LINE_POINTS };
/* The first plots, which readers without scripts see too. */
enum { STILLS = 2 };

/* One row for each series of our own solvers: what an engine has of its own is no condition. */
static json_t *leading_rows(const json_t *series) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(series); i++) {
        json_t *row = json_array_get(json_array_get(series, i), 0);
        if (!json_is_null(json_object_get(row, "narrowphase")))
            json_array_append(rows, row);
    }
    if (json_array_size(rows) == 0)
        json_array_append(rows, json_array_get(json_array_get(series, 0), 0));
    return rows;
}

/* Solvers that were not fitted have plots of their own, beside those of the budgets. */
static bool is_beside_budgets(const figure_text *text, const json_t *first, const json_t *all) {
    for (const char *const *key = text->shared; *key; key++)
        if (strcmp(*key, "budget") == 0)
            return !row_has(first, "budget") && rows_first_with(all, "budget");
    return false;
}

static plain_text subtitle_of(const sheet *page, const figure_text *text, const json_t *leading,
                              const json_t *all) {
    const json_t *first = json_array_get(leading, 0);
    plain_text words = plain_line(is_beside_budgets(text, first, all) ? "no budget" : "");
    for (const char *const *key = text->shared; *key; key++)
        words = wording_join(words.text, strcmp(*key, "machine") == 0
                                             ? sheet_machine(page, first).text
                                             : wording_conditions(first, KEYS(*key), NULL).text);
    for (const char *const *key = text->apart + 1; *key; key++)
        if (!rows_differ(leading, *key))
            words = wording_join(words.text, wording_conditions(first, KEYS(*key), NULL).text);
    return plain_format("%s%s%s", text->note, words.text[0] ? "; " : "", words.text);
}

static plain_text name_of(sheet *page, const figure_text *text, const json_t *first,
                          const json_t *all) {
    plain_text name = plain_format("%s-%s", text->kind, report_scene_stem(text->subject).text);
    const plain_text conditions = wording_conditions(first, text->shared, all);
    if (conditions.text[0])
        name = plain_format("%s-%s", name.text, plain_file_stem(conditions.text).text);
    if (is_beside_budgets(text, first, all))
        name = plain_format("%s-no-budget", name.text);
    return report_unique_stem(page->stems, name.text);
}

/* The series of one family differ in their dashes, in the order in which they come. */
static plot_style next_style(const sheet *page, json_t *counts, const json_t *row) {
    const char *family = field_text(row, "family");
    const size_t earlier = (size_t)json_integer_value(json_object_get(counts, family));
    row_set_count(counts, family, earlier + 1);
    return (plot_style){sheet_family(page, row), earlier};
}

/* The first `count` series, as {"rows"}, with those of a family together and in its turn. */
static json_t *in_legend_order(const sheet *page, const json_t *series, size_t count) {
    json_t *ordered = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *rows = json_array_get(series, i);
        json_t *item = json_pack("{s:O}", "rows", rows);
        row_set_count(item, "family", sheet_family(page, json_array_get(rows, 0)));
        json_array_append_new(ordered, item);
    }
    rows_sort(ordered, "family");
    return ordered;
}

static void draw(sheet *page, const plot *figure) {
    clab_error error = {CLAB_OK, ""};
    const bool drawn = report_folder_prepare(&page->plots, &error) == CLAB_OK &&
                       plot_draw(figure, &page->plots, &error) == CLAB_OK;
    if (drawn)
        plot_write_html(page->stream, figure, &page->plots,
                        json_object_size(page->stems) <= STILLS);
    else
        sheet_element(page, "p class=\"note\"", plain_format("Not drawn: %s", figure->title).text);
    if (!drawn && page->failure.status == CLAB_OK)
        page->failure = error;
}

/* Adds the first `count` series. */
static clab_status add_all(sheet *page, plot *figure, const figure_text *text, const json_t *series,
                           size_t count, figure_series *add, const void *context) {
    json_t *leading = leading_rows(series);
    json_t *counts = json_object();
    json_t *ordered = in_legend_order(page, series, count);
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < count; i++) {
        const json_t *rows = json_object_get(json_array_get(ordered, i), "rows");
        const json_t *first = json_array_get(rows, 0);
        const plain_text legend =
            wording_join(field_text(first, text->apart[0]),
                         wording_conditions(first, text->apart + 1, leading).text);
        status = add(page, figure, rows, legend.text, next_style(page, counts, first), context);
    }
    json_decref(ordered);
    json_decref(counts);
    json_decref(leading);
    return status;
}

void figure_show(sheet *page, plot figure, const figure_text *text, const json_t *series,
                 const json_t *all, figure_series *add, const void *context) {
    json_t *leading = leading_rows(series);
    const size_t count = clab_min_size(json_array_size(series), FIGURE_MOST_SERIES);
    const plain_text name = name_of(page, text, json_array_get(leading, 0), all);
    const plain_text title = plain_format("%s: %s", text->title, text->subject);
    plain_text subtitle = subtitle_of(page, text, leading, all);
    if (count < json_array_size(series))
        subtitle =
            plain_format("%s; %zu of %zu lines", subtitle.text, count, json_array_size(series));
    figure.name = name.text;
    figure.title = title.text;
    figure.subtitle = subtitle.text;
    figure.for_print = true;
    figure.most_points = clab_max_size(
        LEAST_LINE_POINTS, clab_min_size(LINE_POINTS, PLOT_POINTS / clab_max_size(count, 1)));
    if (add_all(page, &figure, text, series, count, add, context) == CLAB_OK)
        draw(page, &figure);
    plot_release(&figure);
    json_decref(leading);
}
