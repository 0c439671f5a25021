/* Swings a capsule from a pin, until a limit stops it. */
#include <contactlab/contactlab.h>
#include <stdio.h>

static clab_status build(clab_scene *scene, clab_error *error) {
    const clab_vec2 floor[] = {{5, -3}, {0, -4}, {-5, -3}}, ends[] = {{-1, 0}, {1, 0}};
    const clab_shape_def chain = clab_chain(floor, 3), capsule = clab_capsule(ends, 0.25);
    const clab_body_def ground = {.type = CLAB_BODY_STATIC}, arm = {.position = {1, 0}};
    CLAB_TRY(clab_scene_add_body(scene, &ground, &chain, 1, error));
    CLAB_TRY(clab_scene_add_body(scene, &arm, &capsule, 1, error));

    clab_body_traits traits = CLAB_BODY_TRAITS_DEFAULTS;
    traits.angular_damping = 0.5;
    CLAB_TRY(clab_scene_set_traits(scene, 1, &traits, error));

    clab_joint pin = CLAB_JOINT_DEFAULTS;
    pin.type = CLAB_JOINT_REVOLUTE;
    pin.body_a = 0;
    pin.body_b = 1;
    pin.anchor_b = ends[0];
    pin.limited = true;
    pin.lower = -0.7;
    return clab_scene_add_joint(scene, &pin, error);
}

static clab_status swing(clab_scene **scene, clab_registry **registry, clab_world **world,
                         clab_error *error) {
    clab_solver_config solver;
    CLAB_TRY(clab_scene_create(scene, error));
    CLAB_TRY(build(*scene, error));
    CLAB_TRY(clab_registry_create(registry, error));
    CLAB_TRY(clab_registry_find_solver(*registry, "soft", &solver, error));
    CLAB_TRY(clab_world_create(*scene, &solver, NULL, world, error));
    for (int step = 0; step < 120; step++)
        CLAB_TRY(clab_world_step(*world, 1.0 / 60, error));
    printf("the arm rests at %.1f rad\n", clab_world_bodies(*world)->angle[1]);
    return CLAB_OK;
}

int main(void) {
    clab_scene *scene = NULL;
    clab_registry *registry = NULL;
    clab_world *world = NULL;
    clab_error error;
    const clab_status status = swing(&scene, &registry, &world, &error);
    if (status != CLAB_OK)
        fprintf(stderr, "%s\n", error.message);
    clab_world_destroy(world);
    clab_registry_destroy(registry);
    clab_scene_destroy(scene);
    return status != CLAB_OK;
}
