/* The studies that come with the program. Each is named as its file is, without ".yaml". */
#ifndef CLAB_CLI_SHIPPED_STUDIES_H
#define CLAB_CLI_SHIPPED_STUDIES_H

#include "base/wording.h"

#include <contactlab/status.h>

typedef struct shipped_study {
    const char *name, *path;
} shipped_study;

/* A list, in the order of their names. A program that was copied without them has none. */
list shipped_studies(arena *memory);

/* Empty if the file is damaged, which `suite` would explain. */
plain_text shipped_study_title(const shipped_study *self);

/* The file that an operand stands for: itself, if it is a file or has a dot or a slash, and else
 * the shipped study of that name. */
clab_status shipped_studies_resolve(const char *operand, arena *memory, const char **path,
                                    clab_error *error);

#endif
