#include "random_scene.h"

#include "common/random.h"
#include "common/vec2.h"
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

/* A segment or a chain has no mass, so it is never the first shape of a dynamic body. */
static clab_shape_def make_round(clab_random *random, clab_shape_def shape, clab_body_type type,
                                 bool first, clab_vec2 *vertices) {
    enum { CHAIN_POINTS = 5 };
    const double radius = clab_random_uniform(random, 0.02, 0.3);
    const uint32_t kind = clab_random_below(random, type != CLAB_BODY_DYNAMIC ? 4 : first ? 2 : 3);
    if (kind == 0)
        return shape.kind == CLAB_SHAPE_CIRCLE ? shape : clab_rounded(shape, radius);
    for (int i = 0; i < CHAIN_POINTS; i++)
        vertices[i] = (clab_vec2){0.5 - i, one_in(random, 2) ? 0 : draw_vector(random, 0.5).y};
    clab_shape_def made = kind == 1   ? clab_capsule(vertices, radius)
                          : kind == 2 ? clab_segment(vertices)
                                      : clab_chain(vertices, CHAIN_POINTS);
    made.friction = shape.friction;
    made.restitution = shape.restitution;
    return made;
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
        if (kind.round && !one_in(random, 4))
            shapes[i] = make_round(random, shapes[i], body.type, i == 0, vertices[i]);
        if (i > 0) {
            shapes[i].offset = draw_vector(random, 0.5);
            shapes[i].angle = clab_random_uniform(random, -M_PI, M_PI);
        }
    }
    assert_ok(clab_scene_add_body(scene, &body, shapes, count, &error));
}

/* Isolated bodies are not damped, so that they keep their momentum. */
static void add_traits(clab_scene *scene, clab_random *random, scene_kind kind) {
    for (size_t i = 0; i < clab_scene_body_count(scene); i++) {
        clab_body_traits traits = CLAB_BODY_TRAITS_DEFAULTS;
        traits.linear_damping = kind.isolated ? 0 : fmax(clab_random_uniform(random, -5, 5), 0);
        traits.angular_damping = fmax(clab_random_uniform(random, -5, 5), 0);
        traits.gravity_scale = fmin(clab_random_uniform(random, -1, 4), 1);
        traits.fixed_rotation = clab_scene_body(scene, i)->angular_velocity == 0;
        assert_ok(clab_scene_set_traits(scene, i, &traits, &error));
    }
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        clab_filter filter = {.group = (int32_t)clab_random_below(random, 3) - 1};
        filter.category = (uint64_t)1 << 21 * clab_random_below(random, 4);
        filter.mask = ~((uint64_t)1 << 21 * clab_random_below(random, 4));
        if (one_in(random, 2))
            assert_ok(clab_scene_set_filter(scene, i, filter, &error));
    }
}

static clab_vec2 anchor_on(const clab_body *body, clab_vec2 point) {
    const clab_pose pose = {body->center, cos(body->angle), sin(body->angle)};
    return pose_unrotate(&pose, vec2_sub(point, body->center));
}

/* Limits hold the start, which is at times on one or both of them. */
static void draw_drives(clab_random *random, clab_joint *joint) {
    if (one_in(random, 3)) {
        joint->hertz = 4 * draw_factor(random, 100);
        joint->damping = fmax(0, clab_random_uniform(random, -0.5, 1.5));
    }
    if (joint->type == CLAB_JOINT_WELD)
        return;
    joint->limited = one_in(random, 2);
    joint->lower = fmax(joint->length - fmax(0, clab_random_uniform(random, -0.1, 0.3)),
                        joint->type == CLAB_JOINT_DISTANCE ? 0 : -INFINITY);
    joint->upper = joint->length + fmax(0, clab_random_uniform(random, -0.1, 0.3));
    joint->motor_speed = one_in(random, 2) ? 0 : clab_random_uniform(random, -3, 3);
    joint->motor_max = one_in(random, 3) ? 5 * draw_factor(random, 100) : 0;
}

/* It holds at the start, though the velocities take no heed of it. */
static clab_joint draw_joint(clab_random *random, const clab_body *a, const clab_body *b) {
    clab_joint joint = CLAB_JOINT_DEFAULTS;
    joint.type = (clab_joint_type)clab_random_below(random, CLAB_JOINT_DISTANCE + 1);
    const bool spans = joint.type == CLAB_JOINT_DISTANCE;
    const clab_vec2 first = vec2_add(a->center, draw_vector(random, one_in(random, 4) ? 0 : 0.5));
    const clab_vec2 second = spans ? vec2_add(b->center, draw_vector(random, 0.5)) : first;
    joint.anchor_a = anchor_on(a, first);
    joint.anchor_b = anchor_on(b, second);
    joint.length = vec2_length(vec2_sub(second, first));
    joint.reference_angle = b->angle - a->angle;
    joint.axis = draw_vector(random, 1);
    joint.collide = one_in(random, 4);
    draw_drives(random, &joint);
    return joint;
}

static double distance_between(const clab_scene *scene, size_t a, size_t b) {
    return vec2_length(
        vec2_sub(clab_scene_body(scene, a)->center, clab_scene_body(scene, b)->center));
}

/* The nearest of some other bodies, or `a` itself if all draws hit it. */
static size_t draw_neighbour(const clab_scene *scene, clab_random *random, size_t a) {
    const uint32_t count = (uint32_t)clab_scene_body_count(scene);
    size_t best = a;
    for (uint32_t tries = 0; tries < count / 2; tries++) {
        const size_t b = clab_random_below(random, count);
        if (b != a &&
            (best == a || distance_between(scene, a, b) < distance_between(scene, a, best)))
            best = b;
    }
    return best;
}

static void add_joints(clab_scene *scene, clab_random *random) {
    for (size_t a = 0; a < clab_scene_body_count(scene); a++) {
        const size_t b = draw_neighbour(scene, random, a);
        const clab_body *first = clab_scene_body(scene, a), *second = clab_scene_body(scene, b);
        if (a == b || (first->type != CLAB_BODY_DYNAMIC && second->type != CLAB_BODY_DYNAMIC))
            continue;
        clab_joint joint = draw_joint(random, first, second);
        joint.body_a = (int32_t)a;
        joint.body_b = (int32_t)b;
        assert_ok(clab_scene_add_joint(scene, &joint, &error));
    }
}

clab_scene *random_scene(scene_kind kind, uint64_t seed) {
    clab_random random = {clab_hash_word(0, seed)};
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    assert_ok(clab_scene_set_gravity(scene, draw_vector(&random, kind.isolated ? 0 : 10), &error));
    const int left_out = (int)clab_random_below(&random, (uint32_t)kind.most_bodies / 2);
    for (int i = left_out; i < kind.most_bodies; i++)
        add_body(scene, &random, kind);
    if (kind.round)
        add_traits(scene, &random, kind);
    if (kind.joined)
        add_joints(scene, &random);
    return scene;
}
