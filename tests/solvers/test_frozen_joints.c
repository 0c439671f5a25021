/* Frozen problems with joints, and the steps of newton, against what mechanics says. */
#include "solvers/linkages.h"

enum { MOST_ROWS = 64 };
static const double GRAVITY = 10;

static const char *const TAKERS[] = {"si",
                                     "si-cold",
                                     "si:order=sequential",
                                     "pgs",
                                     "nncg",
                                     "ngs",
#ifdef CLAB_HAS_NEWTON
                                     "newton",
                                     "newton:sweeps=0,warm_start=false",
                                     "admm",
                                     "convex:warm_start=false"
#endif
};

typedef struct frozen {
    simulation run;
    clab_problem *problem;
    size_t rows;
    double impulses[MOST_ROWS];
} frozen;

static frozen freeze_after(void (*build)(scene_builder *), int steps, bool push_out) {
    frozen self = {.run = start((setup){.build = build, .precision = CLAB_F64})};
    advance(&self.run, steps);
    self.problem = freeze(&self.run, push_out);
    self.rows = 2 * clab_problem_point_count(self.problem);
    assert_true(self.rows <= MOST_ROWS);
    return self;
}

static void solve(frozen *self, const char *spec) {
    const clab_solver_config solver = config_of(&self->run, spec);
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.tolerance = 1e-11;
    options.max_iterations = 100000;
    clab_solve_result result;
    assert_ok(
        clab_problem_solve(self->problem, &solver, &options, self->impulses, &result, &error));
    if (!result.converged)
        fail_msg("%s ends at a residual of %g", spec, result.residual);
    double fclib_error = 1;
    assert_ok(clab_problem_fclib_error(self->problem, self->impulses, &fclib_error, &error));
    assert_between(fclib_error, 0, 1e-8);
}

static void release(frozen *self) {
    clab_problem_destroy(self->problem);
    finish(&self->run);
}

TEST(each_pin_of_a_hanging_chain_carries_the_weight_below_it) {
    frozen self = freeze_after(build_chain, 0, false);
    assert_int_equal(clab_problem_contact_point_count(self.problem), 0);
    assert_int_equal(self.rows, 2 * LINKS);
    for (size_t i = 0; i < CLAB_COUNT_OF(TAKERS); i++) {
        solve(&self, TAKERS[i]);
        for (size_t pin = 0; pin < LINKS; pin++) {
            assert_near(self.impulses[2 * pin], 0, 1e-9);
            assert_near(self.impulses[2 * pin + 1], (double)(LINKS + 2 - pin) * GRAVITY * DT, 1e-9);
        }
    }
    release(&self);
}

/* Three bodies of 2 kg, each on an upright rail. */
static void build_rails(scene_builder *builder) {
    const clab_joint drives[] = {{.motor_speed = 1, .motor_max = 6},
                                 {.limited = true, .lower = -0.001, .upper = 1},
                                 {.hertz = 3, .damping = 0.5, .rest = 0.1}};
    builder_add_ground(builder, 40);
    for (int i = 0; i < 3; i++) {
        clab_joint joint = drives[i];
        joint.type = CLAB_JOINT_PRISMATIC;
        joint.axis = (clab_vec2){0, 1};
        joint.body_b = add_block(builder, i, 5, 2);
        join(builder, joint, i, 5);
    }
}

/* The blocks are the motor's and the two limits'. Then each joint has two locks. */
TEST(a_motor_a_limit_and_a_spring_give_the_impulses_of_their_formulas) {
    enum { MOTOR = 1, LOWER = 2, UPPER = 4, SPRING = 12 };
    const double mass = 2, fall = GRAVITY * DT, frequency = 6 * M_PI;
    const double k = mass * frequency * frequency, c = mass * frequency;
    const double spring = DT * (0.1 * k + (k * DT + c) * fall) / (1 + DT * (k * DT + c) / mass);
    frozen self = freeze_after(build_rails, 0, false);
    const double *bounds = clab_problem_bounds(self.problem);
    assert_true(bounds[0] == 0 && bounds[1] == 0 && bounds[2] == -6 * DT && bounds[3] == 6 * DT);
    assert_true(bounds[4] == 0 && bounds[5] == INFINITY && bounds[24] == -INFINITY);
    for (size_t i = 0; i < CLAB_COUNT_OF(TAKERS); i++) {
        solve(&self, TAKERS[i]);
        assert_near(self.impulses[MOTOR], 6 * DT, 1e-10);
        assert_near(self.impulses[LOWER], mass * (fall - 0.001 / DT), 1e-10);
        assert_near(self.impulses[UPPER], 0, 1e-10);
        assert_near(self.impulses[SPRING], spring, 1e-10);
    }
    release(&self);
}

static void build_zigzag(scene_builder *builder) {
    builder_add_ground(builder, 40);
    for (int32_t i = 0; i < LINKS; i++) {
        const int32_t link = add_block(builder, i + 0.5, 10 + 0.3 * (i % 3), 1 + i);
        join(builder, (clab_joint){.body_a = i, .body_b = link}, i, 10 + 0.2 * (i % 2));
    }
}

enum { PIN_ROWS = 2 * LINKS, FREEDOMS = 3 * LINKS };

/* From the scene alone, with bodies that have not yet turned. */
static void pin_jacobian(const clab_scene *scene, double jacobian[PIN_ROWS][FREEDOMS]) {
    for (size_t pin = 0; pin < LINKS; pin++) {
        const clab_joint *joint = clab_scene_joint(scene, pin);
        for (size_t side = pin == 0; side < 2; side++) {
            const clab_vec2 arm = side ? joint->anchor_b : joint->anchor_a;
            const double sign = side ? 1 : -1;
            const size_t at = 3 * (pin + side - 1);
            jacobian[2 * pin][at] = jacobian[2 * pin + 1][at + 1] = sign;
            jacobian[2 * pin][at + 2] = -sign * arm.y;
            jacobian[2 * pin + 1][at + 2] = sign * arm.x;
        }
    }
}

/* Gauss-Jordan elimination, which leaves the solution in the last column. */
static void eliminate(double system[PIN_ROWS][PIN_ROWS + 1]) {
    for (int pivot = 0; pivot < PIN_ROWS; pivot++) {
        for (int j = PIN_ROWS; j >= pivot; j--)
            system[pivot][j] /= system[pivot][pivot];
        for (int i = 0; i < PIN_ROWS; i++)
            for (int j = PIN_ROWS; j >= pivot && i != pivot; j--)
                system[i][j] -= system[i][pivot] * system[pivot][j];
    }
}

TEST(a_falling_chain_has_the_impulses_of_a_dense_solve) {
    frozen self = freeze_after(build_zigzag, 0, false);
    double jacobian[PIN_ROWS][FREEDOMS] = {{0}}, system[PIN_ROWS][PIN_ROWS + 1] = {{0}};
    pin_jacobian(self.run.opened.scene, jacobian);
    for (size_t k = 0; k < FREEDOMS; k++) {
        const clab_body *body = clab_scene_body(self.run.opened.scene, 1 + k / 3);
        for (int i = 0; i < PIN_ROWS; i++) {
            system[i][PIN_ROWS] += k % 3 == 1 ? jacobian[i][k] * GRAVITY * DT : 0;
            for (int j = 0; j < PIN_ROWS; j++)
                system[i][j] +=
                    jacobian[i][k] * jacobian[j][k] / (k % 3 < 2 ? body->mass : body->inertia);
        }
    }
    eliminate(system);
    for (size_t i = 0; i < CLAB_COUNT_OF(TAKERS); i++) {
        solve(&self, TAKERS[i]);
        for (int row = 0; row < PIN_ROWS; row++)
            assert_near(self.impulses[row], system[row][PIN_ROWS], 1e-8);
    }
    release(&self);
}

TEST(the_solvers_agree_on_the_velocities_of_a_machine_with_contacts) {
    for (int push_out = 0; push_out < 2; push_out++) {
        frozen self = freeze_after(build_machine, 20, push_out);
        assert_true(clab_problem_contact_point_count(self.problem) > 0);
        double first[MOST_ROWS], velocities[MOST_ROWS];
        for (size_t i = 0; i < CLAB_COUNT_OF(TAKERS); i++) {
            solve(&self, TAKERS[i]);
            assert_ok(clab_problem_velocities(self.problem, self.impulses, i ? velocities : first,
                                              &error));
            for (size_t row = 0; i > 0 && row < self.rows; row++)
                assert_near(velocities[row], first[row], 1e-7);
        }
        release(&self);
    }
}

static void build_open_pin(scene_builder *builder) {
    builder_add_ground(builder, 40);
    const clab_joint pin = {.body_b = add_block(builder, 0, 5, 1)};
    join_at(builder, pin, (clab_vec2){0.1, 5}, (clab_vec2){0, 5});
}

TEST(an_error_is_pushed_out_only_on_request_and_by_the_share_of_the_history) {
    for (int push_out = 0; push_out < 2; push_out++) {
        frozen self = freeze_after(build_open_pin, 0, push_out);
        assert_near(clab_problem_q(self.problem)[0], push_out ? -0.2 * 0.1 / DT : 0, 1e-12);
        release(&self);
    }
}

TEST(the_warm_impulses_are_those_that_the_joints_had) {
    frozen self = freeze_after(build_chain, 100, false);
    double residual = 1;
    const double *warm = clab_problem_warm_impulses(self.problem);
    assert_ok(clab_problem_residual(self.problem, warm, &residual, &error));
    assert_between(residual, 0, 1e-6);
    assert_near(warm[1], (LINKS + 2) * GRAVITY * DT, 1e-5);
    release(&self);
}

TEST(a_solver_without_joints_is_refused_with_its_reason) {
    static const char *const specs[] = {"lemke", "jacobi", "apgd"};
    frozen self = freeze_after(build_chain, 0, false);
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++) {
        const clab_solver_config solver = config_of(&self.run, specs[i]);
        clab_solve_result result;
        assert_refused(clab_problem_solve(self.problem, &solver, NULL, NULL, &result, &error),
                       CLAB_UNSUPPORTED, "does not take joints: it");
    }
    release(&self);
}

/* The upper block hangs over the edge of the lower one, and would tip if it could turn. */
static void build_overhang(scene_builder *builder) {
    builder_add_ground(builder, 40);
    fix_rotation(builder, add_block(builder, 0, 0.249, 1));
    fix_rotation(builder, add_block(builder, 0.4, 0.748, 2));
}

TEST(lemke_holds_bodies_that_cannot_turn) {
    frozen self = freeze_after(build_overhang, 0, false);
    solve(&self, "lemke");
    double sum = 0;
    for (size_t row = 0; row < self.rows; row += 2)
        sum += self.impulses[row];
    assert_near(sum, (3 + 2) * GRAVITY * DT, 1e-9);
    release(&self);
    assert_between(drift_after((setup){.build = build_overhang, .solver = "lemke"}, 30), 0, 1e-6);
}

#ifdef CLAB_HAS_NEWTON

static void build_loaded_chain(scene_builder *builder) {
    add_hanging_chain(builder, 1e6);
}

TEST(newton_holds_a_million_times_a_links_mass_without_any_contact) {
    simulation run =
        start((setup){.build = build_loaded_chain, .solver = "newton", .precision = CLAB_F64});
    advance(&run, 30);
    assert_near(run.bodies->y[LINKS], 10.5 - LINKS, 1e-6);
    const clab_joint_rows *joints = NULL;
    assert_ok(clab_world_joints(run.world, &joints, &error));
    assert_near(joints->impulse[1] / ((1e6 + LINKS - 1) * GRAVITY * DT), 1, 1e-6);
    finish(&run);
}

/* A shelf on two pins and a weld, with a body of fixed rotation pinned to it twice. */
static void build_shelf(scene_builder *builder) {
    builder_add_ground(builder, 40);
    const int32_t shelf = add_block(builder, 1, 5, 1), load = add_block(builder, 2, 5, 100);
    fix_rotation(builder, load);
    join(builder, (clab_joint){.type = CLAB_JOINT_WELD, .body_b = shelf}, 0, 5);
    for (int i = 0; i < 2; i++) {
        join(builder, (clab_joint){.body_b = shelf}, 0.5, 4.8 + 0.4 * i);
        join(builder, (clab_joint){.body_a = shelf, .body_b = load}, 1.5, 4.8 + 0.4 * i);
    }
}

TEST(newton_holds_redundant_joints_and_bodies_that_cannot_turn) {
    for (int in_double = 0; in_double < 2; in_double++) {
        setup wanted = {
            .build = build_shelf, .solver = "newton", .precision = in_double ? CLAB_F64 : CLAB_F32};
        assert_between(drift_after(wanted, 60), 0, 1e-6);
        wanted.build = build_overhang;
        assert_between(drift_after(wanted, 30), 0, 1e-6);
    }
}

TEST(newton_steps_a_machine_as_many_sweeps_of_si_do) {
    setup wanted = {.build = build_machine, .solver = "newton:margin=0", .precision = CLAB_F64};
    simulation exact = start(wanted);
    wanted.solver = "si:iterations=3000";
    simulation swept = start(wanted);
    advance(&exact, 30);
    advance(&swept, 30);
    for (size_t i = 0; i < exact.bodies->count; i++) {
        assert_near(exact.bodies->x[i], swept.bodies->x[i], 1e-6);
        assert_near(exact.bodies->y[i], swept.bodies->y[i], 1e-6);
        assert_near(exact.bodies->angle[i], swept.bodies->angle[i], 1e-6);
    }
    finish(&exact);
    finish(&swept);
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pin_of_a_hanging_chain_carries_the_weight_below_it),
        cmocka_unit_test(a_motor_a_limit_and_a_spring_give_the_impulses_of_their_formulas),
        cmocka_unit_test(a_falling_chain_has_the_impulses_of_a_dense_solve),
        cmocka_unit_test(the_solvers_agree_on_the_velocities_of_a_machine_with_contacts),
        cmocka_unit_test(an_error_is_pushed_out_only_on_request_and_by_the_share_of_the_history),
        cmocka_unit_test(the_warm_impulses_are_those_that_the_joints_had),
        cmocka_unit_test(a_solver_without_joints_is_refused_with_its_reason),
        cmocka_unit_test(lemke_holds_bodies_that_cannot_turn),
#ifdef CLAB_HAS_NEWTON
        cmocka_unit_test(newton_holds_a_million_times_a_links_mass_without_any_contact),
        cmocka_unit_test(newton_holds_redundant_joints_and_bodies_that_cannot_turn),
        cmocka_unit_test(newton_steps_a_machine_as_many_sweeps_of_si_do),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
