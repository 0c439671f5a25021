/* contactlab-bench: the parts of a step, under Google Benchmark. */
#include "base/fields.h"
#include "base/wording.h"
#include "cases/cases.h"
#include "common/parameters.h"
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
    CLAB_TRY(plugin_load_named(registry, path, hash, error));
    shim_describe(plain_format("contactlab_plugin_%s", hash).text, plain_line(path).text);
    return CLAB_OK;
}

/* Our flags. All others are left for Google Benchmark. */
enum { PLUGIN, SCENE, SKIP, OWN_FLAGS };
static const clab_parameter FLAGS[OWN_FLAGS] = {
    {.name = "--plugin", .help = "FILE.so"},
    {.name = "--scene", .help = "SCENE"},
    {"--skip", CLAB_PARAMETER_INTEGER, 0, 0, 1e7, "N", NULL}};

static int flag_named_by(const char *word) {
    int id = 0;
    while (id < OWN_FLAGS &&
           !same_text(plain_format("%.*s", (int)strcspn(word, "="), word).text, FLAGS[id].name))
        id++;
    return id;
}

/* Takes them out of the arguments. `values` gets the last of each. */
static clab_status read_flags(clab_registry *registry, int *argc, char **argv,
                              const char *values[OWN_FLAGS], clab_error *error) {
    int kept = 1;
    for (int i = 1; i < *argc; i++) {
        const int id = flag_named_by(argv[i]);
        if (id == OWN_FLAGS) {
            argv[kept++] = argv[i];
            continue;
        }
        if (values[id] && id != PLUGIN)
            return CLAB_FAIL(error, CLAB_INVALID, "%s may be given only once", FLAGS[id].name);
        values[id] = strchr(argv[i], '=') ? strchr(argv[i], '=') + 1 : argv[++i];
        if (!values[id] || !values[id][0])
            return CLAB_FAIL(error, CLAB_INVALID, "%s needs a value: %s %s", FLAGS[id].name,
                             FLAGS[id].name, FLAGS[id].help);
        if (id == PLUGIN)
            CLAB_TRY(load_plugin(registry, values[id], error));
    }
    argv[kept] = NULL;
    *argc = kept;
    return CLAB_OK;
}

static clab_status read_scene(const char *const values[OWN_FLAGS], own_scene *own,
                              clab_error *error) {
    enum { TIMED_STEPS = 30 };
    if (!values[SCENE])
        return values[SKIP] ? CLAB_FAIL(error, CLAB_INVALID, "--skip needs --scene") : CLAB_OK;
    double skip = 0;
    if (values[SKIP])
        CLAB_TRY(clab_parameter_parse(&FLAGS[SKIP], values[SKIP], &skip, error));
    scenario opened;
    CLAB_TRY(any_scene_open("", values[SCENE], 1, &opened, error));
    *own =
        (own_scene){{values[SCENE], (int)skip, 1, TIMED_STEPS}, clab_scene_demands(opened.scene)};
    scenario_close(&opened);
    return CLAB_OK;
}

static clab_status run(int argc, char **argv, clab_registry **registry, clab_error *error) {
    const char *values[OWN_FLAGS] = {NULL};
    own_scene own;
    CLAB_TRY(clab_registry_create(registry, error));
    CLAB_TRY(read_flags(*registry, &argc, argv, values, error));
    CLAB_TRY(read_scene(values, &own, error));
    CLAB_TRY(register_solver_benchmarks(*registry, values[SCENE] ? &own : NULL, error));
    CLAB_TRY(register_collision_benchmarks(*registry, values[SCENE] ? &own : NULL, error));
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
