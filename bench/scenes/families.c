/* Families of small random scenes that stand. One scene shows whether a solver holds that scene; a
 * few hundred draws show how often it holds a kind. Every body rests with its centre well inside
 * its support, so no draw needs friction to stand.
 *
 * The draw alone fixes a scene, whatever the run's seed. Each random number has a statement of its
 * own, because C does not fix the order of arguments. */
#include "common/memory.h"
#include "scenes/builtin.h"

static const double GROUND_WIDTH = 200;

/* A structure being built from the ground up. Lengths are in units of `size`. */
typedef struct site {
    scene_builder *builder;
    clab_random random;
    double size; /* m */
    double friction;
    double load_density; /* of what lies on top, where all else has 1 */
    double level;        /* the height built so far */
} site;

static double between(site *self, double low, double high) {
    return clab_random_uniform(&self->random, low, high);
}

static int count_between(site *self, int least, int most) {
    return least + (int)clab_random_below(&self->random, (uint32_t)(most - least + 1));
}

#define ONE_OF(self, choices) (choices)[clab_random_below(&(self)->random, CLAB_COUNT_OF(choices))]

static site open_site(scene_builder *builder, double draw) {
    static const double sizes[] = {0.3, 0.5, 1, 2};
    static const double frictions[] = {0.2, 0.6, 0.9};
    static const double load_densities[] = {1, 5, 20, 50, 100};
    site self = {.builder = builder, .random = {(uint64_t)draw}};
    self.size = ONE_OF(&self, sizes);
    self.friction = ONE_OF(&self, frictions);
    self.load_density = ONE_OF(&self, load_densities);
    builder_add_ground(builder, GROUND_WIDTH);
    return self;
}

/* A box that stands on the present level. */
static void lay(const site *self, double x, double width, double height, double density) {
    const clab_shape_def box =
        with_density(clab_box(self->size * width, self->size * height), density);
    builder_add_dynamic(self->builder, self->size * x, self->size * (self->level + height / 2),
                        with_friction(box, self->friction));
}

static void lay_crate(site *self, double x, double height, double density) {
    const double width = between(self, 0.9, 1.5);
    const double offset = between(self, -0.03, 0.03);
    lay(self, x + offset, width, height, density);
}

#define DRAW_PARAMETER SIZE_PARAMETER("draw", 1, 1, "number of the random draw")

enum { MOST_CRATES = 14 };

static void build_column(scene_builder *builder, const double *values) {
    site self = open_site(builder, values[0]);
    for (int left = count_between(&self, 3, MOST_CRATES); left > 0; left--) {
        const double height = between(&self, 0.5, 1);
        lay_crate(&self, 0, height, left == 1 ? self.load_density : 1);
        self.level += height;
    }
}

const builtin_scene column_scene = {
    .name = "column",
    .summary = "a random column of 3 to 14 uneven crates, the top one up to 100 times as dense",
    .stands = true,
    .parameters = {DRAW_PARAMETER},
    .bodies = {.constant = 1 + MOST_CRATES},
    .build = build_column,
};

enum { MOST_COURSES = 16, LONGEST_WALL = 3 /* bricks */ };

/* Bricks are about 1 long. A staggered course begins and ends with half of one. */
static void lay_course(site *self, int length, bool staggered, double density) {
    const double joint = 0.02;
    const double height = between(self, 0.35, 0.65);
    const int bricks = length + staggered;
    double start = 0;
    for (int i = 1; i <= bricks; i++) {
        const double end = i == bricks ? length : i - 0.5 * staggered + between(self, -0.15, 0.15);
        lay(self, (start + end - length) / 2, end - start - joint, height, density);
        start = end;
    }
    self->level += height;
}

static void build_wall(scene_builder *builder, const double *values) {
    site self = open_site(builder, values[0]);
    const int length = count_between(&self, 2, LONGEST_WALL);
    for (int left = count_between(&self, 4, MOST_COURSES); left > 0; left--)
        lay_course(&self, length, left % 2 == 0, left == 1 ? self.load_density : 1);
}

const builtin_scene wall_scene = {
    .name = "wall",
    .summary = "a random wall of uneven bricks in a bond, the top course up to 100 times as dense",
    .stands = true,
    .parameters = {DRAW_PARAMETER},
    .bodies = {.constant = 1 + MOST_COURSES * (LONGEST_WALL + 0.5)},
    .build = build_wall,
};

enum { MOST_SPANS = 3, TALLEST_PIER = 8 /* crates */ };

/* Neighbouring lintels meet over the middle of a pier, and the outer ones reach across theirs. */
static void lay_lintels(site *self, int spans, double span) {
    const double joint = 0.04, overhang = 0.5;
    const double thickness = between(self, 0.2, 0.5);
    for (int i = 0; i < spans; i++) {
        const double start = i * span - (i == 0 ? overhang : 0);
        const double end = (i + 1) * span + (i == spans - 1 ? overhang : 0);
        lay(self, (start + end) / 2, end - start - joint, thickness, 1);
    }
    self->level += thickness;
}

static void build_lintel(scene_builder *builder, const double *values) {
    site self = open_site(builder, values[0]);
    const int spans = count_between(&self, 1, MOST_SPANS);
    const double span = between(&self, 2.5, 5);
    for (int left = count_between(&self, 2, TALLEST_PIER); left > 0; left--) {
        const double height = between(&self, 0.5, 1);
        for (int pier = 0; pier <= spans; pier++)
            lay_crate(&self, pier * span, height, 1);
        self.level += height;
    }
    lay_lintels(&self, spans, span);
    for (int i = 0; i < spans; i++) {
        const double place = i + between(&self, 0.35, 0.65);
        const double height = between(&self, 0.5, 1);
        lay_crate(&self, place * span, height, self.load_density);
    }
}

const builtin_scene lintel_scene = {
    .name = "lintel",
    .summary = "random piers of crates, bridged by lintels that each bear a load",
    .stands = true,
    .parameters = {DRAW_PARAMETER},
    .bodies = {.constant = 1 + (MOST_SPANS + 1) * TALLEST_PIER + 2 * MOST_SPANS},
    .build = build_lintel,
};

enum { MOST_STOREYS = 5, MOST_PROPS = 4 };

/* A row of small blocks, and a large one on them. The row is narrower than any large block. */
static void lay_storey(site *self) {
    const int props = count_between(self, 2, MOST_PROPS);
    const double side = between(self, 0.2, 0.5);
    const double reach = between(self, 0.85, 1);
    for (int i = 0; i < props; i++)
        lay(self, reach * (2.0 * i / (props - 1) - 1), side, side, 1);
    self->level += side;
    const double width = between(self, 2.7, 4);
    const double height = between(self, 0.3, 2.5);
    lay(self, between(self, -0.1, 0.1), width, height, 1);
    self->level += height;
}

static void build_mixed(scene_builder *builder, const double *values) {
    site self = open_site(builder, values[0]);
    for (int left = count_between(&self, 1, MOST_STOREYS); left > 0; left--)
        lay_storey(&self);
}

const builtin_scene mixed_scene = {
    .name = "mixed",
    .summary = "a random tower of large blocks on rows of small ones, all of one density",
    .stands = true,
    .parameters = {DRAW_PARAMETER},
    .bodies = {.constant = 1 + MOST_STOREYS * (MOST_PROPS + 1)},
    .build = build_mixed,
};
