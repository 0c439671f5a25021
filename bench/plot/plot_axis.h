/* The scale, range and ticks of an axis, chosen from the data. */
#ifndef CLAB_PLOT_PLOT_AXIS_H
#define CLAB_PLOT_PLOT_AXIS_H

#include "plot/plot.h"

/* Writes the settings of axis 'x' or 'y'. They define on_x(v) or on_y(v): where a value is
 * drawn, which differs from v below the floor of a log axis. */
void plot_write_axis(FILE *script, const plot *figure, char name);

#endif
