/* Scenes in which joints, with their limits, motors and springs, work among contacts. */
#include "common/memory.h"
#include "common/rotation.h"
#include "common/vec2.h"
#include "scenes/builtin.h"

/* The figures' places are part of the scene, so the run's seed does not change them. */
static const uint64_t RAGDOLL_SEED = 1;

static const double HINGE_FRICTION = 2; /* N m */

enum { NO_PARENT = -1 };

/* A bone hinges on its parent at its first end. */
static const struct bone {
    int parent;
    clab_vec2 ends[2];
    double radius, lower, upper;
} BONES[] = {
    {NO_PARENT, {{0, 0.95}, {0, 1.1}}, 0.1, 0, 0},         /* hip */
    {0, {{0, 1.1}, {0, 1.4}}, 0.1, -0.6, 0.2},             /* torso */
    {1, {{0, 1.5}, {0, 1.62}}, 0.08, -0.7, 0.4},           /* head */
    {0, {{0, 0.9}, {-0.04, 0.5}}, 0.06, -0.3, 1.3},        /* thigh */
    {3, {{-0.04, 0.5}, {-0.04, 0.08}}, 0.05, -1.6, 0.05},  /* shin */
    {1, {{0, 1.35}, {-0.08, 1.08}}, 0.04, -0.6, 2.4},      /* upper arm */
    {5, {{-0.08, 1.08}, {-0.12, 0.82}}, 0.04, -0.05, 1.9}, /* forearm */
    {0, {{0, 0.9}, {0.04, 0.5}}, 0.06, -0.3, 1.3},         /* and the other side */
    {7, {{0.04, 0.5}, {0.04, 0.08}}, 0.05, -1.6, 0.05},
    {1, {{0, 1.35}, {0.08, 1.08}}, 0.04, -0.6, 2.4},
    {9, {{0.08, 1.08}, {0.12, 0.82}}, 0.04, -0.05, 1.9},
};

static void add_ragdoll(scene_builder *builder, clab_vec2 feet, int32_t group) {
    const int32_t first = builder_last(builder) + 1;
    for (const struct bone *bone = BONES; bone < BONES + CLAB_COUNT_OF(BONES); bone++) {
        const clab_vec2 half = vec2_scale(0.5, vec2_sub(bone->ends[1], bone->ends[0]));
        const clab_vec2 ends[] = {vec2_scale(-1, half), half};
        const clab_vec2 root = vec2_add(feet, bone->ends[0]);
        builder_add(builder, (clab_body_def){.position = vec2_add(root, half)},
                    with_friction(with_density(clab_capsule(ends, bone->radius), 500), 0.3));
        builder_group_last(builder, group);
        if (bone->parent == NO_PARENT)
            continue;
        const clab_joint hinge = builder_joint_at(
            builder, CLAB_JOINT_REVOLUTE, first + bone->parent, builder_last(builder), root);
        builder_add_joint(
            builder, with_motor(with_limits(hinge, bone->lower, bone->upper), 0, HINGE_FRICTION));
    }
}

static void build_ragdolls(scene_builder *builder, const double *values) {
    const int figures = (int)values[0];
    const int columns = (int)round(sqrt(8.0 * figures));
    const int full_rows = figures / columns;
    const double half = 0.4 * columns + 0.5, top = 2.0 * full_rows + 10;
    const clab_vec2 corners[] = {{-half, top}, {-half, 0}, {half, 0}, {half, top}};
    const clab_shape_def bin[] = {clab_segment(corners), clab_segment(corners + 1),
                                  clab_segment(corners + 2)};
    builder_add_compound(builder, (clab_body_def){.type = CLAB_BODY_STATIC}, bin,
                         CLAB_COUNT_OF(bin));
    clab_random random = {RAGDOLL_SEED};
    for (int i = 0; i < figures; i++) {
        const int row = i / columns;
        const double x =
            0.8 * (i % columns - (columns - 1) / 2.0) + clab_random_uniform(&random, -0.15, 0.15);
        add_ragdoll(builder, (clab_vec2){x, 2.0 * row + 0.3}, -1 - i);
    }
}

const builtin_scene ragdolls_scene = {
    .name = "ragdolls",
    .summary = "figures of 11 capsules fall into a bin; each hinge has limits and friction",
    .parameters = {SIZE_PARAMETER("figures", 500, 1, "falling figures")},
    .bodies = {.linear = 11, .constant = 1},
    .build = build_ragdolls,
};

static void add_ring(scene_builder *builder, double inner_radius) {
    enum { PIECES = 120 };
    const double thickness = 1; /* m, from a piece's axis */
    clab_vec2 points[PIECES + 1];
    clab_shape_def pieces[PIECES];
    for (int i = 0; i <= PIECES; i++) {
        const clab_pose turned = clab_pose_at(0, 0, 2 * M_PI * i / PIECES);
        points[i] = pose_rotate(&turned, (clab_vec2){inner_radius + thickness, 0});
    }
    for (int i = 0; i < PIECES; i++)
        pieces[i] = clab_capsule(points + i, thickness);
    builder_add_compound(builder, (clab_body_def){.type = CLAB_BODY_STATIC}, pieces, PIECES);
}

static void build_mixer(scene_builder *builder, const double *values) {
    enum { RING, PADDLE };
    static const clab_vec2 ends[] = {{-0.12, 0}, {0.12, 0}};
    const int grains = (int)values[0];
    const int columns = (int)round(sqrt(grains));
    const double radius = 0.5 * columns + 2;
    const clab_vec2 axle = {0, -0.7 * radius};
    add_ring(builder, radius);
    builder_add(builder, (clab_body_def){.position = axle},
                with_density(clab_rounded(clab_box(0.45 * radius, 0.4), 0.2), 20));
    const clab_joint pin = builder_joint_at(builder, CLAB_JOINT_REVOLUTE, RING, PADDLE, axle);
    builder_add_joint(builder, with_motor(pin, 1, 1e8));

    const clab_shape_def kinds[] = {clab_capsule(ends, 0.15), clab_circle(0.25),
                                    clab_rounded(clab_box(0.35, 0.35), 0.05)};
    for (int i = 0; i < grains; i++) {
        const int row = i / columns;
        builder_add_dynamic(builder,
                            0.6 * (i % columns - (columns - 1) / 2.0) + (row % 2 ? -0.02 : 0.02),
                            0.6 * (row - columns / 2.0), with_friction(kinds[i % 3], 0.2));
    }
}

const builtin_scene mixer_scene = {
    .name = "mixer",
    .summary = "a motor turns a paddle through capsules, discs and rounded boxes, in a ring",
    .parameters = {SIZE_PARAMETER("grains", 6000, 1, "loose bodies")},
    .bodies = {.linear = 1, .constant = 2},
    .build = build_mixer,
};

enum { CAR_SPEED, CAR_HEIGHT };
enum { HILLS = 30, LINKS_PER_HILL = 10 }; /* a link spans 1 m */

/* Level ground, then the hills, between two walls. It runs from right to left, so it faces up. */
static void add_terrain(scene_builder *builder, double height) {
    enum { LINKS = HILLS * LINKS_PER_HILL };
    const double start = -10, first_hill = 5, wall = 10;
    clab_vec2 points[LINKS + 4];
    size_t count = 0;
    points[count++] = (clab_vec2){first_hill + LINKS, wall};
    for (int i = LINKS; i >= 0; i--) {
        const double cosine = clab_pose_at(0, 0, 2 * M_PI * i / LINKS_PER_HILL).cosine;
        points[count++] = (clab_vec2){first_hill + i, height * (1 - cosine) / 2};
    }
    points[count++] = (clab_vec2){start, 0};
    points[count++] = (clab_vec2){start, wall};
    builder_add_static(builder, 0, 0, with_friction(clab_chain(points, count), 0.9));
}

static void build_car(scene_builder *builder, const double *values) {
    const double radius = 0.4, travel = 0.25, torque = 4;
    add_terrain(builder, values[CAR_HEIGHT]);
    builder_add_dynamic(builder, 0, 1, clab_rounded(clab_box(2.6, 0.3), 0.15));
    const int32_t chassis = builder_last(builder);
    for (int side = -1; side <= 1; side += 2) {
        const clab_vec2 hub = {side, radius};
        builder_add_dynamic(builder, hub.x, hub.y,
                            with_friction(with_density(clab_circle(radius), 2), 0.9));
        clab_joint strut =
            builder_joint_at(builder, CLAB_JOINT_WHEEL, chassis, builder_last(builder), hub);
        strut.axis = (clab_vec2){0, 1};
        strut.hertz = 4;
        strut.damping = 0.7;
        builder_add_joint(builder, with_motor(with_limits(strut, -travel, travel),
                                              -values[CAR_SPEED] / radius, torque));
    }
}

const builtin_scene car_scene = {
    .name = "car",
    .summary = "a car on sprung, driven wheels crosses 300 m of hills, which are one chain",
    .parameters = {[CAR_SPEED] = REAL_PARAMETER("speed", 6, 0, 30, "that the motors aim for, m/s"),
                   [CAR_HEIGHT] = REAL_PARAMETER("height", 0.6, 0, 3, "of the hills, m")},
    .bodies = {.constant = 4},
    .build = build_car,
};
