/* The plots of measured runs. */
#ifndef CLAB_REPORT_RUN_PLOTS_H
#define CLAB_REPORT_RUN_PLOTS_H

#include "formats/report_folder.h"

/* Draws drift, jitter and step times for each scene of an array of records. A record's "label"
 * names its solver, and its "series" is a file in the folder. */
clab_status run_plots_draw(const json_t *records, report_folder *folder, clab_error *error);

#endif
