/* A plot is described here as data. Drawing it leaves NAME.dat, the script NAME.gp, and the
 * pictures NAME.svg and NAME.png that gnuplot makes of the two. */
#ifndef CLAB_PLOT_PLOT_H
#define CLAB_PLOT_PLOT_H

#include "base/list.h"
#include "formats/report_folder.h"

typedef struct plot_point {
    double x, y;
} plot_point;

typedef struct plot_interval {
    double low, high; /* a high end of NaN is unbounded */
} plot_interval;

typedef struct plot_estimate {
    plot_point point;
    plot_interval interval; /* of y */
    const char *setting;    /* what a reader is told of it beside its values; may be NULL */
} plot_estimate;

/* No figure is outside these, but a damaged record's may be, and gnuplot's axes would overflow. */
#define PLOT_SMALLEST 1e-30
#define PLOT_LARGEST 1e30

typedef enum plot_kind {
    PLOT_LINES,
    PLOT_STAIRS,    /* lines whose points are only corners, and so are never marked */
    PLOT_ESTIMATES, /* marked points with intervals, joined by lines */
    PLOT_BANDS,     /* lines, each in the band of its intervals */
    PLOT_SCATTER,   /* points alone */
    PLOT_BOXES      /* a row for each series, which shows the spread of its x values */
} plot_kind;

typedef enum plot_scale {
    PLOT_LINEAR,  /* from zero, or from under it */
    PLOT_PERCENT, /* from 0 to 100 */
    PLOT_LOG,
    PLOT_DOUBLINGS,  /* logarithmic from 1, with ticks at the powers of two */
    PLOT_LOG_IF_WIDE /* linear, unless that would flatten some series against the axis */
} plot_scale;

typedef struct plot_axis {
    const char *label; /* "quantity (unit)", which ": a remark" may follow */
    plot_scale scale;
    double floor;            /* a log axis draws zero, and all else below this, here */
    const char *floor_label; /* its tick; NULL for "at most the floor" */
} plot_axis;

/* Both count from 0, and start over when they run out. */
typedef struct plot_style {
    size_t color, dash;
} plot_style;

/* The colour of a plot_style, as "#rrggbb". */
const char *plot_color(size_t index);

typedef struct plot_series {
    const char *label;
    size_t index; /* among the series */
    plot_style style;
    plot_estimate *points;  /* only those of plot_add_estimates have intervals and settings */
    bool *after_gap;        /* the estimate before this one had no value */
    size_t count, left_out; /* by thinning */
} plot_series;

/* Texts may be users' own. Start with no series, and set all else before adding one. */
typedef struct plot {
    plot_kind kind;
    const char *name; /* of its files; see plain_file_stem */
    const char *title, *subtitle;
    plot_axis x, y;
    list series;        /* of plot_series */
    bool for_print;     /* also NAME.pdf, a column wide and without its title */
    size_t most_points; /* a longer line is thinned to about this many; 0 for thousands */
    arena memory;
} plot;

/* Copies the points that are finite. */
void plot_add(plot *self, const char *label, plot_style style, const plot_point *points,
              size_t count);

/* Likewise, with their settings, for estimates, bands and a scatter. The line breaks where one is
 * left out. */
void plot_add_estimates(plot *self, const char *label, plot_style style,
                        const plot_estimate *estimates, size_t count);

/* Without gnuplot this still succeeds, and notes it in the folder. */
clab_status plot_draw(const plot *self, report_folder *folder, clab_error *error);

void plot_release(plot *self);

/* Writes the style and the script, once for a page, after html_files_write_assets. */
void plot_write_assets(FILE *page);

/* Writes a <figure> of a plot that plot_draw has drawn in `folder`; without gnuplot it has only the
 * downloads and a note. A `still` also shows the picture to readers without scripts. */
void plot_write_html(FILE *page, const plot *self, const report_folder *folder, bool still);

#endif
