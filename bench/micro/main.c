/* contactlab-bench: the parts of a step, under Google Benchmark. */
#include "base/fields.h"
#include "micro/replay.h"
#include "micro/shim.h"
#include "plugins/peers.h"
#include "run/record.h"
#include "system/system.h"

#include <stdio.h>
#include <string.h>

static void describe_build(void) {
    json_t *machine = record_machine();
    shim_describe("contactlab_version", clab_version());
    shim_describe("contactlab_cpu", field_text(machine, "cpu"));
    shim_describe("contactlab_isa", clab_isa_name(clab_isa_best()));
    shim_describe("contactlab_compiler", field_text(machine, "compiler"));
    shim_describe("contactlab_flags", field_text(machine, "flags"));
    json_decref(machine);
}

static clab_status load_plugin(clab_registry *registry, const char *path, clab_error *error) {
    char hash[FILE_HASH_SIZE];
    if (!path || !path[0])
        return CLAB_FAIL(error, CLAB_INVALID, "--plugin needs a value: --plugin FILE.so");
    CLAB_TRY(plugin_load_named(registry, path, hash, error));
    shim_describe(plain_format("contactlab_plugin_%s", hash).text, plain_line(path).text);
    return CLAB_OK;
}

/* Takes each --plugin out of the arguments, and leaves the rest for Google Benchmark. */
static clab_status load_plugins(clab_registry *registry, int *argc, char **argv,
                                clab_error *error) {
    static const char JOINED[] = "--plugin=";
    int kept = 1;
    for (int i = 1; i < *argc; i++) {
        if (strcmp(argv[i], "--plugin") == 0)
            CLAB_TRY(load_plugin(registry, argv[++i], error));
        else if (strncmp(argv[i], JOINED, strlen(JOINED)) == 0)
            CLAB_TRY(load_plugin(registry, argv[i] + strlen(JOINED), error));
        else
            argv[kept++] = argv[i];
    }
    argv[kept] = NULL;
    *argc = kept;
    return CLAB_OK;
}

static clab_status run(int argc, char **argv, clab_registry **registry, clab_error *error) {
    CLAB_TRY(clab_registry_create(registry, error));
    CLAB_TRY(load_plugins(*registry, &argc, argv, error));
    CLAB_TRY(register_solver_benchmarks(*registry, error));
    CLAB_TRY(register_collision_benchmarks(*registry, error));
    describe_build();
    return shim_run(argc, argv, error);
}

int main(int argc, char **argv) {
    clab_registry *registry = NULL;
    clab_error error;
    system_start(argv[0]);
    const clab_status status = run(argc, argv, &registry, &error);
    replay_clear_stage();
    clab_registry_destroy(registry);
    if (status == CLAB_OK)
        return 0;
    (void)fprintf(stderr, "contactlab-bench: %s\n", error.message);
    return SHIM_EXIT_BAD_INPUT;
}
