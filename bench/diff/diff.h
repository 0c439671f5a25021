/* What changed beyond the noise between two sets of results. docs/diff.md describes the document.
 */
#ifndef CLAB_DIFF_DIFF_H
#define CLAB_DIFF_DIFF_H

#include <contactlab/status.h>
#include <jansson.h>
#include <stdio.h>

/* Fails if the folders have no run in common. The caller owns the document. */
clab_status diff_folders(const char *old_folder, const char *new_folder, double threshold_percent,
                         json_t **document, clab_error *error);

void diff_write_text(FILE *stream, const json_t *document);

#endif
