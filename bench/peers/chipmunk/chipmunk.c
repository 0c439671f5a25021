/* Scott Lembcke's Chipmunk2D 7 as a solver. */
#include "adapter.h"

#include <chipmunk/chipmunk.h>
#include <chipmunk/chipmunk_structs.h>
#include <chipmunk/cpHastySpace.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HASTY_MAX_THREADS = 2 };

/* Hz. Chipmunk's manual gives the bias as a part of the overlap at this step rate. */
static const double BIAS_RATE = 60;

enum { ITERATIONS, SLOP, BIAS };

/* The defaults are Chipmunk's own, but for its slop of 0.1, which is meant for pixels. */
static const clab_parameter PARAMETERS[] = {
    [ITERATIONS] = {"iterations", CLAB_PARAMETER_INTEGER, 10, 1, 1e6, "sweeps in a step", NULL},
    [SLOP] = {"slop", CLAB_PARAMETER_REAL, 0.005, 0, 1e3, "overlap that is left alone, m", NULL},
    [BIAS] = {"bias", CLAB_PARAMETER_REAL, 0.1, 0, 1,
              "part of the overlap that is pushed out in 1/60 s", NULL},
};

static const clab_tunable TUNABLES[] = {
    {"slop", 0, 0.02, CLAB_SCALE_LOG},
    {"bias", 0.02, 1, CLAB_SCALE_LOG},
};

typedef struct peer {
    const clab_scene *scene;
    bool hasty; /* the kind of space whose solver has threads */
    cpSpace *space;
    cpBody **bodies;
    cpShape **shapes;
} peer;

static cpVect vector(clab_vec2 v) {
    return cpv(v.x, v.y);
}

/* A build with assertions, as Debian's is, greets on standard output, which is for results. */
static cpSpace *create_space_quietly(bool hasty) {
    (void)fflush(stdout);
    const int output = dup(STDOUT_FILENO);
    const int nowhere = output < 0 ? -1 : open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        (void)dup2(nowhere, STDOUT_FILENO);
        (void)close(nowhere);
    }
    cpSpace *space = hasty ? cpHastySpaceNew() : cpSpaceNew();
    (void)fflush(stdout);
    if (output >= 0) {
        (void)dup2(output, STDOUT_FILENO);
        (void)close(output);
    }
    return space;
}

static cpBody *make_body(const clab_body *body) {
    cpBody *made = body->type == CLAB_BODY_DYNAMIC     ? cpBodyNew(body->mass, body->inertia)
                   : body->type == CLAB_BODY_KINEMATIC ? cpBodyNewKinematic()
                                                       : cpBodyNewStatic();
    cpBodySetPosition(made, vector(body->center));
    cpBodySetAngle(made, body->angle);
    cpBodySetVelocity(made, vector(body->velocity));
    cpBodySetAngularVelocity(made, body->angular_velocity);
    return made;
}

/* Chipmunk multiplies two frictions, so their square roots give the geometric mean. */
static cpShape *make_shape(cpBody *body, const clab_shape *shape) {
    cpVect vertices[CLAB_MAX_VERTICES];
    for (int i = 0; i < shape->vertex_count; i++)
        vertices[i] = vector(shape->vertices[i]);
    cpShape *made = shape->kind == CLAB_SHAPE_CIRCLE
                        ? cpCircleShapeNew(body, shape->radius, vector(shape->center))
                        : cpPolyShapeNewRaw(body, shape->vertex_count, vertices, 0);
    cpShapeSetFriction(made, sqrt(shape->friction));
    cpShapeSetElasticity(made, shape->restitution);
    return made;
}

/* Chipmunk would take the product. */
static cpBool take_larger_restitution(cpArbiter *arbiter, cpSpace *space, cpDataPointer unused) {
    (void)space, (void)unused;
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    cpArbiterSetRestitution(arbiter, cpfmax(cpShapeGetElasticity(a), cpShapeGetElasticity(b)));
    return cpTrue;
}

static void fill_space(const peer *self) {
    for (size_t i = 0; i < clab_scene_body_count(self->scene); i++)
        self->bodies[i] = cpSpaceAddBody(self->space, make_body(clab_scene_body(self->scene, i)));
    bool bounces = false;
    for (size_t i = 0; i < clab_scene_shape_count(self->scene); i++) {
        const clab_shape *shape = clab_scene_shape(self->scene, i);
        self->shapes[i] =
            cpSpaceAddShape(self->space, make_shape(self->bodies[shape->body], shape));
        bounces |= shape->restitution > 0;
    }
    /* A scene in which nothing bounces does not pay for the callback. */
    if (bounces)
        cpSpaceAddDefaultCollisionHandler(self->space)->preSolveFunc = take_larger_restitution;
}

static void set_up_space(peer *self, const clab_solver_setup *setup) {
    self->hasty = setup->execution.threads > 1;
    self->space = create_space_quietly(self->hasty);
    if (self->hasty)
        cpHastySpaceSetThreads(self->space, (unsigned long)setup->execution.threads);
    cpSpaceSetGravity(self->space, vector(clab_scene_gravity(setup->scene)));
    cpSpaceSetIterations(self->space, (int)setup->values[ITERATIONS]);
    cpSpaceSetCollisionSlop(self->space, setup->values[SLOP]);
    cpSpaceSetCollisionBias(self->space, pow(1 - setup->values[BIAS], BIAS_RATE));
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    (void)needs;
    const size_t bodies = clab_scene_body_count(setup->scene);
    const size_t shapes = clab_scene_shape_count(setup->scene);
    peer *self = calloc(1, sizeof *self + bodies * sizeof(cpBody *) + shapes * sizeof(cpShape *));
    if (!self)
        return out_of_memory(error);
    self->scene = setup->scene;
    self->bodies = (cpBody **)(self + 1);
    self->shapes = (cpShape **)(self->bodies + bodies);
    set_up_space(self, setup);
    fill_space(self);
    *state = self;
    return CLAB_OK;
}

/* A space does not own its bodies and shapes, and looks at them as it goes. */
static void destroy(void *state) {
    peer *self = state;
    (self->hasty ? cpHastySpaceFree : cpSpaceFree)(self->space);
    for (size_t i = 0; i < clab_scene_shape_count(self->scene); i++)
        cpShapeFree(self->shapes[i]);
    for (size_t i = 0; i < clab_scene_body_count(self->scene); i++)
        cpBodyFree(self->bodies[i]);
    free(self);
}

static void apply_force(void *state, size_t body, clab_vec2 force, double torque) {
    const peer *self = state;
    cpBodySetForce(self->bodies[body], vector(force));
    cpBodySetTorque(self->bodies[body], torque);
}

static clab_status take_step(void *state, clab_step *step, clab_error *error) {
    (void)error;
    const peer *self = state;
    (self->hasty ? cpHastySpaceStep : cpSpaceStep)(self->space, clab_step_dt(step));
    return CLAB_OK;
}

static body_state state_of(const cpBody *body) {
    return (body_state){body->p.x, body->p.y, body->a, body->v.x, body->v.y, body->w};
}

/* Chipmunk has no timers. */
static void read_world(void *state, const clab_bodies *bodies, clab_engine_report *report) {
    const peer *self = state;
    for (size_t i = 0; i < bodies->count; i++)
        if (can_move(self->scene, i))
            write_body(bodies, i, state_of(self->bodies[i]));
    report->manifolds = (size_t)self->space->arbiters->num;
}

static const clab_engine ENGINE = {sizeof(clab_engine), CP_USE_DOUBLES ? CLAB_F64 : CLAB_F32,
                                   HASTY_MAX_THREADS, apply_force, read_world};

#define VERSION                                                                                    \
    TEXT_OF(CP_VERSION_MAJOR) "." TEXT_OF(CP_VERSION_MINOR) "." TEXT_OF(CP_VERSION_RELEASE)
#define SUMMARY                                                                                    \
    "the Chipmunk2D " VERSION " engine: sequential impulses, with separate ones for overlap"

EXPORT_ENGINE("chipmunk", SUMMARY, "iterations")
