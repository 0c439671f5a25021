/* The report of a set of results, which `report` writes and `suite` ends with. */
#ifndef CLAB_CLI_REPORTING_H
#define CLAB_CLI_REPORTING_H

#include "formats/report_folder.h"
#include "results/results.h"

/* Writes the tables and the page. The new document is what report_print takes. */
clab_status reporting_write(const results *set, report_folder *out, json_t **document,
                            clab_error *error);

#endif
