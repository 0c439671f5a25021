/* Drift, jitter and step times, from the series of runs. */
#include "common/memory.h"
#include "formats/run_files.h"
#include "report/cells.h"
#include "report/chart.h"
#include "report/views.h"

#include <math.h>

/* A summary has the first two only. A step of 1e-5 ms is shorter than the clock can tell. */
static const struct series_kind {
    const char *name, *title, *x_column, *y_column;
    plot picture;
} KINDS[] = {
    {"drift",
     "Drift",
     "time",
     "drift_max",
     {.x.label = "simulated time (s)", .y.scale = PLOT_LOG_IF_WIDE}},
    {"jitter",
     "Jitter",
     "time",
     "jitter_linear",
     {.x.label = "simulated time (s)", .y.scale = PLOT_LOG}},
    {"step-times",
     "Step times",
     "step_ms",
     "step",
     {.kind = PLOT_BOXES,
      .x = {.label = "step time (ms): minimum, quartiles, 99th percentile; the dot is the maximum",
            .scale = PLOT_LOG,
            .floor = 1e-5}}}};

typedef struct series_points {
    plot_point *items;
    size_t count;
} series_points;

static clab_status take_point(void *context, double x, double y, clab_error *error) {
    series_points *points = context;
    CLAB_TRY(CLAB_RESERVE(points->items, points->count + 1, error));
    points->items[points->count++] = (plot_point){x, y};
    return CLAB_OK;
}

static plain_text legend_of(const run_record *record, const char *name) {
    if (same_text(record->status, "ok"))
        return plain_line(name);
    if (!isnan(record->collapse_time))
        return plain_format("%s (collapsed at %.3g s)", name, record->collapse_time);
    return plain_format("%s (%s)", name, record->status);
}

/* The first step is left out. Its time is reported apart, and under explicit Euler it moves
 * nothing, which would pull every log axis down to its floor. */
static clab_status add_series(plot *picture, list rows, const char *legend, plot_style style,
                              const void *context, clab_error *error) {
    const struct series_kind *kind = context;
    const run_record *record = rows.items[0];
    series_points points = {0};
    plain_text path;
    clab_status status = CLAB_OK;
    if (record_file(record, record->series, &path))
        status = series_read(path.text, kind->x_column, kind->y_column, take_point, &points, error);
    const size_t count = points.count > 0 ? points.count - 1 : 0;
    if (status == CLAB_OK)
        plot_add(picture, legend_of(record, legend).text, style, count ? points.items + 1 : NULL,
                 count);
    clab_free(points.items);
    return status;
}

/* Threads change no pose, so in a summary they make no lines of their own. */
static void show_scene(view *out, list records, list all) {
    const run_record *first = records.items[0];
    const key_set apart = KEY_LABEL | KEY_NARROWPHASE | KEY_PRECISION |
                          (out->is_summary ? 0 : KEY_THREADS | KEY_SEED);
    const plain_text note = out->is_summary ? plain_line("Each solver's median seed")
                                            : plain_format("%.0f %s", first->bodies,
                                                           first->bodies == 1 ? "body" : "bodies");
    for (size_t i = 0; i < CLAB_COUNT_OF(KINDS) - out->is_summary; i++) {
        const struct series_kind *kind = &KINDS[i];
        const plain_text label = figure_words(kind->y_column);
        chart shown = {kind->picture, kind->name,
                       kind->title,   first->keys.scene,
                       note.text,     KEY_BUDGET | KEY_DT | KEY_MACHINE,
                       apart,         add_series,
                       kind};
        shown.plot.y.label = label.text;
        shown.plot.y.floor = figure_floor(kind->y_column);
        chart_show(out, shown, records, all);
    }
}

typedef struct turn {
    double number;
    list *records;
} turn;

/* A summary has the typical run of each entry. These are its largest plots, and come in pairs, so
 * it has few; every scene gets its turn before any has a second. */
void show_over_time(view *out, const report_source *source) {
    list all = out->is_summary ? (list){.memory = &out->memory} : source->set->runs;
    FOR_EACH(const solver_entry, entry, source->entries)
        if (out->is_summary && entry->typical)
            list_add(&all, entry->typical);
    list queue = {.memory = &out->memory};
    FOR_EACH(list, scene, keys_group(all, KEY_SCENE)) {
        double number = 0;
        FOR_EACH(list, records, keys_group(*scene, KEY_BUDGET | KEY_DT | KEY_MACHINE))
            *LIST_NEW(&queue, turn) = (turn){number++, records};
    }
    list_sort(queue, offsetof(turn, number));
    const list shown = list_head(queue, out->is_summary ? CHART_MOST_OF_A_KIND / 2 : SIZE_MAX);
    FOR_EACH(const turn, each, shown)
        show_scene(out, *each->records, all);
    view_left_out(out, queue.count - shown.count, "more such pairs of plots");
}
