#include "plot/plot_parts.h"

#include <math.h>

/* A series whose peak is this many times under another's gets some ten pixels of a linear axis. */
static const double WIDE_RATIO = 30;
/* The share of an axis left free past the data, so that no line hides under the border. */
static const double PADDING = 0.03;
/* Decades. A log axis spans at least the first, and has ticks at 2 and 5 up to the second. */
static const double LEAST_SPAN = 0.8, FINE_SPAN = 3;
static const double MOST_LABELS = 9;
/* Across a column, labels such as 50000 or 0.002 leave room for 2 and 5 only up to this span. */
static const double NARROW_FINE_SPAN = 2;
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
    FOR_EACH(const plot_series, series, figure->series) {
        double peak = 0;
        for (size_t k = 0; k < series->count; k++) {
            const double value =
                name == 'x' ? series->points[k].point.x : series->points[k].point.y;
            found.least = fmin(found.least, value);
            peak = fmax(peak, value);
            if (name == 'y' && plot_has_intervals(figure))
                take_in(&found, series->points[k].interval);
        }
        found.greatest = fmax(found.greatest, peak);
        if (peak > floor_value)
            found.lowest_peak = fmin(found.lowest_peak, peak);
    }
    return found;
}

static plain_text tick_label(double value, bool plain) {
    const double exponent = round(log10(value));
    return plain ? plain_format("%g", value) : plain_format("10^{%.0f}", exponent);
}

/* The range is in decades. gnuplot's own ticks would leave a short range with one label or none. */
typedef struct log_ticks {
    double low, high;
    double floor_clearance; /* decades; no label up to here, where it would touch the floor's */
    bool plain, fine;
} log_ticks;

static void write_decade(FILE *script, char name, const log_ticks *ticks, int exponent) {
    const double span = ticks->high - ticks->low;
    const int every = (int)ceil(span / MOST_LABELS);
    fprintf(script, "set %ctics add (", name);
    for (int digit = 1; digit <= (every == 1 ? 9 : 1); digit++) {
        const double value = digit * pow(10, exponent);
        const bool fine = ticks->fine && (digit == 2 || digit == 5);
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

static plot_range log_range(extent data, double floor_value) {
    const double least = fmax(fmin(data.least, data.greatest), floor_value);
    const double span = fmax(log10(fmax(data.greatest, floor_value) / least), LEAST_SPAN);
    return (plot_range){least * pow(10, -PADDING * span), least * pow(10, (1 + PADDING) * span),
                        floor_value, true};
}

plot_range plot_range_of(const plot *figure, char name) {
    const plot_axis *axis = name == 'x' ? &figure->x : &figure->y;
    /* Box N lies at y = N, from the top down, with room above it for its label. */
    if (figure->kind == PLOT_BOXES && name == 'y')
        return (plot_range){(double)figure->series.count + 0.35, 0.35, 0, false};
    extent data = measure(figure, name, axis->floor);
    if (figure->kind == PLOT_BOXES)
        data.least = tick_under(data, axis->floor);
    const bool wide = data.greatest > WIDE_RATIO * data.lowest_peak;
    if (axis->scale == PLOT_LOG || (axis->scale == PLOT_LOG_IF_WIDE && wide))
        return log_range(data, axis->floor);
    const double doubled = fmax(data.greatest, 2);
    if (axis->scale == PLOT_DOUBLINGS)
        return (plot_range){pow(doubled, -PADDING), pow(doubled, 1 + PADDING), PLOT_SMALLEST, true};
    if (axis->scale == PLOT_PERCENT)
        return (plot_range){-100 * PADDING, 100 * (1 + PADDING), 0, false};
    return (plot_range){fmin(data.least * (1 + PADDING), 0),
                        data.greatest > PLOT_SMALLEST ? data.greatest * (1 + PADDING) : 1, 0,
                        false};
}

double plot_share(plot_range range, double value) {
    return range.log ? log(fmax(value, range.floor) / range.low) / log(range.high / range.low)
                     : (value - range.low) / (range.high - range.low);
}

static void write_log_ticks(FILE *script, char name, const plot_axis *axis, plot_range range,
                            bool narrow) {
    log_ticks ticks = {log10(range.low), log10(range.high), -INFINITY, false, false};
    const bool long_labels = ticks.low < -2 || ticks.high >= 4;
    ticks.fine = ticks.high - ticks.low <= (narrow && long_labels ? NARROW_FINE_SPAN : FINE_SPAN);
    const double span = (ticks.high - ticks.low) / (1 + 2 * PADDING);
    if (range.low <= range.floor)
        ticks.floor_clearance = log10(range.floor) + 0.5 * span / MOST_LABELS;
    ticks.plain = ticks.high - ticks.low <= FINE_SPAN ||
                  (range.low > LEAST_PLAIN / 10 && range.high < GREATEST_PLAIN * 10);
    const plain_text at_most = plain_format("≤ %s", tick_label(axis->floor, ticks.plain).text);
    fprintf(script, "set %ctics (\"%s\" %g)\n", name,
            axis->floor_label ? axis->floor_label : at_most.text, axis->floor);
    /* No value lies between a floor that stands for zero and the next power of ten. */
    const double first = fmax(floor(ticks.low), ceil(log10(axis->floor)));
    for (int exponent = (int)first; exponent <= (int)floor(ticks.high); exponent++)
        write_decade(script, name, &ticks, exponent);
}

void plot_write_axis(FILE *script, const plot *figure, char name, plot_range range) {
    const plot_axis *axis = name == 'x' ? &figure->x : &figure->y;
    fprintf(script, "\nset %crange [%.6e:%.6e]\n", name, range.low, range.high);
    if (!range.log) {
        fprintf(script, "on_%c(v) = v\nset format %c \"%%h\"\n", name, name);
    } else if (axis->scale == PLOT_DOUBLINGS) {
        fprintf(script, "on_%c(v) = v\nset logscale %c 2\nset %ctics 2\n", name, name, name);
    } else {
        fprintf(script, "on_%c(v) = v > %g ? v : %g\nset logscale %c\n", name, range.floor,
                range.floor, name);
        write_log_ticks(script, name, axis, range, figure->for_print && name == 'x');
    }
}
