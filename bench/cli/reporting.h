/* From a command's results to what it shows and writes. */
#ifndef CLAB_CLI_REPORTING_H
#define CLAB_CLI_REPORTING_H

#include "cli/commands.h"
#include "report/report.h"

/* From now on, if there is --out, the view has a page, and draws its plots in that folder. */
void reporting_open_page(invocation *call);

/* Writes that page as COMMAND.html. */
clab_status reporting_write_page(invocation *call, clab_error *error);

/* Completes a set that the command has just measured, and shows it. Work that was cut short, as
 * `status` says, gets no page. That status is returned. */
clab_status reporting_show(invocation *call, report_kind kind, results *set, clab_status status,
                           clab_error *error);

/* Shows a set that was read from folders, and writes its tables, plots/ and index.html. */
clab_status reporting_write(invocation *call, results *set, json_t **document, clab_error *error);

#endif
