/* The input is a scene file. Its length chooses the solver, the narrowphase and the precision. */
#include "exercise.h"

/* A few aliases can make a heap whose step is slow, which is no fault. */
enum { MOST_STEPPED_SHAPES = 24 };

clab_status fuzz_scene(char *text, size_t size, clab_error *error) {
    fuzz_write("scene.yaml", text, size);
    scenario opened;
    CLAB_TRY(scenario_open("scene.yaml", 1, &opened, error));
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.narrowphase = clab_registry_narrowphase(fuzz_registry(), size % 2);
    options.execution.precision = size / 2 % 2 ? CLAB_F64 : CLAB_F32;
    const clab_solver_config solver = exercise_some_solver(size / 4);
    if (clab_scene_shape_count(opened.scene) <= MOST_STEPPED_SHAPES)
        exercise_scene(&opened, &solver, &options);
    scenario_close(&opened);
    return CLAB_OK;
}
