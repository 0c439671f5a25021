#include "report/run_plots.h"

#include "base/fields.h"
#include "common/memory.h"
#include "report/run_conditions.h"
#include "report/series_reader.h"

#include <string.h>

/* The floors lie under anything that matters in a scene of metres: a micrometre of drift, a
 * nanometre a second of jitter, and a step shorter than the clock can tell. */
static const struct series_plot {
    const char *name, *title, *note;
    const char *x_column, *y_column;
    plot_kind kind;
    plot_axis x, y;
} PLOTS[] = {
    {.name = "drift",
     .title = "Drift",
     .note = "Largest distance of a body from its start",
     .x_column = "time",
     .y_column = "drift_max",
     .x = {.label = "simulated time (s)"},
     .y = {.label = "drift_max (m)", .scale = PLOT_LOG_IF_WIDE, .floor = 1e-6}},
    {.name = "jitter",
     .title = "Jitter",
     .note = "RMS speed of the bodies, from their poses",
     .x_column = "time",
     .y_column = "jitter_linear",
     .x = {.label = "simulated time (s)"},
     .y = {.label = "jitter_linear (m/s)", .scale = PLOT_LOG, .floor = 1e-9}},
    {.name = "step-times",
     .title = "Step times",
     .note = "First step left out",
     .x_column = "step_ms",
     .y_column = "step",
     .kind = PLOT_BOXES,
     .x = {.label = "step time (ms): minimum, quartiles, 99th percentile; the dot is the maximum",
           .scale = PLOT_LOG,
           .floor = 1e-5}},
};

typedef struct scene_runs {
    const json_t *records; /* of all scenes, since a solver keeps its colour throughout */
    const json_t *first;   /* of this scene */
    const char *stem;
    report_folder *folder;
} scene_runs;

static bool agree(const json_t *record, const json_t *other, const char *key) {
    return strcmp(field_text(record, key), field_text(other, key)) == 0;
}

static size_t first_like(const json_t *records, const json_t *record, const char *key) {
    size_t index = 0;
    while (!agree(json_array_get(records, index), record, key))
        index++;
    return index;
}

/* Numbers the different values of a field in the order in which they first appear. Null is 0, and
 * takes no number from the others. */
static size_t ordinal(const json_t *records, const json_t *record, const char *key) {
    const size_t first = first_like(records, record, key);
    size_t before = 0;
    for (size_t i = 0; i < first && field_text(record, key)[0]; i++) {
        const json_t *earlier = json_array_get(records, i);
        before += field_text(earlier, key)[0] && first_like(records, earlier, key) == i;
    }
    return before;
}

static plain_text legend_of(const json_t *records, const json_t *record) {
    const char *status = field_text(record, "status");
    plain_text name = conditions_label(record, conditions_typical(records));
    name = conditions_append(name.text, record, "narrowphase");
    if (field_varies(records, "seed"))
        name = plain_format("%s, seed %.0f", name.text, field_number(record, "seed"));
    if (strcmp(status, "ok") == 0)
        return name;
    if (strcmp(status, "collapsed") == 0)
        return plain_format("%s (collapsed at %.3g s)", name.text,
                            field_number(record, "collapse_time"));
    return plain_format("%s (%s)", name.text, status);
}

static clab_status add_run(plot *figure, const struct series_plot *kind, const scene_runs *scene,
                           const json_t *record, clab_error *error) {
    const plot_style style = {ordinal(scene->records, record, "label"),
                              ordinal(scene->records, record, "narrowphase")};
    series_columns columns = {0};
    clab_status status = series_read(report_path(scene->folder, field_text(record, "series")).text,
                                     kind->x_column, kind->y_column, &columns, error);
    /* The first step is left out. Its time is reported apart, and under explicit Euler it moves
     * nothing, which would pull every log axis down to its floor. */
    const size_t count = columns.count > 0 ? columns.count - 1 : 0;
    if (status == CLAB_OK)
        status = plot_add(figure, legend_of(scene->records, record).text, style,
                          count ? columns.points + 1 : NULL, count, error);
    clab_free(columns.points);
    return status;
}

static plain_text conditions_of(const scene_runs *scene) {
    const json_t *typical = conditions_typical(scene->records);
    const double bodies = field_number(scene->first, "bodies");
    return plain_format("%.0f %s, dt %.4g s, %s, %s", bodies, bodies == 1 ? "body" : "bodies",
                        field_number(typical, "dt"),
                        conditions_append(field_text(typical, "precision"), typical, "isa").text,
                        conditions_threads(typical).text);
}

static clab_status draw(const struct series_plot *kind, const scene_runs *scene,
                        clab_error *error) {
    const plain_text name = plain_format("%s-%s", kind->name, scene->stem);
    const plain_text title = plain_format("%s: %s", kind->title, field_text(scene->first, "scene"));
    const plain_text subtitle = plain_format("%s. %s", kind->note, conditions_of(scene).text);
    plot figure = {.kind = kind->kind,
                   .name = name.text,
                   .title = title.text,
                   .subtitle = subtitle.text,
                   .x = kind->x,
                   .y = kind->y};
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < json_array_size(scene->records); i++)
        if (agree(json_array_get(scene->records, i), scene->first, "scene"))
            status = add_run(&figure, kind, scene, json_array_get(scene->records, i), error);
    if (status == CLAB_OK)
        status = plot_draw(&figure, scene->folder, error);
    plot_release(&figure);
    return status;
}

clab_status run_plots_draw(const json_t *records, report_folder *folder, clab_error *error) {
    json_t *taken = json_object();
    clab_status status = CLAB_OK;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        if (first_like(records, record, "scene") != i)
            continue;
        const plain_text stem =
            report_unique_stem(taken, report_scene_stem(field_text(record, "scene")).text);
        const scene_runs scene = {records, record, stem.text, folder};
        for (size_t k = 0; status == CLAB_OK && k < CLAB_COUNT_OF(PLOTS); k++)
            status = draw(&PLOTS[k], &scene, error);
    }
    json_decref(taken);
    return status;
}
