#include "common/memory.h"
#include "common/random.h"
#include "common/vec2.h"
#include "puppets.h"

typedef struct route {
    size_t escapes;
    int stop_count;
    clab_vec2 stops[5];
} route;

/* Leads a ball along a route, which is in the frame of body 0 while that turns by `turn` a step. */
static size_t escapes_along(puppets show, const route *way, int steps_per_leg, double turn) {
    const size_t ball =
        puppets_add(&show, CLAB_BODY_DYNAMIC, way->stops[0].x, way->stops[0].y, clab_circle(0.1));
    const int steps = (way->stop_count - 1) * steps_per_leg;
    puppets_start(&show, steps);
    for (int step = 1; step <= steps; step++) {
        const clab_vec2 *leg = &way->stops[(step - 1) / steps_per_leg];
        const double part = ((step - 1) % steps_per_leg + 1.0) / steps_per_leg;
        const clab_pose frame = {{0, 0}, cos(turn * step), sin(turn * step)};
        const clab_vec2 at =
            pose_rotate(&frame, vec2_add(vec2_scale(1 - part, leg[0]), vec2_scale(part, leg[1])));
        show.bodies.angle[0] = turn * step;
        puppets_place(&show, ball, at.x, at.y, 0);
        puppets_step(&show);
    }
    return puppets_finish(&show).escaped;
}

/* Each route is taken in one step a leg, in a few, and slowly. */
static void check_routes(puppets (*build)(void), const route *routes, size_t count, double turn) {
    const int speeds[] = {1, 4, 7, 400};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < CLAB_COUNT_OF(speeds); k++)
            if (escapes_along(build(), &routes[i], speeds[k], turn) != routes[i].escapes)
                fail_msg("route %zu at %d steps a leg", i, speeds[k]);
}

static puppets shelf(void) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_STATIC, 0, 0, clab_box(10, 1));
    return show;
}

TEST(a_body_escapes_once_by_going_through_a_shelf_and_not_by_going_round_or_dipping_in) {
    const route routes[] = {
        {1, 2, {{0, 30}, {0, -30}}},
        {1, 2, {{-4, 0.6}, {4, -0.6}}},
        {1, 4, {{0, 1}, {0, -1}, {0, 1}, {0, -1}}},
        {1, 4, {{0, 1}, {0, 0.2}, {1, 1}, {1, -1}}},
        {1, 3, {{0, 1}, {0, 0.5}, {0, -1}}},
        {0, 4, {{0, 1}, {5.1, 0.6}, {5.1, -0.6}, {0, -1}}},
        {0, 4, {{-4, 1}, {-4, -0.4}, {4, -0.4}, {4, 1}}},
        {0, 2, {{0, 1}, {0, -0.4}}},
        {0, 2, {{0, 0.3}, {0, -1}}},
        {0, 2, {{-9, 0.51}, {9, 0.51}}},
    };
    check_routes(shelf, routes, CLAB_COUNT_OF(routes), 0);
}

static puppets peg(void) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_STATIC, 0, 0, clab_circle(1));
    return show;
}

TEST(a_circle_is_passed_through_but_not_by_a_graze) {
    const route routes[] = {
        {1, 2, {{0, 3}, {0, -3}}},         {1, 2, {{0.6, 3}, {0.6, -3}}},
        {0, 2, {{0.95, 3}, {0.95, -3}}},   {0, 3, {{0, 3}, {0, -0.5}, {0.5, 3}}},
        {0, 3, {{0, 3}, {3, 0}, {0, -3}}},
    };
    check_routes(peg, routes, CLAB_COUNT_OF(routes), 0);
}

/* A floor of two abutting bodies with its top at y = 0, and a wall on it from x = 5 to 6. */
static puppets bin(void) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_STATIC, -5, -0.5, clab_box(10, 1));
    puppets_add(&show, CLAB_BODY_STATIC, 5, -0.5, clab_box(10, 1));
    puppets_add(&show, CLAB_BODY_STATIC, 5.5, 2, clab_box(1, 4));
    return show;
}

TEST(shapes_of_different_bodies_that_abut_are_one_solid) {
    const route routes[] = {
        {0, 4, {{-1, 1}, {-1, -0.5}, {1, -0.5}, {1, 1}}},
        {0, 5, {{4, 1}, {4, -0.3}, {5.3, -0.3}, {5.3, 1}, {4, 1}}},
        {1, 2, {{0, 1}, {0, -2}}},
        {1, 4, {{-1, 1}, {-1, -0.5}, {1, -0.5}, {1, -2}}},
        {1, 4, {{4, 1}, {4, -0.3}, {7, -0.3}, {7, 1}}},
        {1, 4, {{4, 1}, {4, -0.3}, {5.5, -0.3}, {7, 2}}},
    };
    check_routes(bin, routes, CLAB_COUNT_OF(routes), 0);
}

/* The walls are 1 m thick round a square of +-9.5 m, and leave a notch at each outer corner. */
static puppets drum(void) {
    puppets show = puppets_create();
    clab_shape_def walls[4];
    for (int i = 0; i < 4; i++) {
        const double side = i % 2 ? 10 : -10;
        walls[i] = i < 2 ? clab_box(1, 20) : clab_box(20, 1);
        walls[i].offset = i < 2 ? (clab_vec2){side, 0} : (clab_vec2){0, side};
    }
    puppets_add_body(&show, (clab_body_def){.type = CLAB_BODY_KINEMATIC}, walls, 4);
    return show;
}

TEST(a_turning_drum_is_left_through_its_walls_and_through_their_joints) {
    const route routes[] = {
        {1, 2, {{0, 0}, {12, 3}}},
        {1, 2, {{9, 9}, {11, 11}}},
        {1, 3, {{9, 9}, {10.3, 9.2}, {10.3, 10.3}}},
        {1, 4, {{9, 9}, {9.8, 9}, {9.8, 9.8}, {8, 11}}},
        {0, 5, {{9, 9}, {9.8, 9}, {9.8, 9.8}, {9, 9.8}, {9, 9}}},
        {0, 3, {{0, 0}, {10.4, 0}, {0, 5}}},
        {0, 3, {{9.4, 9.4}, {9.4, -9.4}, {-9.4, 9.4}}},
    };
    check_routes(drum, routes, CLAB_COUNT_OF(routes), 0);
    check_routes(drum, routes, CLAB_COUNT_OF(routes), 0.007);
}

static clab_vec2 random_stop(clab_random *random, clab_vec2 last) {
    last.x += clab_random_uniform(random, -0.5, 0.5);
    last.y += clab_random_uniform(random, -0.5, 0.5);
    return last;
}

/* A walk has escaped exactly if it ends outside, provided that it stops once it gets there. */
TEST(random_walks_at_a_joint_escape_exactly_if_they_get_outside) {
    clab_random random = {1};
    size_t escapes = 0;
    for (int walk = 0; walk < 2000; walk++) {
        route way = {0, 1, {{9.4, 9.4}}};
        bool near_notch = false;
        while (way.stop_count < 5 && !way.escapes) {
            const clab_vec2 at = random_stop(&random, way.stops[way.stop_count - 1]);
            way.stops[way.stop_count++] = at;
            way.escapes = fmax(at.x, at.y) > 10.5 || fmin(at.x, at.y) > 10;
            near_notch = near_notch || (!way.escapes && at.x + at.y > 20);
        }
        /* Such a leg may cross the notch, and so be outside between its stops. */
        if (near_notch && !way.escapes)
            continue;
        assert_int_equal(escapes_along(drum(), &way, 3, 0.002), way.escapes);
        escapes += way.escapes;
    }
    assert_in_range(escapes, 50, 1000);
}

/* A bar of 10 m by 0.1 m moves to a pose in equal steps, past a ball that stays put. */
static size_t escapes_from_bar(clab_vec2 ball, double rise, double turn, int steps) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_KINEMATIC, 0, 0, clab_box(10, 0.1));
    puppets_add(&show, CLAB_BODY_DYNAMIC, ball.x, ball.y, clab_circle(0.1));
    puppets_start(&show, steps);
    for (int step = 1; step <= steps; step++) {
        puppets_place(&show, 0, 0, rise * step / steps, turn * step / steps);
        puppets_step(&show);
    }
    return puppets_finish(&show).escaped;
}

TEST(a_kinematic_shape_that_sweeps_over_a_resting_body_counts) {
    for (int steps = 1; steps <= 1000; steps *= 10) {
        assert_int_equal(escapes_from_bar((clab_vec2){0, 20}, 30, 0, steps), 1);
        assert_int_equal(escapes_from_bar((clab_vec2){0, 20}, 19, 0, steps), 0);
        assert_int_equal(escapes_from_bar((clab_vec2){0, 4}, 0, M_PI, steps), 1);
        assert_int_equal(escapes_from_bar((clab_vec2){0, 5.2}, 0, M_PI, steps), 0);
    }
}

TEST(each_body_that_escapes_is_counted_and_dynamic_shapes_stop_none) {
    puppets show = shelf();
    puppets_add(&show, CLAB_BODY_DYNAMIC, 20, 0, clab_box(10, 1));
    for (int i = 0; i < 20; i++)
        puppets_add(&show, CLAB_BODY_DYNAMIC, i + 0.5, 1, clab_circle(0.1));
    puppets_start(&show, 1);
    for (size_t i = 2; i < show.bodies.count; i++)
        show.bodies.y[i] = -1;
    puppets_step(&show);
    assert_int_equal(puppets_finish(&show).escaped, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_body_escapes_once_by_going_through_a_shelf_and_not_by_going_round_or_dipping_in),
        cmocka_unit_test(a_circle_is_passed_through_but_not_by_a_graze),
        cmocka_unit_test(shapes_of_different_bodies_that_abut_are_one_solid),
        cmocka_unit_test(a_turning_drum_is_left_through_its_walls_and_through_their_joints),
        cmocka_unit_test(random_walks_at_a_joint_escape_exactly_if_they_get_outside),
        cmocka_unit_test(a_kinematic_shape_that_sweeps_over_a_resting_body_counts),
        cmocka_unit_test(each_body_that_escapes_is_counted_and_dynamic_shapes_stop_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
