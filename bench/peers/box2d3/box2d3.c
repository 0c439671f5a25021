/* Erin Catto's Box2D 3 as a solver. */
#include "adapter.h"
#include "joints.h"
#include "versions.h"

#include <stdlib.h>

/* m/s. Past the speed at which a run has diverged, so that the cap never acts. */
#define NO_SPEED_CAP ((float)(1e3 * CLAB_MAX_SPEED))

/* m. Box2D makes no segment or capsule as short as its slop. */
static const float SHORTEST = 0.005F;

enum {
    SUBSTEPS,
    HERTZ,
    DAMPING,
    MAX_PUSH,
#if HAS_RECYCLING
    RECYCLING,
#endif
    BOUNCE_THRESHOLD,
    WARM_START,
    JOINT_HERTZ,
    JOINT_DAMPING,
    SPEED_CAPS
};

/* The defaults are Box2D's own, but for the caps. */
static const clab_parameter PARAMETERS[] = {
    [SUBSTEPS] = {"substeps", CLAB_PARAMETER_INTEGER, 4, 1, 1000, "substeps in a step", NULL},
    [HERTZ] = {"hertz", CLAB_PARAMETER_REAL, 30, 0, 1e6,
               "contact frequency, Hz; Box2D caps it at an eighth of the substep rate", NULL},
    [DAMPING] = {"damping", CLAB_PARAMETER_REAL, 10, 0, 1e6, "damping ratio of a contact", NULL},
    [MAX_PUSH] = {"max_push", CLAB_PARAMETER_REAL, 3, 0, 1e6,
                  "fastest that overlap is pushed out, m/s", NULL},
#if HAS_RECYCLING
    [RECYCLING] = {"recycling", CLAB_PARAMETER_REAL, 0.05, 0, 1e3,
                   "a manifold is kept until its bodies move this far, m; 0 is off", NULL},
#endif
    [BOUNCE_THRESHOLD] = {"bounce_threshold", CLAB_PARAMETER_REAL, 1, 0, 1e6,
                          "a slower impact does not bounce, m/s", NULL},
    [WARM_START] = {"warm_start", CLAB_PARAMETER_BOOLEAN, 1, 0, 1, "start from the last impulses",
                    NULL},
    [JOINT_HERTZ] = {"joint_hertz", CLAB_PARAMETER_REAL, 60, 1e-3, 1e6,
                     "joint frequency, Hz; Box2D caps it at a quarter of the substep rate", NULL},
    [JOINT_DAMPING] = {"joint_damping", CLAB_PARAMETER_REAL, 2, 0, 1e6, "damping ratio of a joint",
                       NULL},
    [SPEED_CAPS] = {"speed_caps", CLAB_PARAMETER_BOOLEAN, 0, 0, 1,
                    "keep Box2D's own caps of 400 m/s and 45 degrees a step", NULL},
};

/* The ranges are those of soft. */
static const clab_tunable TUNABLES[] = {
    {"hertz", 10, 5000, CLAB_SCALE_LOG},       {"damping", 0.5, 100, CLAB_SCALE_LOG},
    {"max_push", 0.1, 10, CLAB_SCALE_LOG},
#if HAS_RECYCLING
    {"recycling", 0, 0.1, CLAB_SCALE_LOG},
#endif
    {"joint_hertz", 10, 5000, CLAB_SCALE_LOG}, {"joint_damping", 0.5, 100, CLAB_SCALE_LOG},
};

typedef struct peer {
    const clab_scene *scene;
    b2WorldId world;
    int substeps, threads;
    bool speed_caps;
    size_t most_pairs; /* of shapes whose boxes overlap; 0 if the scene is too small to matter */
    size_t first_pairs;
    double dt; /* of the last step */
    b2BodyId bodies[];
} peer;

/* The sizes at which Box2D 3's own counters overflow. A release build of it does not notice: it
 * leaves bodies where they are, or solves contacts that it never prepared. */

/* A step's scratch memory is counted in an int, and grows by half. A shape takes up to 776 bytes of
 * it, and a contact 160. */
enum { MOST_SHAPES = 1800000, MOST_CONTACTS = 8000000 };

/* Box2D does not tell how wide its vectors are: 8 with AVX2, and otherwise this. */
enum { FEWEST_LANES = 4 };

static const size_t COLORS = COUNT_OF((b2Counters){0}.colorCounts);

static clab_status check_count(const peer *self, size_t count, size_t most, const char *what,
                               clab_error *error) {
    if (count <= most)
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_LIMIT,
                     "the scene has more than %zu %s, the most that Box2D " TEXT_OF(
                         PEER_VERSION) " is sure to step correctly on %d thread%s",
                     most, what, self->threads, self->threads == 1 ? "" : "s");
}

/* Pairs stand in for contacts, which are known only once a step has solved them. */
static clab_status check_pairs(const peer *self, size_t pairs, clab_error *error) {
    return check_count(self, pairs, self->most_pairs, "pairs of shapes close together", error);
}

/* Refuses a scene with too many shapes, moving bodies or joints. */
static clab_status capacity_start(peer *self, clab_error *error) {
    const clab_scene *scene = self->scene;
    size_t moving = 0;
    for (size_t i = 0; i < clab_scene_body_count(scene); i++)
        moving += can_move(scene, i);
    const size_t items = (size_t)self->threads * MOST_ITEMS_PER_THREAD;
    CLAB_TRY(check_count(self, clab_scene_shape_count(scene), MOST_SHAPES, "shapes", error));
    CLAB_TRY(check_count(self, moving, items, "moving bodies", error));
    CLAB_TRY(check_count(self, clab_scene_joint_count(scene), items, "joints", error));
    /* Each colour may end in a vector that is not full, and has at most one contact of a body. */
    const size_t contacts = (size_t)fmin((double)(FEWEST_LANES * (items - COLORS)), MOST_CONTACTS);
    self->most_pairs = moving * COLORS > contacts ? contacts : 0;
    return CLAB_OK;
}

typedef struct search {
    b2BodyId body;
    size_t pairs;
} search;

static bool is_dynamic(b2BodyId body) {
    return b2Body_GetType(body) == b2_dynamicBody;
}

static bool count_pair(b2ShapeId shape, void *context) {
    search *self = context;
    const b2BodyId other = b2Shape_GetBody(shape);
    self->pairs +=
        !B2_ID_EQUALS(other, self->body) && (is_dynamic(other) || is_dynamic(self->body));
    return true;
}

/* Refuses too many pairs for the first step, as each shape is added. */
static clab_status capacity_add_shape(peer *self, b2ShapeId shape, clab_error *error) {
    if (self->most_pairs == 0)
        return CLAB_OK;
    search found = {b2Shape_GetBody(shape), 0};
    find_overlaps(self->world, b2Shape_GetAABB(shape), count_pair, &found);
    self->first_pairs += found.pairs;
    return check_pairs(self, self->first_pairs, error);
}

/* Box2D's hull builder would weld vertices that are close, and so change the shape. */
static b2Polygon polygon_of(const clab_shape *shape) {
    b2Polygon polygon = {.centroid = vector(shape->center),
                         .radius = (float)shape->rounding,
                         .count = shape->vertex_count};
    for (int i = 0; i < shape->vertex_count; i++) {
        polygon.vertices[i] = vector(shape->vertices[i]);
        polygon.normals[i] = vector(shape->normals[i]);
    }
    return polygon;
}

static bool is_short(const clab_shape *shape) {
    return b2DistanceSquared(vector(shape->vertices[0]), vector(shape->vertices[1])) <=
           SHORTEST * SHORTEST;
}

/* A chain of four points has one link, between two ghost vertices. */
static b2ShapeId add_link(b2BodyId body, const b2ShapeDef *shape, const clab_shape *link) {
    const b2Vec2 points[] = {vector(ghost_vertex(link, 0)), vector(link->vertices[0]),
                             vector(link->vertices[1]), vector(ghost_vertex(link, 1))};
    b2ChainDef definition = b2DefaultChainDef();
    definition.points = points;
    definition.count = COUNT_OF(points);
    definition.materials = &shape->material;
    definition.materialCount = 1;
    definition.filter = shape->filter;
    b2ShapeId made = b2_nullShapeId;
    b2Chain_GetSegments(b2CreateChain(body, &definition), &made, 1);
    return made;
}

static b2ShapeId make_shape(b2BodyId body, const b2ShapeDef *definition, const clab_shape *shape) {
    if (shape->kind == CLAB_SHAPE_CIRCLE || (shape->kind == CLAB_SHAPE_CAPSULE && is_short(shape)))
        return b2CreateCircleShape(body, definition,
                                   &(b2Circle){vector(shape->center), (float)shape->rounding});
    const b2Vec2 from = vector(shape->vertices[0]), to = vector(shape->vertices[1]);
    if (shape->kind == CLAB_SHAPE_CAPSULE)
        return b2CreateCapsuleShape(body, definition,
                                    &(b2Capsule){from, to, (float)shape->rounding});
    if (shape->kind == CLAB_SHAPE_SEGMENT)
        return b2CreateSegmentShape(body, definition, &(b2Segment){from, to});
    if (shape->kind == CLAB_SHAPE_CHAIN)
        return add_link(body, definition, shape);
    const b2Polygon polygon = polygon_of(shape);
    return b2CreatePolygonShape(body, definition, &polygon);
}

static clab_status add_shape(peer *self, size_t index, clab_error *error) {
    const clab_shape *shape = clab_scene_shape(self->scene, index);
    const clab_filter filter = clab_scene_filter(self->scene, index);
    if (shape->kind == CLAB_SHAPE_SEGMENT && is_short(shape))
        return CLAB_FAIL(error, CLAB_LIMIT,
                         "body %d has a segment of 5 mm or less, which Box2D 3 does not take",
                         shape->body);
    b2ShapeDef definition = b2DefaultShapeDef();
    definition.material.friction = (float)shape->friction;
    definition.material.restitution = (float)shape->restitution;
    definition.filter = (b2Filter){filter.category, filter.mask, filter.group};
    definition.updateBodyMass = false;
    return capacity_add_shape(self, make_shape(self->bodies[shape->body], &definition, shape),
                              error);
}

static b2BodyDef body_definition(const clab_scene *scene, size_t index) {
    static const b2BodyType types[] = {[CLAB_BODY_DYNAMIC] = b2_dynamicBody,
                                       [CLAB_BODY_KINEMATIC] = b2_kinematicBody,
                                       [CLAB_BODY_STATIC] = b2_staticBody};
    const clab_body *body = clab_scene_body(scene, index);
    const clab_body_traits *traits = clab_scene_traits(scene, index);
    b2BodyDef definition = b2DefaultBodyDef();
    definition.type = types[body->type];
    definition.position.x = body->center.x;
    definition.position.y = body->center.y;
    definition.rotation = rotation_by(body->angle);
    FIXED_ROTATION(definition) = has_fixed_rotation(scene, index);
    if (body->type == CLAB_BODY_DYNAMIC) { /* Box2D 3 would damp a kinematic body too */
        definition.linearDamping = (float)traits->linear_damping;
        definition.angularDamping = (float)traits->angular_damping;
        definition.gravityScale = (float)traits->gravity_scale;
    }
    return definition;
}

static clab_status add_body(peer *self, size_t index, clab_error *error) {
    const clab_body *body = clab_scene_body(self->scene, index);
    b2BodyDef definition = body_definition(self->scene, index);
    definition.allowFastRotation = !self->speed_caps;
    const b2BodyId made = self->bodies[index] = b2CreateBody(self->world, &definition);
    for (int32_t k = 0; k < body->shape_count; k++)
        CLAB_TRY(add_shape(self, (size_t)body->first_shape + (size_t)k, error));
    const float inertia = FIXED_ROTATION(definition) ? 0 : (float)body->inertia;
    b2Body_ApplyMassFromShapes(made); /* also finds the extents, which recycling needs */
    if (body->type == CLAB_BODY_DYNAMIC)
        b2Body_SetMassData(made,
                           (b2MassData){.mass = (float)body->mass, .rotationalInertia = inertia});
    b2Body_SetLinearVelocity(made, vector(body->velocity));
    b2Body_SetAngularVelocity(made, (float)body->angular_velocity);
    return CLAB_OK;
}

static b2WorldDef world_definition(const clab_solver_setup *setup) {
    b2WorldDef definition = b2DefaultWorldDef();
    definition.gravity = vector(clab_scene_gravity(setup->scene));
    definition.contactHertz = (float)setup->values[HERTZ];
    definition.contactDampingRatio = (float)setup->values[DAMPING];
    PUSH_SPEED(definition) = (float)setup->values[MAX_PUSH];
    definition.restitutionThreshold = (float)setup->values[BOUNCE_THRESHOLD];
    if (setup->values[SPEED_CAPS] == 0)
        definition.maximumLinearSpeed = NO_SPEED_CAP;
    definition.enableSleep = false;
    definition.enableContinuous = false;
    definition.workerCount = setup->execution.threads;
    return definition;
}

static clab_status fill_world(peer *self, const clab_solver_setup *setup, clab_error *error) {
    CLAB_TRY(capacity_start(self, error));
#if HAS_RECYCLING
    b2World_SetContactRecycleDistance(self->world, (float)setup->values[RECYCLING]);
#endif
    b2World_EnableWarmStarting(self->world, setup->values[WARM_START] != 0);
    for (size_t i = 0; i < clab_scene_body_count(self->scene); i++)
        CLAB_TRY(add_body(self, i, error));
    for (size_t i = 0; i < clab_scene_joint_count(self->scene); i++) {
        CLAB_TRY(check_turns(self->scene, i, error));
        b2Joint_SetConstraintTuning(
            add_joint(self->world, self->bodies, clab_scene_joint(self->scene, i)),
            (float)setup->values[JOINT_HERTZ], (float)setup->values[JOINT_DAMPING]);
    }
    b2World_RebuildStaticTree(self->world);
    return CLAB_OK;
}

static void destroy(void *state) {
    peer *self = state;
    b2DestroyWorld(self->world);
    free(self);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    (void)needs;
    CLAB_TRY(check_box2d_scene(setup->scene, B2_MAX_POLYGON_VERTICES, error));
    peer *self = calloc(1, sizeof *self + clab_scene_body_count(setup->scene) * sizeof(b2BodyId));
    if (!self)
        return out_of_memory(error);
    self->scene = setup->scene;
    self->threads = setup->execution.threads;
    self->speed_caps = setup->values[SPEED_CAPS] != 0;
    self->substeps = (int)setup->values[SUBSTEPS];
    const b2WorldDef definition = world_definition(setup);
    self->world = b2CreateWorld(&definition);
    if (B2_IS_NULL(self->world)) {
        free(self);
        return CLAB_FAIL(error, CLAB_LIMIT, "Box2D has no room for another world");
    }
    const clab_status status = fill_world(self, setup, error);
    if (status == CLAB_OK)
        *state = self;
    else
        destroy(self);
    return status;
}

static void apply_force(void *state, size_t body, clab_vec2 force, double torque) {
    const peer *self = state;
    b2Body_ApplyForceToCenter(self->bodies[body], vector(force), true);
    b2Body_ApplyTorque(self->bodies[body], (float)torque, true);
}

static clab_status take_step(void *state, clab_step *step, clab_error *error) {
    peer *self = state;
    self->dt = clab_step_dt(step);
    b2World_Step(self->world, (float)self->dt, self->substeps);
    if (self->most_pairs == 0)
        return CLAB_OK;
    return check_pairs(self, (size_t)b2World_GetCounters(self->world).contactCount, error);
}

/* Box2D keeps only a cosine and a sine, and a substep h turns them by atan(h omega). Of the angles
 * that they stand for, this is the nearest to where that leads. */
static double unwrapped_angle(const peer *self, b2Rot rotation, double before, double omega) {
    const double expected = before + self->substeps * atan(omega * self->dt / self->substeps);
    const double wrapped = atan2((double)rotation.s, (double)rotation.c);
    return wrapped + 2 * M_PI * round((expected - wrapped) / (2 * M_PI));
}

static void read_body(const peer *self, const clab_bodies *bodies, size_t i) {
    const b2WorldTransform pose = b2Body_GetTransform(self->bodies[i]);
    const b2Vec2 velocity = b2Body_GetLinearVelocity(self->bodies[i]);
    const double omega = b2Body_GetAngularVelocity(self->bodies[i]);
    const double angle = unwrapped_angle(self, pose.q, bodies->angle[i], omega);
    write_body(bodies, i, (body_state){pose.p.x, pose.p.y, angle, velocity.x, velocity.y, omega});
}

static void report_phases(b2Profile ms, double seconds[CLAB_PHASE_COUNT]) {
    const double integrating = ms.integrateVelocities + ms.integratePositions;
    seconds[CLAB_PHASE_BROADPHASE] = SECONDS_PER_MS * (ms.pairs + ms.refit);
    seconds[CLAB_PHASE_NARROWPHASE] = SECONDS_PER_MS * ms.collide;
    seconds[CLAB_PHASE_PREPARE] = SECONDS_PER_MS * (SETUP_MS(ms) + ms.prepareConstraints);
    seconds[CLAB_PHASE_SOLVE] =
        SECONDS_PER_MS * (CONSTRAINTS_MS(ms) - ms.prepareConstraints - integrating);
    seconds[CLAB_PHASE_INTEGRATE] = SECONDS_PER_MS * (integrating + ms.transforms);
}

static void read_world(void *state, const clab_bodies *bodies, clab_engine_report *report) {
    const peer *self = state;
    for (size_t i = 0; i < bodies->count; i++)
        if (can_move(self->scene, i))
            read_body(self, bodies, i);
    /* Exactly the joints, and the contacts that have points, have a colour. */
    const b2Counters counters = b2World_GetCounters(self->world);
    report->manifolds = 0;
    for (size_t color = 0; color < COUNT_OF(counters.colorCounts); color++)
        report->manifolds += (size_t)counters.colorCounts[color];
    report->manifolds -= clab_scene_joint_count(self->scene);
    report_phases(b2World_GetProfile(self->world), report->phase_seconds);
}

static const clab_engine ENGINE = {sizeof(clab_engine), CLAB_F32, MOST_THREADS, apply_force,
                                   read_world};

#define SUMMARY "the Box2D " TEXT_OF(PEER_VERSION) " engine: substeps with soft contacts"

EXPORT_ENGINE("box2d3", SUMMARY, "substeps")
