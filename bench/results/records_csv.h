/* Records as a table for pandas or a spreadsheet. */
#ifndef CLAB_RESULTS_RECORDS_CSV_H
#define CLAB_RESULTS_RECORDS_CSV_H

#include <stdio.h>

/* A report_writer of a list of run_record: a row for each, and a column for each key. The keys of
 * an inner object are named like `phase_ms.solve`. Null is an empty cell. */
void records_csv_write(FILE *stream, const void *records);

#endif
