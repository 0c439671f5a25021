/* avbd against conservation laws and formulas, and its graph of bodies against brute force. */
#include "dynamics/host.h"
#include "dynamics/simulation.h"
#include "dynamics/world_internal.h"
#include "shared/body_graph.h"

static void add_box(scene_builder *builder, clab_body_def body, double mass, double friction) {
    clab_shape_def box = with_friction(clab_box(1, 1), friction);
    box.density = mass;
    builder_add(builder, body, box);
}

static double farthest_move(const char *scene) {
    return drift_after((setup){.scene = scene, .solver = "avbd", .nudged = true}, 300);
}

TEST(stacks_stand_at_the_defaults) {
    assert_between(farthest_move("pyramid:20"), 0, 0.02);
    assert_between(farthest_move("stack:10"), 0, 0.02);
    assert_between(farthest_move("mass-ratio:1000"), 0, 0.01);
}

TEST(a_pile_comes_to_rest_without_deep_overlap) {
    simulation run = start((setup){.scene = "pile:100", .solver = "avbd"});
    advance(&run, 600);
    for (size_t i = 0; i < run.bodies->count; i++)
        assert_between(hypot(run.bodies->vx[i], run.bodies->vy[i]), 0, 0.05);
    const clab_contacts *contacts = contacts_of(&run);
    assert_true(contacts->count > 100);
    for (size_t p = 0; p < contacts->point_count; p++)
        assert_between(contacts->depth[p], -1, 0.003);
    finish(&run);
}

static void add_heap(scene_builder *builder, double unit) {
    builder_add_ground(builder, 40);
    for (int i = 0; i < 8; i++)
        add_box(builder, (clab_body_def){.position = {0.3 * (i % 3), 0.7 + 1.3 * i}, .angle = i},
                unit * (1 + i), 0.5);
}

/* Powers of two change no rounding. */
static void build_light_heap(scene_builder *builder) {
    add_heap(builder, 0x1p-12);
}

static void build_heavy_heap(scene_builder *builder) {
    add_heap(builder, 0x1p20);
}

TEST(the_unit_of_mass_changes_nothing) {
    simulation light = start((setup){.build = build_light_heap, .solver = "avbd"});
    simulation heavy = start((setup){.build = build_heavy_heap, .solver = "avbd"});
    advance(&light, 120);
    advance(&heavy, 120);
    assert_true(contacts_of(&light)->count >= 4);
    for (size_t i = 0; i < light.bodies->count; i++) {
        assert_near(light.bodies->x[i], heavy.bodies->x[i], 1e-9);
        assert_near(light.bodies->angle[i], heavy.bodies->angle[i], 1e-9);
    }
    finish(&light);
    finish(&heavy);
}

static void build_crash(scene_builder *builder) {
    builder_set_gravity(builder, (clab_vec2){0, 0});
    add_box(builder, (clab_body_def){.position = {-2, 0.4}, .angle = 0.2, .velocity = {9, 1}}, 20,
            0.5);
    for (int i = 0; i < 5; i++)
        add_box(builder, (clab_body_def){.position = {i, 0.1 * i}}, 1 + i, 0.5);
}

static clab_velocity momentum_of(const clab_bodies *b) {
    clab_velocity sum = {{0, 0}, 0};
    for (size_t i = 0; i < b->count; i++) {
        if (b->inverse_mass[i] == 0)
            continue;
        sum.linear.x += b->vx[i] / b->inverse_mass[i];
        sum.linear.y += b->vy[i] / b->inverse_mass[i];
        sum.angular += b->omega[i] / b->inverse_inertia[i] +
                       (b->x[i] * b->vy[i] - b->y[i] * b->vx[i]) / b->inverse_mass[i];
    }
    return sum;
}

TEST(one_iteration_keeps_the_momentum_of_a_loose_island) {
    simulation run = start((setup){.build = build_crash, .solver = "avbd:iterations=1"});
    const clab_velocity before = momentum_of(run.bodies);
    advance(&run, 60);
    const clab_velocity after = momentum_of(run.bodies);
    assert_true(run.bodies->vx[0] < 8);
    assert_near(after.linear.x, before.linear.x, 1e-9);
    assert_near(after.linear.y, before.linear.y, 1e-9);
    assert_near(after.angular, before.angular, 1e-9);
    finish(&run);
}

static void build_crash_on_ice(scene_builder *builder) {
    builder_add_static(builder, 0, -1, with_friction(clab_box(200, 2), 0));
    add_box(builder, (clab_body_def){.position = {-1.1, 0.5}, .velocity = {4, 0}}, 1, 0);
    add_box(builder, (clab_body_def){.position = {0, 0.5}}, 1, 0);
}

static double momentum_after_crash_on_ice(const char *solver) {
    simulation run = start((setup){.build = build_crash_on_ice, .solver = solver});
    advance(&run, 20);
    const double momentum = momentum_of(run.bodies).linear.x;
    finish(&run);
    return momentum;
}

TEST(limited_growth_keeps_most_momentum_on_the_ground) {
    assert_near(momentum_after_crash_on_ice("avbd"), 4, 0.06);
    assert_between(momentum_after_crash_on_ice("avbd:max_growth=1e9"), 2, 3.5);
}

/* Each contact of a column bears the boxes above it, whatever the step. */
TEST(the_impulses_are_those_of_a_whole_step) {
    simulation run = start((setup){.scene = "stack:4", .solver = "avbd"});
    advance(&run, 300);
    assert_ok(clab_world_step(run.world, DT / 2, &error));
    const clab_contacts *c = contacts_of(&run);
    assert_int_equal(c->count, 4);
    for (size_t i = 0; i < c->count; i++) {
        const double *impulses = c->normal_impulse + c->first_point[i];
        const double weight = 10 * (4 - fmin(c->body_a[i], c->body_b[i])) * DT / 2;
        assert_near(impulses[0] + impulses[1], weight, 0.05 * weight);
    }
    finish(&run);
}

static void build_islands(scene_builder *builder) {
    builder_add_ground(builder, 40);
    builder_add_pyramid(builder, 5, (clab_vec2){-10, 0}, 1);
    builder_add_pyramid(builder, 3, (clab_vec2){0, 10}, 1);
    builder_add_pyramid(builder, 2, (clab_vec2){10, 10}, 1);
    builder_add_dynamic(builder, 15, 10, clab_circle(0.5));
}

static clab_body_graph graph_of(const simulation *run) {
    const clab_host *host = *(clab_host **)run->world->solver_state;
    clab_body_graph graph = {0};
    assert_ok(clab_body_graph_build(&graph, host, &host->system, &error));
    return graph;
}

TEST(touching_bodies_differ_in_colour_and_list_their_contacts_by_shapes) {
    simulation run = start((setup){.build = build_medley, .solver = "avbd"});
    advance(&run, 90);
    clab_body_graph graph = graph_of(&run);
    const clab_contacts *c = contacts_of(&run);
    const clab_pair *pairs = run.world->pairs.slots.pairs;
    assert_true(c->count > 5);
    for (int32_t body = 0; (size_t)body < run.bodies->count; body++) {
        int expected = 0;
        for (size_t i = 0; i < c->count && run.bodies->inverse_mass[body] > 0; i++)
            expected += c->body_a[i] == body || c->body_b[i] == body;
        assert_int_equal(clab_link_count(&graph, body), expected);
        const clab_link *links = graph.links + graph.first_link[body];
        for (int i = 0; i < expected; i++) {
            const clab_pair *pair = &pairs[links[i].slot];
            assert_int_equal(pair->body_a + pair->body_b, body + links[i].other);
            assert_true(i == 0 || clab_edge_key(&pairs[links[i - 1].slot]) < clab_edge_key(pair));
            if (run.bodies->inverse_mass[links[i].other] > 0)
                assert_int_not_equal(graph.colors[body], graph.colors[links[i].other]);
        }
    }
    clab_body_graph_destroy(&graph);
    finish(&run);
}

TEST(loose_islands_have_several_bodies_and_no_wall) {
    simulation run = start((setup){.build = build_islands, .solver = "avbd"});
    advance(&run, 1);
    clab_body_graph graph = graph_of(&run);
    assert_int_equal(graph.loose_count, 2);
    assert_int_equal(graph.first_loose[1], 6);
    assert_int_equal(graph.first_loose[2], 9);
    for (int i = 0; i < 9; i++)
        assert_between(graph.loose_bodies[i], i < 6 ? 16 : 22, i < 6 ? 21 : 24);
    clab_body_graph_destroy(&graph);
    finish(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_stand_at_the_defaults),
        cmocka_unit_test(a_pile_comes_to_rest_without_deep_overlap),
        cmocka_unit_test(the_unit_of_mass_changes_nothing),
        cmocka_unit_test(one_iteration_keeps_the_momentum_of_a_loose_island),
        cmocka_unit_test(limited_growth_keeps_most_momentum_on_the_ground),
        cmocka_unit_test(the_impulses_are_those_of_a_whole_step),
        cmocka_unit_test(touching_bodies_differ_in_colour_and_list_their_contacts_by_shapes),
        cmocka_unit_test(loose_islands_have_several_bodies_and_no_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
