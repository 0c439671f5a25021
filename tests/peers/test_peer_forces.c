/* Each peer under a force and a torque, which no scene file can apply. */
#include "dynamics/simulation.h"
#include "plugins/peers.h"
#include "system/system.h"

/* 2 kg, and 2 (2^2 + 1^2) / 12 kg m^2. */
static const double MASS = 2, INERTIA = 5.0 / 6;

static void build_box(scene_builder *builder) {
    builder_add_dynamic(builder, 0, 0, clab_box(2, 1));
}

static void a_load_acts_for_one_step_on_the_scenes_mass_and_inertia(void **name) {
    clab_registry *registry = NULL;
    clab_solver_config config;
    clab_error why;
    assert_ok(clab_registry_create(&registry, &error));
    const clab_status found = peers_find_solver(registry, *name, &config, &why);
    const clab_solver peer = found == CLAB_OK ? *config.solver : (clab_solver){0};
    clab_registry_destroy(registry);
    if (found == CLAB_UNSUPPORTED) {
        print_message("%s\n", why.message);
        skip();
    }
    assert_int_equal(found, CLAB_OK);
    if (!peer.step)
        skip();

    simulation run = start((setup){.build = build_box, .plug_in = &peer, .solver = *name});
    const double gravity = clab_scene_gravity(run.opened.scene).y;
    assert_ok(clab_world_apply_force(run.world, 0, (clab_vec2){60, 240}, 30, &error));
    advance(&run, 6);
    assert_near(run.bodies->vx[0], 60 * DT / MASS, 1e-5);
    assert_near(run.bodies->vy[0], 240 * DT / MASS + 6 * DT * gravity, 1e-5);
    assert_near(run.bodies->omega[0], 30 * DT / INERTIA, 1e-5);
    finish(&run);
}

int main(int argc, char **argv) {
    (void)argc;
    system_start(argv[0]);
    int failures = 0;
    for (size_t i = 0; peer_name(i); i++) {
        const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(
            a_load_acts_for_one_step_on_the_scenes_mass_and_inertia, (void *)peer_name(i))};
        failures += cmocka_run_group_tests_name(peer_name(i), tests, NULL, NULL);
    }
    return failures;
}
