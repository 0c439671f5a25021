/* Scenes whose contacts keep beginning and ending. */
#include "common/memory.h"
#include "scenes/builtin.h"

#include <math.h>

/* The grains are part of the scene, so the run's seed does not change them. */
static const uint64_t PILE_SEED = 1;

/* Each draw has a statement of its own, because C does not fix the order of arguments. */
static void add_grain(scene_builder *builder, clab_random *random, clab_vec2 place, bool is_disc) {
    place.x += clab_random_uniform(random, -0.04, 0.04);
    if (is_disc) {
        const double radius = clab_random_uniform(random, 0.15, 0.25);
        builder_add_dynamic(builder, place.x, place.y, clab_circle(radius));
        return;
    }
    const double width = clab_random_uniform(random, 0.25, 0.35);
    const double height = clab_random_uniform(random, 0.25, 0.35);
    const double angle = clab_random_uniform(random, 0, 1.5);
    builder_add(builder, (clab_body_def){.position = place, .angle = angle},
                clab_box(width, height));
}

static void build_pile(scene_builder *builder, const double *values) {
    const int grains = (int)values[0];
    const int columns = (int)round(sqrt(2.0 * grains));
    const double pitch = 0.6;
    const double width = pitch * columns;
    builder_add_ground(builder, width + 6);
    for (int side = -1; side <= 1; side += 2)
        builder_add_static(builder, side * (width / 2 + 1.5), width, clab_box(2, 2 * width));

    clab_random random = {PILE_SEED};
    for (int i = 0; i < grains; i++) {
        const int row = i / columns;
        const clab_vec2 place = {pitch * (i % columns) - width / 2 + pitch / 2, pitch * row + 0.5};
        add_grain(builder, &random, place, i % 2);
    }
}

const builtin_scene pile_scene = {
    .name = "pile",
    .summary = "boxes and discs of mixed sizes fall into a bin and settle",
    .parameters = {SIZE_PARAMETER("grains", 10000, 1, "falling bodies")},
    .bodies = {.linear = 1, .constant = 3},
    .build = build_pile,
};

static clab_shape_def drum_wall(double width, double height, double x, double y) {
    clab_shape_def wall = clab_box(width, height);
    wall.offset = (clab_vec2){x, y};
    return wall;
}

static void build_tumbler(scene_builder *builder, const double *values) {
    const clab_shape_def walls[] = {drum_wall(1, 20, 10, 0), drum_wall(1, 20, -10, 0),
                                    drum_wall(20, 1, 0, 10), drum_wall(20, 1, 0, -10)};
    const clab_body_def drum = {
        .type = CLAB_BODY_KINEMATIC, .position = {0, 10}, .angular_velocity = to_radians(25)};
    builder_add_compound(builder, drum, walls, CLAB_COUNT_OF(walls));

    const int side = (int)values[0];
    for (int row = 0; row < side; row++)
        for (int i = 0; i < side; i++)
            builder_add_dynamic(builder, 0.4 * i - 0.2 * side, 10 + 0.4 * row - 0.2 * side,
                                clab_box(0.25, 0.25));
}

const builtin_scene tumbler_scene = {
    .name = "tumbler",
    .summary = "small boxes in a square drum that turns at 25 degrees a second",
    .parameters = {SIZE_PARAMETER("side", 45, 1, "boxes along each side of the grid; 46 fit")},
    .bodies = {.square = 1, .constant = 1},
    .build = build_tumbler,
};

enum { SMASH_SIDE, SMASH_SPEED };

static void build_smash(scene_builder *builder, const double *values) {
    const int side = (int)values[SMASH_SIDE];
    const double speed = values[SMASH_SPEED];
    const double brick = 0.5;
    const double height = brick * side;

    /* Debris leaves at up to twice the ball's speed; the ground holds it for ten seconds. */
    builder_add_ground(builder, 2 * (2 * speed * 10 + 2 * height));
    for (int row = 0; row < side; row++)
        for (int i = 0; i < side; i++)
            builder_add_dynamic(builder, brick * (i + 0.5), brick * (row + 0.5),
                                clab_box(brick, brick));

    const clab_shape_def ball = with_density(clab_circle(height / 6), 10);
    const clab_vec2 start = {-ball.radius - 1, height / 2};
    builder_add(builder, (clab_body_def){.position = start, .velocity = {speed, 0}}, ball);
}

const builtin_scene smash_scene = {
    .name = "smash",
    .summary = "a heavy ball flies into a square block of bricks",
    .parameters = {[SMASH_SIDE] = SIZE_PARAMETER("side", 30, 1, "bricks along each side"),
                   [SMASH_SPEED] = REAL_PARAMETER("speed", 20, 0, 1000, "of the ball, m/s")},
    .bodies = {.square = 1, .constant = 2},
    .build = build_smash,
};
