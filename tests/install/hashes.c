/* Prints the state hash of a tumbling heap for each solver, narrowphase and precision. It is both C
 * and C++, and uses every macro of the public headers that stands for code. */
#include <contactlab/contactlab.h>
#include <inttypes.h>
#include <stdio.h>

enum { COLUMNS = 4, BODIES = 12, STEPS = 40 };

static clab_status build(clab_scene *scene, clab_error *error) {
    const clab_vec2 corners[] = {{-0.5, -0.3}, {0.5, -0.3}, {0, 0.5}};
    const clab_shape_def floor = clab_box(40, 2);
    const clab_shape_def shapes[] = {clab_box(0.9, 0.7), clab_circle(0.4),
                                     clab_polygon(corners, 3)};
    const clab_body_def ground = {CLAB_BODY_STATIC, {0, -1}, 0, {0, 0}, 0};
    CLAB_TRY(clab_scene_add_body(scene, &ground, &floor, 1, error));
    for (int i = 0; i < BODIES; i++) {
        const int row = i / COLUMNS, column = i % COLUMNS;
        const clab_body_def body = {
            CLAB_BODY_DYNAMIC, {column + 0.25 * row, 0.5 + row}, i / 8.0, {0, 0}, 1};
        CLAB_TRY(clab_scene_add_body(scene, &body, &shapes[i % 3], 1, error));
    }
    return CLAB_OK;
}

static clab_status simulate(clab_world *world, clab_error *error) {
    for (int step = 0; step < STEPS; step++)
        CLAB_TRY(clab_world_step(world, 1.0 / 60, error));
    if (clab_world_statistics(world)->points < COLUMNS)
        return CLAB_FAIL(error, CLAB_INVALID, "the heap has not landed");
    return CLAB_OK;
}

static clab_status print_hashes(const clab_scene *scene, const clab_solver_config *solver,
                                clab_error *error) {
    const clab_solve_options solving = CLAB_SOLVE_DEFAULTS;
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    printf("%s", solver->name);
    for (int i = 0; i < 4; i++) {
        clab_world *world = NULL;
        options.narrowphase = i % 2 ? &clab_narrowphase_gjk_epa : &clab_narrowphase_sat;
        options.execution.precision = i < 2 ? CLAB_F32 : solving.execution.precision;
        options.execution.threads = 2;
        CLAB_TRY(clab_world_create(scene, solver, &options, &world, error));
        const clab_status status = simulate(world, error);
        printf(" %016" PRIx64, clab_world_hash(world));
        clab_world_destroy(world);
        CLAB_TRY(status);
    }
    printf("\n");
    return CLAB_OK;
}

static clab_status run(clab_scene **scene, clab_registry **registry, clab_error *error) {
    CLAB_TRY(clab_scene_create(scene, error));
    CLAB_TRY(build(*scene, error));
    CLAB_TRY(clab_registry_create(registry, error));
    for (size_t i = 0; clab_registry_solver(*registry, i); i++) {
        clab_solver_config solver;
        CLAB_TRY(clab_solver_configure(clab_registry_solver(*registry, i), NULL, &solver, error));
        if (solver.solver->step)
            CLAB_TRY(print_hashes(*scene, &solver, error));
    }
    return CLAB_OK;
}

int main(void) {
    clab_scene *scene = NULL;
    clab_registry *registry = NULL;
    clab_error error;
    const clab_status status = run(&scene, &registry, &error);
    if (status != CLAB_OK)
        fprintf(stderr, "%s\n", error.message);
    clab_registry_destroy(registry);
    clab_scene_destroy(scene);
    return status != CLAB_OK;
}
