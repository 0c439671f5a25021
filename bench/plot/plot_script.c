#include "plot/plot_script.h"

#include "common/memory.h"
#include "plot/gnuplot.h"
#include "plot/plot_axis.h"
#include "plot/plot_palette.h"

#include <math.h>

/* The zoom makes a PNG sharp in print. Cairo's points are 4/3 of SVG's units. A PDF's size is in
 * inches, and it comes last, since only some plots have one. */
static const struct picture_format {
    const char *extension, *terminal;
    double zoom;
    const char *options;
} FORMATS[] = {
    {"svg", "svg", 1, "dynamic"},
    {"png", "pngcairo", 2, "fontscale 1.5 linewidth 2 pointscale 2 dashlength 2"},
    {"pdf", "pdfcairo", 0.01, "fontscale 0.54 linewidth 1 pointscale 0.9 dashlength 1.6"}};

/* The page, in pixels of the SVG. It grows with the legend, which lies under the graph. */
enum {
    LEAST_WIDTH = 800,
    LEFT = 96,
    RIGHT = 28,
    TOP = 66,
    TITLE_FROM_TOP = 22,
    SUBTITLE_FROM_TOP = 45,
    GRAPH_HEIGHT = 360,
    BOX_ROW_HEIGHT = 52,
    X_LABEL_FROM_AXIS = 48,
    Y_LABEL_FROM_LEFT = 20,
    AXIS_HEIGHT = 64,
    LEGEND_ROW_HEIGHT = 21,
    LEGEND_SAMPLE_WIDTH = 60,
    LEGEND_COLUMN_GAP = 80, /* with the sample */
    BOTTOM = 10,
    LETTER_WIDTH = 8, /* a little more than the mean, so that a line fits in any sans font */
    TITLE_LETTER_WIDTH = 10,
    SUBTITLE_LETTER_WIDTH = 7
};

enum {
    LONGEST_TEXT = 170,     /* columns; room for a spec with every parameter */
    MARKS_ON_A_LINE = 8,    /* at most */
    STAGGERS = 7,           /* different spacings of them */
    MOST_SINGLE_COLUMN = 4, /* lines of a legend */
    MOST_MARKED_POINTS = 8  /* a line of so few points might be too short to see */
};

typedef struct page {
    double width, height, graph_height;
    size_t legend_rows;
    double legend_column_width;
} page;

const char *plot_picture_extension(const plot *self, size_t index) {
    return index < CLAB_COUNT_OF(FORMATS) - !self->for_print ? FORMATS[index].extension : NULL;
}

static void write_text(FILE *script, const char *text) {
    gnuplot_write_string(script, plain_shorten(text, LONGEST_TEXT).text);
}

static double columns_of(const char *text) {
    return fmin(plain_width(text), LONGEST_TEXT);
}

static page lay_out(const plot *self) {
    const double caption = fmax(TITLE_LETTER_WIDTH * columns_of(self->title),
                                SUBTITLE_LETTER_WIDTH * columns_of(self->subtitle));
    double letters = 0;
    for (size_t i = 0; i < self->series_count; i++)
        letters = fmax(letters, columns_of(self->series[i].label.text));
    const double widest = fmax(caption, LEGEND_SAMPLE_WIDTH + LETTER_WIDTH * letters);
    const double width = fmax(LEAST_WIDTH, LEFT + widest + RIGHT);
    const double count = (double)self->series_count;
    const double column = LEGEND_COLUMN_GAP + LETTER_WIDTH * letters;
    const double columns = floor((width - LEFT - RIGHT) / column);
    const double rows = count > MOST_SINGLE_COLUMN ? ceil(count / fmax(columns, 1)) : count;
    const double graph = self->kind == PLOT_BOXES ? BOX_ROW_HEIGHT * count : GRAPH_HEIGHT;
    const double legend = self->kind == PLOT_BOXES ? 0 : LEGEND_ROW_HEIGHT * rows;
    return (page){width, TOP + graph + AXIS_HEIGHT + legend + BOTTOM, graph, (size_t)fmax(rows, 1),
                  column};
}

/* Axis labels are placed like this too: each terminal would put gnuplot's own somewhere else. */
static void write_label(FILE *script, const char *text, const char *place) {
    fputs("set label ", script);
    write_text(script, text);
    fprintf(script, " noenhanced front at %s\n", place);
}

static void write_captions(FILE *script, const plot *self, const page *sheet) {
    const struct {
        const char *text;
        double across, from_top;
        const char *look;
    } captions[] = {
        {self->title, 0, TITLE_FROM_TOP, "font \",17\""},
        {self->subtitle, 0, SUBTITLE_FROM_TOP, "font \",12\" textcolor rgb \"#555555\""},
        {self->x.label, 0.5, TOP + sheet->graph_height + X_LABEL_FROM_AXIS, "center"},
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(captions); i++)
        write_label(script, captions[i].text,
                    plain_format("graph %g, screen %.4f %s", captions[i].across,
                                 1 - captions[i].from_top / sheet->height, captions[i].look)
                        .text);
}

static void write_frame(FILE *script, const plot *self, const page *sheet) {
    const double left = self->kind == PLOT_BOXES ? RIGHT : LEFT;
    fprintf(script, "set lmargin at screen %.4f\nset rmargin at screen %.4f\n", left / sheet->width,
            1 - RIGHT / sheet->width);
    fprintf(script, "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
            1 - TOP / sheet->height, 1 - (TOP + sheet->graph_height) / sheet->height);
    write_captions(script, self, sheet);
    fputs("set border 3 linecolor rgb \"#555555\"\n"
          "set tics out nomirror scale 0.6, 0.3 textcolor rgb \"#222222\"\n"
          "set grid back linetype 1 linewidth 0.8 linecolor rgb \"#e4e4e4\"\n",
          script);
}

static void set_up_lines(FILE *script, const plot *self, const page *sheet) {
    plot_write_axis(script, self, 'y');
    write_label(
        script, self->y.label,
        plain_format("screen %.4f, graph 0.5 center rotate by 90", Y_LABEL_FROM_LEFT / sheet->width)
            .text);
    fputs("\nset key Left reverse noenhanced samplen 4\n", script);
}

static void write_curve(FILE *script, const plot_series *series, size_t number, size_t block,
                        const char *look, const char *options) {
    if (series->count > 0)
        fprintf(script, ", \\\n  data index %zu using (on_x($1)):(on_y($2))", block);
    else
        fputs(", \\\n  keyentry", script);
    fprintf(script, " with %s linestyle %zu%s title ", look, number, options);
    write_text(script, series->label.text);
}

/* Follows a curve's title. gnuplot's own layout breaks a long legend into columns off the page. */
static void place_in_legend(FILE *script, const page *sheet, size_t index) {
    const size_t column = index / sheet->legend_rows;
    const double row = (double)(index % sheet->legend_rows) + 0.5;
    fprintf(
        script, " at screen %.4f, screen %.4f",
        (LEFT + LEGEND_SAMPLE_WIDTH + (double)column * sheet->legend_column_width) / sheet->width,
        1 - (TOP + sheet->graph_height + AXIS_HEIGHT + row * LEGEND_ROW_HEIGHT) / sheet->height);
}

static void write_line(FILE *script, const plot_series *series, size_t number, size_t block) {
    write_curve(script, series, number, block,
                series->count <= MOST_MARKED_POINTS ? "linespoints" : "lines", "");
}

/* A few marks, spaced differently on each line so that those of like lines do not pile up. */
static void write_marked_line(FILE *script, const plot_series *series, size_t number,
                              size_t block) {
    const size_t spacing =
        series->count * (STAGGERS + number % STAGGERS) / (STAGGERS * MARKS_ON_A_LINE);
    write_curve(script, series, number, block, "linespoints",
                plain_format(" pointinterval %zu", 1 + spacing).text);
}

static void write_estimates(FILE *script, const plot_series *series, size_t number, size_t block) {
    if (series->count > 0)
        fprintf(script,
                ", \\\n  data index %zu using (on_x($1)):(on_y($2)):(on_y($3)):(on_y($4)) "
                "with yerrorbars linestyle %zu dashtype solid linewidth 1 pointtype -1 notitle",
                block, number);
    write_curve(script, series, number, block, "linespoints", "");
}

static void write_stairs(FILE *script, const plot_series *series, size_t number, size_t block) {
    write_curve(script, series, number, block, "lines", "");
}

/* Box N lies at y = N, from the top down, with its label above it: any length fits there. */
static void set_up_boxes(FILE *script, const plot *self, const page *sheet) {
    (void)sheet;
    fprintf(script, "\nset yrange [%zu.35:0.35]\nunset ytics\nset border 1\n", self->series_count);
    for (size_t i = 0; i < self->series_count; i++)
        write_label(script, self->series[i].label.text,
                    plain_format("graph 0, first %zu.58", i).text);
}

static void write_box(FILE *script, const plot_series *series, size_t number, size_t block) {
    /* Each part's x is a column of the data; y is the offset from the row. */
    static const struct box_part {
        const char *x, *y, *rest, *style;
    } PARTS[] = {
        {"$1", "0", ":(on_x($2)-on_x($1)):(0)", "vectors nohead"},
        {"$4", "0", ":(on_x($5)-on_x($4)):(0)", "vectors nohead"},
        {"0.5*($2+$4)", "0", ":(0.5*(on_x($4)-on_x($2))):(0.17)",
         "boxxyerror fillstyle solid 0.4 noborder"},
        {"$3", "-0.2", ":(0):(0.4)", "vectors nohead"},
        {"$6", "0", "", "points"},
    };
    for (size_t i = 0; series->count > 0 && i < CLAB_COUNT_OF(PARTS); i++)
        fprintf(script,
                ", \\\n  data index %zu using (on_x(%s)):(%zu+%s)%s with %s linestyle %zu notitle",
                block, PARTS[i].x, number, PARTS[i].y, PARTS[i].rest, PARTS[i].style, number);
}

static const struct kind_writer {
    void (*set_up)(FILE *script, const plot *self, const page *sheet);
    void (*write_series)(FILE *script, const plot_series *series, size_t number, size_t block);
} KINDS[] = {[PLOT_LINES] = {set_up_lines, write_line},
             [PLOT_STAIRS] = {set_up_lines, write_stairs},
             [PLOT_ESTIMATES] = {set_up_lines, write_estimates},
             [PLOT_BOXES] = {set_up_boxes, write_box}};

/* The leading NaN draws nothing, and keeps the command valid when no series has a point. */
static void write_plot_command(FILE *script, const plot *self, const page *sheet) {
    fputs("plot NaN notitle", script);
    size_t block = 0;
    for (size_t i = 0; i < self->series_count; i++) {
        const bool marked = self->for_print && self->kind == PLOT_LINES;
        (marked ? write_marked_line : KINDS[self->kind].write_series)(script, &self->series[i],
                                                                      i + 1, block);
        if (self->kind != PLOT_BOXES)
            place_in_legend(script, sheet, i);
        block += self->series[i].count > 0;
    }
    fputc('\n', script);
}

static void write_output(FILE *script, const plot *self, const page *sheet,
                         const struct picture_format *format) {
    fprintf(script, "\nset terminal %s size %g,%g enhanced font \"Helvetica,14\" %s",
            format->terminal, format->zoom * sheet->width, format->zoom * sheet->height,
            format->options);
    fputs(" background \"white\"\nset output ", script);
    gnuplot_write_string(script, plain_format("./%s.%s", self->name, format->extension).text);
    fputc('\n', script);
}

void plot_write_script(FILE *script, const void *content) {
    const plot *self = content;
    const page sheet = lay_out(self);
    fputs("# Run gnuplot on this file, from its folder, to draw the plot again.\n"
          "set encoding utf8\ndata = ",
          script);
    gnuplot_write_string(script, plain_format("./%s.dat", self->name).text);
    fputs("\n\n", script);
    write_frame(script, self, &sheet);
    plot_write_axis(script, self, 'x');
    KINDS[self->kind].set_up(script, self, &sheet);
    plot_write_styles(script, self);
    for (size_t i = 0; plot_picture_extension(self, i); i++) {
        write_output(script, self, &sheet, &FORMATS[i]);
        if (i == 0)
            write_plot_command(script, self, &sheet);
        else
            fputs("replot\n", script);
    }
    fputs("unset output\n", script);
}
