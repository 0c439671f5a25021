/* The plug-ins that a user names with --plugin. */
#ifndef CLAB_PLUGINS_NAMED_H
#define CLAB_PLUGINS_NAMED_H

#include "formats/whole_file.h"

#include <contactlab/registry.h>

/* plugin_load, which also refuses a peer's name. `hash` gets that of the file, in hex. */
clab_status plugin_load_named(clab_registry *registry, const char *path, char hash[FILE_HASH_SIZE],
                              clab_error *error);

#endif
