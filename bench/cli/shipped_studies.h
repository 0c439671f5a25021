/* The studies that come with the program. Each is named as its file is, without ".yaml". */
#ifndef CLAB_CLI_SHIPPED_STUDIES_H
#define CLAB_CLI_SHIPPED_STUDIES_H

#include "base/plain_text.h"

#include <contactlab/status.h>
#include <stdbool.h>

typedef struct shipped_study {
    plain_text name, title, path;
} shipped_study;

/* In the order of their names; false past the last. */
bool shipped_studies_describe(size_t index, shipped_study *study);

/* The file that an operand stands for: itself, if it is a file or has a dot or a slash, and else
 * the shipped study of that name. */
clab_status shipped_studies_resolve(const char *operand, plain_text *path, clab_error *error);

#endif
