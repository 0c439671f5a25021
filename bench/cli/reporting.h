/* From a command's results to what it shows and writes. */
#ifndef CLAB_CLI_REPORTING_H
#define CLAB_CLI_REPORTING_H

#include "cli/commands.h"
#include "report/report.h"

/* From now on, if there is --out, the view has a page, and draws its plots in that folder. */
void reporting_open_page(invocation *call);

/* Writes that page as COMMAND.html. */
clab_status reporting_write_page(invocation *call, clab_error *error);

/* Completes the results that the command has just measured, and shows them. Work that was cut
 * short, as `status` says, gets no page. That status is returned. */
clab_status reporting_show(invocation *call, report_kind kind, clab_status status,
                           clab_error *error);

/* Shows results that were read from folders, and writes their tables, plots/ and index.html. */
clab_status reporting_write(invocation *call, clab_error *error);

#endif
