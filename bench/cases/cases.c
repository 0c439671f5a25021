/* The cases: their scenes, their measures and their table.
 * A tolerance follows from the step, from f32 or from what a viewer would
 * notice, and leaves room for any first-order integrator, with or without substeps. */
#include "cases/case_run.h"
#include "common/memory.h"
#include "common/vec2.h"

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

/* Each measure steps a case to its end and returns one figure. "The body" is the scene's last.
 * Steady figures come from the second half of the run, when a soft contact has settled. */

static const double HALFWAY = 0.5;
static const double THE_END = 1;

static double measure_steps_taken(case_run *run) {
    case_advance(run, THE_END);
    return (double)run->steps_done;
}

/* What a built-in scene with a known answer reports. */
static double measure_scene_answer(case_run *run) {
    case_advance(run, THE_END);
    return run->watch.answer.measured;
}

static size_t last_body(const case_run *run) {
    return run->bodies->count - 1;
}

static clab_vec2 position_of(const case_run *run, size_t body) {
    return (clab_vec2){run->bodies->x[body], run->bodies->y[body]};
}

static clab_vec2 final_move(case_run *run) {
    const clab_vec2 start = position_of(run, last_body(run));
    case_advance(run, THE_END);
    return vec2_sub(position_of(run, last_body(run)), start);
}

static double measure_drop(case_run *run) {
    return -final_move(run).y;
}

/* Along body 0. */
static double measure_slip(case_run *run) {
    const double slope = run->bodies->angle[0];
    return vec2_dot(final_move(run), (clab_vec2){cos(slope), sin(slope)});
}

static double measure_falling_speed(case_run *run) {
    case_advance(run, THE_END);
    return -run->bodies->vy[last_body(run)];
}

static double measure_forward_speed(case_run *run) {
    case_advance(run, THE_END);
    return run->bodies->vx[last_body(run)];
}

/* The body's steady speed along x, from its poses. */
static double measure_steady_travel(case_run *run) {
    case_advance(run, HALFWAY);
    const double seconds = (double)(run->steps - run->steps_done) * run->dt;
    return final_move(run).x / seconds;
}

/* The body's greatest rise over its height halfway through the run. */
static double measure_hop(case_run *run) {
    case_advance(run, HALFWAY);
    const double level = position_of(run, last_body(run)).y;
    double hop = 0;
    while (case_step(run))
        hop = fmax(hop, position_of(run, last_body(run)).y - level);
    return hop;
}

/* The greatest horizontal speed of any body in any step. */
static double measure_deflection(case_run *run) {
    double fastest = 0;
    while (case_step(run))
        for (size_t i = 0; i < run->bodies->count; i++)
            fastest = fmax(fastest, fabs(run->bodies->vx[i]));
    return fastest;
}

typedef struct momenta {
    clab_vec2 linear;
    double angular;
} momenta;

static momenta momenta_of(const case_run *run) {
    const clab_bodies *bodies = run->bodies;
    momenta total = {{0, 0}, 0};
    clab_vec2 moment = {0, 0};
    double mass = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        const clab_body *body = clab_scene_body(run->opened.scene, i);
        const clab_vec2 linear = vec2_scale(body->mass, (clab_vec2){bodies->vx[i], bodies->vy[i]});
        total.linear = vec2_add(total.linear, linear);
        total.angular += body->inertia * bodies->omega[i] + vec2_cross(position_of(run, i), linear);
        moment = vec2_add(moment, vec2_scale(body->mass, position_of(run, i)));
        mass += body->mass;
    }
    total.angular -= vec2_cross(moment, total.linear) / mass;
    return total;
}

/* The greatest change of the totals; angular momentum is about the common centre of mass. */
static double measure_momentum_change(case_run *run) {
    const clab_vec2 start = momenta_of(run).linear;
    double change = 0;
    while (case_step(run))
        change = fmax(change, vec2_length(vec2_sub(momenta_of(run).linear, start)));
    return change;
}

static double measure_angular_momentum_change(case_run *run) {
    const double start = momenta_of(run).angular;
    double change = 0;
    while (case_step(run))
        change = fmax(change, fabs(momenta_of(run).angular - start));
    return change;
}

typedef struct impulses {
    double normal, tangent;
} impulses;

static void add_ground_impulses(const clab_contacts *contacts, impulses *sum) {
    for (size_t i = 0; i < contacts->count; i++) {
        if (contacts->body_a[i] != 0 && contacts->body_b[i] != 0)
            continue;
        for (int32_t p = contacts->first_point[i]; p < contacts->first_point[i + 1]; p++) {
            sum->normal += contacts->normal_impulse[p];
            sum->tangent += contacts->tangent_impulse[p];
        }
    }
}

static impulses steady_ground_impulses(case_run *run) {
    case_advance(run, HALFWAY);
    const double steps = (double)(run->steps - run->steps_done) * (run->dt / CASE_DT);
    impulses sum = {0, 0};
    while (case_step(run)) {
        const clab_contacts *contacts = NULL;
        run->status = clab_world_contacts(run->world, &contacts, &run->error);
        if (run->status == CLAB_OK)
            add_ground_impulses(contacts, &sum);
    }
    return (impulses){sum.normal / steps, sum.tangent / steps};
}

/* From the steady impulses of body 0: the normal one per 1/60 s, and the tangent one over it. */
static double measure_ground_impulse(case_run *run) {
    return steady_ground_impulses(run).normal;
}

static double measure_friction_ratio(case_run *run) {
    const impulses mean = steady_ground_impulses(run);
    return fabs(mean.tangent) / mean.normal;
}

/* A steady force or speed has no error from the step. One per cent leaves room for a start that
 * takes a few steps, and for lever arms that an overlap of 1 cm shortens. */
#define STEADY(answer) .expected = (answer), .tolerance = 0.01 * (answer)

/* A share of the answer: a thousand roundings of f32, all the same way. */
#define ROUNDING 1e-4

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

#define VISIBLE_TURN 0.05    /* rad */
#define VISIBLE_CREEP 0.01   /* m; more than a few steps' slip before friction takes hold */
#define VISIBLE_SAG 0.05     /* m; a twentieth of a box, and more than any usual slop */
#define VISIBLE_HOP 0.001    /* m */
#define VISIBLE_SWERVE 0.001 /* m/s */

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

    {"near-miss", "a 27 mm ball that clears a corner by 0.5 mm is not deflected", "m/s",
     excuse_margin_at_corner,
     0, VISIBLE_SWERVE, .build = build_near_miss, .seconds = 0.5, measure_deflection},
    {"seam-hop", "a box that slides over the seam of level ground does not hop", "m",
     excuse_margin_at_seam,
     0, VISIBLE_HOP, .build = build_seam, .seconds = 2, measure_hop},
    {"seam-catch", "it loses no more speed than friction takes", "m/s",
     excuse_margin_at_seam,
     STEADY(2), .build = build_seam, .seconds = 2, measure_forward_speed},
};
/* clang-format on */

const physics_case *case_at(size_t index) {
    return index < CLAB_COUNT_OF(cases) ? &cases[index] : NULL;
}
