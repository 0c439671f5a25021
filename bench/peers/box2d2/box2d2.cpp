/* Erin Catto's Box2D 2.4 as a solver. */
#include "adapter.h"

/* Not box2d.h, which an installed Box2D 3 could stand in for. */
#include <box2d/b2_body.h>
#include <box2d/b2_circle_shape.h>
#include <box2d/b2_contact.h>
#include <box2d/b2_fixture.h>
#include <box2d/b2_polygon_shape.h>
#include <box2d/b2_world.h>

#include <algorithm>
#include <new>
#include <vector>

namespace {

/* m. Box2D lets two skins rest one slop deep in each other, so this much of each lies outside the
 * true outline. Polygons then rest where their true outlines touch. */
const double SKIN_OUTSIDE = b2_linearSlop / 2;

/* Shrinking leaves every edge at least this part of its length. */
const double LEAST_EDGE_PART = 0.5;

enum { VELOCITY_ITERATIONS, POSITION_ITERATIONS, BOUNCE_THRESHOLD, WARM_START };

/* The defaults are those of Box2D and its manual. */
const clab_parameter PARAMETERS[] = {
    {"velocity_iterations", CLAB_PARAMETER_INTEGER, 8, 1, 1e6, "sweeps over velocities", nullptr},
    {"position_iterations", CLAB_PARAMETER_INTEGER, 3, 0, 1e6, "most sweeps over positions",
     nullptr},
    {"bounce_threshold", CLAB_PARAMETER_REAL, 1, 0, 1e6, "a slower impact does not bounce, m/s",
     nullptr},
    {"warm_start", CLAB_PARAMETER_BOOLEAN, 1, 0, 1, "start from the last impulses", nullptr},
};

const clab_tunable TUNABLES[] = {
    {"position_iterations", 1, 30, CLAB_SCALE_LOG},
};

b2Vec2 vector(clab_vec2 v) {
    return {float(v.x), float(v.y)};
}

/* How far vertex i moves when both its edges move out by 1: (a + b) / (1 + a . b). */
clab_vec2 mitre(const clab_shape &shape, int i) {
    const clab_vec2 a = shape.normals[(i + shape.vertex_count - 1) % shape.vertex_count];
    const clab_vec2 b = shape.normals[i % shape.vertex_count];
    const double scale = 1 / (1 + a.x * b.x + a.y * b.y);
    return {scale * (a.x + b.x), scale * (a.y + b.y)};
}

/* The rest of Box2D's skin, or less on a polygon too small or thin to be shrunk by that. */
double inset_of(const clab_shape &shape) {
    double inset = b2_polygonRadius - SKIN_OUTSIDE;
    for (int i = 0; i < shape.vertex_count; i++) {
        const clab_vec2 from = shape.vertices[i], to = shape.vertices[(i + 1) % shape.vertex_count];
        const clab_vec2 a = mitre(shape, i), b = mitre(shape, i + 1);
        const double shortening = hypot(b.x - a.x, b.y - a.y);
        inset = std::min(inset,
                         (1 - LEAST_EDGE_PART) * hypot(to.x - from.x, to.y - from.y) / shortening);
    }
    return inset;
}

/* Box2D wraps a polygon in a skin, so it is shrunk to match. b2PolygonShape::Set would weld
 * vertices that are close, and abort if too few were left. */
b2PolygonShape polygon_of(const clab_shape &shape) {
    const double inset = inset_of(shape);
    b2PolygonShape polygon;
    polygon.m_radius = float(inset + SKIN_OUTSIDE);
    polygon.m_centroid = vector(shape.center);
    polygon.m_count = shape.vertex_count;
    for (int i = 0; i < shape.vertex_count; i++) {
        const clab_vec2 vertex = shape.vertices[i], out = mitre(shape, i);
        polygon.m_vertices[i] = vector({vertex.x - inset * out.x, vertex.y - inset * out.y});
        polygon.m_normals[i] = vector(shape.normals[i]);
    }
    return polygon;
}

void add_shape(b2Body &body, const clab_shape &shape, double bounce_threshold) {
    b2CircleShape circle;
    circle.m_p = vector(shape.center);
    circle.m_radius = float(shape.radius);
    const b2PolygonShape polygon = polygon_of(shape);
    b2FixtureDef definition;
    definition.shape = &polygon;
    if (shape.kind == CLAB_SHAPE_CIRCLE)
        definition.shape = &circle;
    definition.friction = float(shape.friction);
    definition.restitution = float(shape.restitution);
    definition.restitutionThreshold = float(bounce_threshold);
    body.CreateFixture(&definition);
}

b2Body *add_body(b2World &world, const clab_solver_setup &setup, const clab_body &body) {
    /* In the order of clab_body_type. */
    static const b2BodyType types[] = {b2_dynamicBody, b2_kinematicBody, b2_staticBody};
    b2BodyDef definition;
    definition.type = types[body.type];
    definition.position = vector(body.center);
    definition.angle = float(body.angle);
    definition.linearVelocity = vector(body.velocity);
    definition.angularVelocity = float(body.angular_velocity);
    b2Body *made = world.CreateBody(&definition);
    for (int32_t k = 0; k < body.shape_count; k++)
        add_shape(*made, *clab_scene_shape(setup.scene, size_t(body.first_shape) + size_t(k)),
                  setup.values[BOUNCE_THRESHOLD]);
    const b2MassData mass = {float(body.mass), {0, 0}, float(body.inertia)};
    if (body.type == CLAB_BODY_DYNAMIC)
        made->SetMassData(&mass);
    return made;
}

struct peer {
    const clab_scene *scene;
    int velocity_iterations, position_iterations;
    b2World world;
    std::vector<b2Body *> bodies;

    explicit peer(const clab_solver_setup &setup)
        : scene(setup.scene), velocity_iterations(int(setup.values[VELOCITY_ITERATIONS])),
          position_iterations(int(setup.values[POSITION_ITERATIONS])),
          world(vector(clab_scene_gravity(scene))) {
        world.SetAllowSleeping(false);
        world.SetContinuousPhysics(false);
        world.SetWarmStarting(setup.values[WARM_START] != 0);
        for (size_t i = 0; i < clab_scene_body_count(scene); i++)
            bodies.push_back(add_body(world, setup, *clab_scene_body(scene, i)));
    }
};

clab_status create(const clab_solver_setup *setup, clab_solver_needs *, void **state,
                   clab_error *error) {
    CLAB_TRY(check_box2d_scene(setup->scene, b2_maxPolygonVertices, error));
    try {
        *state = new peer(*setup);
    } catch (const std::bad_alloc &) {
        return out_of_memory(error);
    }
    return CLAB_OK;
}

void destroy(void *state) {
    delete static_cast<peer *>(state);
}

void apply_force(void *state, size_t body, clab_vec2 force, double torque) {
    b2Body &loaded = *static_cast<peer *>(state)->bodies[body];
    loaded.ApplyForceToCenter(vector(force), true);
    loaded.ApplyTorque(float(torque), true);
}

clab_status take_step(void *state, clab_step *step, clab_error *) {
    peer &self = *static_cast<peer *>(state);
    self.world.Step(float(clab_step_dt(step)), self.velocity_iterations, self.position_iterations);
    return CLAB_OK;
}

body_state state_of(const b2Body &body) {
    const b2Vec2 center = body.GetWorldCenter(), velocity = body.GetLinearVelocity();
    return {center.x, center.y, body.GetAngle(), velocity.x, velocity.y, body.GetAngularVelocity()};
}

/* Box2D's `solve` spans the islands and the broadphase. Integration has no timer of its own. */
void report_phases(const b2Profile &ms, double seconds[CLAB_PHASE_COUNT]) {
    const double sweeps = ms.solveVelocity + ms.solvePosition;
    seconds[CLAB_PHASE_BROADPHASE] = SECONDS_PER_MS * ms.broadphase;
    seconds[CLAB_PHASE_NARROWPHASE] = SECONDS_PER_MS * ms.collide;
    seconds[CLAB_PHASE_PREPARE] = SECONDS_PER_MS * std::max(ms.solve - ms.broadphase - sweeps, 0.0);
    seconds[CLAB_PHASE_SOLVE] = SECONDS_PER_MS * sweeps;
}

void read_world(void *state, const clab_bodies *bodies, clab_engine_report *report) {
    const peer &self = *static_cast<const peer *>(state);
    for (size_t i = 0; i < bodies->count; i++)
        if (can_move(self.scene, i))
            write_body(bodies, i, state_of(*self.bodies[i]));
    report->manifolds = 0;
    for (const b2Contact *contact = self.world.GetContactList(); contact;
         contact = contact->GetNext())
        report->manifolds += contact->IsTouching();
    report_phases(self.world.GetProfile(), report->phase_seconds);
}

const clab_engine ENGINE = {sizeof(clab_engine), CLAB_F32, 1, apply_force, read_world};

} // namespace

#define SUMMARY                                                                                    \
    "the Box2D " TEXT_OF(PEER_VERSION) " engine: sequential impulses, then position correction"

EXPORT_ENGINE("box2d2", SUMMARY, "velocity_iterations")
