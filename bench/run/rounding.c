#include "run/rounding.h"

#include "common/rotation.h"
#include "common/vec2.h"
#include "instrumentation.h"
#include "scenes/builder.h"

#include <float.h>

enum { SAMPLE_PERIOD = 8, FLIGHT_STEPS = 16, LEAST_SLIDE_STEPS = 60, MOST_SLIDE_STEPS = 600 };

/* Rounding may start the box just above its slope. */
enum { LANDING_STEPS = 30 };

/* Shares of the right value. */
static const double FLIGHT_TOLERANCE = 0.01, SLIDE_TOLERANCE = 0.1;

static const double WALKING_SPEED = 1;                        /* m/s */
static const double SLOPE_DEGREES = 30, SLOPE_FRICTION = 0.5; /* the box barely slides */

static clab_vec2 strongest_load(const scenario *opened) {
    clab_vec2 strongest = {0, 0};
    for (const scenario_load *load = opened->loads; load < opened->loads + opened->load_count;
         load++) {
        const double mass = clab_scene_body(opened->scene, load->body)->mass;
        if (vec2_length(load->force) > mass * vec2_length(strongest))
            strongest = vec2_scale(1 / mass, load->force);
    }
    return strongest;
}

static void sample_speed(rounding_exposure *self, const clab_bodies *bodies) {
    double power = 0;
    for (size_t i = 0; i < bodies->count; i++)
        if (bodies->inverse_mass[i] > 0)
            power = fmax(power, fabs(bodies->vx[i] * self->pull.x + bodies->vy[i] * self->pull.y));
    if (power > 0)
        self->speed = fmax(self->speed, power / vec2_length(self->pull));
}

rounding_exposure rounding_start(const scenario *opened, const clab_bodies *bodies) {
    rounding_exposure self = {.pull = clab_scene_gravity(opened->scene)};
    if (vec2_length(self.pull) == 0 && opened->load_count > 0)
        self.pull = strongest_load(opened);
    for (size_t i = 0; i < clab_scene_shape_count(opened->scene); i++)
        self.size = fmax(self.size, 2 * clab_scene_shape(opened->scene, i)->radius);
    for (size_t i = 0; i < bodies->count; i++)
        if (bodies->inverse_mass[i] > 0)
            self.distance = fmax(self.distance, fmax(fabs(bodies->x[i]), fabs(bodies->y[i])));
    sample_speed(&self, bodies);
    return self;
}

void rounding_observe(rounding_exposure *self, const clab_bodies *bodies, size_t contacts) {
    self->touched = self->touched || contacts > 0;
    if (++self->steps % SAMPLE_PERIOD == 0)
        sample_speed(self, bodies);
}

typedef struct probe {
    void (*build)(scene_builder *builder, const rounding_exposure *exposure);
    clab_precision precision;
    long settling, steps; /* that are left out, and that are measured */
} probe;

/* The last body's change of place and of velocity, per second. */
typedef struct rates {
    clab_vec2 velocity, acceleration;
} rates;

static void build_flight(scene_builder *builder, const rounding_exposure *exposure) {
    builder_add(builder,
                (clab_body_def){.position = {exposure->distance, 0},
                                .velocity = {WALKING_SPEED, -exposure->speed}},
                clab_box(1, 1));
}

/* The box starts near the end, where the rounding of a long shape is greatest. */
static void build_slide(scene_builder *builder, const rounding_exposure *exposure) {
    const double angle = -to_radians(SLOPE_DEGREES);
    const double length = fmax(exposure->size, 4);
    const clab_pose slope = clab_pose_at(0, 0, angle);
    const clab_vec2 middle = pose_rotate(&slope, (clab_vec2){length / 2 - 1, -1.125});
    builder_add(builder,
                (clab_body_def){.type = CLAB_BODY_STATIC, .position = middle, .angle = angle},
                with_friction(clab_box(length, 2), SLOPE_FRICTION));
    builder_add(builder, (clab_body_def){.angle = angle},
                with_friction(clab_box(1, 0.25), SLOPE_FRICTION));
}

static clab_status follow_last_body(clab_world *world, double dt, probe wanted, rates *found) {
    const clab_bodies *bodies = clab_world_bodies(world);
    const size_t i = bodies->count - 1;
    for (long step = 0; step < wanted.settling; step++)
        CLAB_TRY(clab_world_step(world, dt, NULL));
    const clab_vec2 place = {bodies->x[i], bodies->y[i]};
    const clab_vec2 velocity = {bodies->vx[i], bodies->vy[i]};
    for (long step = 0; step < wanted.steps; step++)
        CLAB_TRY(clab_world_step(world, dt, NULL));
    const double rate = 1 / ((double)wanted.steps * dt);
    *found =
        (rates){vec2_scale(rate, vec2_sub((clab_vec2){bodies->x[i], bodies->y[i]}, place)),
                vec2_scale(rate, vec2_sub((clab_vec2){bodies->vx[i], bodies->vy[i]}, velocity))};
    return CLAB_OK;
}

/* NaN if the trial failed, which then shows nothing. */
static rates try_probe(probe wanted, const rounding_exposure *exposure,
                       const run_request *request) {
    rates found = {{NAN, NAN}, {NAN, NAN}};
    scenario opened = {0};
    clab_world *world = NULL;
    clab_world_options options = request->options;
    options.execution.threads = 1;
    options.execution.precision = wanted.precision;
    scene_builder builder = builder_start(&opened, 0, 1, NULL);
    builder_set_gravity(&builder, (clab_vec2){0, -vec2_length(exposure->pull)});
    wanted.build(&builder, exposure);
    if (builder.status == CLAB_OK &&
        clab_world_create(opened.scene, &request->solver, &options, &world, NULL) == CLAB_OK)
        (void)follow_last_body(world, request->dt, wanted, &found);
    clab_world_destroy(world);
    scenario_close(&opened);
    return found;
}

static bool is_off(double found, double right, double tolerance) {
    return fabs(found - right) > tolerance * fabs(right);
}

/* s. Each unit of a solver's work may be a substep. */
static double shortest_substep(const run_request *request) {
    const int work = clab_solver_work(request->solver.solver);
    return request->dt / (work == CLAB_NO_PARAMETER ? 1 : fmax(request->solver.values[work], 1));
}

static bool may_be_lost(double increment, double sum) {
    return increment > 0 && FLT_EPSILON * sum > FLIGHT_TOLERANCE * increment;
}

#define WARN(warnings, format, ...)                                                                \
    json_array_append_new(                                                                         \
        warnings,                                                                                  \
        json_sprintf("f32 is too coarse for these steps: in a trial, " format, __VA_ARGS__))

static void warn_of_flight(const rounding_exposure *self, const run_request *request,
                           json_t *warnings) {
    const double pull = vec2_length(self->pull);
    const double substep = shortest_substep(request);
    const bool fast = may_be_lost(pull * substep, self->speed);
    const bool far = may_be_lost(WALKING_SPEED * substep, self->distance);
    if (!fast && !far)
        return;
    const rates found = try_probe((probe){build_flight, CLAB_F32, 1, FLIGHT_STEPS}, self, request);
    if (fast && is_off(-found.acceleration.y, pull, FLIGHT_TOLERANCE))
        WARN(warnings, "a free body at %.3g m/s gains %.3g m/s^2, not %.3g", self->speed,
             0 - found.acceleration.y, pull);
    if (far && is_off(found.velocity.x, WALKING_SPEED, FLIGHT_TOLERANCE))
        WARN(warnings, "a free body %.3g m from the origin moves at %.3g m/s, not %.3g",
             self->distance, found.velocity.x, WALKING_SPEED);
}

/* The rounding of a depth matters once it is more than a body falls in a step. */
static void warn_of_slide(const rounding_exposure *self, const run_request *request,
                          json_t *warnings) {
    const double fall = vec2_length(self->pull) * request->dt * shortest_substep(request);
    if (!self->touched || !(fall > 0 && fall < FLT_EPSILON * self->size))
        return;
    const long steps = lround(fmin(fmax((double)self->steps, LEAST_SLIDE_STEPS), MOST_SLIDE_STEPS));
    const rates found =
        try_probe((probe){build_slide, CLAB_F32, LANDING_STEPS, steps}, self, request);
    const rates right =
        try_probe((probe){build_slide, CLAB_F64, LANDING_STEPS, steps}, self, request);
    const double gain = vec2_length(found.acceleration);
    if (is_off(gain, vec2_length(right.acceleration), SLIDE_TOLERANCE))
        WARN(warnings, "a box on a slope %.3g m long gains %.3g m/s^2, and %.3g in f64", self->size,
             gain, vec2_length(right.acceleration));
}

json_t *rounding_warn(const rounding_exposure *self, const run_request *request) {
    json_t *warnings = json_array();
    const clab_solver *solver = request->solver.solver;
    if (self->steps == 0 ||
        clab_solver_execution(solver, request->options.execution).precision != CLAB_F32)
        return warnings;
    warn_of_flight(self, request, warnings);
    if (!clab_solver_engine(solver)) /* which has one precision */
        warn_of_slide(self, request, warnings);
    return warnings;
}
