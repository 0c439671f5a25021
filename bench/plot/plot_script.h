/* The gnuplot script of a plot. */
#ifndef CLAB_PLOT_PLOT_SCRIPT_H
#define CLAB_PLOT_PLOT_SCRIPT_H

#include "plot/plot.h"

/* The report_writer of a thinned plot. */
void plot_write_script(FILE *script, const void *content);

/* The extension of each picture that a script draws, then NULL. */
const char *plot_picture_extension(const plot *self, size_t index);

#endif
