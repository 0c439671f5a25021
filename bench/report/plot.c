#include "report/plot.h"

#include "base/quantile.h"
#include "report/gnuplot.h"
#include "report/plot_script.h"
#include "support/memory.h"

#include <math.h>
#include <unistd.h>

/* More points than this are finer than the picture, and only make its SVG file large. */
enum { MOST_LINE_POINTS = 20000 };

static bool is_drawable(plot_point point) {
    return fabs(point.x) < PLOT_LARGEST && fabs(point.y) < PLOT_LARGEST;
}

/* Appends a series without points, and with room for `count`. */
static clab_status add_series(plot *self, const char *label, plot_style style, size_t count,
                              clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(self->series, self->series_count + 1, error));
    plot_series *series = &self->series[self->series_count];
    *series = (plot_series){.label = plain_line(label), .style = style};
    CLAB_TRY(CLAB_ALLOCATE(series->points, count + 1, error));
    self->series_count++;
    return CLAB_OK;
}

clab_status plot_add(plot *self, const char *label, plot_style style, const plot_point *points,
                     size_t count, clab_error *error) {
    CLAB_TRY(add_series(self, label, style, count, error));
    plot_series *series = &self->series[self->series_count - 1];
    for (size_t i = 0; i < count; i++)
        if (is_drawable(points[i]))
            series->points[series->count++] = points[i];
    if (self->kind == PLOT_BOXES)
        quantile_sort(series->points, series->count, sizeof *series->points);
    return CLAB_OK;
}

clab_status plot_add_estimates(plot *self, const char *label, plot_style style,
                               const plot_estimate *estimates, size_t count, clab_error *error) {
    CLAB_TRY(add_series(self, label, style, count, error));
    plot_series *series = &self->series[self->series_count - 1];
    CLAB_TRY(CLAB_ALLOCATE(series->intervals, count + 1, error));
    CLAB_TRY(CLAB_ALLOCATE(series->after_gap, count + 1, error));
    for (size_t i = 0; i < count; i++) {
        const plot_interval interval = estimates[i].interval;
        if (!is_drawable(estimates[i].point))
            continue;
        series->after_gap[series->count] =
            series->count > 0 && !is_drawable(estimates[i - 1].point);
        series->intervals[series->count] =
            (plot_interval){fmax(interval.low, -PLOT_LARGEST), fmin(interval.high, PLOT_LARGEST)};
        series->points[series->count++] = estimates[i].point;
    }
    return CLAB_OK;
}

void plot_release(plot *self) {
    for (size_t i = 0; i < self->series_count; i++) {
        clab_free(self->series[i].points);
        clab_free(self->series[i].intervals);
        clab_free(self->series[i].after_gap);
    }
    clab_free(self->series);
    self->series = NULL;
    self->series_count = 0;
}

/* Writes the lowest and the highest of some points, so that thinning hides no spike. */
static void write_extremes(FILE *stream, const plot_point *points, size_t count) {
    size_t lowest = 0;
    size_t highest = 0;
    for (size_t i = 1; i < count; i++) {
        lowest = points[i].y < points[lowest].y ? i : lowest;
        highest = points[i].y > points[highest].y ? i : highest;
    }
    for (size_t i = 0; i < count; i++)
        if (i == lowest || i == highest)
            fprintf(stream, "%.9g %.9g\n", points[i].x, points[i].y);
}

/* A long line is thinned more and more along its length, which suits a log axis too. */
static size_t points_to_merge(const plot *self, const plot_series *series, size_t first) {
    if (self->most_points == 0)
        return 1 + (series->count > MOST_LINE_POINTS ? 4 * first / MOST_LINE_POINTS : 0);
    if (series->count <= self->most_points)
        return 1;
    /* The last point stands alone, so that the line ends where the data do. */
    const size_t even = 1 + 2 * series->count / self->most_points;
    return clab_max_size(
        1, clab_min_size(clab_min_size(1 + first / 4, even), series->count - 1 - first));
}

static void write_line(FILE *stream, const plot *self, const plot_series *series) {
    fputs("# x y\n", stream);
    for (size_t first = 0; first < series->count;) {
        const size_t count =
            clab_min_size(points_to_merge(self, series, first), series->count - first);
        write_extremes(stream, series->points + first, count);
        first += count;
    }
}

/* gnuplot draws no line across an empty row. */
static void write_estimates(FILE *stream, const plot_series *series) {
    fprintf(stream, "# x y low high (%g for no bound)\n", PLOT_LARGEST);
    for (size_t i = 0; i < series->count; i++)
        fprintf(stream, "%s%.9g %.9g %.9g %.9g\n", series->after_gap[i] ? "\n" : "",
                series->points[i].x, series->points[i].y, series->intervals[i].low,
                series->intervals[i].high);
}

static void write_box(FILE *stream, const plot_series *series) {
    static const double SHARES[] = {0, 0.25, 0.5, 0.75, 0.99, 1};
    fputs("# min p25 p50 p75 p99 max\n", stream);
    for (size_t i = 0; i < CLAB_COUNT_OF(SHARES); i++)
        fprintf(stream, "%.9g%c",
                quantile(series->points, series->count, sizeof *series->points, SHARES[i]),
                i + 1 < CLAB_COUNT_OF(SHARES) ? ' ' : '\n');
}

/* One block for each series that has points. */
static void write_data(FILE *stream, const void *content) {
    const plot *self = content;
    for (size_t i = 0; i < self->series_count; i++) {
        if (self->series[i].count == 0)
            continue;
        fprintf(stream, "# %s\n", self->series[i].label.text);
        if (self->kind == PLOT_BOXES)
            write_box(stream, &self->series[i]);
        else if (self->kind == PLOT_ESTIMATES)
            write_estimates(stream, &self->series[i]);
        else
            write_line(stream, self, &self->series[i]);
        fputs("\n\n", stream);
    }
}

/* A picture of older data, or half a picture, would mislead. */
static void remove_pictures(const plot *self, const report_folder *folder) {
    for (size_t i = 0; plot_picture_extension(self, i); i++) {
        const plain_text name = plain_format("%s.%s", self->name, plot_picture_extension(self, i));
        (void)unlink(report_path(folder, name.text).text);
    }
}

clab_status plot_draw(const plot *self, report_folder *folder, clab_error *error) {
    const plain_text script = plain_format("%s.gp", self->name);
    CLAB_TRY(
        report_write(folder, plain_format("%s.dat", self->name).text, write_data, self, error));
    CLAB_TRY(report_write(folder, script.text, plot_write_script, self, error));
    const clab_status status = gnuplot_run(folder->path, script.text, error);
    if (status != CLAB_OK)
        remove_pictures(self, folder);
    if (status != CLAB_UNSUPPORTED)
        return status;
    folder->gnuplot_missing = true;
    return CLAB_OK;
}
