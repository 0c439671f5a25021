#include "micro/shape_pairs.h"

#include "common/memory.h"
#include "common/text.h"
#include "scenes/builder.h"

#include <math.h>

/* Every core is regular. */
typedef struct figure {
    clab_shape_kind kind;
    int corners;
    double rounding; /* m */
} figure;

static const figure CIRCLE = {CLAB_SHAPE_CIRCLE, 0, 0};
static const figure BOX = {CLAB_SHAPE_BOX, 4, 0};
static const figure POLYGON = {CLAB_SHAPE_POLYGON, 8, 0};
static const figure ROUNDED = {CLAB_SHAPE_BOX, 4, 0.1};
static const figure CAPSULE = {CLAB_SHAPE_SEGMENT, 2, 0.25};
static const figure SEGMENT = {CLAB_SHAPE_SEGMENT, 2, 0};
static const figure CHAIN = {CLAB_SHAPE_CHAIN, 2, 0};

enum { COLUMNS = 64 };

/* m. No shape's box reaches another pair's. */
static const double RADIUS = 0.5;
static const double PITCH = 4;

/* m. The depths that a resting pile has. */
static const double LEAST_DEPTH = -0.003;
static const double GREATEST_DEPTH = 0.009;

/* Shape a has the wider face, so that b's nearest corner always lies over it. */
static const struct pair_kind {
    const char *name;
    const figure *a, *b;
} kinds[] = {
    {"circle-circle", &CIRCLE, &CIRCLE},
    {"box-circle", &BOX, &CIRCLE},
    {"polygon-circle", &POLYGON, &CIRCLE},
    {"box-box", &BOX, &BOX},
    {"box-polygon", &BOX, &POLYGON},
    {"polygon-polygon", &POLYGON, &POLYGON},
    {"capsule-circle", &CAPSULE, &CIRCLE},
    {"capsule-capsule", &CAPSULE, &CAPSULE},
    {"capsule-rounded", &CAPSULE, &ROUNDED},
    {"rounded-rounded", &ROUNDED, &ROUNDED},
    {"rounded-polygon", &ROUNDED, &POLYGON},
    {"segment-box", &SEGMENT, &BOX},
    {"chain-box", &CHAIN, &BOX},
};

const char *shape_pairs_name(size_t index) {
    return index < CLAB_COUNT_OF(kinds) ? kinds[index].name : NULL;
}

static const char *name_at(const void *list, size_t index) {
    (void)list;
    return shape_pairs_name(index);
}

/* From the normal of a face to its corner. */
static double corner_angle(const figure *shape) {
    return shape->corners == 0 ? 0 : M_PI / shape->corners;
}

/* A face of the core looks along x. */
static clab_shape_def core_of(const figure *shape, clab_vec2 vertices[CLAB_MAX_VERTICES]) {
    const double half = corner_angle(shape);
    for (int i = 0; i < shape->corners; i++)
        vertices[i] =
            (clab_vec2){RADIUS * cos((2 * i + 1) * half), RADIUS * sin((2 * i + 1) * half)};
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return clab_circle(RADIUS);
    if (shape->kind == CLAB_SHAPE_BOX)
        return clab_box(2 * RADIUS * sin(half), 2 * RADIUS * sin(half));
    if (shape->kind == CLAB_SHAPE_POLYGON)
        return clab_polygon(vertices, (size_t)shape->corners);
    vertices[2] = vertices[0]; /* upwards, so that a link's front is that face */
    return shape->kind == CLAB_SHAPE_CHAIN ? clab_chain(vertices + 1, 2)
                                           : clab_segment(vertices + 1);
}

/* One of the shape's faces looks along `angle`. Which one is left to chance, if it has mass. */
static void add_shape(scene_builder *builder, const figure *shape, clab_vec2 position,
                      double angle) {
    clab_vec2 vertices[CLAB_MAX_VERTICES];
    const clab_shape_def core = core_of(shape, vertices);
    clab_body_def body = {.position = position, .angle = angle};
    if (shape == &SEGMENT || shape == &CHAIN)
        body.type = CLAB_BODY_STATIC;
    else
        body.angle +=
            2 * corner_angle(shape) * clab_random_below(&builder->random, (uint32_t)shape->corners);
    builder_add(builder, body, shape->rounding > 0 ? clab_rounded(core, shape->rounding) : core);
}

/* Cubing the draw lays many pairs nearly face to face, so that they touch in two points. */
static void add_pair(scene_builder *builder, const struct pair_kind *kind, clab_vec2 place) {
    const double direction = clab_random_uniform(&builder->random, -M_PI, M_PI);
    const double depth = clab_random_uniform(&builder->random, LEAST_DEPTH, GREATEST_DEPTH);
    const double tilt =
        corner_angle(kind->b) * pow(clab_random_uniform(&builder->random, -1, 1), 3);
    const double distance =
        RADIUS * (cos(corner_angle(kind->a)) + cos(corner_angle(kind->b) - fabs(tilt))) +
        kind->a->rounding + kind->b->rounding - depth;
    add_shape(builder, kind->a, place, direction);
    add_shape(builder, kind->b,
              (clab_vec2){place.x + distance * cos(direction), place.y + distance * sin(direction)},
              direction + tilt);
}

clab_status shape_pairs_open(const char *name, uint64_t seed, scenario *opened, clab_error *error) {
    size_t kind = 0;
    *opened = (scenario){0};
    CLAB_TRY(clab_find_name("pair of shapes", name, name_at, NULL, &kind, error));
    scene_builder builder = builder_start(opened, 0, seed, error);
    for (int row = 0; row < SHAPE_PAIR_COUNT / COLUMNS; row++)
        for (int column = 0; column < COLUMNS; column++)
            add_pair(&builder, &kinds[kind], (clab_vec2){PITCH * column, PITCH * row});
    return builder.status;
}
