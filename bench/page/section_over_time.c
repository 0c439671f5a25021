/* Drift and jitter, step by step, from the series of one seed. */
#include "common/memory.h"
#include "page/figure.h"
#include "page/rows.h"
#include "page/sections.h"
#include "page/wording.h"
#include "report/series_reader.h"

static const struct series_kind {
    const char *name, *title, *column;
    plot_scale scale;
} KINDS[] = {{"drift", "Drift", "drift_max", PLOT_LOG_IF_WIDE},
             {"jitter", "Jitter", "jitter_linear", PLOT_LOG}};

static bool has_series(const json_t *entry) {
    return row_has(entry, "record");
}

static clab_status add_series(sheet *page, plot *figure, const json_t *rows, const char *legend,
                              plot_style style, const void *context) {
    const struct series_kind *kind = context;
    const json_t *record = json_object_get(json_array_get(rows, 0), "record");
    series_columns columns = {0};
    plain_text path;
    const bool read = results_file(record, "series", &path) &&
                      series_read(path.text, "time", kind->column, &columns, NULL) == CLAB_OK;
    const char *remark = read ? field_text(record, "status") : "series unreadable";
    const plain_text label =
        strcmp(remark, "ok") == 0 ? plain_line(legend) : plain_format("%s (%s)", legend, remark);
    /* Under explicit Euler the first step moves nothing, which would stretch a log axis. */
    const size_t count = read && columns.count > 0 ? columns.count - 1 : 0;
    const clab_status status = plot_add(figure, label.text, style,
                                        count ? columns.points + 1 : NULL, count, &page->failure);
    clab_free(columns.points);
    return status;
}

/* Threads change no pose, so they make no lines of their own. */
static void show_scene(sheet *page, const json_t *rows, const json_t *all) {
    const char *const *apart = KEYS("label", "narrowphase", "precision");
    const json_t *first = json_array_get(rows, 0);
    json_t *series = results_group(rows, apart);
    for (size_t i = 0; i < CLAB_COUNT_OF(KINDS); i++) {
        const struct series_kind *kind = &KINDS[i];
        const plain_text label = wording_figure(kind->column);
        const plot figure = {
            .x = {.label = "simulated time (s)"},
            .y = {label.text, kind->scale, wording_figure_floor(kind->column), NULL}};
        const figure_text text = {kind->name,
                                  kind->title,
                                  field_text(first, "scene"),
                                  "Each solver's median seed",
                                  KEYS("budget", "dt", "machine"),
                                  apart};
        figure_show(page, figure, &text, series, all, add_series, kind);
    }
    json_decref(series);
}

void section_over_time(sheet *page) {
    /* These are the page's largest plots, and come in pairs. */
    enum { MOST_SCENES = FIGURE_MOST_OF_A_KIND / 2 };
    json_t *all = rows_where(page->entries, has_series);
    json_t *groups = results_group(all, KEYS("scene", "budget", "dt", "machine"));
    /* Every scene gets its turn before any has a second. */
    json_t *turns = json_object();
    json_t *queue = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *rows = json_array_get(groups, i);
        const char *scene = field_text(json_array_get(rows, 0), "scene");
        const json_int_t turn = json_integer_value(json_object_get(turns, scene));
        row_set_count(turns, scene, (size_t)turn + 1);
        json_array_append_new(queue, json_pack("{s:I, s:O}", "turn", turn, "rows", rows));
    }
    rows_sort(queue, "turn");
    const size_t count = clab_min_size(json_array_size(queue), MOST_SCENES);
    for (size_t i = 0; i < count; i++)
        show_scene(page, json_object_get(json_array_get(queue, i), "rows"), all);
    sheet_left_out(page, json_array_size(queue) - count, "more such pairs; series/ has their data");
    json_decref(queue);
    json_decref(turns);
    json_decref(groups);
    json_decref(all);
}
