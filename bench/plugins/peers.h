/* The peers: other engines and solvers, each a module that comes with the program. */
#ifndef CLAB_PLUGINS_PEERS_H
#define CLAB_PLUGINS_PEERS_H

#include <contactlab/registry.h>
#include <limits.h>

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

#endif
