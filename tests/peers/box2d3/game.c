/* A game with all that the exporter writes. `game FILE [lossy]` plays half a second, exports the
 * world, plays as long again, and prints each body's centre of mass and angle. */
#include "box2d3_export.h"

#include <locale.h>

enum { STEPS = 30, MOST_BODIES = 64 };

typedef struct game {
    b2WorldId world;
    b2BodyId bodies[MOST_BODIES];
    int count;
} game;

/* In 3.2 a joint has two frames. Both are turned here, so that only their difference may count. */
#if CLAB3_HAS_FRAMES
#define BASE(joint) (joint).base
#define PLACE(joint, a, b) (BASE(joint).localFrameA.p = (a), BASE(joint).localFrameB.p = (b))
#define AIM(joint, angle) (BASE(joint).localFrameA.q = b2MakeRot(angle))
#define REFER(joint, angle)                                                                        \
    (BASE(joint).localFrameB.q = b2InvMulRot(b2MakeRot(angle), BASE(joint).localFrameA.q))
#define FIXED(body) (body).motionLocks.angularZ
#else
#define BASE(joint) (joint)
#define PLACE(joint, a, b) ((joint).localAnchorA = (a), (joint).localAnchorB = (b))
#define AIM(joint, angle) ((joint).localAxisA = b2Rot_GetXAxis(b2MakeRot(angle)))
#define REFER(joint, angle) ((joint).referenceAngle = (angle))
#define FIXED(body) (body).fixedRotation
#endif

#define JOIN(joint, a, b)                                                                          \
    (BASE(joint).bodyIdA = (a), BASE(joint).bodyIdB = (b),                                         \
     PLACE(joint, b2Body_GetLocalPoint(a, b2Body_GetPosition(b)), b2Vec2_zero))

static b2BodyDef at(float x, float y, float angle) {
    b2BodyDef body = b2DefaultBodyDef();
    body.type = b2_dynamicBody;
    body.position.x = x;
    body.position.y = y;
    body.rotation = b2MakeRot(angle);
    return body;
}

static b2BodyId add(game *self, b2BodyDef body) {
    return self->bodies[self->count++] = b2CreateBody(self->world, &body);
}

/* Its centre of mass is not its origin. */
static b2BodyId add_arm(game *self, b2BodyDef body) {
    const b2BodyId arm = add(self, body);
    const b2ShapeDef shape = b2DefaultShapeDef();
    b2CreateCapsuleShape(arm, &shape, &(b2Capsule){{0.1F, 0}, {1, 0.2F}, 0.1F});
    return arm;
}

static b2BodyId add_anchor(game *self, float angle) {
    b2BodyDef body = at(1, 2, angle);
    body.type = b2_staticBody;
    return add(self, body);
}

static void add_hinges(game *self, b2BodyId anchor) {
    b2RevoluteJointDef hinge = b2DefaultRevoluteJointDef();
    const b2BodyId limited = add_arm(self, at(0, 20, -3)), sprung = add_arm(self, at(5, 20, -3));
    JOIN(hinge, anchor, limited);
    REFER(hinge, 0.3F);
    hinge.enableLimit = hinge.enableMotor = true;
    hinge.lowerAngle = -0.2F, hinge.upperAngle = 0.7F;
    hinge.motorSpeed = 1, hinge.maxMotorTorque = 5;
    b2CreateRevoluteJoint(self->world, &hinge);
    JOIN(hinge, anchor, sprung);
    hinge.enableLimit = hinge.enableMotor = false;
    hinge.enableSpring = true;
    hinge.hertz = 2, hinge.dampingRatio = 0.2F, hinge.targetAngle = -0.5F;
    b2CreateRevoluteJoint(self->world, &hinge);

    b2WeldJointDef weld = b2DefaultWeldJointDef();
    const b2BodyId welded = add_arm(self, at(10, 20, 0));
    JOIN(weld, anchor, welded);
    REFER(weld, -3);
    weld.angularHertz = 3, weld.angularDampingRatio = 0.1F;
    b2CreateWeldJoint(self->world, &weld);
}

static void add_sliders(game *self, b2BodyId anchor) {
    const b2BodyId piston = add_arm(self, at(15, 20, 2)), tyre = add_arm(self, at(20, 20, 0));
    b2PrismaticJointDef slider = b2DefaultPrismaticJointDef();
    JOIN(slider, anchor, piston);
    AIM(slider, 1);
    REFER(slider, -1);
    slider.enableSpring = slider.enableMotor = true;
    slider.hertz = 1, slider.dampingRatio = 0.1F, slider.targetTranslation = 0.4F;
    slider.motorSpeed = -1, slider.maxMotorForce = 0.5F;
    b2CreatePrismaticJoint(self->world, &slider);

    b2WheelJointDef wheel = b2DefaultWheelJointDef();
    JOIN(wheel, anchor, tyre);
    AIM(wheel, 2);
    wheel.enableLimit = wheel.enableMotor = true;
    wheel.lowerTranslation = -0.1F, wheel.upperTranslation = 0.2F;
    wheel.motorSpeed = 2, wheel.maxMotorTorque = FLT_MAX;
    b2CreateWheelJoint(self->world, &wheel);
}

/* A rod, whose limits do not count, and a spring on a rope. */
static void add_spans(game *self, b2BodyId anchor) {
    for (int i = 0; i < 2; i++) {
        b2DistanceJointDef span = b2DefaultDistanceJointDef();
        const b2BodyId load = add_arm(self, at(25 + 5 * (float)i, 20, 0));
        JOIN(span, anchor, load);
        b2Body_SetTransform(load, b2Body_GetWorldPoint(load, (b2Vec2){0.6F, -0.8F}),
                            b2Rot_identity);
        span.enableLimit = true;
        span.enableSpring = i == 1;
        span.minLength = 0.5F, span.maxLength = 1.4F, span.hertz = 0.5F;
        b2CreateDistanceJoint(self->world, &span);
    }
}

/* A valley, whose first and last points are ghosts, and a room. */
static void add_terrain(game *self) {
    const b2BodyId ground = add_anchor(self, 0);
    b2Body_SetName(ground, "ground");
    const b2Vec2 valley[] = {{40, 0}, {30, -2}, {10, -3}, {0, -3}, {-10, -2}, {-20, 0}};
    const b2Vec2 room[] = {{50, 0}, {50, 4}, {54, 4}, {54, 0}};
    b2ChainDef chain = b2DefaultChainDef();
    chain.points = valley, chain.count = 6;
    b2CreateChain(ground, &chain);
    chain.points = room, chain.count = 4, chain.isLoop = true;
    b2CreateChain(ground, &chain);
    const b2ShapeDef shape = b2DefaultShapeDef();
    b2CreateSegmentShape(ground, &shape, &(b2Segment){{60, 0}, {70, 0}});
}

static void add_props(game *self) {
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = 0.1F, shape.material.restitution = 0.5F, shape.density = 3;
    b2BodyDef body = at(53, 5, 0);
    body.name = "\"\\\n\xC3\xA9: #\xE2\x82";
    b2CreateCircleShape(add(self, body), &shape, &(b2Circle){{0, 0}, 0.5F});

    body = at(3, -0.4F, 0);
    body.name = "0";
    body.linearVelocity.x = 3;
    shape.material.restitution = 0;
    const b2Polygon rounded = b2MakeRoundedBox(0.5F, 0.5F, 0.1F), box = b2MakeBox(0.5F, 0.25F);
    b2CreatePolygonShape(add(self, body), &shape, &rounded);

    body = at(63, 3, 0.2F);
    body.name = "crate";
    FIXED(body) = true;
    b2CreatePolygonShape(add(self, body), &shape, &box);

    body = at(67, 3, 0);
    body.name = "crate";
    body.angularVelocity = 9, body.linearDamping = 0.5F, body.angularDamping = 1,
    body.gravityScale = 2;
    shape.filter = (b2Filter){(uint64_t)1 << 63, 0, -7};
    const b2BodyId ghost = add(self, body);
    b2CreatePolygonShape(ghost, &shape, &box);
    b2Body_SetMassData(ghost, (b2MassData){7, {0.25F, 0.1F}, 2});
}

static void add_losses(game *self) {
    b2World_EnableSleeping(self->world, true);
    b2World_EnableContinuous(self->world, true);
    b2BodyDef body = at(-50, 0, 0);
    body.isBullet = true;
    const b2BodyId bullet = add_arm(self, body), anchor = add_anchor(self, 0);
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.rollingResistance = 0.1F;
    b2CreateCircleShape(bullet, &shape, &(b2Circle){{0, 0}, 1});
    shape.isSensor = true;
    b2CreateCircleShape(bullet, &shape, &(b2Circle){{0, 0}, 2});
    b2MotorJointDef motor = b2DefaultMotorJointDef();
    BASE(motor).bodyIdA = anchor, BASE(motor).bodyIdB = bullet;
    b2CreateMotorJoint(self->world, &motor);
    b2FilterJointDef filter = b2DefaultFilterJointDef();
    BASE(filter).bodyIdA = anchor, BASE(filter).bodyIdB = bullet;
    b2CreateFilterJoint(self->world, &filter);
    b2RevoluteJointDef idle = b2DefaultRevoluteJointDef();
    JOIN(idle, anchor, self->bodies[0]);
    b2CreateRevoluteJoint(self->world, &idle);
    add(self, at(-60, 0, 0));
    b2Body_Disable(add_arm(self, at(-70, 0, 0)));
}

static void play(const game *self) {
    for (int step = 0; step < STEPS; step++)
        b2World_Step(self->world, 1.0F / 60, 4);
}

int main(int argc, char **argv) {
    b2WorldDef definition = b2DefaultWorldDef();
    definition.enableSleep = definition.enableContinuous = false;
    game self = {.world = b2CreateWorld(&definition)};
    const b2BodyId anchor = add_anchor(&self, 3);
    add_hinges(&self, anchor);
    add_sliders(&self, anchor);
    add_spans(&self, anchor);
    add_terrain(&self);
    add_props(&self);
    if (argc > 2)
        add_losses(&self);
    play(&self);
    (void)setlocale(LC_ALL, "");
    FILE *file = fopen(argv[1], "w");
    const bool written = clab_box2d3_export(self.world, file);
    if (file)
        (void)fclose(file);
    (void)setlocale(LC_ALL, "C");
    play(&self);
    for (int i = 0; i < self.count; i++) {
        const b2BodyId body = self.bodies[i];
        const b2Vec2 center = b2Body_GetMassData(body).center;
        printf("%.9g %.9g %.9g\n", b2Body_GetWorldPoint(body, center).x,
               b2Body_GetWorldPoint(body, center).y, clab3_angle_of(b2Body_GetRotation(body)));
    }
    b2DestroyWorld(self.world);
    return !written;
}
