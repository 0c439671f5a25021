#include "plot/plot.h"

#include "base/interruption.h"
#include "base/quantile.h"
#include "common/memory.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"
#include "plot/gnuplot.h"
#include "plot/plot_script.h"

#include <errno.h>
#include <math.h>
#include <string.h>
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

/* The data, the script and each picture in turn, then NULL. */
enum { DATA_FILE, SCRIPT_FILE, FIRST_PICTURE };

static const char *extension_at(const plot *self, size_t index) {
    if (index < FIRST_PICTURE)
        return index == DATA_FILE ? "dat" : "gp";
    return plot_picture_extension(self, index - FIRST_PICTURE);
}

static plain_text name_at(const plot *self, size_t index) {
    return plain_format("%s.%s", self->name, extension_at(self, index));
}

static plain_text path_at(const plot *self, const report_folder *folder, size_t index) {
    return report_path(folder, name_at(self, index).text);
}

static void remove_files(const plot *self, const report_folder *folder, size_t first) {
    for (size_t i = first; extension_at(self, i); i++)
        (void)unlink(path_at(self, folder, i).text);
}

/* Without new pictures the old ones go, since they would show older data. */
static clab_status publish(const plot *self, const report_folder *draft,
                           const report_folder *folder, bool drawn, clab_error *error) {
    for (size_t i = FIRST_PICTURE; drawn && extension_at(self, i); i++)
        CLAB_TRY(gnuplot_check_picture(path_at(self, draft, i).text, extension_at(self, i), error));
    if (!drawn)
        remove_files(self, folder, FIRST_PICTURE);
    for (size_t i = 0; drawn ? extension_at(self, i) != NULL : i < FIRST_PICTURE; i++)
        if (rename(path_at(self, draft, i).text, path_at(self, folder, i).text) != 0)
            return CLAB_FAIL(error, CLAB_IO, "cannot write '%s': %s", path_at(self, folder, i).text,
                             strerror(errno));
    return CLAB_OK;
}

/* If gnuplot fails, an older plot stays. If there is none, the script is left to be looked at. */
static clab_status draw_in(const plot *self, const report_folder *draft, report_folder *folder,
                           clab_error *error) {
    const plain_text script = name_at(self, SCRIPT_FILE);
    CLAB_TRY(report_write(draft, name_at(self, DATA_FILE).text, write_data, self, error));
    CLAB_TRY(report_write(draft, script.text, plot_write_script, self, error));
    const clab_status status = gnuplot_run(draft->path, script.text, error);
    folder->gnuplot_missing |= status == CLAB_UNSUPPORTED;
    if (status == CLAB_OK || status == CLAB_UNSUPPORTED)
        return publish(self, draft, folder, status == CLAB_OK, error);
    if (!interruption_signal() && !file_exists(path_at(self, folder, FIRST_PICTURE).text))
        (void)publish(self, draft, folder, false, NULL);
    return status;
}

/* gnuplot writes in place, so it works in a folder apart. The name is always the same, so that
 * drawing again clears what a killed process left. */
clab_status plot_draw(const plot *self, report_folder *folder, clab_error *error) {
    const plain_text path = report_path(folder, plain_format(".%s.part", self->name).text);
    const report_folder draft = {.path = path.text};
    CLAB_TRY(output_make_folder(draft.path, error));
    const clab_status status = draw_in(self, &draft, folder, error);
    remove_files(self, &draft, DATA_FILE);
    output_sweep(draft.path);
    (void)rmdir(draft.path);
    return status;
}
