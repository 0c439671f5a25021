/* A plot in a page, which carries the plot's files and lets the reader explore it. */
#ifndef CLAB_PLOT_PLOT_HTML_H
#define CLAB_PLOT_PLOT_HTML_H

#include "plot/plot.h"

/* Writes the style and the script, once for a page, after html_files_write_assets. */
void plot_write_assets(FILE *page);

/* Writes a <figure> of a plot that plot_draw has drawn in `folder`; without gnuplot it has only the
 * downloads and a note. A `still` also shows the picture to readers without scripts. */
void plot_write_html(FILE *page, const plot *self, const report_folder *folder, bool still);

#endif
