/* Scenes whose load must travel through many joints. */
#include "common/rotation.h"
#include "common/vec2.h"
#include "scenes/builtin.h"

enum { LINKS = -1 }; /* the group of the parts of a linkage, which never collide with each other */

static void add_link(scene_builder *builder, clab_body_def body, clab_shape_def shape) {
    builder_add(builder, body, shape);
    builder_group_last(builder, LINKS);
}

static void add_post(scene_builder *builder, clab_vec2 place) {
    add_link(builder, (clab_body_def){.type = CLAB_BODY_STATIC, .position = place},
             clab_box(0.2, 0.2));
}

/* Joins the body added last to the one before. */
static void join_last(scene_builder *builder, clab_joint_type type, clab_vec2 anchor) {
    const int32_t last = builder_last(builder);
    builder_add_joint(builder, builder_joint_at(builder, type, last - 1, last, anchor));
}

enum { BALL_LINKS = 40 };

static void build_wrecking_ball(scene_builder *builder, const double *values) {
    static const clab_vec2 ends[] = {{-0.5, 0}, {0.5, 0}};
    const double link_radius = 0.125, ball_radius = 2;
    const double link_mass = 2 * link_radius + M_PI * link_radius * link_radius;
    const double density = values[0] * link_mass / (M_PI * ball_radius * ball_radius);
    add_post(builder, (clab_vec2){0, 0});
    for (int i = 0; i < BALL_LINKS; i++) {
        add_link(builder, (clab_body_def){.position = {i + 0.5, 0}},
                 clab_capsule(ends, link_radius));
        join_last(builder, CLAB_JOINT_REVOLUTE, (clab_vec2){i, 0});
    }
    add_link(builder, (clab_body_def){.position = {BALL_LINKS + ball_radius, 0}},
             with_density(clab_circle(ball_radius), density));
    join_last(builder, CLAB_JOINT_REVOLUTE, (clab_vec2){BALL_LINKS, 0});
}

const builtin_scene wrecking_ball_scene = {
    .name = "wrecking-ball",
    .summary = "a heavy ball on a chain of 40 links, released level",
    .parameters = {REAL_PARAMETER("ratio", 1000, 1e-3, 1e9, "the ball's mass over one link's")},
    .bodies = {.constant = BALL_LINKS + 2},
    .build = build_wrecking_ball,
};

static const double BRIDGE_ARC = 0.8; /* rad */

static double bridge_slope(int planks, double along) {
    return BRIDGE_ARC * along / planks - BRIDGE_ARC / 2;
}

/* The pins lie 1 m apart on an arc, whose lowest point is the origin. */
static clab_vec2 bridge_pin(int planks, int index) {
    const double radius = 0.5 / clab_pose_at(0, 0, BRIDGE_ARC / 2 / planks).sine;
    const clab_pose turned = clab_pose_at(0, 0, bridge_slope(planks, index));
    return (clab_vec2){radius * turned.sine, radius * (1 - turned.cosine)};
}

static void build_bridge(scene_builder *builder, const double *values) {
    const int planks = (int)values[0];
    add_post(builder, bridge_pin(planks, 0));
    for (int i = 0; i < planks; i++) {
        const clab_vec2 pin = bridge_pin(planks, i);
        const clab_vec2 middle = vec2_scale(0.5, vec2_add(pin, bridge_pin(planks, i + 1)));
        add_link(builder,
                 (clab_body_def){.position = middle, .angle = bridge_slope(planks, i + 0.5)},
                 clab_box(1, 0.25));
        join_last(builder, CLAB_JOINT_REVOLUTE, pin);
    }
    add_post(builder, bridge_pin(planks, planks));
    join_last(builder, CLAB_JOINT_REVOLUTE, bridge_pin(planks, planks));
    for (int i = 5; i <= planks; i += 10) {
        const clab_vec2 pin = bridge_pin(planks, i);
        builder_add_dynamic(builder, pin.x, pin.y + 1.5, with_density(clab_box(1, 1), 2.5));
    }
}

const builtin_scene bridge_scene = {
    .name = "bridge",
    .summary = "a hanging bridge of planks; a crate of ten planks' mass falls on every tenth",
    .parameters = {SIZE_PARAMETER("planks", 160, 1, "planks of 1 m")},
    .bodies = {.linear = 1.1, .constant = 2.5},
    .build = build_bridge,
};

/* The discs are numbered down each column in turn. */
static bool net_holds(int side, int disc) {
    const int from_middle = disc / side - side / 2;
    return disc % side == 0 && from_middle >= -3 && from_middle <= 3;
}

static clab_vec2 net_place(int side, int disc) {
    const int column = disc / side;
    return (clab_vec2){column, -(disc % side)};
}

static void knot(scene_builder *builder, int side, int a, int b) {
    const clab_vec2 between = vec2_scale(0.5, vec2_add(net_place(side, a), net_place(side, b)));
    if (!net_holds(side, a) || !net_holds(side, b))
        builder_add_joint(builder, builder_joint_at(builder, CLAB_JOINT_REVOLUTE, a, b, between));
}

static void build_net(scene_builder *builder, const double *values) {
    const int side = (int)values[0];
    for (int i = 0; i < side * side; i++)
        add_link(builder,
                 (clab_body_def){.type = net_holds(side, i) ? CLAB_BODY_STATIC : CLAB_BODY_DYNAMIC,
                                 .position = net_place(side, i)},
                 clab_circle(0.4));
    for (int i = 0; i < side * side; i++)
        if (i % side > 0)
            knot(builder, side, i - 1, i);
    for (int i = side; i < side * side; i++)
        knot(builder, side, i - side, i);
}

const builtin_scene net_scene = {
    .name = "net",
    .summary = "a square of discs pinned to their neighbours, hung from seven: many loops",
    .parameters = {SIZE_PARAMETER("side", 100, 2, "discs along each side")},
    .bodies = {.square = 1},
    .build = build_net,
};

static void build_cantilever(scene_builder *builder, const double *values) {
    add_post(builder, (clab_vec2){0, 0});
    for (int i = 0; i < (int)values[0]; i++) {
        add_link(builder, (clab_body_def){.position = {i + 0.5, 0}}, clab_box(1, 0.25));
        join_last(builder, CLAB_JOINT_WELD, (clab_vec2){i, 0});
    }
}

const builtin_scene cantilever_scene = {
    .name = "cantilever",
    .summary = "a level beam of welded pieces, held at one end: it should not bend",
    .parameters = {SIZE_PARAMETER("pieces", 20, 1, "pieces of 1 m")},
    .bodies = {.linear = 1, .constant = 1},
    .build = build_cantilever,
};

enum { CHAIN_LINKS, CHAIN_GAP };

/* Each disc has its anchors half a metre above and below its centre. */
static void build_stretched_chain(scene_builder *builder, const double *values) {
    add_post(builder, (clab_vec2){0, 0});
    for (int i = 1; i <= (int)values[CHAIN_LINKS]; i++) {
        add_link(builder, (clab_body_def){.position = {0, -i * (1 + values[CHAIN_GAP])}},
                 clab_circle(0.2));
        clab_joint pin = CLAB_JOINT_DEFAULTS;
        pin.body_a = i - 1;
        pin.body_b = i;
        pin.anchor_a.y = -0.5;
        pin.anchor_b.y = 0.5;
        builder_add_joint(builder, pin);
    }
}

const builtin_scene stretched_chain_scene = {
    .name = "stretched-chain",
    .summary = "a hanging chain whose joints all start pulled open",
    .parameters = {[CHAIN_LINKS] = SIZE_PARAMETER("links", 40, 1, "links of 1 m"),
                   [CHAIN_GAP] = REAL_PARAMETER("gap", 1, 0, 100, "of each joint at the start, m")},
    .bodies = {.linear = 1, .constant = 1},
    .build = build_stretched_chain,
};
