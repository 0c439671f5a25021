/* The plots that have a point for each entry. */
#include "common/memory.h"
#include "page/figure.h"
#include "page/rows.h"
#include "page/sections.h"
#include "page/wording.h"

/* An axis whose values span this factor is logarithmic. */
static const double WIDE_SPAN = 8;

typedef enum curve_value { CURVE_ERROR, CURVE_TIME, CURVE_STOOD } curve_value;

typedef struct curve_kind {
    const char *name, *title, *subject_key;
    const char *x_key, *x_label; /* a NULL label stands for the swept parameter's name */
    curve_value y;
    const char *const *shared, *const *apart;
    bool single_points; /* are worth a plot */
    bool x_counts;      /* the x axis has a few whole numbers */
    bool tells_length;  /* of the runs, without which their errors cannot be compared */
} curve_kind;

static const struct value_kind {
    const char *key, *note;
    double scale;
} VALUES[] = {[CURVE_ERROR] = {"error", "Medians over seeds, with intervals", 1},
              [CURVE_TIME] = {"step_ms", "Medians over runs, with intervals", 1},
              [CURVE_STOOD] = {"stood_share", "Shares of seeds, with 95% intervals", 100}};

#define SOLVER_AND_CONDITIONS KEYS("label", "narrowphase", "precision", "threads")

static const curve_kind FRONT = {.name = "front",
                                 .title = "Error against time",
                                 .subject_key = "scene",
                                 .x_key = "step_ms",
                                 .x_label = "step time (ms)",
                                 .shared = KEYS("dt", "steps", "machine"),
                                 .apart = KEYS("family", "narrowphase", "precision", "threads"),
                                 .single_points = true};

static const curve_kind AGAINST_SIZE = {.name = "size",
                                        .title = "Step time against size",
                                        .subject_key = "scene_family",
                                        .x_key = "bodies",
                                        .x_label = "bodies",
                                        .y = CURVE_TIME,
                                        .shared = KEYS("others", "dt", "machine"),
                                        .apart = SOLVER_AND_CONDITIONS};

static const curve_kind AGAINST_THREADS = {.name = "threads",
                                           .title = "Step time against threads",
                                           .subject_key = "scene",
                                           .x_key = "threads_used",
                                           .x_label = "threads",
                                           .x_counts = true,
                                           .y = CURVE_TIME,
                                           .shared = KEYS("dt", "machine"),
                                           .apart = KEYS("label", "narrowphase", "precision")};

#define ALONG_A_PARAMETER                                                                          \
    .subject_key = "scene_family", .x_key = "value",                                               \
    .shared = KEYS("others", "budget", "dt", "machine"), .apart = SOLVER_AND_CONDITIONS

static const curve_kind AGAINST_PARAMETER[] = {
    {.name = "error", .title = "Error", .y = CURVE_ERROR, ALONG_A_PARAMETER},
    {.name = "stood", .title = "Seeds that stood", .y = CURVE_STOOD, ALONG_A_PARAMETER}};

#define ALONG_DT                                                                                   \
    .subject_key = "scene", .x_key = "dt", .x_label = "dt (s)",                                    \
    .shared = KEYS("budget", "machine"), .apart = SOLVER_AND_CONDITIONS, .tells_length = true

static const curve_kind AGAINST_DT[] = {
    {.name = "error-dt", .title = "Error against dt", .y = CURVE_ERROR, ALONG_DT},
    {.name = "stood-dt", .title = "Seeds that stood against dt", .y = CURVE_STOOD, ALONG_DT}};

static clab_status add_curve(sheet *page, plot *figure, const json_t *rows, const char *legend,
                             plot_style style, const void *context) {
    const curve_kind *kind = context;
    const struct value_kind *y = &VALUES[kind->y];
    const size_t count = json_array_size(rows);
    plot_estimate *points = NULL;
    CLAB_TRY(CLAB_ALLOCATE(points, count + 1, &page->failure));
    size_t absent = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *row = json_array_get(rows, i);
        points[i] =
            (plot_estimate){{field_number(row, kind->x_key), y->scale * field_number(row, y->key)},
                            {y->scale * field_number(row, plain_format("%s_low", y->key).text),
                             y->scale * field_number(row, plain_format("%s_high", y->key).text)},
                            NULL};
        absent += !row_has(row, y->key) && (row_has(row, "mishap") || row_has(row, "disqualified"));
    }
    plain_text label = plain_line(legend);
    if (absent > 0)
        label = absent == count ? plain_format("%s (failed)", legend)
                                : plain_format("%s (%zu of %zu failed)", legend, absent, count);
    const clab_status status =
        plot_add_estimates(figure, label.text, style, points, count, &page->failure);
    clab_free(points);
    return status;
}

static plot_axis axis_for(const json_t *rows, const char *key, const char *label) {
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        least = fmin(least, field_number(json_array_get(rows, i), key));
        greatest = fmax(greatest, field_number(json_array_get(rows, i), key));
    }
    const bool wide = least >= PLOT_SMALLEST && greatest >= WIDE_SPAN * least;
    return (plot_axis){label, wide ? PLOT_LOG : PLOT_LINEAR, PLOT_SMALLEST, NULL};
}

static bool is_worth_a_plot(const curve_kind *kind, const json_t *rows, const json_t *series) {
    if (!rows_first_with(rows, kind->y == CURVE_STOOD ? "mishap" : VALUES[kind->y].key))
        return false;
    for (size_t i = 0; i < json_array_size(series); i++)
        if (rows_differ(json_array_get(series, i), kind->x_key))
            return true;
    return kind->single_points && json_array_size(rows) > 1;
}

static void show_curves(sheet *page, const curve_kind *kind, const json_t *rows,
                        const json_t *series, const json_t *all) {
    const json_t *first = json_array_get(rows, 0);
    const char *swept = field_text(first, "swept");
    const char *figure_key = field_text(first, "figure");
    const plain_text error_label = wording_figure(figure_key);
    const plot_axis y_axes[] = {
        [CURVE_ERROR] = {error_label.text, PLOT_LOG, wording_figure_floor(figure_key), NULL},
        [CURVE_TIME] = axis_for(rows, "step_ms", "step time (ms)"),
        [CURVE_STOOD] = {"seeds that stood (%)", PLOT_PERCENT, 0, NULL}};
    plot figure = {.kind = PLOT_ESTIMATES,
                   .x = axis_for(rows, kind->x_key, kind->x_label ? kind->x_label : swept),
                   .y = y_axes[kind->y]};
    if (kind->x_counts)
        figure.x.scale = PLOT_DOUBLINGS;
    const plain_text name = plain_format("%s-%s", kind->name, plain_file_stem(swept).text);
    const plain_text title = plain_format("%s against %s", kind->title, swept);
    const plain_text note = kind->tells_length ? plain_format("%s; %s", VALUES[kind->y].note,
                                                              wording_run_length(rows).text)
                                               : plain_line(VALUES[kind->y].note);
    const figure_text text = {kind->x_label ? kind->name : name.text,
                              kind->x_label ? kind->title : title.text,
                              field_text(first, kind->subject_key),
                              note.text,
                              kind->shared,
                              kind->apart};
    for (size_t i = 0; i < json_array_size(series); i++)
        rows_sort(json_array_get(series, i), kind->x_key);
    figure_show(page, figure, &text, series, all, add_curve, kind);
}

static void write_kind(sheet *page, const curve_kind *kind, const json_t *all) {
    enum { MOST_KEYS = 12 };
    const char *keys[MOST_KEYS] = {kind->subject_key, "swept", "figure"};
    for (size_t i = 0; kind->shared[i]; i++)
        keys[3 + i] = kind->shared[i];
    json_t *groups = results_group(all, keys);
    size_t wanted = 0;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *rows = json_array_get(groups, i);
        json_t *series = results_group(rows, kind->apart);
        if (is_worth_a_plot(kind, rows, series) && wanted++ < FIGURE_MOST_OF_A_KIND)
            show_curves(page, kind, rows, series, all);
        json_decref(series);
    }
    sheet_left_out(page, wanted - clab_min_size(wanted, FIGURE_MOST_OF_A_KIND), "more such plots");
    json_decref(groups);
}

/* A copy of an entry for a plot along one of its scene's parameters, with the `others` in words. */
static json_t *along(json_t *entry, const char *swept) {
    json_t *parameters = json_object_get(entry, "scene_parameters");
    plain_text others = {""};
    for (void *at = json_object_iter(parameters); at; at = json_object_iter_next(parameters, at))
        if (strcmp(json_object_iter_key(at), swept) != 0)
            others = wording_join(others.text,
                                  plain_format("%s=%.12g", json_object_iter_key(at),
                                               json_number_value(json_object_iter_value(at)))
                                      .text);
    json_t *copy = json_copy(entry);
    json_object_set_new(copy, "others", json_string(others.text));
    json_object_set_new(copy, "swept", json_string(swept));
    json_object_set(copy, "value", json_object_get(parameters, swept));
    return copy;
}

void section_fronts(sheet *page) {
    write_kind(page, &FRONT, page->entries);
}

/* Appends a copy of the entry for each swept parameter of its scene; false if it has none. */
static bool add_along_each(json_t *rows, json_t *entry) {
    const size_t before = json_array_size(rows);
    json_t *swept = json_object_get(entry, "scene_parameters");
    for (void *at = json_object_iter(swept); at; at = json_object_iter_next(swept, at))
        if (json_is_number(json_object_iter_value(at)))
            json_array_append_new(rows, along(entry, json_object_iter_key(at)));
    return json_array_size(rows) > before;
}

/* Under a budget the time is the same by design. */
static bool has_free_time(const json_t *entry) {
    return !row_has(entry, "budget");
}

/* Any parameter may be a size: it gets a plot if the number of bodies changes along it. */
void section_scaling(sheet *page) {
    json_t *entries = rows_where(page->entries, has_free_time);
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!add_along_each(rows, json_array_get(entries, i)))
            json_array_append(rows, json_array_get(entries, i));
    write_kind(page, &AGAINST_SIZE, rows);
    write_kind(page, &AGAINST_THREADS, entries);
    json_decref(rows);
    json_decref(entries);
}

void section_sweeps(sheet *page) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(page->entries); i++)
        add_along_each(rows, json_array_get(page->entries, i));
    for (size_t i = 0; i < CLAB_COUNT_OF(AGAINST_PARAMETER); i++)
        write_kind(page, &AGAINST_PARAMETER[i], rows);
    for (size_t i = 0; i < CLAB_COUNT_OF(AGAINST_DT); i++)
        write_kind(page, &AGAINST_DT[i], page->entries);
    json_decref(rows);
}
