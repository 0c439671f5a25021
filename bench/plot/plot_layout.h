/* Where the parts of a plot lie, in pixels of its SVG from the top left corner. */
#ifndef CLAB_PLOT_PLOT_LAYOUT_H
#define CLAB_PLOT_PLOT_LAYOUT_H

#include "plot/plot_axis.h"

enum {
    PLOT_LONGEST_TEXT = 170, /* columns; room for a spec with every parameter */
    PLOT_MOST_NAMES = 24,    /* beside their lines; more would hide the graph */
    PLOT_LETTER_WIDTH = 8,   /* a little more than the mean, so that a line fits in any sans font */
    PLOT_KEY_ROW = 24,
    PLOT_KEY_SAMPLE = 60
};

typedef struct plot_layout {
    double width, height;
    double left, right, top, bottom; /* of the graph */
    plot_range x, y;
    plot_point title, subtitle, x_label, y_label;
    size_t key_rows;
    double key_column;
    bool named; /* the lines have their names beside them */
} plot_layout;

plot_layout plot_lay_out(const plot *self);

plot_point plot_pixel(const plot_layout *page, plot_point value);

/* The top left corner of a series' entry. */
plot_point plot_key_corner(const plot_layout *page, size_t index);

/* A label without its closing remark, such as "(collapsed)", which the key has. */
plain_text plot_short_name(const plot_series *series);

#endif
