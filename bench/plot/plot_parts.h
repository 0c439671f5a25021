/* What the files of this folder share. Places are in pixels of the SVG, from its top left corner.
 */
#ifndef CLAB_PLOT_PLOT_PARTS_H
#define CLAB_PLOT_PLOT_PARTS_H

#include "plot/plot.h"

enum {
    PLOT_LONGEST_TEXT = 170, /* columns; room for a spec with every parameter */
    PLOT_LETTER_WIDTH = 8,   /* a little more than the mean, so that a line fits in any sans font */
    PLOT_KEY_ROW = 24,
    PLOT_KEY_SAMPLE = 60
};

static inline bool plot_has_intervals(const plot *self) {
    return self->kind == PLOT_ESTIMATES || self->kind == PLOT_BANDS || self->kind == PLOT_SCATTER;
}

/* The scale and range of an axis, chosen from the data. */
typedef struct plot_range {
    double low, high;
    double floor; /* only of a log axis */
    bool log;
} plot_range;

/* Of axis 'x' or 'y'. */
plot_range plot_range_of(const plot *figure, char name);

/* Where a value is drawn: from 0 at the low end to 1 at the high end. */
double plot_share(plot_range range, double value);

/* Writes the settings of an axis. They define on_x(v) or on_y(v): where a value is drawn, which
 * differs from v below the floor of a log axis. */
void plot_write_axis(FILE *script, const plot *figure, char name, plot_range range);

typedef struct plot_layout {
    double width, height;
    double left, right, top, bottom; /* of the graph */
    plot_range x, y;
    plot_point title, subtitle, x_label, y_label;
    size_t key_rows;
    double key_left, key_column;
    bool named; /* the lines have their names beside them */
} plot_layout;

plot_layout plot_lay_out(const plot *self);

/* Narrow, so that its letters are legible at a column's width, and without room for titles. */
plot_layout plot_lay_out_for_print(const plot *self);

plot_point plot_pixel(const plot_layout *page, plot_point value);

/* The top left corner of a series' entry. */
plot_point plot_key_corner(const plot_layout *page, size_t index);

/* A label without its closing remark, such as "(collapsed)", which the key has. */
plain_text plot_short_name(const plot_series *series);

typedef struct plot_name {
    const plot_series *series;
    plot_point at; /* the middle of its left edge */
    plot_point line_end, leader_end;
    bool needs_leader;
} plot_name;

/* Finds room for a plot_name near the end of each line, if the lines are named. */
list plot_place_names(const plot *self, const plot_layout *page, arena *memory);

/* The report_writers of its data and its script. */
void plot_write_data(FILE *stream, const void *content);
void plot_write_script(FILE *script, const void *content);

/* The extension of each picture that the script draws, then NULL. */
const char *plot_picture_extension(const plot *self, size_t index);

/* "thinned to `kept` of so many points", and how. */
plain_text plot_thinning(size_t kept, size_t left_out);

#endif
