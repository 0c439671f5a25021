/* The cases of contact: their scenes and their table. */
#include "cases/measures.h"
#include "common/memory.h"

#include <math.h>

/* One box, thrown sideways with a spin. */
static void build_free_fall(scene_builder *builder) {
    builder_add(builder, (clab_body_def){.velocity = {1, 0}, .angular_velocity = 2},
                clab_box(1, 1));
}

/* Shapes in one place, a box wedged between walls, and a very small disc under a very heavy box. */
static void build_degenerate(scene_builder *builder) {
    builder_add_ground(builder, 100);
    for (int twin = 0; twin < 2; twin++) {
        builder_add_dynamic(builder, -10, 0.5, clab_circle(0.5));
        builder_add_dynamic(builder, -5, 0.5, clab_box(1, 1));
        builder_add_static(builder, twin ? 0.9 : -0.9, 1, clab_box(1, 2));
    }
    builder_add_dynamic(builder, 0, 0.5, clab_box(1, 1));
    builder_add_dynamic(builder, 5, 0.01, clab_circle(0.01));
    builder_add_dynamic(builder, 5, 0.52, with_density(clab_box(1, 1), 100));
}

/* Without gravity, a 1 kg box meets a 3 kg box off centre at 1 m/s. */
static void build_collision(scene_builder *builder) {
    clab_shape_def striker = clab_box(1, 1);
    striker.restitution = 0.5;
    builder_set_gravity(builder, (clab_vec2){0, 0});
    builder_add(builder, (clab_body_def){.position = {-1.5, 0.7}, .angle = 0.3, .velocity = {1, 0}},
                striker);
    builder_add_dynamic(builder, 0, 0, with_density(clab_box(1, 1), 3));
}

/* The ground, a 1 kg box, and on it a 100 kg box. */
static void build_heavy_load(scene_builder *builder) {
    builder_add_ground(builder, 20);
    builder_add_dynamic(builder, 0, 0.5, clab_box(1, 1));
    builder_add_dynamic(builder, 0, 1.5, with_density(clab_box(1, 1), 100));
}

/* A box lands on a heavier one that slides along the ground, and both come to rest. */
static void build_landing(scene_builder *builder) {
    builder_add_ground(builder, 20);
    builder_add(builder, (clab_body_def){.position = {0, 0.5}, .velocity = {3, 0}}, clab_box(3, 1));
    builder_add_dynamic(builder, 0.5, 1.7, clab_box(1, 1));
}

static void build_slide_back(scene_builder *builder) {
    builder_add_static(builder, 0, -1, with_friction(clab_box(40, 2), 0.5));
    builder_add(builder, (clab_body_def){.position = {0, 0.125}, .velocity = {-6, 0}},
                with_friction(clab_box(1, 0.25), 0.5));
}

#define SUNK_DEPTH 0.25 /* m */

static void build_sunk_box(scene_builder *builder) {
    builder_add_ground(builder, 20);
    builder_add_dynamic(builder, 0, 0.5 - SUNK_DEPTH, clab_box(1, 1));
}

#define SLOW_ROLL_SPEED 1e-4 /* m/s */

/* A disc that rolls on level ground, more slowly than any threshold of sleep. */
static void build_slow_roll(scene_builder *builder) {
    const double radius = 0.5;
    builder_add_ground(builder, 20);
    builder_add(builder,
                (clab_body_def){.position = {0, radius},
                                .velocity = {SLOW_ROLL_SPEED, 0},
                                .angular_velocity = -SLOW_ROLL_SPEED / radius},
                clab_circle(radius));
}

/* The ball is this deep in the wall after six steps. */
static void add_dead_ball(scene_builder *builder, double depth) {
    const double radius = 0.16;
    const double speed = 20;
    const double start = depth - 2 * radius - 6 * speed * CASE_DT;
    builder_set_gravity(builder, (clab_vec2){0, 0});
    builder_add_static(builder, 0, 0, clab_box(2 * radius, 4));
    builder_add(builder, (clab_body_def){.position = {start, radius}, .velocity = {speed, 0}},
                clab_circle(radius));
}

/* Without gravity or restitution, a ball hits a wall at 20 m/s. It is found 27 cm deep, or 7 cm. */
static void build_dead_ball(scene_builder *builder) {
    add_dead_ball(builder, 0.27);
}

void build_shallow_dead_ball(scene_builder *builder) {
    add_dead_ball(builder, 0.07);
}

/* The heights span one step's fall at the corner, so that no solver passes by lucky timing. */
static void add_misses(scene_builder *builder, double clearance, double speed, double step_fall) {
    enum { BALLS = 8 };
    const double radius = 0.0135;
    for (int i = 0; i < BALLS; i++) {
        const double corner = 2.0 * i;
        const clab_vec2 start = {corner + radius + clearance, 0.2 + step_fall * i / BALLS};
        builder_add_static(builder, corner - 0.5, -0.5, clab_box(1, 1));
        builder_add(builder, (clab_body_def){.position = start, .velocity = {0, -speed}},
                    clab_circle(radius));
    }
}

/* 27 mm balls, each of which falls past a corner with little to spare. */
static void build_near_miss(scene_builder *builder) {
    add_misses(builder, NEAR_MISS_CLEARANCE, 0, 0.035);
}

/* Across a wide gap only a fast ball is stopped. */
void build_wide_miss(scene_builder *builder) {
    const double speed = 12;
    add_misses(builder, WIDEST_MARGIN, speed, speed * CASE_DT);
}

/* A box that starts at 4 m/s and slows by 1 m/s^2. It reaches the seam of two level ground boxes
 * after 1.2 s, and has left it by 2 s. */
static void build_seam(scene_builder *builder) {
    const double friction = 0.1;
    builder_add_static(builder, -5, -1, with_friction(clab_box(10, 2), friction));
    builder_add_static(builder, 5, -1, with_friction(clab_box(10, 2), friction));
    builder_add(builder, (clab_body_def){.position = {-4.6, 0.5}, .velocity = {4, 0}},
                with_friction(clab_box(1, 1), friction));
}

static const clab_vec2 CAPSULE_ENDS[] = {{-0.5, 0}, {0.5, 0}};
#define CAPSULE_RADIUS 0.25 /* m */

/* Without gravity, 1 N and 1 N m act on a capsule. */
static void build_pushed_capsule(scene_builder *builder) {
    builder_set_gravity(builder, (clab_vec2){0, 0});
    builder_add_dynamic(builder, 0, 0, clab_capsule(CAPSULE_ENDS, CAPSULE_RADIUS));
    builder_load_last(builder, (clab_vec2){1, 0}, 1, INFINITY);
}

static double measure_mass(case_run *run) {
    const double speed = measure_forward_speed(run);
    return (double)run->steps * run->dt / speed;
}

static double measure_inertia(case_run *run) {
    case_advance(run, THE_END);
    return (double)run->steps * run->dt / run->bodies->omega[last_body(run)];
}

/* As at the seam, on a level chain whose links are shorter than the body. */
static void add_chain_slide(scene_builder *builder, clab_shape_def shape, double height) {
    enum { POINTS = 16 };
    const double friction = 0.1, link = 0.7;
    clab_vec2 points[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = (clab_vec2){link * (POINTS - 1 - i), 0};
    builder_add_static(builder, 0, 0, with_friction(clab_chain(points, POINTS), friction));
    builder_add(builder, (clab_body_def){.position = {2, height}, .velocity = {4, 0}},
                with_friction(shape, friction));
}

static void build_box_on_chain(scene_builder *builder) {
    add_chain_slide(builder, clab_box(1, 1), 0.5);
}

static void build_capsule_on_chain(scene_builder *builder) {
    add_chain_slide(builder, clab_capsule(CAPSULE_ENDS, CAPSULE_RADIUS), CAPSULE_RADIUS);
}

#define ROUND .demands = CLAB_TAKES_ROUND_SHAPES

/* m. In 1 s Euler's method falls g t dt / 2 too little or too far, depending on its order. */
#define FALL_ERROR (10 * CASE_DT / 2 + 5 * ROUNDING)

/* m. The impact, at sqrt(2 g h) = 6.325 m/s, is found up to one step's travel early or late, and
 * Euler's method adds up to half of that in flight. */
#define BOUNCE_ERROR (1.5 * 6.325 * CASE_DT)

/* kg m^2/s. Position corrections and substeps act on arms that are out by up to one step's travel:
 * the reduced mass, 3/4 kg, times 1 m/s, times that. The total is 0.525. */
#define STALE_ARM_ERROR (0.75 * CASE_DT)

/* m/s; a twentieth of the impact, and twice the usual speed of pushing out. */
#define PUSH_OUT_SPEED 1.0

/* clang-format off */
static const physics_case cases[] = {
    {"finite", "coincident, wedged and crushed bodies stay finite", "steps", NULL,
     .expected = 120, .build = build_degenerate, .seconds = 2, measure_steps_taken},
    {"fall-distance", "a free body falls g t^2 / 2", "m", NULL,
     5, FALL_ERROR, .build = build_free_fall, .seconds = 1, measure_drop},
    {"fall-speed", "a free body gains g t", "m/s", NULL,
     10, 10 * ROUNDING, .build = build_free_fall, .seconds = 1, measure_falling_speed},
    {"momentum", "a collision does not change linear momentum", "kg m/s", NULL,
     0, ROUNDING, .build = build_collision, .seconds = 2, measure_momentum_change},
    {"angular-momentum", "a collision does not change angular momentum", "kg m^2/s", NULL,
     0, STALE_ARM_ERROR, .build = build_collision, .seconds = 2, measure_angular_momentum_change},

    {"slope-sticks", "a box stays on a 30 degree slope with friction 0.7 for 120 s", "m", NULL,
     0, VISIBLE_CREEP, "incline", "angle=30,friction=0.7", .seconds = 120, measure_slip},
    {"slope-slides", "with friction 0.2 it gains g (sin a - mu cos a)", "m/s^2", NULL,
     STEADY(3.26795), "incline", "angle=30,friction=0.2", .seconds = 4, measure_scene_answer},
    {"slope-barely-slides", "so it does at 45 degrees with friction 0.9", "m/s^2", NULL,
     STEADY(0.70711), "incline", "angle=45,friction=0.9", .seconds = 8, measure_scene_answer},
    {"sliding-friction", "there the tangent impulse is mu times the normal one", "", NULL,
     STEADY(0.9), "incline", "angle=45,friction=0.9", .seconds = 4, measure_friction_ratio,
     .needs_impulses = true},
    {"slide-back", "a box that slides the other way loses mu g t, to within two steps", "m/s", NULL,
     -6 + 0.5 * 10, 2.1 * 0.5 * 10 * CASE_DT, .build = build_slide_back, .seconds = 1,
     measure_forward_speed},
    {"roll", "a disc launched sliding at 6 m/s ends rolling at 2/3 of that", "m/s", NULL,
     STEADY(4), "roll", "speed=6", .seconds = 2, measure_scene_answer},
    {"slow-roll", "a disc that rolls at 0.1 mm/s is neither damped nor frozen", "m/s", NULL,
     SLOW_ROLL_SPEED, 0.05 * SLOW_ROLL_SPEED, .build = build_slow_roll, .seconds = 4,
     measure_steady_travel},
    {"weighted-wheel", "a wheel with a weight off its centre still rocks by 1 rad after 5 s", "rad",
     excuse_fixed_arms,
     1, VISIBLE_TURN, "weighted-wheel", "angle=1,radius=0.5", .seconds = 5, measure_scene_answer},

    {"bounce-half", "a ball dropped 2 m with restitution 0.5 rises to 2 e^2", "m", NULL,
     0.5, BOUNCE_ERROR, "bounce", "height=2,restitution=0.5", .seconds = 2, measure_scene_answer},
    {"bounce-elastic", "with restitution 1 it rises to where it began", "m", NULL,
     2, BOUNCE_ERROR, "bounce", "height=2,restitution=1", .seconds = 2, measure_scene_answer},
    {"dead-ball", "with restitution 0 a ball that hits a wall at 20 m/s stays there", "m/s",
     excuse_push_out,
     0, PUSH_OUT_SPEED, .build = build_dead_ball, .seconds = 1, measure_forward_speed},

    {"heavy-load-impulse", "the ground bears a 100 kg box on a 1 kg box", "N s",
     excuse_little_work,
     STEADY(101 * 10 * CASE_DT), .build = build_heavy_load, .seconds = 20, measure_ground_impulse,
     .needs_impulses = true},
    {"heavy-load-sag", "the heavy box neither sinks nor falls off", "m",
     excuse_little_work,
     0, VISIBLE_SAG, .build = build_heavy_load, .seconds = 20, measure_drop},
    {"impulses", "each body gains the momentum that its contacts report, to this share", "",
     excuse_late_impulses,
     0, 0.01, .build = build_landing, .seconds = 1.5, measure_unreported_impulse,
     .needs_impulses = true},
    {"push-out", "a box that starts 25 cm deep in the ground comes out", "m", excuse_little_work,
     -SUNK_DEPTH, VISIBLE_SAG, .build = build_sunk_box, .seconds = 4, measure_drop},

    {"near-miss", "a 27 mm ball that clears a corner by 0.5 mm is not deflected", "m/s",
     excuse_margin_at_corner,
     0, VISIBLE_SWERVE, .build = build_near_miss, .seconds = 0.5, measure_deflection},
    {"seam-hop", "a box that slides over the seam of level ground does not hop", "m",
     excuse_margin_at_seam,
     0, VISIBLE_HOP, .build = build_seam, .seconds = 2, measure_hop},
    {"seam-catch", "it loses no more speed than friction takes", "m/s",
     excuse_margin_at_seam,
     STEADY(2), .build = build_seam, .seconds = 2, measure_forward_speed},

    {"capsule-mass", "a capsule with centres 1 m apart and a radius of 0.25 m has its mass", "kg",
     NULL,
     0.696350, 0.696350 * ROUNDING, .build = build_pushed_capsule, .seconds = 0.5, measure_mass,
     ROUND},
    {"capsule-inertia", "and its inertia", "kg m^2", NULL,
     0.128140, 0.128140 * ROUNDING, .build = build_pushed_capsule, .seconds = 0.5, measure_inertia,
     ROUND},
    {"chain-box-hop", "a box that slides over the joints of a level chain does not hop", "m",
     excuse_little_work,
     0, VISIBLE_HOP, .build = build_box_on_chain, .seconds = 2, measure_hop, ROUND},
    {"chain-box-catch", "it loses no more speed than friction takes", "m/s", excuse_little_work,
     STEADY(2), .build = build_box_on_chain, .seconds = 2, measure_forward_speed, ROUND},
    {"chain-capsule-hop", "nor does a capsule hop there", "m", excuse_little_work,
     0, VISIBLE_HOP, .build = build_capsule_on_chain, .seconds = 2, measure_hop, ROUND},
    {"chain-capsule-catch", "or lose more speed", "m/s", excuse_little_work,
     STEADY(2), .build = build_capsule_on_chain, .seconds = 2, measure_forward_speed, ROUND},
};
/* clang-format on */

const physics_case *case_at(size_t index) {
    return index < CLAB_COUNT_OF(cases) ? &cases[index]
                                        : joint_case_at(index - CLAB_COUNT_OF(cases));
}
