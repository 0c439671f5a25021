#include "common/memory.h"
#include "puppets.h"

enum { BASE, PART };

/* A static base and a 1 kg box, both at the origin, where the anchors are. */
static puppets joined_by(clab_joint joint) {
    puppets self = puppets_create();
    assert_ok(clab_scene_set_gravity(self.scene, (clab_vec2){0, 0}, &error));
    puppets_add(&self, CLAB_BODY_STATIC, 0, 0, clab_box(1, 1));
    puppets_add(&self, CLAB_BODY_DYNAMIC, 0, 0, clab_box(1, 1));
    joint.size = sizeof joint;
    joint.body_b = PART;
    joint.axis = (clab_vec2){0, 1};
    assert_ok(clab_scene_add_joint(self.scene, &joint, &error));
    return self;
}

/* The part is moved by (0.3, 0.4) and turned by 7 rad, and then put back. */
TEST(each_type_is_judged_by_what_it_holds) {
    static const struct {
        clab_joint joint;
        double gap, angle;
    } cases[] = {
        {{.type = CLAB_JOINT_REVOLUTE}, 0.5, 0},
        {{.type = CLAB_JOINT_REVOLUTE, .limited = true, .lower = -1, .upper = 2}, 0.5, 5},
        {{.type = CLAB_JOINT_WELD, .reference_angle = 1}, 0.5, 6},
        {{.type = CLAB_JOINT_WELD, .hertz = 1}, 0.5, 0},
        {{.type = CLAB_JOINT_PRISMATIC}, 0.3, 7},
        {{.type = CLAB_JOINT_WHEEL, .limited = true, .lower = -1, .upper = 1}, 0.3, 0},
        {{.type = CLAB_JOINT_WHEEL, .limited = true, .lower = -1}, 0.5, 0},
        {{.type = CLAB_JOINT_DISTANCE, .length = 0.1}, 0.4, 0},
        {{.type = CLAB_JOINT_DISTANCE, .length = 0.1, .hertz = 1}, 0, 0},
        {{.type = CLAB_JOINT_DISTANCE, .limited = true, .upper = 0.3}, 0.2, 0},
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        puppets show = joined_by(cases[i].joint);
        puppets_start(&show, 2);
        puppets_place(&show, PART, 0.3, 0.4, 7);
        puppets_step(&show);
        puppets_place(&show, PART, cases[i].joint.length, 0, 0);
        puppets_step(&show);
        const metrics_summary found = puppets_finish(&show);
        assert_near(found.joints.gap_peak, cases[i].gap, 1e-12);
        assert_near(found.joints.gap_mean, cases[i].gap / 2, 1e-12);
        assert_near(found.joints.angle_peak, cases[i].angle, 1e-12);
        assert_near(found.penetration_max, 0, 0);
    }
}

TEST(without_joints_there_are_no_figures) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_DYNAMIC, 0, 0, clab_box(1, 1));
    puppets_start(&show, 1);
    puppets_step(&show);
    const joint_figures found = puppets_finish(&show).joints;
    assert_true(isnan(found.gap_peak) && isnan(found.gap_mean) && isnan(found.angle_peak));
}

TEST(a_spring_that_swings_at_its_frequency_keeps_its_energy) {
    static const clab_joint_type types[] = {CLAB_JOINT_REVOLUTE, CLAB_JOINT_WHEEL,
                                            CLAB_JOINT_DISTANCE};
    const double frequency = 2 * M_PI * 2;
    for (size_t i = 0; i < CLAB_COUNT_OF(types); i++) {
        puppets show =
            joined_by((clab_joint){.type = types[i], .hertz = 2, .rest = 1, .length = 1});
        puppets_start(&show, 40);
        for (int step = 1; step <= 40; step++) {
            const double phase = frequency * step * PUPPET_DT;
            (i == 0 ? show.bodies.angle : show.bodies.y)[PART] = 1 - cos(phase);
            (i == 0 ? show.bodies.omega : show.bodies.vy)[PART] = frequency * sin(phase);
            puppets_step(&show);
        }
        assert_near(metrics_now(show.metrics).energy, frequency * frequency / (i == 0 ? 12 : 2),
                    1e-9);
        const metrics_summary found = puppets_finish(&show);
        assert_near(found.energy_gain, 0, 1e-9);
        assert_near(found.energy_change, 0, 1e-9);
    }
}

TEST(only_a_motor_with_a_speed_leaves_energy_unjudged) {
    for (int speed = 0; speed <= 1; speed++) {
        puppets show = joined_by((clab_joint){.motor_speed = speed, .motor_max = 1});
        puppets_start(&show, 1);
        puppets_step(&show);
        assert_int_equal(isnan(puppets_finish(&show).energy_gain) != 0, speed);
    }
}

TEST(a_body_that_falls_by_its_own_gravity_gains_nothing) {
    puppets show = puppets_create();
    clab_body_traits traits = CLAB_BODY_TRAITS_DEFAULTS;
    traits.gravity_scale = -0.5;
    puppets_add(&show, CLAB_BODY_DYNAMIC, 0, 0, clab_box(1, 1));
    assert_ok(clab_scene_set_traits(show.scene, 0, &traits, &error));
    puppets_start(&show, 60);
    for (int step = 0; step < 60; step++) {
        show.bodies.vy[0] += 5 * PUPPET_DT;
        show.bodies.y[0] += show.bodies.vy[0] * PUPPET_DT;
        puppets_step(&show);
    }
    const metrics_summary found = puppets_finish(&show);
    assert_near(found.energy_gain, 0, 1e-9);
    assert_near(found.energy_change, 0, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_is_judged_by_what_it_holds),
        cmocka_unit_test(without_joints_there_are_no_figures),
        cmocka_unit_test(a_spring_that_swings_at_its_frequency_keeps_its_energy),
        cmocka_unit_test(only_a_motor_with_a_speed_leaves_energy_unjudged),
        cmocka_unit_test(a_body_that_falls_by_its_own_gravity_gains_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
