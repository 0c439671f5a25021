#include "plugins/peers.h"

#include "base/installation.h"
#include "common/memory.h"
#include "common/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct peer {
    const char *name, *how_to_add;
} PEERS[] = {
    {"box2d3", "install Box2D 3.1.1 or 3.2, run cmake with -DCMAKE_PREFIX_PATH=ITS_PREFIX"},
    {"box2d2", "install Box2D 2.4 and a C++ compiler (Debian: libbox2d-dev g++), run cmake"},
    {"chipmunk", "install Chipmunk2D 7 (Debian: libchipmunk-dev), run cmake"},
    {"siconos", "install Siconos Numerics 4.4 or 4.5 (Debian: libsiconos-numerics-dev), run cmake"},
};

const char *peer_name(size_t index) {
    return index < CLAB_COUNT_OF(PEERS) ? PEERS[index].name : NULL;
}

static const char *peer_name_at(const void *unused, size_t index) {
    (void)unused;
    return peer_name(index);
}

static bool is_registered(const clab_registry *registry, const char *name) {
    clab_solver_config config;
    return clab_registry_find_solver(registry, name, &config, NULL) == CLAB_OK;
}

bool peer_find_module(const char *name, char path[PATH_MAX]) {
    char folder[PATH_MAX];
    return installation_folder(INSTALLED_PEERS, folder) &&
           snprintf(path, PATH_MAX, "%s/%s.so", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

clab_status peer_load(clab_registry *registry, size_t index, clab_error *error) {
    const struct peer *peer = &PEERS[index];
    char path[PATH_MAX];
    if (is_registered(registry, peer->name))
        return CLAB_OK;
    if (!peer_find_module(peer->name, path))
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "%s is not built. To add it, %s and build contactlab again", peer->name,
                         peer->how_to_add);
    /* A package has the module, but only suggests the engine's library. */
    clab_error cause;
    if (plugin_load(registry, path, &cause) != CLAB_OK)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "%s is built, but may lack its library: %s",
                         peer->name, cause.message);
    return CLAB_OK;
}

clab_status peers_find_solver(clab_registry *registry, const char *spec, clab_solver_config *config,
                              clab_error *error) {
    char name[CLAB_MESSAGE_SIZE];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(spec, ":"), spec);
    size_t index = 0;
    if (clab_find_name("peer", name, peer_name_at, NULL, &index, NULL) == CLAB_OK)
        CLAB_TRY(peer_load(registry, index, error));
    /* The peers are then among the names that the error suggests. */
    if (!is_registered(registry, name))
        for (size_t i = 0; peer_name(i); i++)
            (void)peer_load(registry, i, NULL);
    return clab_registry_find_solver(registry, spec, config, error);
}

/* Peers join the registry only when they are named, so it cannot tell that a name is theirs. */
clab_status plugin_load_named(clab_registry *registry, const char *path, char hash[FILE_HASH_SIZE],
                              clab_error *error) {
    CLAB_TRY(plugin_load(registry, path, error));
    for (size_t i = 0; peer_name(i); i++)
        if (is_registered(registry, peer_name(i)))
            return CLAB_FAIL(error, CLAB_INVALID,
                             "cannot load '%s': the name %s is taken by a peer", path,
                             peer_name(i));
    return file_hash(path, hash, error);
}
