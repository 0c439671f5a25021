/* The points that a plot shows, and their file. */
#include "plot/plot_parts.h"

#include "base/quantile.h"
#include "common/memory.h"

#include <string.h>

/* More points than this are finer than the picture, and only make its SVG file large. */
enum { MOST_LINE_POINTS = 20000 };

/* A long line is thinned more and more along its length, which suits a log axis too. */
static size_t points_to_merge(const plot *self, size_t count, size_t first) {
    const size_t most = self->most_points;
    if (count <= (most ? most : MOST_LINE_POINTS))
        return 1;
    const size_t wanted =
        1 + (most ? clab_min_size(first / 4, 2 * count / most) : 4 * first / MOST_LINE_POINTS);
    /* The last point stands alone, so that the line ends where the data do. */
    return clab_max_size(1, clab_min_size(wanted, count - 1 - first));
}

/* The lowest and the highest, so that thinning hides no spike. */
static void keep_extremes(plot_series *kept, const plot_estimate *points, size_t count) {
    size_t lowest = 0, highest = 0;
    for (size_t i = 1; i < count; i++) {
        lowest = points[i].point.y < points[lowest].point.y ? i : lowest;
        highest = points[i].point.y > points[highest].point.y ? i : highest;
    }
    for (size_t i = 0; i < count; i++)
        if (i == lowest || i == highest)
            kept->points[kept->count++] = points[i];
}

static void thin(const plot *self, plot_series *series) {
    const size_t all = series->count;
    series->count = 0;
    for (size_t first = 0, count = 0; first < all; first += count) {
        count = points_to_merge(self, all, first);
        keep_extremes(series, series->points + first, count);
    }
    series->left_out = all - series->count;
}

static bool is_drawable(plot_point point) {
    return fabs(point.x) < PLOT_LARGEST && fabs(point.y) < PLOT_LARGEST;
}

/* Appends a series without points, and with room for `count`. */
static plot_series *add_series(plot *self, const char *label, plot_style style, size_t count) {
    self->series.memory = &self->memory;
    plot_series *series = LIST_NEW(&self->series, plot_series);
    *series = (plot_series){.label = arena_format(&self->memory, "%s", plain_line(label).text),
                            .index = self->series.count - 1,
                            .style = style,
                            .points = arena_take(&self->memory, count * sizeof(plot_estimate)),
                            .after_gap = arena_take(&self->memory, count * sizeof(bool))};
    return series;
}

void plot_add(plot *self, const char *label, plot_style style, const plot_point *points,
              size_t count) {
    plot_series *series = add_series(self, label, style, count);
    for (size_t i = 0; i < count; i++)
        if (is_drawable(points[i]))
            series->points[series->count++].point = points[i];
    if (self->kind == PLOT_BOXES)
        quantile_sort(series->points, series->count, sizeof *series->points);
    else
        thin(self, series);
}

void plot_add_estimates(plot *self, const char *label, plot_style style,
                        const plot_estimate *estimates, size_t count) {
    plot_series *series = add_series(self, label, style, count);
    for (size_t i = 0; i < count; i++) {
        const plot_estimate given = estimates[i];
        if (!is_drawable(given.point))
            continue;
        series->after_gap[series->count] =
            series->count > 0 && !is_drawable(estimates[i - 1].point);
        series->points[series->count++] = (plot_estimate){
            given.point,
            {fmax(given.interval.low, -PLOT_LARGEST), fmin(given.interval.high, PLOT_LARGEST)},
            arena_format(&self->memory, "%s", plain_line(given.setting ? given.setting : "").text)};
    }
}

void plot_release(plot *self) {
    arena_release(&self->memory);
    self->series = (list){0};
}

plain_text plot_thinning(size_t kept, size_t left_out) {
    return plain_format("thinned to %zu of %zu points: the lowest and highest of each group of "
                        "neighbours",
                        kept, kept + left_out);
}

/* An axis' label without its remark. */
static plain_text quantity(const plot_axis *axis) {
    plain_text label = plain_line(axis->label);
    char *remark = strstr(label.text, "): ");
    if (remark)
        remark[1] = '\0';
    return label;
}

static void write_line(FILE *stream, const plot *self, const plot_series *series) {
    fprintf(stream, "# %s\t%s\t# %s\n", quantity(&self->x).text, quantity(&self->y).text,
            series->left_out ? plot_thinning(series->count, series->left_out).text : "not thinned");
    for (size_t i = 0; i < series->count; i++)
        fprintf(stream, "%.9g %.9g\n", series->points[i].point.x, series->points[i].point.y);
}

/* gnuplot draws no line across an empty row. */
static void write_estimates(FILE *stream, const plot *self, const plot_series *series) {
    const plain_text y = quantity(&self->y);
    fprintf(stream, "# %s\t%s\tlow %s\thigh %s\t# setting (a low or high of ±%g is no bound)\n",
            quantity(&self->x).text, y.text, y.text, y.text, PLOT_LARGEST);
    for (size_t i = 0; i < series->count; i++) {
        const plot_estimate *one = &series->points[i];
        fprintf(stream, "%s%.9g %.9g %.9g %.9g%s%s\n", series->after_gap[i] ? "\n" : "",
                one->point.x, one->point.y, one->interval.low, one->interval.high,
                one->setting[0] ? " # " : "", one->setting);
    }
}

static void write_box(FILE *stream, const plot *self, const plot_series *series) {
    static const struct {
        const char *name;
        double share;
    } PARTS[] = {{"min", 0}, {"p25", 0.25}, {"p50", 0.5}, {"p75", 0.75}, {"p99", 0.99}, {"max", 1}};
    fputs("# ", stream);
    for (size_t i = 0; i < CLAB_COUNT_OF(PARTS); i++)
        fprintf(stream, "%s %s\t", PARTS[i].name, quantity(&self->x).text);
    fprintf(stream, "# of %zu values\n", series->count);
    for (size_t i = 0; i < CLAB_COUNT_OF(PARTS); i++)
        fprintf(stream, "%.9g%c",
                quantile(series->points, series->count, sizeof *series->points, PARTS[i].share),
                i + 1 < CLAB_COUNT_OF(PARTS) ? ' ' : '\n');
}

/* One block for each series that has points: its label, the columns' names between tabs, and the
 * rows. plot.js reads this too. */
void plot_write_data(FILE *stream, const void *content) {
    const plot *self = content;
    FOR_EACH(const plot_series, series, self->series) {
        if (series->count == 0)
            continue;
        fprintf(stream, "# %s\n", series->label);
        if (plot_has_intervals(self))
            write_estimates(stream, self, series);
        else
            (self->kind == PLOT_BOXES ? write_box : write_line)(stream, self, series);
        fputs("\n\n", stream);
    }
}
