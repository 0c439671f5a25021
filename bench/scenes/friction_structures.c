/* Scenes that only friction holds up, or drives. */
#include "common/memory.h"
#include "common/rotation.h"
#include "common/vec2.h"
#include "scenes/builtin.h"

enum { SIZE, FRICTION };

#define FRICTION_PARAMETER REAL_PARAMETER("friction", 0.6, 0, 3, "the coefficient")

static void add_rough_ground(scene_builder *builder, double width, double friction) {
    builder_add_static(builder, 0, -1, with_friction(clab_box(width, 2), friction));
}

/* Thickness over middle radius. A semicircular arch needs about 0.11 to hold its own weight. */
static const double ARCH_THICKNESS = 0.25;

/* Every block is the keystone, turned about the arch's centre. Each is about a metre long. */
static void build_arch(scene_builder *builder, const double *values) {
    const int blocks = (int)values[SIZE];
    const double wedge = to_radians(180) / blocks;
    const double radius = 1 / wedge;
    const double inner = radius * (1 - ARCH_THICKNESS / 2);
    const double outer = radius * (1 + ARCH_THICKNESS / 2);
    const clab_pose joint = clab_pose_at(0, 0, wedge / 2);
    const clab_vec2 keystone[] = {{-inner * joint.sine, inner * joint.cosine - radius},
                                  {inner * joint.sine, inner * joint.cosine - radius},
                                  {outer * joint.sine, outer * joint.cosine - radius},
                                  {-outer * joint.sine, outer * joint.cosine - radius}};
    const clab_shape_def block =
        with_friction(clab_polygon(keystone, CLAB_COUNT_OF(keystone)), values[FRICTION]);

    add_rough_ground(builder, 6 * outer + 20, values[FRICTION]);
    for (int i = 0; i < blocks; i++) {
        const double angle = wedge * ((blocks - 1) / 2.0 - i);
        const clab_pose turn = clab_pose_at(0, 0, angle);
        const clab_vec2 place = pose_rotate(&turn, (clab_vec2){0, radius});
        builder_add(builder, (clab_body_def){.position = place, .angle = angle}, block);
    }
}

const builtin_scene arch_scene = {
    .name = "arch",
    .summary = "a semicircular arch of wedges, without mortar or abutments",
    .stands = true,
    .parameters = {SIZE_PARAMETER("blocks", 21, 3, "wedges in the arch"), FRICTION_PARAMETER},
    .bodies = {.linear = 1, .constant = 1},
    .build = build_arch,
};

/* All in metres. The cards are large, so that a solver's usual slop is small beside them. */
static const double TENT_HEIGHT = 2;
static const double TENT_PITCH = 1.7;
static const double CARD_THICKNESS = 0.12;
static const double CARD_GAP = 0.03; /* between flat cards, and wider than a usual margin */

/* The right-hand card of a tent, from the middle of the tent's base. It leans by 19 degrees, which
 * needs a friction of about 0.35. Its ends are cut level and plumb, so that it meets the floor, its
 * partner and the card above face to face: corner to corner, the normal would be arbitrary. */
static const clab_vec2 leaning_card[] = {{0.665, 0}, {0.8, 0}, {0.1, 2}, {0, 2}, {0, 1.9}};

static void add_tent(scene_builder *builder, double x, double y, double friction) {
    enum { CORNERS = CLAB_COUNT_OF(leaning_card) };
    for (int side = -1; side <= 1; side += 2) {
        clab_vec2 corners[CORNERS];
        for (int i = 0; i < CORNERS; i++)
            corners[i] = (clab_vec2){side * leaning_card[i].x, leaning_card[i].y};
        builder_add_dynamic(builder, x, y, with_friction(clab_polygon(corners, CORNERS), friction));
    }
}

static void build_card_house(scene_builder *builder, const double *values) {
    const int storeys = (int)values[SIZE];
    const clab_shape_def flat_card =
        with_friction(clab_box(TENT_PITCH - CARD_GAP, CARD_THICKNESS), values[FRICTION]);
    add_rough_ground(builder, 3 * TENT_PITCH * storeys + 20, values[FRICTION]);
    for (int storey = 0; storey < storeys; storey++) {
        const int tents = storeys - storey;
        const double base = storey * (TENT_HEIGHT + CARD_THICKNESS);
        for (int i = 0; i < tents; i++)
            add_tent(builder, TENT_PITCH * (i - (tents - 1) / 2.0), base, values[FRICTION]);
        for (int i = 1; i < tents; i++)
            builder_add_dynamic(builder, TENT_PITCH * (i - tents / 2.0),
                                base + TENT_HEIGHT + CARD_THICKNESS / 2, flat_card);
    }
}

const builtin_scene card_house_scene = {
    .name = "card-house",
    .summary = "a house of cards: leaning pairs, bridged by flat cards",
    .stands = true,
    .parameters = {SIZE_PARAMETER("storeys", 5, 1, "storeys of leaning pairs"), FRICTION_PARAMETER},
    .bodies = {.square = 1.5, .linear = 0.5, .constant = 1},
    .build = build_card_house,
};

static void build_dominoes(scene_builder *builder, const double *values) {
    const int count = (int)values[SIZE];
    const double pitch = 1;
    const double first = -pitch * (count - 1) / 2;
    const clab_shape_def domino = with_friction(clab_box(0.2, 2), values[FRICTION]);
    const clab_vec2 half = vec2_scale(0.5, domino.size);
    add_rough_ground(builder, pitch * count + 20, values[FRICTION]);

    /* The first stands on its front edge, at twice the tilt at which it would balance. */
    const double tilt = -2 * half.x / half.y;
    const clab_pose edge = clab_pose_at(first + half.x, 0, tilt);
    const clab_vec2 center = pose_transform(&edge, (clab_vec2){-half.x, half.y});
    builder_add(builder, (clab_body_def){.position = center, .angle = tilt}, domino);
    for (int i = 1; i < count; i++)
        builder_add_dynamic(builder, first + pitch * i, half.y, domino);
}

const builtin_scene dominoes_scene = {
    .name = "dominoes",
    .summary = "a row of dominoes that topple in turn",
    .parameters = {SIZE_PARAMETER("dominoes", 15, 1, "dominoes in the row"), FRICTION_PARAMETER},
    .bodies = {.linear = 1, .constant = 1},
    .build = build_dominoes,
};
