/* The page of a set of results, with its plots. */
#ifndef CLAB_PAGE_PAGE_H
#define CLAB_PAGE_PAGE_H

#include "formats/report_folder.h"
#include "results/results.h"

/* Writes index.html and plots/ into the folder. `summary` gets a new document of the rankings. */
clab_status page_write(const results *set, report_folder *folder, json_t **summary,
                       clab_error *error);

/* Prints that document as tables. */
void page_print_summary(FILE *stream, const json_t *summary);

#endif
