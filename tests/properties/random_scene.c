#include "random_scene.h"

#include "common/random.h"
#include "testing.h"

enum { MOST_SHAPES = 3 };

static bool one_in(clab_random *random, uint32_t count) {
    return clab_random_below(random, count) == 0;
}

static double draw_factor(clab_random *random, double spread) {
    return pow(spread, clab_random_uniform(random, -0.5, 0.5));
}

static clab_vec2 draw_vector(clab_random *random, double most) {
    const double x = clab_random_uniform(random, -most, most);
    return (clab_vec2){x, clab_random_uniform(random, -most, most)};
}

/* Points in turn on an ellipse are convex. */
static clab_shape_def draw_polygon(clab_random *random, clab_vec2 size, clab_vec2 *vertices) {
    const size_t count = 3 + clab_random_below(random, CLAB_MAX_VERTICES - 2);
    for (size_t i = 0; i < count; i++) {
        const double turns = ((double)i + clab_random_uniform(random, 0, 0.7)) / (double)count;
        vertices[i] = (clab_vec2){size.x * cos(2 * M_PI * turns), size.y * sin(2 * M_PI * turns)};
    }
    return clab_polygon(vertices, count);
}

/* The ends of each range are where special cases hide, so they come often. */
static clab_shape_def draw_shape(clab_random *random, double spread, clab_vec2 *vertices) {
    const double width = draw_factor(random, spread);
    const double height = one_in(random, 2) ? width : draw_factor(random, spread);
    const uint32_t kind = clab_random_below(random, 3);
    clab_shape_def shape = kind == 0 ? clab_circle(width / 2) : clab_box(width, height);
    if (kind == 2)
        shape = draw_polygon(random, (clab_vec2){width / 2, height / 2}, vertices);
    shape.density = draw_factor(random, spread * spread);
    shape.friction = fmax(0, clab_random_uniform(random, -0.3, 1.5));
    shape.restitution = fmin(1, fmax(0, clab_random_uniform(random, -1, 1.2)));
    return shape;
}

/* Bodies on a grid have parallel faces, exact touches, and at times the very same centre. */
static clab_body_def draw_body(clab_random *random, scene_kind kind) {
    clab_body_def body = {.position = draw_vector(random, 0.5 * sqrt(kind.most_bodies))};
    if (one_in(random, 3))
        body.position = (clab_vec2){round(body.position.x), round(body.position.y)};
    else
        body.angle = clab_random_uniform(random, -M_PI, M_PI);
    if (!kind.isolated && one_in(random, 4))
        body.type = one_in(random, 2) ? CLAB_BODY_STATIC : CLAB_BODY_KINEMATIC;
    if (body.type != CLAB_BODY_STATIC && !one_in(random, 4)) {
        body.velocity = draw_vector(random, kind.speed);
        body.angular_velocity = clab_random_uniform(random, -kind.speed, kind.speed);
    }
    return body;
}

static void add_body(clab_scene *scene, clab_random *random, scene_kind kind) {
    const clab_body_def body = draw_body(random, kind);
    const size_t count = one_in(random, 4) ? 2 + clab_random_below(random, MOST_SHAPES - 1) : 1;
    clab_vec2 vertices[MOST_SHAPES][CLAB_MAX_VERTICES];
    clab_shape_def shapes[MOST_SHAPES];
    for (size_t i = 0; i < count; i++) {
        shapes[i] = draw_shape(random, kind.spread, vertices[i]);
        if (i > 0) {
            shapes[i].offset = draw_vector(random, 0.5);
            shapes[i].angle = clab_random_uniform(random, -M_PI, M_PI);
        }
    }
    assert_ok(clab_scene_add_body(scene, &body, shapes, count, &error));
}

clab_scene *random_scene(scene_kind kind, uint64_t seed) {
    clab_random random = {clab_hash_word(0, seed)};
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    assert_ok(clab_scene_set_gravity(scene, draw_vector(&random, kind.isolated ? 0 : 10), &error));
    const int left_out = (int)clab_random_below(&random, (uint32_t)kind.most_bodies / 2);
    for (int i = left_out; i < kind.most_bodies; i++)
        add_body(scene, &random, kind);
    return scene;
}
