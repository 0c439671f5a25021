#include "micro/shape_pairs.h"

#include "common/memory.h"
#include "common/text.h"
#include "scenes/builder.h"

#include <math.h>

/* The corners of each shape. All are regular. */
enum { CIRCLE = 0, BOX = 4, POLYGON = 8 };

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
    int a, b;
} kinds[] = {
    {"circle-circle", CIRCLE, CIRCLE},   {"box-circle", BOX, CIRCLE},
    {"polygon-circle", POLYGON, CIRCLE}, {"box-box", BOX, BOX},
    {"box-polygon", BOX, POLYGON},       {"polygon-polygon", POLYGON, POLYGON},
};

const char *shape_pairs_name(size_t index) {
    return index < CLAB_COUNT_OF(kinds) ? kinds[index].name : NULL;
}

static const char *name_at(const void *list, size_t index) {
    (void)list;
    return shape_pairs_name(index);
}

/* From the normal of a face to its corner. */
static double corner_angle(int corners) {
    return corners == CIRCLE ? 0 : M_PI / corners;
}

/* One of the shape's faces looks along `angle`. Which one is left to chance. */
static void add_shape(scene_builder *builder, int corners, clab_vec2 position, double angle) {
    const double half = corner_angle(corners);
    const double side = 2 * RADIUS * sin(half);
    clab_vec2 vertices[POLYGON];
    for (int i = 0; i < corners; i++)
        vertices[i] =
            (clab_vec2){RADIUS * cos((2 * i + 1) * half), RADIUS * sin((2 * i + 1) * half)};
    const clab_shape_def shape = corners == CIRCLE ? clab_circle(RADIUS)
                                 : corners == BOX  ? clab_box(side, side)
                                                   : clab_polygon(vertices, (size_t)corners);
    angle += 2 * half * clab_random_below(&builder->random, (uint32_t)corners);
    builder_add(builder, (clab_body_def){.position = position, .angle = angle}, shape);
}

/* Cubing the draw lays many pairs nearly face to face, so that they touch in two points. */
static void add_pair(scene_builder *builder, const struct pair_kind *kind, clab_vec2 place) {
    const double direction = clab_random_uniform(&builder->random, -M_PI, M_PI);
    const double depth = clab_random_uniform(&builder->random, LEAST_DEPTH, GREATEST_DEPTH);
    const double tilt =
        corner_angle(kind->b) * pow(clab_random_uniform(&builder->random, -1, 1), 3);
    const double distance =
        RADIUS * (cos(corner_angle(kind->a)) + cos(corner_angle(kind->b) - fabs(tilt))) - depth;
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
