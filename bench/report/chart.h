/* A plot of rows: names it, and gives each line its legend and its style. */
#ifndef CLAB_REPORT_CHART_H
#define CLAB_REPORT_CHART_H

#include "results/keys.h"
#include "view/view.h"

/* In a summary. Each takes gnuplot some tenths of a second. */
enum { CHART_MOST_OF_A_KIND = 12 };

typedef struct chart {
    plot plot;        /* its kind and axes; and its name, if that is not to follow from the rest */
    const char *kind; /* starts the names of the files */
    const char *title, *subject, *note;
    key_set shared; /* the keys that the rows agree in, beside the subject */
    key_set apart;  /* those that tell its lines apart: the label or the family, and conditions */

    /* Adds one line, made of `rows`. */
    clab_status (*add)(plot *picture, list rows, const char *legend, plot_style style,
                       const void *context, clab_error *error);
    const void *context;
} chart;

/* `all` are the rows of all plots of this kind. Without a page it does nothing. */
void chart_show(view *out, chart shown, list rows, list all);

#endif
