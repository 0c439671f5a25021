/* The input is a study file, which is read and planned. Beside it are scene.yaml and problem.h5. */
#include "common/parameters.h"
#include "formats/problem_file.h"
#include "scenes/builtin.h"
#include "study/plan.h"
#include "targets.h"

#include <string.h>

enum { LARGEST_SCENE_SIZE = 8, MOST_SCENES = 32, MOST_DESCRIBED_RUNS = 16 };

static int scenes_built;

/* The linker puts this between the reader and the built-in scenes, so that none is huge. */
typedef clab_status scene_function(size_t index, const char *parameters, uint64_t seed,
                                   scenario *target, clab_error *error);
scene_function build_any __asm__("__real_builtin_build");
scene_function build_small __asm__("__wrap_builtin_build");

clab_status build_small(size_t index, const char *parameters, uint64_t seed, scenario *target,
                        clab_error *error) {
    scene_description scene;
    double values[CLAB_MAX_PARAMETERS];
    REQUIRE(scenario_describe(index, &scene));
    clab_parameters_default(scene.parameters, scene.parameter_count, values);
    const bool large = clab_parameters_parse(scene.parameters, scene.parameter_count, parameters,
                                             values, NULL) == CLAB_OK &&
                       scene.parameters[0].type == CLAB_PARAMETER_INTEGER &&
                       values[0] > LARGEST_SCENE_SIZE;
    if (large || ++scenes_built > MOST_SCENES)
        return CLAB_FAIL(error, CLAB_LIMIT, "too large to fuzz");
    return build_any(index, parameters, seed, target, error);
}

static void write_problem(const char *path) {
    const clab_matrix matrix = {1, (size_t[]){0, 1}, (int32_t[]){0}, (double[]){1, 0, 0, 1}};
    clab_problem *problem = NULL;
    REQUIRE(clab_problem_create(&matrix, (double[]){-1, 0}, (double[]){1}, NULL, &problem, NULL) ==
            CLAB_OK);
    REQUIRE(problem_file_write(path, problem, "", NULL, NULL) == CLAB_OK);
    clab_problem_destroy(problem);
}

static clab_status make_plan(const study *source, clab_error *error) {
    plan planned = {0};
    const clab_status status = plan_make(&planned, source, CLAB_ISA_BASELINE, error);
    if (status == CLAB_OK) {
        REQUIRE(planned.runs.count > 0);
        plan_keep_shard(&planned, 0, 2);
        for (size_t i = 0; i < planned.runs.count && i < MOST_DESCRIBED_RUNS; i++) {
            json_t *keys = plan_describe(planned.runs.items[i]);
            REQUIRE(keys);
            json_decref(keys);
        }
    }
    return status;
}

clab_status fuzz_study(char *text, size_t size, clab_error *error) {
    static const char SCENE[] = "bodies: [{shapes: [{circle: 1}]}]";
    /* Without a slash, or an escape that could spell one, no path leaves the scratch folder. */
    if (memchr(text, '/', size) || memchr(text, '\\', size))
        return CLAB_FAIL(error, CLAB_INVALID, "a fuzzed study has no slashes");
    fuzz_write("study.yaml", text, size);
    fuzz_write("scene.yaml", SCENE, strlen(SCENE));
    if (strstr(text, "problem.h5"))
        write_problem("problem.h5");
    scenes_built = 0;
    arena memory = {0};
    study read;
    clab_status status = study_read(&read, "study.yaml", fuzz_registry(), &memory, error);
    if (status == CLAB_OK)
        status = make_plan(&read, error);
    arena_release(&memory);
    return status;
}
