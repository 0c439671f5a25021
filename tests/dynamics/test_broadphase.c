/* A world's contacts against the narrowphase on all pairs, while bodies move and jump. */
#include "common/vec2.h"
#include "plug_ins.h"
#include "simulation.h"

#include <stdlib.h>

enum { BODIES = 600, MOST_SHAPES = 2 * BODIES, STEPS = 50 };
static const double REACH = 15; /* m, from the middle of the swarm to its side */

static clab_random generator;

static double draw(double bound) {
    return clab_random_uniform(&generator, -bound, bound);
}

static clab_vec2 draw_vector(double bound) {
    const double x = draw(bound);
    return (clab_vec2){x, draw(bound)};
}

/* From 1 cm to 10 m, and mostly small. `corners` has room for three. */
static clab_shape_def draw_shape(clab_vec2 *corners) {
    const double size = clab_random_below(&generator, 60) ? pow(10, draw(1) - 1) : 10;
    corners[0] = (clab_vec2){0, 0};
    corners[1] = (clab_vec2){size, 0};
    corners[2] = (clab_vec2){draw(size), size};
    const clab_shape_def shapes[] = {clab_circle(size / 2), clab_box(size, size),
                                     clab_box(2 * size, size / 10), clab_polygon(corners, 3)};
    clab_shape_def shape = shapes[clab_random_below(&generator, CLAB_COUNT_OF(shapes))];
    shape.offset = draw_vector(1);
    shape.angle = clab_random_below(&generator, 2) ? draw(3) : 0;
    return shape;
}

static void build_swarm(scene_builder *builder) {
    builder_add_ground(builder, 2e4);
    for (int i = 1; i < BODIES; i++) {
        clab_body_def body = {.type = i % 10 < 3 ? (clab_body_type)(i % 10) : CLAB_BODY_DYNAMIC};
        body.position = draw_vector(REACH);
        body.angle = draw(3);
        if (body.type != CLAB_BODY_STATIC && i % 4 != 0) {
            body.velocity = draw_vector(i % 7 ? 3 : 60);
            body.angular_velocity = draw(5);
        }
        clab_vec2 corners[2][3];
        clab_shape_def shapes[2];
        for (int k = 0; k < 2; k++)
            shapes[k] = draw_shape(corners[k]);
        builder_add_compound(builder, body, shapes, i % 6 ? 1 : 2);
    }
}

typedef struct placed {
    const clab_shape *shape;
    clab_pose pose;
    clab_vec2 center;
    bool dynamic;
} placed;

/* Measured from the ground, so that the reference keeps its digits far from the origin. */
static placed place(const simulation *run, size_t index) {
    const clab_bodies *b = run->bodies;
    const clab_shape *shape = clab_scene_shape(run->opened.scene, index);
    const int32_t i = shape->body;
    const clab_pose pose = {
        {b->x[i] - b->x[0], b->y[i] - b->y[0]}, cos(b->angle[i]), sin(b->angle[i])};
    return (placed){shape, pose, pose_transform(&pose, shape->center), b->inverse_mass[i] > 0};
}

static bool touch(const placed *a, const placed *b, double margin) {
    const double reach = a->shape->radius + b->shape->radius + 2 * fabs(margin);
    if (fabs(a->center.x - b->center.x) > reach || fabs(a->center.y - b->center.y) > reach ||
        a->shape->body == b->shape->body || !(a->dynamic || b->dynamic))
        return false;
    const clab_shape_pair pair = {a->shape, b->shape, a->pose, b->pose};
    clab_manifold manifold;
    clab_narrowphase_sat.collide(&pair, 1, fmax(margin, 0), &manifold);
    bool found = false;
    for (int k = 0; k < manifold.point_count; k++)
        found |= manifold.points[k].depth >= -margin;
    return found;
}

/* Pairs within `doubt` of the margin may go either way. Returns the number of contacts. */
static size_t assert_contacts_are_all_pairs(const simulation *run, double margin, double doubt) {
    static placed shapes[MOST_SHAPES];
    static bool found[MOST_SHAPES][MOST_SHAPES];
    const size_t count = clab_scene_shape_count(run->opened.scene);
    for (size_t i = 0; i < count; i++)
        shapes[i] = place(run, i);
    memset(found, 0, sizeof found);
    const clab_contacts *contacts = contacts_of(run);
    for (size_t i = 0; i < contacts->count; i++) {
        const int32_t a = contacts->shape_a[i];
        const int32_t b = contacts->shape_b[i];
        assert_false(found[a][b]);
        found[a][b] = found[b][a] = true;
        assert_true(touch(&shapes[a], &shapes[b], margin + doubt));
    }
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            if (!found[a][b] && touch(&shapes[a], &shapes[b], margin - doubt))
                fail_msg("shapes %zu and %zu touch, and have no contact", a, b);
    return contacts->count;
}

static void assert_colors_share_no_body(const simulation *run) {
    const clab_contacts *c = contacts_of(run);
    size_t last_color[BODIES] = {0};
    assert_int_equal(c->first_of_color[c->color_count], c->count);
    for (size_t color = 1; color <= c->color_count; color++) {
        for (int32_t i = 2 * c->first_of_color[color - 1]; i < 2 * c->first_of_color[color]; i++) {
            const int32_t body = (i % 2 ? c->body_a : c->body_b)[i / 2];
            assert_true(last_color[body] != color || run->bodies->inverse_mass[body] == 0);
            last_color[body] = color;
        }
    }
}

/* A few bodies of any type jump about. Now and then a third of them leave for 50 km away. */
static void teleport(const clab_bodies *b, int step) {
    for (size_t i = 1; i < b->count; i++) {
        const bool leaves = step % 20 == 10 && i % 3 == 0;
        if (!leaves && clab_random_below(&generator, 100) > 0)
            continue;
        b->x[i] = b->x[0] + draw(REACH) + (leaves ? 5e4 : 0);
        b->y[i] = b->y[0] + draw(REACH);
    }
}

static void assert_swarm_is_tracked(setup wanted, double margin) {
    const double doubt = wanted.precision == CLAB_F32 ? 2e-3 : 1e-8;
    generator = (clab_random){wanted.seed};
    wanted.build = build_swarm;
    wanted.plug_in = &drifting_solver;
    simulation run = start(wanted);
    for (int step = 0; step < STEPS; step++) {
        assert_ok(clab_world_collide(run.world, &error));
        assert_true(assert_contacts_are_all_pairs(&run, margin, doubt) > 50);
        assert_colors_share_no_body(&run);
        advance(&run, 1 + step % 3);
        if (step % 2 == 0)
            teleport(run.bodies, step);
        if (step % 16 == 15) {
            const snapshot saved = save(&run);
            restore(&run, saved);
            free(saved.bytes);
        }
    }
    finish(&run);
}

TEST(every_touching_pair_is_found_once) {
    assert_swarm_is_tracked((setup){.seed = 1, .precision = CLAB_F64}, 0);
    assert_swarm_is_tracked((setup){.seed = 2, .threads = 2}, 0);
}

TEST(so_is_every_pair_within_a_margin) {
    assert_swarm_is_tracked(
        (setup){.seed = 3, .solver = "drifting:margin=0.3", .precision = CLAB_F64, .threads = 3},
        0.3);
}

TEST(so_is_every_pair_far_from_the_origin) {
    assert_swarm_is_tracked((setup){.seed = 4, .shift = 1e7}, 0);
    assert_swarm_is_tracked((setup){.seed = 5, .shift = -1e5, .precision = CLAB_F64}, 0);
}

/* si moves bodies before it looks, so a step's contacts are those of the poses that it leaves. */
TEST(so_is_every_pair_of_a_settling_pile) {
    simulation run = start((setup){.scene = "pile:200", .precision = CLAB_F64});
    size_t contacts = 0;
    for (int step = 0; step < 150; step++) {
        advance(&run, 1);
        contacts = assert_contacts_are_all_pairs(&run, 0, 1e-8);
        assert_colors_share_no_body(&run);
    }
    assert_true(contacts > 200);
    finish(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_touching_pair_is_found_once),
        cmocka_unit_test(so_is_every_pair_within_a_margin),
        cmocka_unit_test(so_is_every_pair_far_from_the_origin),
        cmocka_unit_test(so_is_every_pair_of_a_settling_pile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
