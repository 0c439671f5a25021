/* Scenes with a formula for their answer. Each figure comes from poses and velocities alone, and
 * places are taken relative to body 0, so that it means the same for any solver, step and shift. */
#include "common/memory.h"
#include "common/rotation.h"
#include "common/vec2.h"
#include "scenes/builtin.h"

static const double GRAVITY = 10;       /* m/s^2, a new scene's */
static const double RADIUS = 0.5;       /* m, of the discs here */
static const double DEFAULT_RUN = 10;   /* s, which every track is long enough for */
static const double TRACK_END_ZONE = 5; /* m; a body this near the end is no longer measured */

enum { GROUND, MOVER };

/* True in the first call of a run. */
static bool begin_watch(scenario_watch *watch, const char *quantity, const char *unit,
                        double expected) {
    if (watch->answer.quantity)
        return false;
    watch->answer = (scenario_answer){quantity, unit, expected, NAN};
    return true;
}

static clab_vec2 mover_place(const clab_bodies *bodies) {
    return (clab_vec2){bodies->x[MOVER] - bodies->x[GROUND], bodies->y[MOVER] - bodies->y[GROUND]};
}

static bool is_on_track(const clab_bodies *bodies, double track_length) {
    return vec2_length(mover_place(bodies)) < track_length / 2 - TRACK_END_ZONE;
}

/* A box on a slope accelerates at g (sin a - mu cos a), or stays if that is negative. */

enum { INCLINE_ANGLE, INCLINE_FRICTION };

/* Free fall covers g t^2 / 2, and no slope is faster. */
static double slope_length(void) {
    return GRAVITY * DEFAULT_RUN * DEFAULT_RUN / 2 + 6 * TRACK_END_ZONE;
}

static void build_incline(scene_builder *builder, const double *values) {
    const double angle = -to_radians(values[INCLINE_ANGLE]);
    const clab_pose slope = clab_pose_at(0, 0, angle);
    const clab_vec2 middle = {slope_length() / 2 - 2 * TRACK_END_ZONE, -1};
    builder_add(builder,
                (clab_body_def){.type = CLAB_BODY_STATIC,
                                .position = pose_rotate(&slope, middle),
                                .angle = angle},
                with_friction(clab_box(slope_length(), 2), values[INCLINE_FRICTION]));

    /* Flat enough not to tip at any friction allowed. */
    const clab_shape_def box = with_friction(clab_box(1, 0.25), values[INCLINE_FRICTION]);
    const clab_vec2 start = pose_rotate(&slope, (clab_vec2){0, box.size.y / 2});
    builder_add(builder, (clab_body_def){.position = start, .angle = angle}, box);
}

static void observe_incline(const double *values, const clab_bodies *bodies, double time,
                            scenario_watch *watch) {
    enum { START_SPEED };
    const clab_pose slope = clab_pose_at(0, 0, to_radians(values[INCLINE_ANGLE]));
    const double expected = GRAVITY * fmax(0, slope.sine - values[INCLINE_FRICTION] * slope.cosine);
    const double speed = bodies->vx[MOVER] * slope.cosine - bodies->vy[MOVER] * slope.sine;
    if (begin_watch(watch, "acceleration", "m/s^2", expected))
        watch->memory[START_SPEED] = speed;
    else if (is_on_track(bodies, slope_length()))
        watch->answer.measured = (speed - watch->memory[START_SPEED]) / time;
}

const builtin_scene incline_scene = {
    .name = "incline",
    .summary = "a box on a slope sticks, or accelerates at g (sin a - mu cos a)",
    .parameters = {[INCLINE_ANGLE] = REAL_PARAMETER("angle", 30, 0, 89, "of the slope, degrees"),
                   [INCLINE_FRICTION] = REAL_PARAMETER("friction", 0.5, 0, 3, "the coefficient")},
    .bodies = {.constant = 2},
    .build = build_incline,
    .observe = observe_incline,
};

/* A ball dropped from h rises to e^2 h. */

enum { BOUNCE_HEIGHT, BOUNCE_RESTITUTION };

static void build_bounce(scene_builder *builder, const double *values) {
    clab_shape_def ball = clab_circle(RADIUS);
    ball.restitution = values[BOUNCE_RESTITUTION];
    builder_add_ground(builder, 200);
    builder_add_dynamic(builder, 0, values[BOUNCE_HEIGHT] + RADIUS, ball);
}

/* In free flight the velocity only falls, so its first rise is the impact. The apex is where it
 * next falls to zero or below: in that sample or the one before, depending on the integrator. A
 * ball that is still being pushed out has no velocity, so only a fall from above the ground ends
 * it. */
static void observe_bounce(const double *values, const clab_bodies *bodies, double time,
                           scenario_watch *watch) {
    enum { STAGE, LAST_HEIGHT, LAST_VELOCITY };
    enum { FALLING, RISING, FINISHED };
    (void)time;
    const double drop = values[BOUNCE_HEIGHT];
    const double restitution = values[BOUNCE_RESTITUTION];
    const double height = mover_place(bodies).y - 1 - RADIUS;
    const double velocity = bodies->vy[MOVER];
    double *memory = watch->memory;
    if (begin_watch(watch, "rebound height", "m", restitution * restitution * drop)) {
        memory[STAGE] = FALLING;
    } else if (memory[STAGE] == FALLING && velocity > memory[LAST_VELOCITY]) {
        memory[STAGE] = RISING;
    } else if (memory[STAGE] == RISING && velocity <= fmin(0, memory[LAST_VELOCITY])) {
        watch->answer.measured = fmax(watch->answer.measured, fmax(height, memory[LAST_HEIGHT]));
        if (watch->answer.measured > 0 && height < memory[LAST_HEIGHT])
            memory[STAGE] = FINISHED;
    }
    memory[LAST_HEIGHT] = height;
    memory[LAST_VELOCITY] = velocity;
}

const builtin_scene bounce_scene = {
    .name = "bounce",
    .summary = "a ball dropped from h rises to e^2 h",
    .parameters = {[BOUNCE_HEIGHT] = REAL_PARAMETER("height", 2, 0.1, 100, "of the drop, m"),
                   [BOUNCE_RESTITUTION] =
                       REAL_PARAMETER("restitution", 0.8, 0, 1, "the coefficient e")},
    .bodies = {.constant = 2},
    .build = build_bounce,
    .observe = observe_bounce,
};

/* A sliding disc keeps its angular momentum about the ground, so it ends rolling at 2 v / 3. */

enum { ROLL_SPEED, ROLL_FRICTION };

/* Friction takes mu g from the speed and gives 2 mu g to the rim, until the two meet. */
static double sliding_time(double slip, double friction) {
    return fabs(slip) / (3 * friction * GRAVITY);
}

static double roll_track_length(const double *values) {
    const double speed = values[ROLL_SPEED];
    return speed * (sliding_time(speed, values[ROLL_FRICTION]) + DEFAULT_RUN) + 4 * TRACK_END_ZONE;
}

static void build_roll(scene_builder *builder, const double *values) {
    const double length = roll_track_length(values);
    builder_add_static(builder, length / 2 - 2 * TRACK_END_ZONE, -1,
                       with_friction(clab_box(length, 2), values[ROLL_FRICTION]));
    builder_add(builder,
                (clab_body_def){.position = {0, RADIUS}, .velocity = {values[ROLL_SPEED], 0}},
                with_friction(clab_circle(RADIUS), values[ROLL_FRICTION]));
}

static void observe_roll(const double *values, const clab_bodies *bodies, double time,
                         scenario_watch *watch) {
    enum { ROLLS_FROM };
    const double speed = bodies->vx[MOVER];
    const double slip = speed + RADIUS * bodies->omega[MOVER];
    if (begin_watch(watch, "rolling speed", "m/s", speed - slip / 3))
        watch->memory[ROLLS_FROM] = sliding_time(slip, values[ROLL_FRICTION]);
    else if (time >= watch->memory[ROLLS_FROM] && is_on_track(bodies, roll_track_length(values)))
        watch->answer.measured = speed;
}

const builtin_scene roll_scene = {
    .name = "roll",
    .summary = "a disc launched sliding at v, without spin, ends rolling at 2v/3",
    .parameters = {[ROLL_SPEED] = REAL_PARAMETER("speed", 6, 0, 100, "at the launch, m/s"),
                   [ROLL_FRICTION] = REAL_PARAMETER("friction", 0.6, 0.01, 3, "the coefficient")},
    .bodies = {.constant = 2},
    .build = build_roll,
    .observe = observe_roll,
};

/* A wheel with a weight off its centre rolls without loss, so it rocks as far as it was turned. */

enum { WHEEL_RADIUS, WHEEL_ANGLE };

static void build_wheel(scene_builder *builder, const double *values) {
    const double friction = 2; /* so that it never slips */
    const double radius = values[WHEEL_RADIUS];
    clab_shape_def shapes[] = {with_friction(clab_circle(radius), friction),
                               clab_circle(0.2 * radius)};
    shapes[1].offset = (clab_vec2){0, -0.7 * radius};
    shapes[1].density = 50;
    builder_add_static(builder, 0, -1, with_friction(clab_box(200, 2), friction));
    builder_add_compound(builder,
                         (clab_body_def){.position = {0, radius}, .angle = values[WHEEL_ANGLE]},
                         shapes, CLAB_COUNT_OF(shapes));
}

/* A swing lasts from one pass through the upright to the next. The figure is the peak of the last
 * whole one, or of the present one once that is higher, as when the wheel goes over the top. */
static void observe_wheel(const double *values, const clab_bodies *bodies, double time,
                          scenario_watch *watch) {
    enum { PEAK, SWINGS };
    (void)time;
    const double angle = bodies->angle[MOVER];
    double *memory = watch->memory;
    (void)begin_watch(watch, "amplitude", "rad", values[WHEEL_ANGLE]);
    if (angle * memory[PEAK] < 0) {
        watch->answer.measured = memory[SWINGS]++ > 0 ? fabs(memory[PEAK]) : NAN;
        memory[PEAK] = 0;
    }
    if (fabs(angle) > fabs(memory[PEAK]))
        memory[PEAK] = angle;
    if (fabs(angle) > watch->answer.measured)
        watch->answer.measured = fabs(angle);
}

const builtin_scene weighted_wheel_scene = {
    .name = "weighted-wheel",
    .summary = "a wheel with a weight off its centre rocks as far as it was turned",
    .parameters = {[WHEEL_RADIUS] = REAL_PARAMETER("radius", 0.5, 0.1, 32, "of the wheel, m"),
                   [WHEEL_ANGLE] = REAL_PARAMETER("angle", 1, 0.01, 1.5, "at the release, rad")},
    .bodies = {.constant = 2},
    .build = build_wheel,
    .observe = observe_wheel,
};

/* Equal elastic balls swap velocities, so the last of a row leaves at the striker's speed. */

enum { CRADLE_BALLS, CRADLE_SPEED, CRADLE_GAP };

static const double RUN_UP = 0.5; /* m, from the striker to the row */

static void build_cradle(scene_builder *builder, const double *values) {
    clab_shape_def ball = with_friction(clab_circle(RADIUS), 0);
    ball.restitution = 1;
    builder_set_gravity(builder, (clab_vec2){0, 0});
    builder_add(builder,
                (clab_body_def){.position = {-2 * RADIUS - RUN_UP, 0},
                                .velocity = {values[CRADLE_SPEED], 0}},
                ball);
    for (int i = 0; i < (int)values[CRADLE_BALLS] - 1; i++)
        builder_add_dynamic(builder, i * (2 * RADIUS + values[CRADLE_GAP]), 0, ball);
}

/* The figure waits for the time when the blow is due, allowing each impact two steps' delay. */
static void observe_cradle(const double *values, const clab_bodies *bodies, double time,
                           scenario_watch *watch) {
    enum { LAST_TIME };
    const double impacts = values[CRADLE_BALLS] - 1;
    const double travel = RUN_UP + (impacts - 1) * values[CRADLE_GAP];
    const double dt = time - watch->memory[LAST_TIME];
    watch->memory[LAST_TIME] = time;
    if (!begin_watch(watch, "speed of the last ball", "m/s", values[CRADLE_SPEED]) &&
        time >= travel / values[CRADLE_SPEED] + 2 * impacts * dt)
        watch->answer.measured = bodies->vx[bodies->count - 1];
}

const builtin_scene cradle_scene = {
    .name = "cradle",
    .summary = "a ball strikes a weightless elastic row, and the last leaves at its speed",
    .parameters = {[CRADLE_BALLS] = SIZE_PARAMETER("balls", 5, 2, "balls, the striker included"),
                   [CRADLE_SPEED] = REAL_PARAMETER("speed", 2, 0.1, 20, "of the striker, m/s"),
                   [CRADLE_GAP] = REAL_PARAMETER("gap", 0.1, 0, 10,
                                                 "in the row, m; 0 makes one multiple impact")},
    .bodies = {.linear = 1},
    .build = build_cradle,
    .observe = observe_cradle,
};

/* A rod pinned at one end swings with the period 2 pi sqrt(I / (m g d)) / M(1, cos(a / 2)) at any
 * amplitude a, where M is the arithmetic-geometric mean. */

enum { PENDULUM_ANGLE, PENDULUM_LENGTH };

static const double ROD_WIDTH = 0.01; /* of its length */

static void build_pendulum(scene_builder *builder, const double *values) {
    const double length = values[PENDULUM_LENGTH];
    const double angle = to_radians(values[PENDULUM_ANGLE]);
    const clab_pose turned = clab_pose_at(0, 0, angle);
    const clab_vec2 middle = pose_rotate(&turned, (clab_vec2){0, -length / 2});
    builder_add_static(builder, 0, 0, clab_circle(2 * ROD_WIDTH * length));
    builder_add(builder, (clab_body_def){.position = middle, .angle = angle},
                with_density(clab_box(ROD_WIDTH * length, length), 1 / ROD_WIDTH));
    builder_add_joint(
        builder, builder_joint_at(builder, CLAB_JOINT_REVOLUTE, GROUND, MOVER, (clab_vec2){0, 0}));
}

static double pendulum_period(const double *values) {
    enum { ROUNDS = 8 }; /* each doubles the digits, once the two means are near */
    double arithmetic = 1;
    double geometric = clab_pose_at(0, 0, to_radians(values[PENDULUM_ANGLE]) / 2).cosine;
    for (int i = 0; i < ROUNDS; i++) {
        const double product = arithmetic * geometric;
        arithmetic = (arithmetic + geometric) / 2;
        geometric = sqrt(product);
    }
    const double reduced_length = values[PENDULUM_LENGTH] * (4 + ROD_WIDTH * ROD_WIDTH) / 6;
    return 2 * M_PI * sqrt(reduced_length / GRAVITY) / arithmetic;
}

/* Passes through the bottom are half a period apart. Each is interpolated within its step. */
static void observe_pendulum(const double *values, const clab_bodies *bodies, double time,
                             scenario_watch *watch) {
    enum { LAST_ANGLE, LAST_TIME, FIRST_PASS, PASSES };
    const double angle = bodies->angle[MOVER];
    double *memory = watch->memory;
    if (!begin_watch(watch, "period", "s", pendulum_period(values)) &&
        (angle > 0) != (memory[LAST_ANGLE] > 0)) {
        const double pass =
            time - (time - memory[LAST_TIME]) * angle / (angle - memory[LAST_ANGLE]);
        if (memory[PASSES] == 0)
            memory[FIRST_PASS] = pass;
        else
            watch->answer.measured = 2 * (pass - memory[FIRST_PASS]) / memory[PASSES];
        memory[PASSES]++;
    }
    memory[LAST_ANGLE] = angle;
    memory[LAST_TIME] = time;
}

const builtin_scene pendulum_scene = {
    .name = "pendulum",
    .summary = "a thin rod, pinned at one end, swings with the period of its amplitude",
    .parameters = {[PENDULUM_ANGLE] = REAL_PARAMETER("angle", 90, 0.1, 179,
                                                     "from hanging, at the release, degrees"),
                   [PENDULUM_LENGTH] = REAL_PARAMETER("length", 1, 0.1, 100, "of the rod, m")},
    .bodies = {.constant = 2},
    .build = build_pendulum,
    .observe = observe_pendulum,
};
