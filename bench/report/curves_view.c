/* The plots that have a point for each entry. */
#include "common/memory.h"
#include "report/cells.h"
#include "report/chart.h"
#include "report/verdicts.h"
#include "report/views.h"

#include <math.h>

/* An axis whose values span this factor is logarithmic. */
static const double WIDE_SPAN = 8;

typedef enum curve_value { CURVE_ERROR, CURVE_TIME, CURVE_STOOD } curve_value;

static const struct value_kind {
    size_t offset;
    const char *note;
    double scale;
} VALUES[] = {[CURVE_ERROR] = {ENTRY_AT(error), "Medians over seeds, with intervals", 1},
              [CURVE_TIME] = {ENTRY_AT(step_ms), "Medians over runs, with intervals", 1},
              [CURVE_STOOD] = {ENTRY_AT(stood_share), "Shares of seeds, with 95% intervals", 100}};

typedef struct curve_point {
    run_keys keys;
    const solver_entry *entry;
    const char *swept; /* the parameter of its scene that x follows, if any */
    double value, step_ms, bodies, threads;
} curve_point;

typedef struct curve_kind {
    const char *name, *title;
    key_set subject;
    size_t x;            /* in a curve_point */
    const char *x_label; /* NULL for the swept parameter's name */
    curve_value y;
    key_set shared, apart;
} curve_kind;

#define X(member) offsetof(curve_point, member)

enum {
    APART = KEY_LABEL | KEYS_OF_EXECUTION,
    IN_A_SWEEP = KEY_OTHERS | KEY_BUDGET | KEY_DT | KEY_MACHINE
};

/* clang-format off */
static const curve_kind
    FRONT = {"front", "Error against time", KEY_SCENE, X(step_ms), "step time (ms)", CURVE_ERROR,
             KEY_DT | KEY_STEPS | KEY_MACHINE, KEY_FAMILY | KEYS_OF_EXECUTION},
    AGAINST_SIZE = {"size", "Step time against size", KEY_SCENE_FAMILY, X(bodies), "bodies",
                    CURVE_TIME, IN_A_SWEEP, APART},
    AGAINST_THREADS = {"threads", "Step time against threads", KEY_SCENE, X(threads), "threads",
                       CURVE_TIME, KEY_DT | KEY_MACHINE, APART & ~KEY_THREADS},
    AGAINST_PARAMETER[] = {
        {"error", "Error", KEY_SCENE_FAMILY, X(value), NULL, CURVE_ERROR, IN_A_SWEEP, APART},
        {"stood", "Seeds that stood", KEY_SCENE_FAMILY, X(value), NULL, CURVE_STOOD, IN_A_SWEEP, APART}},
    AGAINST_DT[] = {
        {"error-dt", "Error against dt", KEY_SCENE, X(keys.dt), "dt (s)", CURVE_ERROR,
         KEY_BUDGET | KEY_MACHINE, APART},
        {"stood-dt", "Seeds that stood against dt", KEY_SCENE, X(keys.dt), "dt (s)", CURVE_STOOD,
         KEY_BUDGET | KEY_MACHINE, APART}};
/* clang-format on */

static estimate y_of(const curve_point *point, const curve_kind *kind) {
    return *(const estimate *)(const void *)((const char *)point->entry + VALUES[kind->y].offset);
}

static bool has_failed(const solver_entry *entry) {
    return entry->mishap[0] || entry->disqualified[0];
}

static const char *setting_of(const solver_entry *entry, arena *memory) {
    const char *budget = entry->keys.budget;
    return arena_format(memory, "%s%s%s%s", entry->record->solver, budget[0] ? " (budget " : "",
                        budget, budget[0] ? ")" : "");
}

static clab_status add_curve(plot *picture, list rows, const char *legend, plot_style style,
                             const void *context, clab_error *error) {
    const curve_kind *kind = context;
    const double scale = VALUES[kind->y].scale;
    plot_estimate *points = arena_take(rows.memory, rows.count * sizeof *points);
    size_t count = 0, absent = 0;
    list_sort(rows, kind->x);
    FOR_EACH(const curve_point, row, rows) {
        const estimate y = y_of(row, kind);
        points[count++] = (plot_estimate){{list_number(row, kind->x), scale * y.value},
                                          {scale * y.low, scale * y.high},
                                          setting_of(row->entry, rows.memory)};
        absent += !isfinite(y.value) && has_failed(row->entry);
    }
    plain_text label = plain_line(legend);
    if (absent > 0)
        label = absent == count
                    ? plain_format("%s (failed)", legend)
                    : plain_format("%s (failed at %zu of %zu points)", legend, absent, count);
    plot_add_estimates(picture, label.text, style, points, count);
    (void)error;
    return CLAB_OK;
}

static plot_interval span_of(list rows, size_t offset) {
    plot_interval span = {INFINITY, -INFINITY};
    FOR_EACH(const curve_point, row, rows)
        span = (plot_interval){fmin(span.low, list_number(row, offset)),
                               fmax(span.high, list_number(row, offset))};
    return span;
}

static plot_axis axis_for(list rows, size_t offset, const char *label) {
    const plot_interval span = span_of(rows, offset);
    const bool wide = span.low >= PLOT_SMALLEST && span.high >= WIDE_SPAN * span.low;
    return (plot_axis){.label = label,
                       .scale = offset == X(threads) ? PLOT_DOUBLINGS
                                : wide               ? PLOT_LOG
                                                     : PLOT_LINEAR,
                       .floor = PLOT_SMALLEST};
}

static bool is_worth_a_plot(const curve_kind *kind, list rows) {
    bool has_value = false, has_line = kind == &FRONT && rows.count > 1;
    FOR_EACH(const curve_point, row, rows)
        has_value |= kind->y == CURVE_STOOD ? row->entry->mishap[0] != '\0'
                                            : isfinite(y_of(row, kind).value);
    FOR_EACH(list, line, keys_group(rows, kind->apart))
        has_line |= span_of(*line, kind->x).low < span_of(*line, kind->x).high;
    return has_value && has_line;
}

/* Errors at different dt compare only if the runs were as long. Whole steps may miss that a little.
 */
static plain_text length_of(list rows) {
    if (!keys_varied(rows, KEY_STEPS))
        return plain_format("%s each", keys_words(rows.items[0], KEY_STEPS).text);
    double least = INFINITY, greatest = 0;
    FOR_EACH(const run_keys, row, rows) {
        least = fmin(least, row->steps * row->dt);
        greatest = fmax(greatest, row->steps * row->dt);
    }
    const plain_text shortest = plain_format("%.3g", least),
                     longest = plain_format("%.3g", greatest);
    return same_text(shortest.text, longest.text)
               ? plain_format("%s s each", longest.text)
               : plain_format("%s to %s s each", shortest.text, longest.text);
}

static chart chart_of(const curve_kind *kind, list rows) {
    arena *memory = rows.memory;
    const curve_point *first = rows.items[0];
    const char *key = first->keys.figure, *note = VALUES[kind->y].note;
    const plot_axis y_axes[] = {
        [CURVE_ERROR] = {.label = arena_format(memory, "%s", figure_words(key).text),
                         .scale = PLOT_LOG,
                         .floor = figure_floor(key)},
        [CURVE_TIME] = axis_for(rows, X(step_ms), "step time (ms)"),
        [CURVE_STOOD] = {.label = "seeds that stood (%)", .scale = PLOT_PERCENT}};
    const bool swept = !kind->x_label;
    return (chart){
        {.kind = PLOT_ESTIMATES,
         .x = axis_for(rows, kind->x, swept ? first->swept : kind->x_label),
         .y = y_axes[kind->y]},
        swept ? arena_format(memory, "%s-%s", kind->name, plain_file_stem(first->swept).text)
              : kind->name,
        swept ? arena_format(memory, "%s against %s", kind->title, first->swept) : kind->title,
        arena_format(memory, "%s", key_value(&first->keys, kind->subject).text),
        kind->x == X(keys.dt) ? arena_format(memory, "%s; %s", note, length_of(rows).text) : note,
        kind->shared,
        kind->apart,
        add_curve,
        kind};
}

/* Returns how many plots are worth drawing. */
static size_t show_kind(view *out, const curve_kind *kind, list all) {
    size_t wanted = 0;
    FOR_EACH(list, along, list_group(all, list_hash_text, X(swept)))
        FOR_EACH(list, rows, keys_group(*along, kind->subject | kind->shared | KEY_FIGURE))
            if (is_worth_a_plot(kind, *rows) && wanted++ < CHART_MOST_OF_A_KIND)
                chart_show(out, chart_of(kind, *rows), *rows, all);
    view_left_out(out, wanted - clab_min_size(wanted, CHART_MOST_OF_A_KIND), "more such plots");
    return wanted;
}

static curve_point *add_point(list *points, const solver_entry *entry) {
    curve_point *added = LIST_NEW(points, curve_point);
    *added = (curve_point){entry->keys,
                           entry,
                           "",
                           NAN,
                           entry->step_ms.value,
                           entry->record->bodies,
                           entry->record->threads_used};
    return added;
}

static list points_of(list entries) {
    list points = {.memory = entries.memory};
    FOR_EACH(const solver_entry, entry, entries)
        add_point(&points, entry);
    return points;
}

/* A point for each parameter of the entry's scene, with the others in words. */
static void add_along_each(list *points, const solver_entry *entry) {
    FOR_EACH(const scene_parameter, swept, entry->record->parameters) {
        plain_text others = {""};
        FOR_EACH(const scene_parameter, other, entry->record->parameters)
            if (other != swept)
                others = wording_join(others.text,
                                      plain_format("%s=%.12g", other->name, other->value).text);
        curve_point *point = add_point(points, entry);
        point->keys.others = arena_format(points->memory, "%s", others.text);
        point->swept = swept->name;
        point->value = swept->value;
    }
}

void show_fronts(view *out, const report_source *source) {
    show_kind(out, &FRONT, points_of(source->entries));
}

void show_front(view *out, list entries, const char *name, const char *note) {
    const list points = points_of(entries);
    chart shown = chart_of(&FRONT, points);
    shown.plot.name = name;
    shown.plot.for_print = true;
    shown.note = note;
    chart_show(out, shown, points, points);
}

static void tell_quickest(view *out, list rankings) {
    double most = 0;
    FOR_EACH(const ranking, each, rankings)
        FOR_EACH(const standing, one, each->standings)
            most = fmax(most, one->entry->record->bodies);
    FOR_EACH(const ranking, each, rankings) {
        list entries = {.memory = &out->memory};
        FOR_EACH(const standing, one, each->standings)
            if (one->entry->record->bodies == most && entry_has_error(one->entry))
                list_add(&entries, one->entry);
        const plain_text verdict = verdict_of_times(entries, ENTRY_AT(step_ms));
        const key_set told = KEY_SCENE | keys_varied(rankings, KEYS_OF_CONDITIONS | KEY_MACHINE);
        if (verdict.text[0])
            view_tell(out,
                      plain_format("A step of %.0f bodies (%s), whatever its error", most,
                                   keys_words(&each->keys, told).text)
                          .text,
                      verdict.text);
    }
}

/* Under a budget the time is the same by design. Any parameter may be a size: it gets a plot if
 * the number of bodies changes along it. */
void show_scaling(view *out, const report_source *source) {
    const list entries = list_without(source->entries, keys_have_budget);
    list points = {.memory = &out->memory};
    FOR_EACH(const solver_entry, entry, entries) {
        add_along_each(&points, entry);
        if (entry->record->parameters.count == 0)
            add_point(&points, entry);
    }
    const size_t sizes = show_kind(out, &AGAINST_SIZE, points);
    if (sizes + show_kind(out, &AGAINST_THREADS, points_of(entries)) > 0)
        tell_quickest(out, list_without(source->rankings, keys_have_budget));
}

void show_sweeps(view *out, const report_source *source) {
    list points = {.memory = &out->memory};
    FOR_EACH(const solver_entry, entry, source->entries)
        add_along_each(&points, entry);
    for (size_t i = 0; i < CLAB_COUNT_OF(AGAINST_PARAMETER); i++)
        show_kind(out, &AGAINST_PARAMETER[i], points);
    for (size_t i = 0; i < CLAB_COUNT_OF(AGAINST_DT); i++)
        show_kind(out, &AGAINST_DT[i], points_of(source->entries));
}
