/* Erin Catto's Box2D 2.4 as a solver. */
#include "parts.h"

#include <box2d/b2_contact.h>

#include <algorithm>
#include <new>
#include <vector>

namespace {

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

/* Box2D's own filters have 16 bits. It asks this once for each new pair. */
struct scene_filter : b2ContactFilter {
    const clab_scene *scene = nullptr;

    bool ShouldCollide(b2Fixture *a, b2Fixture *b) override {
        return clab_scene_collides(scene, a->GetUserData().pointer, b->GetUserData().pointer);
    }
};

void add_shape(b2Body &body, const clab_solver_setup &setup, size_t index) {
    const clab_shape &shape = *clab_scene_shape(setup.scene, index);
    b2FixtureDef definition;
    definition.userData.pointer = index;
    definition.friction = float(shape.friction);
    definition.restitution = float(shape.restitution);
    definition.restitutionThreshold = float(setup.values[BOUNCE_THRESHOLD]);
    add_fixtures(body, definition, shape);
}

b2BodyDef body_definition(const clab_scene *scene, size_t index) {
    /* In the order of clab_body_type. */
    static const b2BodyType types[] = {b2_dynamicBody, b2_kinematicBody, b2_staticBody};
    const clab_body &body = *clab_scene_body(scene, index);
    const clab_body_traits &traits = *clab_scene_traits(scene, index);
    b2BodyDef definition;
    definition.type = types[body.type];
    definition.position = vector(body.center);
    definition.angle = float(body.angle);
    definition.linearVelocity = vector(body.velocity);
    definition.angularVelocity = float(body.angular_velocity);
    definition.linearDamping = float(traits.linear_damping);
    definition.angularDamping = float(traits.angular_damping);
    definition.gravityScale = float(traits.gravity_scale);
    definition.fixedRotation = has_fixed_rotation(scene, index);
    return definition;
}

b2Body *add_body(b2World &world, const clab_solver_setup &setup, size_t index) {
    const clab_body &body = *clab_scene_body(setup.scene, index);
    const b2BodyDef definition = body_definition(setup.scene, index);
    b2Body *made = world.CreateBody(&definition);
    for (int32_t k = 0; k < body.shape_count; k++)
        add_shape(*made, setup, size_t(body.first_shape) + size_t(k));
    const b2MassData mass = {float(body.mass), {0, 0}, float(body.inertia)};
    if (body.type == CLAB_BODY_DYNAMIC)
        made->SetMassData(&mass);
    return made;
}

struct peer {
    const clab_scene *scene;
    int velocity_iterations, position_iterations;
    scene_filter filter;
    b2World world;
    std::vector<b2Body *> bodies;

    explicit peer(const clab_solver_setup &setup)
        : scene(setup.scene), velocity_iterations(int(setup.values[VELOCITY_ITERATIONS])),
          position_iterations(int(setup.values[POSITION_ITERATIONS])),
          world(vector(clab_scene_gravity(scene))) {
        world.SetAllowSleeping(false);
        world.SetContinuousPhysics(false);
        world.SetWarmStarting(setup.values[WARM_START] != 0);
        filter.scene = scene;
        if (clab_scene_demands(scene) & CLAB_TAKES_TRAITS)
            world.SetContactFilter(&filter);
        for (size_t i = 0; i < clab_scene_body_count(scene); i++)
            bodies.push_back(add_body(world, setup, i));
        for (size_t i = 0; i < clab_scene_joint_count(scene); i++) {
            const clab_joint &joint = *clab_scene_joint(scene, i);
            add_joint(*bodies[size_t(joint.body_a)], *bodies[size_t(joint.body_b)], scene, joint);
        }
    }
};

clab_status create(const clab_solver_setup *setup, clab_solver_needs *, void **state,
                   clab_error *error) {
    CLAB_TRY(check_box2d_scene(setup->scene, b2_maxPolygonVertices, error));
    CLAB_TRY(check_joints(setup->scene, error));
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
