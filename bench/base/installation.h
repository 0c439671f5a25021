/* The folders that come with the program. They are found from where it is, so it can be moved. */
#ifndef CLAB_BASE_INSTALLATION_H
#define CLAB_BASE_INSTALLATION_H

#include <limits.h>
#include <stdbool.h>

typedef enum installed_part { INSTALLED_PEERS, INSTALLED_STUDIES } installed_part;

/* Looks beside the program, as in a build tree, and then where it is installed. */
bool installation_folder(installed_part part, char folder[PATH_MAX]);

#endif
