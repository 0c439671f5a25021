/* The points that a plot shows, and their file. */
#ifndef CLAB_PLOT_PLOT_DATA_H
#define CLAB_PLOT_PLOT_DATA_H

#include "plot/plot.h"

/* A view with the long lines thinned, which lasts as long as `self` and `memory` both do. */
plot plot_thinned(const plot *self, arena *memory);

/* "thinned to `kept` of `all` points", and how. */
plain_text plot_thinning(size_t kept, size_t all);

/* The report_writer of a thinned plot. */
void plot_write_data(FILE *stream, const void *content);

#endif
