/* What changed beyond the noise between two sets of results. docs/diff.md describes the document.
 */
#ifndef CLAB_DIFF_DIFF_H
#define CLAB_DIFF_DIFF_H

#include "view/view.h"

/* Fails if the folders have no run in common. The caller owns the document. */
clab_status diff_folders(const char *old_folder, const char *new_folder, double threshold_percent,
                         view *out, json_t **document, clab_error *error);

#endif
