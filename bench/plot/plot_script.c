#include "plot/plot_parts.h"

#include "common/memory.h"
#include "plot/gnuplot.h"

#include <stdlib.h>

/* The zoom makes a PNG sharp; its pixels are most of the time that drawing takes. Cairo's points
 * are 4/3 of SVG's units. The PDF comes last, since only some plots have one. */
static const struct picture_format {
    const char *extension, *terminal;
    double zoom;
    const char *options;
} FORMATS[] = {
    {"svg", "svg", 1, "dynamic"},
    {"png", "pngcairo", 1.5, "fontscale 1.125 linewidth 1.5 pointscale 2 dashlength 1.5"},
    {"pdf", "pdfcairo", 0, NULL}};

static const double COLUMN_INCHES = 3.4;

enum { MARKS_ON_A_LINE = 4 };

/* Each layer is drawn for every series before the next, so that no bar hides a point. In a layer's
 * text, s is the series' number. plot.js counts on one curve for each series in each layer. */
#define AT "(on_x($1)):(on_y($2))"
#define WHISKER(from, to)                                                                          \
    "(on_x(" from ")):(s):(on_x(" to ")-on_x(" from ")):(0) with vectors nohead"
enum { MOST_LAYERS = 5 };
static const struct kind_look {
    const char *key, *layers[MOST_LAYERS + 1];
} KINDS[] = {
    [PLOT_LINES] = {"linespoints",
                    {AT " with lines linestyle s",
                     "(on_x($1)):(marked(s, $0) ? on_y($2) : NaN) with points linestyle s"}},
    [PLOT_STAIRS] = {"lines", {AT " with lines linestyle s"}},
    [PLOT_ESTIMATES] = {"linespoints",
                        {"(on_x($1)):(bar($3)):(0):(bar($4)-bar($3)) with vectors nohead "
                         "linecolor rgb pale[s] linewidth 2",
                         AT " with lines linestyle s", AT " with points linestyle s"}},
    [PLOT_BANDS] = {"lines",
                    {"(on_x($1)):(bar($3)):(bar($4)) with filledcurves fillstyle transparent solid "
                     "0.15 noborder linestyle s",
                     AT " with lines linestyle s"}},
    [PLOT_SCATTER] = {"points", {AT " with points linestyle s"}},
    [PLOT_BOXES] = {NULL,
                    {WHISKER("$1", "$2") " linestyle s", WHISKER("$4", "$5") " linestyle s",
                     "(on_x($3)):(s):(on_x($2)):(on_x($4)):(s-0.17):(s+0.17) with boxxyerror "
                     "fillstyle solid 0.4 noborder linestyle s",
                     "(on_x($3)):(s-0.2):(0):(0.4) with vectors nohead linestyle s",
                     "(on_x($6)):(s) with points linestyle s pointtype 7 pointsize 0.6"}}};

/* Okabe and Ito's palette for colour-blind readers, without its faint yellow; three of Paul Tol's
 * muted one; then ten that lie far from all others in the Oklab space, and read well on white. */
static const char *const COLORS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                     "#56b4e9", "#000000", "#882255", "#999933", "#332288",
                                     "#44bb22", "#777777", "#9966ff", "#664400", "#dd2266",
                                     "#8811aa", "#006600", "#bbaa99", "#005555", "#2233ee"};
static const char *const DASHES[] = {"solid", "(7,5)", "(1,4)", "(9,4,1,4)"};
/* gnuplot's point types: circle, square, triangle, diamond and triangle on its tip, filled and then
 * open; and cross, star and pentagon. The next dash of a colour takes the shape five further on. */
static const int SHAPES[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2, 3, 15};
enum { FILLED_SHAPES = 5 };

const char *plot_color(size_t index) {
    return COLORS[index % CLAB_COUNT_OF(COLORS)];
}

/* Three parts of white to two of the colour. */
static unsigned long paled(const char *color) {
    const unsigned long full = strtoul(color + 1, NULL, 16);
    unsigned long pale = 0;
    for (int shift = 0; shift < 24; shift += 8)
        pale |= (3UL * 0xff + 2 * (full >> shift & 0xff)) / 5 << shift;
    return pale;
}

/* Defines line style N and the colour pale[N] for series N, counted from 1. Once the colours run
 * out, the dashes move on. */
static void write_styles(FILE *script, const plot *self) {
    fprintf(script, "\narray pale[%zu]\n", self->series.count + 1);
    FOR_EACH(const plot_series, series, self->series) {
        const plot_style style = series->style;
        const size_t dash = style.dash + style.color / CLAB_COUNT_OF(COLORS);
        const size_t shape = (style.color + FILLED_SHAPES * style.dash) % CLAB_COUNT_OF(SHAPES);
        fprintf(script,
                "set style line %zu linecolor rgb \"%s\" dashtype %s linewidth 1.7 "
                "pointtype %d pointsize %g; pale[%zu] = 0x%06lx\n",
                series->index + 1, plot_color(style.color), DASHES[dash % CLAB_COUNT_OF(DASHES)],
                SHAPES[shape], shape < FILLED_SHAPES ? 0.8 : 0.9, series->index + 1,
                paled(plot_color(style.color)));
    }
}

const char *plot_picture_extension(const plot *self, size_t index) {
    return index < CLAB_COUNT_OF(FORMATS) - !self->for_print ? FORMATS[index].extension : NULL;
}

static void write_text(FILE *script, const char *text) {
    gnuplot_write_string(script, plain_shorten(text, PLOT_LONGEST_TEXT).text);
}

static plain_text on_screen(const plot_layout *page, plot_point at) {
    return plain_format("screen %.4f, screen %.4f", at.x / page->width, 1 - at.y / page->height);
}

/* Axis labels are placed like this too: each terminal would put gnuplot's own somewhere else. */
static void write_label(FILE *script, const plot_layout *page, const char *text, plot_point at,
                        const char *look) {
    fputs("set label ", script);
    write_text(script, text);
    fprintf(script, " noenhanced front at %s %s\n", on_screen(page, at).text, look);
}

static void write_frame(FILE *script, const plot *self, const plot_layout *page) {
    fprintf(script, "set lmargin at screen %.4f\nset rmargin at screen %.4f\n",
            page->left / page->width, page->right / page->width);
    fprintf(script, "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
            1 - page->top / page->height, 1 - page->bottom / page->height);
    write_label(script, page, self->x.label, page->x_label, "center");
    fputs("set border 3 linecolor rgb \"#555555\"\n"
          "set tics out nomirror scale 0.6, 0.3 textcolor rgb \"#222222\"\n"
          "set grid back linetype 1 linewidth 0.8 linecolor rgb \"#ebebeb\"\n"
          "set key Left reverse noenhanced samplen 4\n"
          "set clip two\n",
          script);
    plot_write_axis(script, self, 'x', page->x);
    plot_write_axis(script, self, 'y', page->y);
    fprintf(script, "bar(v) = on_y(v < %.7g ? %.7g : v > %.7g ? %.7g : v)\n", page->y.low,
            page->y.low, page->y.high, page->y.high);
    write_styles(script, self);
}

/* A label lies above its box, where any length fits. */
static void write_box_labels(FILE *script, const plot *self, const plot_layout *page) {
    fputs("\nunset ytics\nset border 1\n", script);
    FOR_EACH(const plot_series, series, self->series) {
        const plot_point row = plot_pixel(page, (plot_point){0, (double)series->index + 0.58});
        write_label(script, page, series->label, (plot_point){page->left, row.y}, "");
    }
}

/* plot.js knows the names by their bold letters, and their leaders by their colour. */
static void write_names(FILE *script, const plot *self, const plot_layout *page) {
    arena memory = {0};
    FOR_EACH(const plot_name, name, plot_place_names(self, page, &memory)) {
        if (name->needs_leader)
            fprintf(script,
                    "set arrow from %s to %s nohead linewidth 0.7 linecolor rgb \"#888888\"\n",
                    on_screen(page, name->line_end).text, on_screen(page, name->leader_end).text);
        const plain_text look = plain_format("font \"Helvetica Bold,12\" textcolor rgb \"%s\"",
                                             plot_color(name->series->style.color));
        write_label(script, page, plot_short_name(name->series).text, name->at, look.text);
    }
    arena_release(&memory);
}

/* Lists the rows that get a mark. They lie evenly along the x axis, however the points do, and each
 * line has its own offset, so that the marks of like lines do not pile up. */
static void write_marks(FILE *script, const plot_series *series, plot_range x, double offset) {
    const double start = plot_share(x, series->points[0].point.x);
    const double span = plot_share(x, series->points[series->count - 1].point.x) - start;
    size_t row = 0;
    for (int mark = 0; mark < MARKS_ON_A_LINE; mark++) {
        const double wanted = start + span * (mark + offset) / MARKS_ON_A_LINE;
        while (row + 1 < series->count && plot_share(x, series->points[row].point.x) < wanted)
            row++;
        fprintf(script, " %zu", row);
    }
}

static void write_all_marks(FILE *script, const plot *self, const plot_layout *page) {
    fprintf(script, "\narray marks[%zu] = [", self->series.count + 1);
    FOR_EACH(const plot_series, series, self->series) {
        fputc('"', script);
        if (series->count > 0)
            write_marks(script, series, page->x,
                        (double)(series->index + 1) / (double)(self->series.count + 1));
        fputs(" \", ", script);
    }
    fputs("\"\"]\nmarked(s, row) = strstrt(marks[s], sprintf(\" %.0f \", row))\n", script);
}

static void write_layer(FILE *script, const plot *self, const char *layer) {
    size_t block = 0;
    FOR_EACH(const plot_series, series, self->series) {
        if (series->count > 0)
            fprintf(script, ", \\\n  s = %zu, data index %zu using %s notitle", series->index + 1,
                    block++, layer);
        else
            fputs(", \\\n  NaN notitle", script);
    }
}

/* The leading NaN draws nothing, and keeps the command valid when there is no series. The key is
 * placed here because gnuplot's own layout breaks a long one into columns off the page. */
static void write_plot_command(FILE *script, const plot *self, const plot_layout *page) {
    const struct kind_look *look = &KINDS[self->kind];
    fputs("plot NaN notitle", script);
    for (const char *const *layer = look->layers; *layer; layer++)
        write_layer(script, self, *layer);
    FOR_EACH(const plot_series, series, look->key ? self->series : (list){0}) {
        fprintf(script, ", \\\n  keyentry with %s linestyle %zu title ", look->key,
                series->index + 1);
        write_text(script, series->label);
        const plot_point corner = plot_key_corner(page, series->index);
        const plot_point at = {corner.x + PLOT_KEY_SAMPLE, corner.y + 0.5 * PLOT_KEY_ROW};
        fprintf(script, " at %s", on_screen(page, at).text);
    }
    fputc('\n', script);
}

static void write_output(FILE *script, const plot *self, const plot_layout *page,
                         const struct picture_format *format) {
    const double zoom = format->options ? format->zoom : COLUMN_INCHES / page->width;
    const plain_text in_inches =
        plain_format("fontscale %.3f linewidth %.3f pointscale %.3f dashlength 1.6", 56 * zoom,
                     100 * zoom, 110 * zoom);
    fprintf(script, "\nset terminal %s size %g,%g enhanced font \"Helvetica,14\" %s",
            format->terminal, zoom * page->width, zoom * page->height,
            format->options ? format->options : in_inches.text);
    fputs(" background \"white\"\nset output ", script);
    gnuplot_write_string(script, plain_format("./%s.%s", self->name, format->extension).text);
    fputc('\n', script);
}

static void write_graph(FILE *script, const plot *self, const plot_layout *page,
                        const struct picture_format *format) {
    write_frame(script, self, page);
    if (self->kind == PLOT_BOXES)
        write_box_labels(script, self, page);
    else
        write_label(script, page, self->y.label, page->y_label, "center rotate by 90");
    write_names(script, self, page);
    if (self->kind == PLOT_LINES)
        write_all_marks(script, self, page);
    write_output(script, self, page, format);
    write_plot_command(script, self, page);
}

void plot_write_script(FILE *script, const void *content) {
    const plot *self = content;
    const plot_layout page = plot_lay_out(self);
    fputs("# Run gnuplot on this file, from its folder, to draw the plot again.\n"
          "set encoding utf8\ndata = ",
          script);
    gnuplot_write_string(script, plain_format("./%s.dat", self->name).text);
    fputs("\n\n", script);
    write_label(script, &page, self->title, page.title, "font \",17\"");
    write_label(script, &page, self->subtitle, page.subtitle,
                "font \",12\" textcolor rgb \"#555555\"");
    write_graph(script, self, &page, &FORMATS[0]);
    write_output(script, self, &page, &FORMATS[1]);
    fputs("replot\n", script);
    if (self->for_print) {
        const plot_layout narrow = plot_lay_out_for_print(self);
        fputs("\nreset\n", script);
        write_graph(script, self, &narrow, &FORMATS[2]);
    }
    fputs("unset output\n", script);
}
