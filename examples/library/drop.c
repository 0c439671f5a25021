/* Drops a ball on the ground. */
#include <contactlab/contactlab.h>
#include <stdio.h>

static clab_status drop(clab_scene **scene, clab_registry **registry, clab_world **world,
                        clab_error *error) {
    const clab_shape_def ground = clab_box(20, 2), ball = clab_circle(0.5);
    const clab_body_def below = {.type = CLAB_BODY_STATIC, .position = {0, -1}};
    const clab_body_def above = {.position = {0, 3}};
    clab_solver_config solver;
    CLAB_TRY(clab_scene_create(scene, error));
    CLAB_TRY(clab_scene_add_body(*scene, &below, &ground, 1, error));
    CLAB_TRY(clab_scene_add_body(*scene, &above, &ball, 1, error));
    CLAB_TRY(clab_registry_create(registry, error));
    CLAB_TRY(clab_registry_find_solver(*registry, "si:iterations=10", &solver, error));
    CLAB_TRY(clab_world_create(*scene, &solver, NULL, world, error));
    for (int step = 0; step < 120; step++)
        CLAB_TRY(clab_world_step(*world, 1.0 / 60, error));
    printf("the ball rests at y = %.1f\n", clab_world_bodies(*world)->y[1]);
    return CLAB_OK;
}

int main(void) {
    clab_scene *scene = NULL;
    clab_registry *registry = NULL;
    clab_world *world = NULL;
    clab_error error;
    const clab_status status = drop(&scene, &registry, &world, &error);
    if (status != CLAB_OK)
        fprintf(stderr, "%s\n", error.message);
    clab_world_destroy(world);
    clab_registry_destroy(registry);
    clab_scene_destroy(scene);
    return status != CLAB_OK;
}
