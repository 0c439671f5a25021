/* A cmocka group whose state is the registry, so that its tests cover every narrowphase. */
#ifndef CLAB_TESTS_COLLISION_NARROWPHASES_H
#define CLAB_TESTS_COLLISION_NARROWPHASES_H

#include "testing.h"

#include <contactlab/registry.h>
#include <contactlab/world.h>

static inline int create_registry(void **state) {
    clab_registry *registry = NULL;
    const clab_status status = clab_registry_create(&registry, NULL);
    *state = registry;
    return status != CLAB_OK || !clab_registry_narrowphase(registry, 0);
}

static inline int destroy_registry(void **state) {
    clab_registry_destroy(*state);
    return 0;
}

static inline const clab_narrowphase *narrowphase_at(void **state, size_t index) {
    return clab_registry_narrowphase(*state, index);
}

static inline clab_scene *empty_scene(void) {
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    return scene;
}

static inline void add_to(clab_scene *scene, clab_body_def body, clab_shape_def shape) {
    assert_ok(clab_scene_add_body(scene, &body, &shape, 1, &error));
}

/* `options` may be NULL. */
static inline clab_world *world_of(void **state, const clab_scene *scene, const char *solver,
                                   const clab_world_options *options) {
    clab_solver_config config;
    clab_world *world = NULL;
    assert_ok(clab_registry_find_solver(*state, solver, &config, &error));
    assert_ok(clab_world_create(scene, &config, options, &world, &error));
    return world;
}

static inline void take_steps(clab_world *world, int steps) {
    for (int step = 0; step < steps; step++)
        assert_ok(clab_world_step(world, 1.0 / 60, &error));
}

#endif
