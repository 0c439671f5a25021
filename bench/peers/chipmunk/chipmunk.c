/* Scott Lembcke's Chipmunk2D 7 as a solver. */
#include "adapter.h"
#include "joints.h"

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

enum { ITERATIONS, SLOP, BIAS, JOINT_BIAS };

/* The defaults are Chipmunk's own, but for its slop of 0.1, which is meant for pixels. */
static const clab_parameter PARAMETERS[] = {
    [ITERATIONS] = {"iterations", CLAB_PARAMETER_INTEGER, 10, 1, 1e6, "sweeps in a step", NULL},
    [SLOP] = {"slop", CLAB_PARAMETER_REAL, 0.005, 0, 1e3, "overlap that is left alone, m", NULL},
    [BIAS] = {"bias", CLAB_PARAMETER_REAL, 0.1, 0, 1,
              "part of the overlap that is pushed out in 1/60 s", NULL},
    [JOINT_BIAS] = {"joint_bias", CLAB_PARAMETER_REAL, 0.1, 0, 1,
                    "part of a joint's error that is corrected in 1/60 s", NULL},
};

static const clab_tunable TUNABLES[] = {
    {"slop", 0, 0.02, CLAB_SCALE_LOG},
    {"bias", 0.02, 1, CLAB_SCALE_LOG},
    {"joint_bias", 0.02, 1, CLAB_SCALE_LOG},
};

typedef struct peer {
    const clab_scene *scene;
    bool hasty; /* the kind of space whose solver has threads */
    cpSpace *space;
    cpBody **bodies;
    cpShape **shapes; /* the user data of each is its place here */
    joint_parts *joints;
} peer;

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

/* Chipmunk has one gravity and one damping for a whole space, and this hook for a body. */
static void update_with_traits(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt) {
    const clab_body_traits *traits = body->userData;
    body->v = cpvmult(body->v, 1 / (1 + dt * traits->linear_damping));
    body->w /= 1 + dt * traits->angular_damping;
    cpBodyUpdateVelocity(body, cpvmult(gravity, traits->gravity_scale), damping, dt);
}

static cpBody *make_body(const clab_scene *scene, size_t index) {
    const clab_body *body = clab_scene_body(scene, index);
    const clab_body_traits *traits = clab_scene_traits(scene, index);
    const double inertia = traits->fixed_rotation ? INFINITY : body->inertia;
    cpBody *made = body->type == CLAB_BODY_DYNAMIC     ? cpBodyNew(body->mass, inertia)
                   : body->type == CLAB_BODY_KINEMATIC ? cpBodyNewKinematic()
                                                       : cpBodyNewStatic();
    cpBodySetPosition(made, vector(body->center));
    cpBodySetAngle(made, body->angle);
    cpBodySetVelocity(made, vector(body->velocity));
    cpBodySetAngularVelocity(made, body->angular_velocity);
    cpBodySetUserData(made, (void *)traits);
    if (body->type == CLAB_BODY_DYNAMIC &&
        (traits->linear_damping > 0 || traits->angular_damping > 0 || traits->gravity_scale != 1))
        cpBodySetVelocityUpdateFunc(made, update_with_traits);
    return made;
}

static cpShape *make_geometry(cpBody *body, const clab_shape *shape) {
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return cpCircleShapeNew(body, shape->radius, vector(shape->center));
    cpVect vertices[CLAB_MAX_VERTICES] = {{0}};
    for (int i = 0; i < shape->vertex_count; i++)
        vertices[i] = vector(shape->vertices[i]);
    if (shape->vertex_count > 2)
        return cpPolyShapeNewRaw(body, shape->vertex_count, vertices, shape->rounding);
    cpShape *segment = cpSegmentShapeNew(body, vertices[0], vertices[1], shape->rounding);
    if (shape->kind == CLAB_SHAPE_CHAIN)
        cpSegmentShapeSetNeighbors(segment, vector(shape->neighbours[0]),
                                   vector(shape->neighbours[1]));
    return segment;
}

/* Chipmunk's filters have 32 bits, and no groups that always collide. */
static bool filters_fit(const clab_scene *scene) {
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++)
        if (clab_scene_filter(scene, i).group > 0 ||
            clab_scene_filter(scene, i).category > CP_ALL_CATEGORIES)
            return false;
    return true;
}

/* Chipmunk multiplies two frictions, so their square roots give the geometric mean. */
static void add_shape(const peer *self, size_t index, bool with_masks) {
    const clab_shape *shape = clab_scene_shape(self->scene, index);
    const clab_filter filter = clab_scene_filter(self->scene, index);
    cpShape *made = make_geometry(self->bodies[shape->body], shape);
    cpShapeSetFriction(made, sqrt(shape->friction));
    cpShapeSetElasticity(made, shape->restitution);
    cpShapeSetFilter(made,
                     cpShapeFilterNew(filter.group < 0 ? (cpGroup)filter.group : CP_NO_GROUP,
                                      with_masks ? (cpBitmask)filter.category : CP_ALL_CATEGORIES,
                                      with_masks ? (cpBitmask)filter.mask : CP_ALL_CATEGORIES));
    cpShapeSetUserData(made, &self->shapes[index]);
    self->shapes[index] = cpSpaceAddShape(self->space, made);
}

static size_t index_of(const peer *self, const cpShape *shape) {
    return (size_t)((cpShape **)shape->userData - self->shapes);
}

static cpBool passes_filters(cpArbiter *arbiter, cpSpace *space, cpDataPointer state) {
    (void)space;
    const peer *self = state;
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    return clab_scene_collides(self->scene, index_of(self, a), index_of(self, b));
}

/* Whether `shape` is a link of a chain, and `other` is behind it. A segment has two sides. */
static bool is_behind(const peer *self, const cpShape *shape, const cpShape *other) {
    const clab_shape *link = clab_scene_shape(self->scene, index_of(self, shape));
    if (link->kind != CLAB_SHAPE_CHAIN)
        return false;
    const clab_vec2 center = clab_scene_shape(self->scene, index_of(self, other))->center;
    const cpVect seen =
        cpBodyWorldToLocal(shape->body, cpBodyLocalToWorld(other->body, vector(center)));
    return cpvdot(cpvsub(seen, vector(link->center)), vector(link->normals[0])) < 0;
}

/* Chipmunk would take the product of the restitutions. */
static cpBool adjust_contact(cpArbiter *arbiter, cpSpace *space, cpDataPointer state) {
    (void)space;
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    cpArbiterSetRestitution(arbiter, cpfmax(cpShapeGetElasticity(a), cpShapeGetElasticity(b)));
    return !is_behind(state, a, b) && !is_behind(state, b, a);
}

static cpCollisionHandler *handler_of(peer *self) {
    cpCollisionHandler *handler = cpSpaceAddDefaultCollisionHandler(self->space);
    handler->userData = self;
    return handler;
}

/* A scene pays only for the callbacks that it needs. */
static void add_shapes(peer *self) {
    const bool own_filters = filters_fit(self->scene);
    bool adjusts = false;
    for (size_t i = 0; i < clab_scene_shape_count(self->scene); i++) {
        const clab_shape *shape = clab_scene_shape(self->scene, i);
        add_shape(self, i, own_filters);
        adjusts |= shape->restitution > 0 || shape->kind == CLAB_SHAPE_CHAIN;
    }
    if (adjusts)
        handler_of(self)->preSolveFunc = adjust_contact;
    if (!own_filters)
        handler_of(self)->beginFunc = passes_filters;
}

static void fill_space(peer *self, const clab_solver_setup *setup) {
    for (size_t i = 0; i < clab_scene_body_count(self->scene); i++)
        self->bodies[i] = cpSpaceAddBody(self->space, make_body(self->scene, i));
    add_shapes(self);
    const double error_bias = pow(1 - setup->values[JOINT_BIAS], BIAS_RATE);
    for (size_t i = 0; i < clab_scene_joint_count(self->scene); i++) {
        self->joints[i] =
            make_joint(self->scene, clab_scene_joint(self->scene, i), self->bodies, error_bias);
        for (int k = 0; k < self->joints[i].count; k++)
            cpSpaceAddConstraint(self->space, self->joints[i].items[k]);
    }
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
    peer *self = calloc(1, sizeof *self + bodies * sizeof(cpBody *) + shapes * sizeof(cpShape *) +
                               clab_scene_joint_count(setup->scene) * sizeof(joint_parts));
    if (!self)
        return out_of_memory(error);
    self->scene = setup->scene;
    self->bodies = (cpBody **)(self + 1);
    self->shapes = (cpShape **)(self->bodies + bodies);
    self->joints = (joint_parts *)(self->shapes + shapes);
    set_up_space(self, setup);
    fill_space(self, setup);
    *state = self;
    return CLAB_OK;
}

/* A space does not own its bodies, shapes and constraints, and looks at them as it goes. */
static void destroy(void *state) {
    peer *self = state;
    (self->hasty ? cpHastySpaceFree : cpSpaceFree)(self->space);
    for (size_t i = 0; i < clab_scene_joint_count(self->scene); i++)
        for (int k = 0; k < self->joints[i].count; k++)
            cpConstraintFree(self->joints[i].items[k]);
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
