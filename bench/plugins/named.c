#include "plugins/named.h"

#include "plugins/loader.h"
#include "plugins/peers.h"

/* Peers join the registry only when they are named, so it cannot tell that a name is theirs. */
clab_status plugin_load_named(clab_registry *registry, const char *path, char hash[FILE_HASH_SIZE],
                              clab_error *error) {
    CLAB_TRY(plugin_load(registry, path, error));
    clab_solver_config config;
    for (size_t i = 0; peer_name(i); i++)
        if (clab_registry_find_solver(registry, peer_name(i), &config, NULL) == CLAB_OK)
            return CLAB_FAIL(error, CLAB_INVALID,
                             "cannot load '%s': the name %s is taken by a peer", path,
                             peer_name(i));
    return file_hash(path, hash, error);
}
