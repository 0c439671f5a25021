/* The scale, range and ticks of an axis, chosen from the data. */
#ifndef CLAB_PLOT_PLOT_AXIS_H
#define CLAB_PLOT_PLOT_AXIS_H

#include "plot/plot.h"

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
void plot_write_axis(FILE *script, char name, const plot_axis *axis, plot_range range);

#endif
