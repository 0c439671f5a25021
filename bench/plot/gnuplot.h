/* Quoting text for gnuplot, and running it. */
#ifndef CLAB_PLOT_GNUPLOT_H
#define CLAB_PLOT_GNUPLOT_H

#include <contactlab/status.h>
#include <stdio.h>

/* Writes a string literal that gnuplot takes as text alone. Show it with `noenhanced`. */
void gnuplot_write_string(FILE *script, const char *text);

/* Runs a script from its folder. Fails with CLAB_UNSUPPORTED if gnuplot is not installed. */
clab_status gnuplot_run(const char *folder, const char *script, clab_error *error);

/* gnuplot reports success even when the disk filled up under it. `extension` has no dot. */
clab_status gnuplot_check_picture(const char *path, const char *extension, clab_error *error);

#endif
