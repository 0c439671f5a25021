#include "samples.h"

#include "testing.h"

#include "common/memory.h"
#include "common/random.h"
#include "common/rotation.h"
#include "common/vec2.h"

#include <float.h>

typedef struct sample {
    clab_random random;
    bool round;
    clab_body_def bodies[2];
    clab_shape_def shapes[2];
    clab_vec2 vertices[2][CLAB_MAX_VERTICES];
} sample;

static double uniform(sample *drawn, double low, double high) {
    return clab_random_uniform(&drawn->random, low, high);
}

static int below(sample *drawn, int bound) {
    return (int)clab_random_below(&drawn->random, (uint32_t)bound);
}

static double power_of_ten(sample *drawn, double low, double high) {
    return pow(10, uniform(drawn, low, high));
}

static clab_vec2 vector_within(sample *drawn, double reach) {
    const double x = uniform(drawn, -reach, reach);
    return (clab_vec2){x, uniform(drawn, -reach, reach)};
}

/* Zero, or of either sign and any size from rounding to 1%. */
static double nudge(sample *drawn) {
    const double sign = below(drawn, 3) - 1;
    return sign * power_of_ten(drawn, -16, -2);
}

/* Corners on an ellipse, each moved from its even place by up to `unevenness` of the spacing. */
static clab_shape_def draw_polygon(sample *drawn, int which, clab_vec2 half, double unevenness) {
    const int count = 3 + below(drawn, below(drawn, 4) ? 4 : CLAB_MAX_VERTICES - 2);
    for (int i = 0; i < count; i++) {
        const double angle = 2 * M_PI * (i + uniform(drawn, -unevenness, unevenness)) / count;
        drawn->vertices[which][i] = (clab_vec2){half.x * cos(angle), half.y * sin(angle)};
    }
    return clab_polygon(drawn->vertices[which], (size_t)count);
}

/* Along x, along y or slanting in its body. Only the first body may be a segment. */
static clab_shape_def draw_line(sample *drawn, int which, clab_vec2 half) {
    const int lie = below(drawn, 3);
    clab_vec2 *ends = drawn->vertices[which];
    ends[0] = (clab_vec2){lie == 1 ? 0 : -half.x, lie == 0 ? 0 : -half.y};
    ends[1] = vec2_scale(-1, ends[0]);
    if (which == 1 || below(drawn, 2))
        return clab_capsule(ends, 0.5 * half.y);
    drawn->bodies[0].type = CLAB_BODY_STATIC;
    return clab_segment(ends);
}

static void make_round(sample *drawn, int which, clab_vec2 half) {
    const int choice = below(drawn, 5);
    if (choice < 2)
        drawn->shapes[which] = draw_line(drawn, which, half);
    else if (choice < 4)
        drawn->shapes[which] = clab_rounded(drawn->shapes[which], 0.25 * half.y);
}

static void draw_shape(sample *drawn, int which, clab_vec2 half, double unevenness) {
    const int kind = below(drawn, 5);
    drawn->shapes[which] = kind == 0   ? clab_circle(half.x)
                           : kind <= 2 ? clab_box(2 * half.x, 2 * half.y)
                                       : draw_polygon(drawn, which, half, unevenness);
    if (drawn->round)
        make_round(drawn, which, half);
}

/* A body of about this size, at any angle and within its own length of the origin. */
static void draw_body(sample *drawn, int which, double length, double thickness) {
    const double half_length = length * uniform(drawn, 0.3, 1);
    draw_shape(drawn, which, (clab_vec2){half_length, thickness * uniform(drawn, 0.3, 1)}, 0.4);
    drawn->bodies[which].position = vector_within(drawn, length);
    drawn->bodies[which].angle = uniform(drawn, -M_PI, M_PI);
}

static void add_bodies(clab_scene *scene, const sample *drawn) {
    for (int i = 0; i < 2; i++)
        assert_ok(clab_scene_add_body(scene, &drawn->bodies[i], &drawn->shapes[i], 1, &error));
}

/* Moves the second body the shortest way to where it has this depth. */
static void move_to_depth(sample *drawn, double depth) {
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    add_bodies(scene, drawn);
    const clab_shape_pair pair = pair_in_scene(scene, 0);
    const reference_contact contact = reference_collide(&pair);
    clab_scene_destroy(scene);
    drawn->bodies[1].position =
        vec2_add(drawn->bodies[1].position, vec2_scale(contact.depth - depth, contact.normal));
}

static void draw_ordinary(sample *drawn) {
    draw_body(drawn, 0, 1, 1);
    draw_body(drawn, 1, 1, 1);
}

static void draw_touching(sample *drawn) {
    draw_ordinary(drawn);
    move_to_depth(drawn, nudge(drawn));
}

static void draw_contained(sample *drawn) {
    draw_body(drawn, 0, 3, 3);
    draw_body(drawn, 1, 0.2, 0.2);
    drawn->bodies[0].position = below(drawn, 3) ? (clab_vec2){0, 0} : drawn->bodies[1].position;
}

/* Regular shapes on a grid: shared centres, axes, corners and edges. */
static void draw_aligned(sample *drawn) {
    for (int i = 0; i < 2; i++) {
        const double half_width = 0.5 * (1 + below(drawn, 2));
        draw_shape(drawn, i, (clab_vec2){half_width, 0.5 * (1 + below(drawn, 2))}, 0);
        drawn->bodies[i].position.x = 0.5 * (below(drawn, 3) - 1);
        drawn->bodies[i].position.y = 0.5 * (below(drawn, 5) - 2);
        drawn->bodies[i].angle = below(drawn, 2) ? 0 : M_PI_4 * below(drawn, 8);
    }
}

/* What a stack at rest looks like. */
static void draw_nearly_aligned(sample *drawn) {
    draw_aligned(drawn);
    drawn->bodies[1].position.x += nudge(drawn);
    drawn->bodies[1].position.y += nudge(drawn);
    drawn->bodies[1].angle += nudge(drawn);
}

static void draw_thin(sample *drawn) {
    draw_body(drawn, 0, 1, power_of_ten(drawn, -6, -2));
    draw_body(drawn, 1, 1, power_of_ten(drawn, -6, 0));
    if (below(drawn, 2))
        move_to_depth(drawn, nudge(drawn));
}

static void draw_tiny(sample *drawn) {
    const double size = power_of_ten(drawn, -5, -2);
    draw_body(drawn, 0, size, size);
    draw_body(drawn, 1, size, size);
}

static void draw_far_off(sample *drawn) {
    draw_ordinary(drawn);
    const double shift = power_of_ten(drawn, 5, 7);
    drawn->bodies[0].position.y += shift;
    drawn->bodies[1].position.y += shift;
}

static void draw_unequal(sample *drawn) {
    const double size = power_of_ten(drawn, -3, 0);
    draw_body(drawn, 0, 100, power_of_ten(drawn, 0, 2));
    draw_body(drawn, 1, size, size);
    if (below(drawn, 2))
        drawn->bodies[1].angle = drawn->bodies[0].angle + nudge(drawn);
    move_to_depth(drawn, size * uniform(drawn, -0.1, 0.3));
}

/* A static body's shapes are not measured from their own centre, like those of a compound body. */
static void draw_off_centre(sample *drawn) {
    draw_ordinary(drawn);
    const int which = drawn->bodies[0].type == CLAB_BODY_STATIC ? 0 : below(drawn, 2);
    drawn->bodies[which].type = CLAB_BODY_STATIC;
    drawn->shapes[which].offset = vector_within(drawn, 5);
    move_to_depth(drawn, uniform(drawn, -0.1, 0.3));
}

static const struct {
    const char *name;
    void (*draw)(sample *drawn);
} FAMILIES[] = {
    {"ordinary", draw_ordinary},
    {"touching", draw_touching},
    {"contained", draw_contained},
    {"aligned", draw_aligned},
    {"nearly aligned", draw_nearly_aligned},
    {"thin", draw_thin},
    {"tiny", draw_tiny},
    {"far off", draw_far_off},
    {"unequal", draw_unequal},
    {"off centre", draw_off_centre},
};

const char *add_sample(clab_scene *scene, uint64_t seed, clab_vec2 place) {
    sample drawn = {.random = {clab_hash_word(0, seed)}, .round = seed >= FIRST_ROUND_SEED};
    const size_t family = seed % CLAB_COUNT_OF(FAMILIES);
    FAMILIES[family].draw(&drawn);
    for (int i = 0; i < 2; i++)
        drawn.bodies[i].position = vec2_add(place, drawn.bodies[i].position);
    add_bodies(scene, &drawn);
    return FAMILIES[family].name;
}

static clab_pose pose_of(const clab_body *body) {
    return clab_pose_at(body->center.x, body->center.y, body->angle);
}

clab_shape_pair pair_in_scene(const clab_scene *scene, size_t first) {
    return (clab_shape_pair){clab_scene_shape(scene, first), clab_scene_shape(scene, first + 1),
                             pose_of(clab_scene_body(scene, first)),
                             pose_of(clab_scene_body(scene, first + 1))};
}

double rounding_allowance(const clab_shape_pair *pair, double epsilon) {
    const double size = pair->a->radius + vec2_length(pair->a->center) + pair->b->radius +
                        vec2_length(pair->b->center);
    return 64 * epsilon * size + 4 * DBL_EPSILON * vec2_length(pair->pose_a.position);
}
