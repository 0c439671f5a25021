/* What the scenes do when an accurate solver steps them. */
#include "common/memory.h"
#include "opening.h"

#include <contactlab/registry.h>

static const char ACCURATE_SOLVER[] = "si:margin=0.02,iterations=200";

typedef struct simulation {
    scenario opened;
    clab_registry *registry;
    clab_world *world;
    scenario_watch watch;
    double dt;
    long steps;
} simulation;

static simulation start_with(const char *solver_spec, const char *spec, double dt) {
    simulation self = {.opened = open_seeded(spec, 1), .dt = dt};
    clab_solver_config solver;
    assert_ok(clab_registry_create(&self.registry, &error));
    assert_ok(clab_registry_find_solver(self.registry, solver_spec, &solver, &error));
    assert_ok(clab_world_create(self.opened.scene, &solver, NULL, &self.world, &error));
    scenario_observe(&self.opened, clab_world_bodies(self.world), 0, &self.watch);
    return self;
}

static simulation start(const char *spec, double dt) {
    return start_with(ACCURATE_SOLVER, spec, dt);
}

static const clab_bodies *run_until(simulation *self, double time) {
    while (self->steps < lround(time / self->dt)) {
        assert_ok(scenario_apply_loads(&self->opened, self->world, self->dt, &error));
        assert_ok(clab_world_step(self->world, self->dt, &error));
        self->steps++;
        scenario_observe(&self->opened, clab_world_bodies(self->world), self->steps * self->dt,
                         &self->watch);
    }
    return clab_world_bodies(self->world);
}

static void finish(simulation *self) {
    clab_world_destroy(self->world);
    clab_registry_destroy(self->registry);
    scenario_close(&self->opened);
}

/* In 30 s the faster ones have run off the end of their tracks. */
TEST(known_answers_are_met_and_outlast_the_track) {
    static const struct {
        const char *spec;
        double answer, tolerance;
    } cases[] = {{"incline:30,friction=0.7", 0, 1e-4},
                 {"incline:30,friction=0.2", 3.26795, 1e-3},
                 {"incline:45,friction=0.9,shift=1e5", 0.70711, 1e-3},
                 {"bounce:2,restitution=0.5,shift=1e5", 0.5, 0.03},
                 {"bounce:2,restitution=0", 0, 0.03},
                 {"roll:9", 6, 0.02},
                 {"cradle:5,speed=3", 3, 1e-3}};
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        simulation run = start(cases[i].spec, 1.0 / 240);
        run_until(&run, 30);
        assert_near(run.watch.answer.expected, cases[i].answer, 1e-5);
        assert_near(run.watch.answer.measured, cases[i].answer, cases[i].tolerance);
        finish(&run);
    }
}

TEST(a_run_that_ends_too_early_has_no_measurement) {
    static const char *const specs[] = {"bounce", "roll", "cradle", "weighted-wheel", "pendulum"};
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
        simulation run = start(specs[i], 1.0 / 60);
        run_until(&run, 0.2);
        assert_non_null(run.watch.answer.quantity);
        assert_true(isnan(run.watch.answer.measured));
        finish(&run);
    }
}

/* Position correction lifts the ball over many steps, with a velocity of 0. */
TEST(a_dead_bounce_is_read_after_the_correction) {
    simulation run = start_with("ngs:slop=0,margin=0", "bounce:10,restitution=0", 1.0 / 60);
    run_until(&run, 5);
    assert_near(run.watch.answer.measured, 0, 1e-4);
    finish(&run);
}

/* The wheel's energy is that of its release, and a solver that damps or gains shows in the figure.
 */
TEST(the_weighted_wheel_reports_its_last_swing) {
    static const char *const solvers[] = {"si", "xpbd"};
    for (size_t i = 0; i < CLAB_COUNT_OF(solvers); i++) {
        simulation run = start_with(solvers[i], "weighted-wheel:angle=0.8", 1.0 / 240);
        double highest = 0;
        for (int step = 1; step <= 2400; step++)
            highest = fmax(highest, fabs(run_until(&run, step / 240.0)->angle[1]));
        assert_near(run.watch.answer.measured, i == 0 ? 0.8 : highest, 0.005);
        finish(&run);
    }
}

/* The periods are 4 K(sin(a / 2)) sqrt(2 L / 3 g), with K from tables. */
TEST(the_pendulum_has_the_period_of_its_amplitude) {
    static const struct {
        const char *spec;
        double period;
    } cases[] = {{"pendulum:1", 1.62234},
                 {"pendulum:90,shift=1e5", 1.91488},
                 {"pendulum:160,length=4", 6.51359}};
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        simulation run = start(cases[i].spec, 1.0 / 2000);
        run_until(&run, cases[i].period);
        assert_near(run.watch.answer.expected / cases[i].period, 1, 3e-5);
        assert_near(run.watch.answer.measured / cases[i].period, 1, 0.01);
        finish(&run);
    }
}

TEST(the_car_crosses_the_hills_on_its_wheels) {
    simulation run = start_with("soft", "car", 1.0 / 60);
    const clab_bodies *bodies = run_until(&run, 10);
    assert_between(bodies->x[1], 45, 62);
    assert_between(bodies->y[1], 0.7, 2);
    assert_near(bodies->angle[1], 0, 0.4);
    finish(&run);
}

static double largest_move(const char *spec, double time) {
    simulation run = start(spec, 1.0 / 60);
    const clab_bodies *bodies = run_until(&run, time);
    double largest = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        const clab_vec2 from = clab_scene_body(run.opened.scene, i)->center;
        largest = fmax(largest, hypot(bodies->x[i] - from.x, bodies->y[i] - from.y));
    }
    finish(&run);
    return largest;
}

TEST(the_arch_and_the_card_house_stand_by_friction_alone) {
    assert_between(largest_move("arch:11", 3), 0, 0.02);
    assert_between(largest_move("card-house:3", 3), 0, 0.02);
    assert_between(largest_move("arch:11,friction=0.1", 3), 1, INFINITY);
    assert_between(largest_move("card-house:3,friction=0.1", 3), 1, INFINITY);
}

TEST(dominoes_topple_in_turn) {
    simulation run = start("dominoes:6", 1.0 / 60);
    const clab_bodies *bodies = run_until(&run, 1);
    assert_between(bodies->angle[1], -1.6, -0.3);
    assert_near(bodies->angle[6], 0, 1e-3);
    bodies = run_until(&run, 6);
    for (size_t i = 1; i < bodies->count; i++)
        assert_between(bodies->angle[i], -1.6, -1.2);
    finish(&run);
}

static double ground_force(simulation *self, double time) {
    run_until(self, time);
    const clab_contacts *contacts = NULL;
    assert_ok(clab_world_contacts(self->world, &contacts, &error));
    double impulse = 0;
    for (size_t i = 0; i < contacts->point_count; i++)
        impulse += contacts->normal_impulse[i];
    return impulse / self->dt;
}

TEST(the_load_presses_until_its_release_and_no_step_longer) {
    simulation run = start("unload:1,load=90,release=0.5", 1.0 / 60);
    assert_near(ground_force(&run, 0.5), 100, 0.1);
    assert_near(ground_force(&run, 0.5 + run.dt), 10, 0.1);
    finish(&run);
}

TEST(a_constant_force_and_torque_accelerate_a_body) {
    const char *path = file_of("gravity: [0, 0]\n"
                               "bodies: [{force: [3, 0], torque: 1, shapes: [{box: [1, 1]}]}]");
    simulation run = start(path, 1.0 / 60);
    const clab_bodies *bodies = run_until(&run, 1);
    assert_near(bodies->vx[0], 3, 1e-4);
    assert_near(bodies->omega[0], 6, 1e-4);
    finish(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers_are_met_and_outlast_the_track),
        cmocka_unit_test(a_dead_bounce_is_read_after_the_correction),
        cmocka_unit_test(the_weighted_wheel_reports_its_last_swing),
        cmocka_unit_test(a_run_that_ends_too_early_has_no_measurement),
        cmocka_unit_test(the_pendulum_has_the_period_of_its_amplitude),
        cmocka_unit_test(the_car_crosses_the_hills_on_its_wheels),
        cmocka_unit_test(the_arch_and_the_card_house_stand_by_friction_alone),
        cmocka_unit_test(dominoes_topple_in_turn),
        cmocka_unit_test(the_load_presses_until_its_release_and_no_step_longer),
        cmocka_unit_test(a_constant_force_and_torque_accelerate_a_body),
    };
    return cmocka_run_group_tests(tests, create_scratch, remove_scratch);
}
