/* The input is a scene file. Its length chooses the solver, the narrowphase and the precision. */
#include "exercise.h"

#include "instrumentation.h"

/* A few aliases can make a heap whose step is slow, which is no fault. */
enum { MOST_STEPPED_SHAPES = 24, MOST_STEPPED_JOINTS = 48 };

/* The first from `choice` on that takes the scene, so that no input with joints goes unstepped. */
static clab_solver_config solver_for(const clab_scene *scene, size_t choice) {
    const uint64_t needed = CLAB_STEPS_SCENES | clab_scene_demands(scene);
    clab_solver_config solver = exercise_some_solver(choice);
    while (clab_solver_require(&solver, needed, NULL) != CLAB_OK)
        solver = exercise_some_solver(++choice);
    return solver;
}

clab_status fuzz_scene(char *text, size_t size, clab_error *error) {
    fuzz_write("scene.yaml", text, size);
    scenario opened;
    CLAB_TRY(scenario_open("scene.yaml", 1, &opened, error));
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.narrowphase = clab_registry_narrowphase(fuzz_registry(), size % 2);
    options.execution.precision = size / 2 % 2 ? CLAB_F64 : CLAB_F32;
    const clab_solver_config solver = solver_for(opened.scene, size / 4);
    if (clab_scene_shape_count(opened.scene) <= MOST_STEPPED_SHAPES &&
        clab_scene_joint_count(opened.scene) <= MOST_STEPPED_JOINTS)
        exercise_scene(&opened, &solver, &options);
    scenario_close(&opened);
    return CLAB_OK;
}
