#include "plot/plot_axis.h"

#include <math.h>

/* A series whose peak is this many times under another's gets some ten pixels of a linear axis. */
static const double WIDE_RATIO = 30;
/* The share of an axis left free past the data, so that no line hides under the border. */
static const double PADDING = 0.03;
/* Decades. A log axis spans at least the first, and has ticks at 2 and 5 up to the second. */
static const double LEAST_SPAN = 0.8, FINE_SPAN = 3;
static const double MOST_LABELS = 9;
/* Powers of ten within these are written out, as 0.001 or 10000. */
static const double LEAST_PLAIN = 1e-4, GREATEST_PLAIN = 1e5;

typedef struct extent {
    double least, greatest;
    double lowest_peak; /* of the series that rise above the floor */
} extent;

/* An end without a bound runs off the graph. */
static void take_in(extent *found, plot_interval interval) {
    if (interval.low > -PLOT_LARGEST)
        found->least = fmin(found->least, interval.low);
    if (interval.high < PLOT_LARGEST)
        found->greatest = fmax(found->greatest, interval.high);
}

static extent measure(const plot *figure, char name, double floor_value) {
    extent found = {INFINITY, 0, INFINITY};
    for (size_t i = 0; i < figure->series_count; i++) {
        const plot_series *series = &figure->series[i];
        double peak = 0;
        for (size_t k = 0; k < series->count; k++) {
            const double value = name == 'x' ? series->points[k].x : series->points[k].y;
            found.least = fmin(found.least, value);
            peak = fmax(peak, value);
            if (name == 'y' && series->intervals)
                take_in(&found, series->intervals[k]);
        }
        found.greatest = fmax(found.greatest, peak);
        if (peak > floor_value)
            found.lowest_peak = fmin(found.lowest_peak, peak);
    }
    return found;
}

static void write_linear(FILE *script, char name, extent data) {
    const double top = data.greatest > PLOT_SMALLEST ? data.greatest * (1 + PADDING) : 1;
    const double bottom = fmin(data.least * (1 + PADDING), 0);
    fprintf(script, "on_%c(v) = v\nset %crange [%.7g:%.6e]\nset format %c \"%%h\"\n", name, name,
            bottom, top, name);
}

static void write_percent(FILE *script, char name) {
    fprintf(script, "on_%c(v) = v\nset %crange [%g:%g]\n", name, name, -100 * PADDING,
            100 * (1 + PADDING));
}

static void write_doublings(FILE *script, char name, extent data) {
    const double top = fmax(data.greatest, 2);
    fprintf(script, "on_%c(v) = v\nset logscale %c 2\nset %crange [%.6e:%.6e]\nset %ctics 2\n",
            name, name, name, pow(top, -PADDING), pow(top, 1 + PADDING), name);
}

static plain_text tick_label(double value, bool plain) {
    const double exponent = round(log10(value));
    return plain ? plain_format("%g", value) : plain_format("10^{%.0f}", exponent);
}

/* The range is in decades. gnuplot's own ticks would leave a short range with one label or none. */
typedef struct log_ticks {
    double low, high;
    double floor_clearance; /* decades; no label up to here, where it would touch the floor's */
    bool plain;
} log_ticks;

static void write_decade(FILE *script, char name, const log_ticks *ticks, int exponent) {
    const double span = ticks->high - ticks->low;
    const int every = (int)ceil(span / MOST_LABELS);
    fprintf(script, "set %ctics add (", name);
    for (int digit = 1; digit <= (every == 1 ? 9 : 1); digit++) {
        const double value = digit * pow(10, exponent);
        const bool fine = span <= FINE_SPAN && (digit == 2 || digit == 5);
        const bool labelled =
            (digit == 1 ? exponent % every == 0 : fine) && log10(value) > ticks->floor_clearance;
        fprintf(script, "%s\"%s\" %.0e %d", digit > 1 ? ", " : "",
                labelled ? tick_label(value, ticks->plain).text : "", value, !labelled);
    }
    fputs(")\n", script);
}

/* The labelled tick at or under the least value. Boxes lie near that end, with only outliers far
 * to their right, so without it they would have a label on one side only. */
static double tick_under(extent data, double floor_value) {
    const double least = fmax(fmin(data.least, data.greatest), floor_value);
    const double decade = pow(10, floor(log10(least)));
    const double fine = decade * (least >= 5 * decade ? 5 : least >= 2 * decade ? 2 : 1);
    return log10(data.greatest / fine) * (1 + 2 * PADDING) <= FINE_SPAN ? fine : decade;
}

static log_ticks choose_ticks(const plot_axis *axis, extent data) {
    const double least = log10(fmax(fmin(data.least, data.greatest), axis->floor));
    const double greatest = log10(fmax(data.greatest, axis->floor));
    const double span = fmax(greatest - least, LEAST_SPAN);
    log_ticks ticks = {least - PADDING * span, least + (1 + PADDING) * span, -INFINITY, false};
    if (data.least <= axis->floor)
        ticks.floor_clearance = least + 0.5 * span / MOST_LABELS;
    ticks.plain = ticks.high - ticks.low <= FINE_SPAN ||
                  (least >= log10(LEAST_PLAIN) && greatest <= log10(GREATEST_PLAIN));
    return ticks;
}

static void write_log(FILE *script, char name, const plot_axis *axis, extent data) {
    const log_ticks ticks = choose_ticks(axis, data);
    fprintf(script, "on_%c(v) = v > %g ? v : %g\nset logscale %c\n", name, axis->floor, axis->floor,
            name);
    fprintf(script, "set %crange [%.6e:%.6e]\n", name, pow(10, ticks.low), pow(10, ticks.high));
    const plain_text at_most = plain_format("≤ %s", tick_label(axis->floor, ticks.plain).text);
    fprintf(script, "set %ctics (\"%s\" %g)\n", name,
            axis->floor_label ? axis->floor_label : at_most.text, axis->floor);
    /* No value lies between a floor that stands for zero and the next power of ten. */
    const double first = fmax(floor(ticks.low), ceil(log10(axis->floor)));
    for (int exponent = (int)first; exponent <= (int)floor(ticks.high); exponent++)
        write_decade(script, name, &ticks, exponent);
}

void plot_write_axis(FILE *script, const plot *figure, char name) {
    const plot_axis *axis = name == 'x' ? &figure->x : &figure->y;
    extent data = measure(figure, name, axis->floor);
    if (figure->kind == PLOT_BOXES)
        data.least = tick_under(data, axis->floor);
    const bool wide = data.greatest > WIDE_RATIO * data.lowest_peak;
    fputc('\n', script);
    if (axis->scale == PLOT_LOG || (axis->scale == PLOT_LOG_IF_WIDE && wide))
        write_log(script, name, axis, data);
    else if (axis->scale == PLOT_DOUBLINGS)
        write_doublings(script, name, data);
    else if (axis->scale == PLOT_PERCENT)
        write_percent(script, name);
    else
        write_linear(script, name, data);
}
