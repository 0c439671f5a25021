/* The cases of joints: their scenes, their own measures and their table. Every dynamic body is a
 * box, so that they demand nothing else. */
#include "cases/measures.h"
#include "common/memory.h"
#include "common/vec2.h"

static const double GRAVITY = 10; /* m/s^2 */

static int32_t add_post(scene_builder *builder, clab_vec2 place) {
    builder_add_static(builder, place.x, place.y, clab_box(0.02, 0.02));
    return builder_last(builder);
}

static int32_t add_box(scene_builder *builder, clab_body_def body, clab_vec2 size, double mass) {
    builder_add(builder, body, with_density(clab_box(size.x, size.y), mass / (size.x * size.y)));
    return builder_last(builder);
}

/* At rest, and thin enough for the formulas of a line. */
static int32_t add_rod(scene_builder *builder, clab_vec2 from, clab_vec2 to, double mass) {
    const clab_vec2 span = vec2_sub(to, from);
    const clab_body_def body = {.position = vec2_scale(0.5, vec2_add(from, to)),
                                .angle = atan2(span.y, span.x)};
    return add_box(builder, body, (clab_vec2){vec2_length(span), 0.02}, mass);
}

static const clab_vec2 ORIGIN = {0, 0};

static void pin(scene_builder *builder, int32_t a, int32_t b, clab_vec2 place) {
    builder_add_joint(builder, builder_joint_at(builder, CLAB_JOINT_REVOLUTE, a, b, place));
}

/* A level rod of 1 kg, with its left end at a post. The hinge is still to be added. */
static clab_joint hinge_of_rod(scene_builder *builder, double length) {
    const int32_t post = add_post(builder, ORIGIN);
    const int32_t rod = add_rod(builder, ORIGIN, (clab_vec2){length, 0}, 1);
    return builder_joint_at(builder, CLAB_JOINT_REVOLUTE, post, rod, ORIGIN);
}

static void build_rod(scene_builder *builder) {
    builder_add_joint(builder, hinge_of_rod(builder, 1));
}

#define LIMIT_ANGLE 0.5 /* rad */

static void build_limited_rod(scene_builder *builder) {
    builder_add_joint(builder, with_limits(hinge_of_rod(builder, 1), -LIMIT_ANGLE, LIMIT_ANGLE));
}

#define MOTOR_TORQUE 40.0 /* N m */

/* The weight of a beam of 10 m takes 50 N m. It falls so slowly that it stays almost level. */
static void build_weak_motor(scene_builder *builder) {
    builder_add_joint(builder, with_motor(hinge_of_rod(builder, 10), 1, MOTOR_TORQUE));
}

enum { LINKS = 10 };
#define LINK_MASS 2.0 /* kg */

static void build_hanging_links(scene_builder *builder) {
    int32_t above = add_post(builder, ORIGIN);
    for (int k = 0; k < LINKS; k++) {
        const clab_body_def link = {.position = {0, -k - 0.5}};
        const int32_t added = add_box(builder, link, (clab_vec2){0.25, 1}, LINK_MASS);
        pin(builder, above, added, (clab_vec2){0, -k});
        above = added;
    }
}

#define TETHER_LENGTH 2.0 /* m */

/* A box of 1 kg and a post at the origin. The joint between their centres is still to be added. */
static clab_joint tether_of_box(scene_builder *builder, clab_body_def body) {
    clab_joint tether = CLAB_JOINT_DEFAULTS;
    tether.type = CLAB_JOINT_DISTANCE;
    tether.body_a = add_post(builder, ORIGIN);
    tether.body_b = add_box(builder, body, (clab_vec2){0.5, 0.5}, 1);
    tether.length = TETHER_LENGTH;
    return tether;
}

#define SPRING_HERTZ 2.0

/* Without gravity, it starts where the spring is slack. */
static void build_spring(scene_builder *builder) {
    builder_set_gravity(builder, ORIGIN);
    clab_joint spring =
        tether_of_box(builder, (clab_body_def){.position = {TETHER_LENGTH, 0}, .velocity = {2, 0}});
    spring.hertz = SPRING_HERTZ;
    builder_add_joint(builder, spring);
}

static void build_rope(scene_builder *builder) {
    const clab_body_def box = {.position = {0, 1 - TETHER_LENGTH}};
    builder_add_joint(builder, with_limits(tether_of_box(builder, box), 0, TETHER_LENGTH));
}

/* The box is held by a corner, so the joint must keep it from turning too. */
static void build_slider(scene_builder *builder) {
    const double slope = to_radians(30);
    const int32_t post = add_post(builder, ORIGIN);
    const int32_t box =
        add_box(builder, (clab_body_def){.position = {0.5, 0.5}}, (clab_vec2){1, 1}, 1);
    clab_joint slider = builder_joint_at(builder, CLAB_JOINT_PRISMATIC, post, box, ORIGIN);
    slider.axis = (clab_vec2){cos(slope), -sin(slope)};
    builder_add_joint(builder, slider);
}

/* Without gravity, planks of 1 kg and 3 kg turn about the pin between them, at 1 and 0.5 rad/s. */
static void build_spinning_pair(scene_builder *builder) {
    const clab_vec2 size = {1, 0.25};
    const clab_body_def left = {
        .position = {-0.5, 0}, .velocity = {0, -0.5}, .angular_velocity = 1};
    const clab_body_def right = {
        .position = {0.5, 0}, .velocity = {0, 0.25}, .angular_velocity = 0.5};
    builder_set_gravity(builder, ORIGIN);
    const int32_t light = add_box(builder, left, size, 1);
    pin(builder, light, add_box(builder, right, size, 3), ORIGIN);
}

enum { LINKAGE_BODIES = 5 };
static const clab_vec2 LINKAGE_OFFSET = {6, 0};

/* A crank, a coupler and a rocker hang between two posts. */
static void add_linkage(scene_builder *builder, bool redundant) {
    clab_vec2 corners[] = {{0, 0}, {0.8, -0.6}, {2.9, -1.2}, {2, 0}};
    for (size_t i = 0; redundant && i < CLAB_COUNT_OF(corners); i++)
        corners[i] = vec2_add(corners[i], LINKAGE_OFFSET);
    int32_t last = add_post(builder, corners[0]);
    const int32_t far_post = add_post(builder, corners[3]);
    for (int i = 0; i < 3; i++) {
        const int32_t bar = add_rod(builder, corners[i], corners[i + 1], 1);
        pin(builder, last, bar, corners[i]);
        if (redundant && i == 2)
            pin(builder, last, bar, corners[i]);
        last = bar;
    }
    pin(builder, far_post, last, corners[3]);
}

static void build_four_bars(scene_builder *builder) {
    add_linkage(builder, false);
    add_linkage(builder, true);
}

/* The greatest distance of a bar from where its twin is. */
static double measure_parting(case_run *run) {
    double parting = 0;
    while (case_step(run)) {
        for (size_t i = 0; i < LINKAGE_BODIES; i++) {
            const clab_vec2 apart =
                vec2_sub(position_of(run, LINKAGE_BODIES + i), position_of(run, i));
            parting = fmax(parting, vec2_length(vec2_sub(apart, LINKAGE_OFFSET)));
        }
    }
    return parting;
}

static double time_of(const case_run *run) {
    return (double)run->steps_done * run->dt;
}

/* Steps until the live value passes the level, and returns when it did, or NaN. */
static double next_crossing(case_run *run, const double *value, double level) {
    double before = *value - level;
    while (case_step(run)) {
        const double now = *value - level;
        if (before * now < 0)
            return time_of(run) - run->dt * now / (now - before);
        before = now;
    }
    return NAN;
}

static double next_bottom(case_run *run) {
    return next_crossing(run, &run->bodies->angle[last_body(run)], -M_PI / 2);
}

/* Twice the first swing from one side to the other, over which a method loses the least height. */
static double measure_period(case_run *run) {
    (void)next_bottom(run);
    return 2 * next_crossing(run, &run->bodies->omega[last_body(run)], 0);
}

static double measure_bottom_speed(case_run *run) {
    return isnan(next_bottom(run)) ? NAN : -run->bodies->omega[last_body(run)];
}

/* The mean force of a joint's rows of one role on its second body in the last step. */
typedef struct joint_load {
    clab_vec2 force;
    double torque;
} joint_load;

static joint_load load_of(case_run *run, size_t joint, clab_row_role role) {
    const clab_joint_rows *rows = NULL;
    joint_load load = {{0, 0}, 0};
    if (run->status == CLAB_OK)
        run->status = clab_world_joints(run->world, &rows, &run->error);
    if (!rows)
        return load;
    for (int32_t k = rows->first_row[joint]; k < rows->first_row[joint + 1]; k++) {
        const double size = rows->role[k] == role ? rows->impulse[k] / run->dt : 0;
        const clab_vec2 direction = {rows->direction_x[k], rows->direction_y[k]};
        load.force = vec2_add(load.force, vec2_scale(size, direction));
        load.torque += size * rows->lever_b[k];
    }
    return load;
}

/* In the step that passes the bottom. Nothing else holds the rod, so under an engine the force is
 * what its change of momentum took. */
static double measure_pin_force(case_run *run) {
    const size_t rod = last_body(run);
    const clab_bodies *bodies = run->bodies;
    clab_vec2 before = {0, 0};
    while (bodies->angle[rod] > -M_PI / 2) {
        before = (clab_vec2){bodies->vx[rod], bodies->vy[rod]};
        if (!case_step(run))
            return NAN;
    }
    const clab_vec2 gain = {bodies->vx[rod] - before.x,
                            bodies->vy[rod] - before.y + GRAVITY * run->dt};
    return run->engine ? vec2_length(gain) / run->dt
                       : vec2_length(load_of(run, 0, CLAB_ROLE_LOCK).force);
}

/* The largest share by which a joint's steady force is wrong. */
static double measure_link_loads(case_run *run) {
    case_advance(run, HALFWAY);
    const double steps = (double)(run->steps - run->steps_done);
    double forces[LINKS] = {0}, worst = 0;
    while (case_step(run))
        for (size_t k = 0; k < LINKS; k++)
            forces[k] += load_of(run, k, CLAB_ROLE_LOCK).force.y / steps;
    for (int k = 0; k < LINKS; k++)
        worst = fmax(worst, fabs(forces[k] / (LINK_MASS * GRAVITY * (LINKS - k)) - 1));
    return worst;
}

static double measure_motor_torque(case_run *run) {
    case_advance(run, THE_END);
    return load_of(run, 0, CLAB_ROLE_MOTOR).torque;
}

static double steady_rate(case_run *run, const double *value) {
    case_advance(run, HALFWAY);
    const double start = *value, began = time_of(run);
    case_advance(run, THE_END);
    return (*value - start) / (time_of(run) - began);
}

static double measure_tilting(case_run *run) {
    return -steady_rate(run, &run->bodies->omega[last_body(run)]);
}

/* Along x, since a free fall would gain as much along the slope. */
static double measure_gain_along_x(case_run *run) {
    return steady_rate(run, &run->bodies->vx[last_body(run)]);
}

/* From one passage of the starting place to the next in the same direction. */
static double measure_frequency(case_run *run) {
    const double *x = &run->bodies->x[last_body(run)], rest = *x;
    const double first = next_crossing(run, x, rest);
    (void)next_crossing(run, x, rest);
    return 1 / (next_crossing(run, x, rest) - first);
}

static double measure_tilt(case_run *run) {
    case_advance(run, THE_END);
    return -run->bodies->angle[last_body(run)];
}

static clab_vec2 place_of(const case_run *run, int32_t body, clab_vec2 anchor) {
    const double angle = run->bodies->angle[body];
    return pose_transform(&(clab_pose){position_of(run, (size_t)body), cos(angle), sin(angle)},
                          anchor);
}

/* Bodies that have come apart keep their momentum too, and prove nothing by it. */
static double if_still_pinned(const case_run *run, double figure) {
    const clab_joint *joint = clab_scene_joint(run->opened.scene, 0);
    const clab_vec2 gap = vec2_sub(place_of(run, joint->body_b, joint->anchor_b),
                                   place_of(run, joint->body_a, joint->anchor_a));
    return vec2_length(gap) <= VISIBLE_SAG ? figure : NAN;
}

static double measure_joined_momentum(case_run *run) {
    return if_still_pinned(run, measure_momentum_change(run));
}

static double measure_joined_spin(case_run *run) {
    return if_still_pinned(run, measure_angular_momentum_change(run));
}

#define JOINED .demands = CLAB_TAKES_JOINTS

/* A step turns the rod by up to this angle. A first-order method's errors are shares of the answer
 * of about that size, since implicit Euler, and any projection of a velocity on a new tangent, take
 * its square from the energy in each step. */
#define ROD_TURN (5.4772 * CASE_DT)
#define SWING(answer, share) .expected = (answer), .tolerance = (share)*ROD_TURN * (answer)

/* Hz. With a = 2 pi f dt, implicit Euler turns a spring's phase by atan a in a step, not by a. */
#define SPRING_ERROR 0.03

/* kg m^2/s. Implicit Euler, or a correction of positions, takes up to (omega dt)^2 of the total,
 * 0.78, in each step of 2 s. The mean of omega^2 is 0.5 / s^2. */
#define SPIN_ERROR (0.78 * 0.5 * 2 * CASE_DT)

/* clang-format off */
static const physics_case cases[] = {
    {"rod-period", "a rod of 1 m, pinned at one end and released level, has its period", "s",
     excuse_little_work,
     SWING(1.9149, 0.15), .build = build_rod, .seconds = 1.5, measure_period, JOINED},
    {"rod-speed", "it passes the bottom at sqrt(3 g / l)", "rad/s", excuse_little_work,
     SWING(5.4772, 0.35), .build = build_rod, .seconds = 1, measure_bottom_speed, JOINED},
    {"rod-force", "there the pin bears 2.5 times its weight", "N", excuse_little_work,
     SWING(25, 0.45), .build = build_rod, .seconds = 1, measure_pin_force, JOINED},
    {"hanging-links", "of ten links of 2 kg, joint k carries 20 (11 - k) N, to this share", "",
     excuse_late_impulses,
     0, 0.01, .build = build_hanging_links, .seconds = 4, measure_link_loads,
     .needs_impulses = true, JOINED},

    {"motor-torque", "a motor that is too weak for its load gives its maximum", "N m",
     excuse_little_work,
     MOTOR_TORQUE, MOTOR_TORQUE * ROUNDING, .build = build_weak_motor, .seconds = 0.5,
     measure_motor_torque, .needs_impulses = true, JOINED},
    {"motor-fall", "and the load falls at the rate that follows", "rad/s^2", excuse_little_work,
     STEADY(0.3), .build = build_weak_motor, .seconds = 0.5, measure_tilting, JOINED},
    {"spring", "a spring of 2 Hz without damping swings at 2 Hz", "Hz", excuse_little_work,
     SPRING_HERTZ, SPRING_ERROR, .build = build_spring, .seconds = 1.5, measure_frequency, JOINED},
    {"limit", "a rod that falls against a limit of 0.5 rad stays there", "rad", excuse_little_work,
     LIMIT_ANGLE, VISIBLE_TURN, .build = build_limited_rod, .seconds = 2, measure_tilt, JOINED},
    {"slider", "a slider on a 30 degree slope gains g sin a cos a along x", "m/s^2",
     excuse_little_work,
     STEADY(4.33013), .build = build_slider, .seconds = 1, measure_gain_along_x, JOINED},
    {"rope", "a box on a rope with 1 m of slack falls that far, and hangs", "m", excuse_little_work,
     1, VISIBLE_CREEP, .build = build_rope, .seconds = 2, measure_drop, JOINED},

    {"joined-momentum", "two free bodies, joined and spinning, keep their momentum", "kg m/s",
     excuse_little_work,
     0, ROUNDING, .build = build_spinning_pair, .seconds = 2, measure_joined_momentum, JOINED},
    {"joined-angular-momentum", "and their angular momentum", "kg m^2/s", excuse_little_work,
     0, SPIN_ERROR, .build = build_spinning_pair, .seconds = 2, measure_joined_spin, JOINED},
    {"redundant-pin", "a four-bar loop with a pin too many moves as one without it", "m",
     excuse_little_work,
     0, VISIBLE_CREEP, .build = build_four_bars, .seconds = 2, measure_parting, JOINED},
};
/* clang-format on */

const physics_case *joint_case_at(size_t index) {
    return index < CLAB_COUNT_OF(cases) ? &cases[index]
                                        : problem_case_at(index - CLAB_COUNT_OF(cases));
}
