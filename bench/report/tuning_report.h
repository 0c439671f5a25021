/* The document of `tune`, as text and as a plot. */
#ifndef CLAB_REPORT_TUNING_REPORT_H
#define CLAB_REPORT_TUNING_REPORT_H

#include "formats/report_folder.h"

#include <stdio.h>

void tuning_print(FILE *stream, const json_t *document);

/* Each solver's front, in front.svg and its like. It draws nothing if no setting held. */
clab_status tuning_draw(const json_t *document, report_folder *folder, clab_error *error);

#endif
