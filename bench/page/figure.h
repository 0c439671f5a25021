/* A plot of the page: drawn into plots/, and embedded. */
#ifndef CLAB_PAGE_FIGURE_H
#define CLAB_PAGE_FIGURE_H

#include "page/sheet.h"
#include "plot/plot.h"

enum {
    FIGURE_MOST_OF_A_KIND = 12, /* each takes gnuplot some tenths of a second */
    FIGURE_MOST_SERIES = 36
};

typedef struct figure_text {
    const char *kind;  /* starts the file names */
    const char *title; /* is followed by the subject */
    const char *subject, *note;
    const char *const *shared; /* the keys that the rows agree in, beside the subject */
    const char *const *apart;  /* those that may tell the series apart, beside the solver */
} figure_text;

/* Adds one series, made of `rows`, under the legend given. */
typedef clab_status figure_series(sheet *page, plot *figure, const json_t *rows, const char *legend,
                                  plot_style style, const void *context);

/* Draws `figure`, whose kind and axes are set, with a series for each array in `series`. The first
 * of `text->apart` names the solver. `all` are the rows of all plots of this kind. */
void figure_show(sheet *page, plot figure, const figure_text *text, const json_t *series,
                 const json_t *all, figure_series *add, const void *context);

#endif
