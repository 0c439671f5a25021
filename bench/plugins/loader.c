#include "plugins/peers.h"

#include <contactlab/plugin.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char ENTRY_NAME[] = "clab_plugin_entry";

static clab_status check_plugin(const clab_plugin *plugin, clab_error *error) {
    const size_t least_size = offsetof(clab_plugin, narrowphase_count) + sizeof(size_t);
    if (!plugin)
        return CLAB_FAIL(error, CLAB_INVALID, "its %s returned NULL", ENTRY_NAME);
    if (plugin->interface_version != CLAB_INTERFACE_VERSION)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "it has interface version %u, and this program has %d; compile it against "
                         "this program's headers",
                         plugin->interface_version, CLAB_INTERFACE_VERSION);
    if (plugin->size < least_size)
        return CLAB_FAIL(error, CLAB_INVALID, "its size must be sizeof(clab_plugin)");
    if (plugin->solver_count == 0 && plugin->narrowphase_count == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "it has no solver and no narrowphase");
    return CLAB_OK;
}

static clab_status add_entries(clab_registry *registry, const clab_plugin *plugin,
                               clab_error *error) {
    for (size_t i = 0; i < plugin->solver_count; i++) {
        if (!plugin->solvers || !plugin->solvers[i])
            return CLAB_FAIL(error, CLAB_INVALID, "its solver %zu is NULL", i);
        CLAB_TRY(clab_registry_add_solver(registry, plugin->solvers[i], error));
    }
    for (size_t i = 0; i < plugin->narrowphase_count; i++) {
        if (!plugin->narrowphases || !plugin->narrowphases[i])
            return CLAB_FAIL(error, CLAB_INVALID, "its narrowphase %zu is NULL", i);
        CLAB_TRY(clab_registry_add_narrowphase(registry, plugin->narrowphases[i], error));
    }
    return CLAB_OK;
}

/* The whole path keeps dlopen from searching the system's folders. Each module's symbols stay its
 * own, since two versions of one engine share their names.
 * The module is never closed: descriptors, and threads that it started, may point into it. */
static clab_status load(clab_registry *registry, const char *path, clab_error *error) {
    char whole_path[PATH_MAX];
    if (!realpath(path, whole_path))
        return CLAB_FAIL(error, CLAB_IO, "%s", strerror(errno));
    void *module = dlopen(whole_path, RTLD_NOW | RTLD_LOCAL);
    if (!module)
        return CLAB_FAIL(
            error, CLAB_INVALID,
            "%s (a plug-in is a shared library, as contactlab-cc builds from a C file)", dlerror());
    const clab_plugin *(*entry)(void) = (const clab_plugin *(*)(void))dlsym(module, ENTRY_NAME);
    if (!entry)
        return CLAB_FAIL(error, CLAB_INVALID, "it does not export %s (see contactlab/plugin.h)",
                         ENTRY_NAME);
    const clab_plugin *plugin = entry();
    CLAB_TRY(check_plugin(plugin, error));
    return add_entries(registry, plugin, error);
}

clab_status plugin_load(clab_registry *registry, const char *path, clab_error *error) {
    const clab_status status = load(registry, path, error);
    if (status != CLAB_OK)
        clab_error_prefix(error, "cannot load '%s'", path);
    return status;
}
