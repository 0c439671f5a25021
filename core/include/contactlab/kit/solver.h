/* What makes a kernel a solver. Its file is compiled once for each variant, so all that must exist
 * only once goes under `#if CLAB_PRIMARY_VARIANT`. */
#ifndef CONTACTLAB_KIT_SOLVER_H
#define CONTACTLAB_KIT_SOLVER_H

#include <contactlab/kit/carve.h>
#include <contactlab/kit/lanes.h>
#include <contactlab/plugin.h>

/* Names this variant of a clab_group_work. It goes outside the `#if`. */
#ifdef CLAB_NO_VARIANTS
#define SOLVER_KERNEL(name, function)                                                              \
    _Static_assert(0, "compile a kernel with contactlab-cc, or with contactlab_add_plugin in "     \
                      "CMake")
#else
#define SOLVER_KERNEL(name, function)                                                              \
    CLAB_DECLARE_VARIANTS(clab_solver_kernel, name);                                               \
    const clab_solver_kernel CLAB_KERNEL(name) = {LANES, function}
#endif

/* The start of a clab_method, with all the variants of that name. */
#define SOLVER_VARIANTS(name) .size = sizeof(clab_method), .variants = CLAB_VARIANTS(name)

/* Makes the file a plug-in with these solvers, given by address. The library lists its own. */
#ifdef CLAB_BUILT_IN
#define EXPORT_SOLVERS(...)
#else
#define EXPORT_SOLVERS(...)                                                                        \
    const clab_plugin *clab_plugin_entry(void) {                                                   \
        static const clab_solver *const solvers[] = {__VA_ARGS__};                                 \
        static const clab_plugin plugin = {CLAB_INTERFACE_VERSION,                                 \
                                           sizeof(clab_plugin),                                    \
                                           solvers,                                                \
                                           CLAB_COUNT_OF(solvers),                                 \
                                           NULL,                                                   \
                                           0};                                                     \
        return &plugin;                                                                            \
    }
#endif

#endif
