/* The colours, dashes and point shapes that tell series apart. */
#ifndef CLAB_PLOT_PLOT_PALETTE_H
#define CLAB_PLOT_PLOT_PALETTE_H

#include "plot/plot.h"

/* The colour of a plot_style, as "#rrggbb". */
const char *plot_color(size_t index);

/* Defines line style N and the colour pale[N] for series N, counted from 1. */
void plot_write_styles(FILE *script, const plot *self);

#endif
