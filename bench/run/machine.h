/* What a record says of the machine and the build. */
#ifndef CLAB_RUN_MACHINE_H
#define CLAB_RUN_MACHINE_H

#include "system/system.h"

typedef struct machine_description {
    char cpu[SYSTEM_TEXT_SIZE];
    long cores; /* logical processors that are online */
    const char *compiler, *flags;
    char build[SYSTEM_TEXT_SIZE];
} machine_description;

machine_description machine_describe(void);

#endif
