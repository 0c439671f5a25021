/* The cells and the words that several views have. */
#ifndef CLAB_REPORT_CELLS_H
#define CLAB_REPORT_CELLS_H

#include "ranking/statistics.h"
#include "results/keys.h"
#include "view/view.h"

/* The label, in its family's colour. */
table_cell *cell_solver(text_table *table, const run_keys *row);

/* How a solver ran. */
table_cell *cell_path(text_table *table, const char *path);

/* Says so if the rows of a table race plain C, or one lane, against vector lanes. */
void warn_of_paths(view *out, const text_table *table);

/* A column for each key, which shows only if the rows differ in it. */
void cells_of_keys(text_table *table, const run_keys *row, key_set keys);

/* With its interval as the detail. */
table_cell *cell_estimate(text_table *table, const char *heading, estimate value);

/* Under the figure's key and unit, with its meaning. */
table_cell *cell_figure(text_table *table, const char *key, double value);

/* "3 of 6". */
table_cell *cell_share(text_table *table, const char *heading, size_t part, size_t whole);

/* A figure's key with its unit, as "drift_max (m)"; a value with it, as "0.00120 m". */
plain_text figure_words(const char *key);
plain_text figure_amount(const char *key, double value);

/* The parameters of a spec, with room to break the line. */
plain_text setting_words(const char *spec);

/* Differences under this value of a figure are of no interest. */
double figure_floor(const char *key);

#endif
