/* Loads the modules of plugin.h: users' own, and the peers, which are other engines and solvers
 * that come with the program. The program must be linked with clab_export_interface. */
#ifndef CLAB_PLUGINS_PEERS_H
#define CLAB_PLUGINS_PEERS_H

#include "formats/whole_file.h"

#include <contactlab/registry.h>
#include <limits.h>

/* Adds a module's solvers and narrowphases. A bare name is a file in the current folder. If one
 * entry is refused, those before it stay. */
clab_status plugin_load(clab_registry *registry, const char *path, clab_error *error);

/* The name of each peer in turn, built or not, then NULL. */
const char *peer_name(size_t index);

/* Adds a peer, unless its name is taken. One that is not built or does not load is
 * CLAB_UNSUPPORTED, and the error says why. */
clab_status peer_load(clab_registry *registry, size_t index, clab_error *error);

/* Whether `name` is a peer that is built, and where its module then is. */
bool peer_find_module(const char *name, char path[PATH_MAX]);

/* clab_registry_find_solver, which first loads a peer that the spec names. */
clab_status peers_find_solver(clab_registry *registry, const char *spec, clab_solver_config *config,
                              clab_error *error);

/* plugin_load for a user's --plugin, which may not take a peer's name. `hash` gets the file's. */
clab_status plugin_load_named(clab_registry *registry, const char *path, char hash[FILE_HASH_SIZE],
                              clab_error *error);

#endif
