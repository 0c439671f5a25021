/* The game of ../box2d3/game.c, as far as Box2D 2.4 has its parts. */
#include "box2d2_export.h"

#include <box2d/b2_motor_joint.h>

#include <clocale>

namespace {

const int STEPS = 30;

b2BodyDef at(float x, float y, float angle, b2BodyType type = b2_dynamicBody) {
    b2BodyDef body;
    body.type = type;
    body.position.Set(x, y);
    body.angle = angle;
    return body;
}

b2Body *add(b2World &world, const b2BodyDef &body) {
    return world.CreateBody(&body);
}

/* Its centre of mass is not its origin. */
b2Body *add_arm(b2World &world, const b2BodyDef &body) {
    b2PolygonShape box;
    box.SetAsBox(0.5F, 0.1F, {0.6F, 0.1F}, 0.2F);
    b2Body *arm = add(world, body);
    arm->CreateFixture(&box, 1);
    return arm;
}

void add_hinges(b2World &world, b2Body *anchor) {
    b2RevoluteJointDef hinge;
    hinge.Initialize(anchor, add_arm(world, at(0, 20, -9)), {0, 20});
    hinge.enableLimit = hinge.enableMotor = true;
    hinge.lowerAngle = -0.2F, hinge.upperAngle = 7;
    hinge.motorSpeed = 9, hinge.maxMotorTorque = 5;
    world.CreateJoint(&hinge);

    b2WeldJointDef weld;
    weld.Initialize(anchor, add_arm(world, at(10, 20, 0)), {10, 20});
    weld.stiffness = 5, weld.damping = 0.1F;
    world.CreateJoint(&weld);
}

void add_sliders(b2World &world, b2Body *anchor) {
    b2PrismaticJointDef slider;
    slider.Initialize(anchor, add_arm(world, at(15, 20, 2)), {15, 20}, {0.6F, 0.8F});
    slider.enableMotor = true;
    slider.motorSpeed = -1, slider.maxMotorForce = 0.5F;
    world.CreateJoint(&slider);

    b2WheelJointDef wheel;
    wheel.Initialize(anchor, add_arm(world, at(20, 20, 0)), {20, 20}, {-0.6F, 0.8F});
    wheel.enableLimit = wheel.enableMotor = true;
    wheel.lowerTranslation = -0.5F, wheel.upperTranslation = 0.2F;
    wheel.motorSpeed = 2, wheel.maxMotorTorque = FLT_MAX;
    wheel.stiffness = 10, wheel.damping = 0.2F;
    world.CreateJoint(&wheel);
}

/* A rod, and a spring on a rope. */
void add_spans(b2World &world, b2Body *anchor) {
    for (const float x : {25.0F, 30.0F}) {
        b2DistanceJointDef span;
        span.Initialize(anchor, add_arm(world, at(x, 20, 0)), {x - 0.6F, 20.8F}, {x, 20});
        if (x > 25)
            span.minLength = 0.5F, span.maxLength = 2.4F, span.stiffness = 3, span.damping = 0.1F;
        world.CreateJoint(&span);
    }
}

void add_terrain(b2World &world) {
    b2Body *ground = add(world, at(1, 2, 0, b2_staticBody));
    const b2Vec2 valley[] = {{30, -2}, {10, -3}, {0, -3}, {-10, -2}};
    const b2Vec2 room[] = {{50, 0}, {50, 4}, {54, 4}, {54, 0}};
    b2ChainShape chain, loop;
    chain.CreateChain(valley, 4, {40, 0}, {-20, 0});
    loop.CreateLoop(room, 4);
    b2EdgeShape edge;
    edge.SetTwoSided({60, 0}, {70, 0});
    ground->CreateFixture(&chain, 0);
    ground->CreateFixture(&loop, 0);
    ground->CreateFixture(&edge, 0);
}

void add_props(b2World &world) {
    b2CircleShape circle;
    circle.m_radius = 0.5F;
    b2PolygonShape box;
    box.SetAsBox(0.5F, 0.25F);
    b2FixtureDef fixture;
    fixture.shape = &circle, fixture.friction = 0.1F, fixture.density = 3;
    add(world, at(53, 5, 0))->CreateFixture(&fixture);

    b2BodyDef body = at(3, -0.7F, 0);
    body.linearVelocity.x = 3;
    fixture.shape = &box;
    add(world, body)->CreateFixture(&fixture);

    body = at(63, 3, 0.2F);
    body.fixedRotation = true;
    add(world, body)->CreateFixture(&fixture);

    body = at(67, 3, 0);
    body.angularVelocity = 9, body.linearDamping = 0.5F, body.angularDamping = 1,
    body.gravityScale = 2;
    fixture.filter.categoryBits = 0x8000, fixture.filter.maskBits = 0,
    fixture.filter.groupIndex = -7;
    b2Body *ghost = add(world, body);
    ghost->CreateFixture(&fixture);
    const b2MassData mass = {7, {0.25F, 0.1F}, 2};
    ghost->SetMassData(&mass);
}

void add_losses(b2World &world, b2Body *anchor) {
    static b2ContactListener listener;
    world.SetContactListener(&listener);
    world.SetAllowSleeping(true);
    world.SetContinuousPhysics(true);
    b2Body *bullet = add_arm(world, at(-50, 0, 0));
    bullet->SetBullet(true);
    bullet->GetFixtureList()->SetSensor(true);
    b2MotorJointDef motor;
    motor.Initialize(anchor, bullet);
    world.CreateJoint(&motor);
    b2RevoluteJointDef idle;
    idle.Initialize(anchor, add(world, at(0, 0, 0, b2_staticBody)), {0, 0});
    world.CreateJoint(&idle);
    add(world, at(-60, 0, 0));
    add_arm(world, at(-70, 0, 0))->SetEnabled(false);
}

void play(b2World &world) {
    for (int step = 0; step < STEPS; step++)
        world.Step(1.0F / 60, 8, 3);
}

} // namespace

int main(int argc, char **argv) {
    b2World world({0, -10});
    world.SetAllowSleeping(false);
    world.SetContinuousPhysics(false);
    b2Body *anchor = add(world, at(1, 2, 3, b2_staticBody));
    add_hinges(world, anchor);
    add_sliders(world, anchor);
    add_spans(world, anchor);
    add_terrain(world);
    add_props(world);
    if (argc > 2)
        add_losses(world, anchor);
    play(world);
    (void)setlocale(LC_ALL, "");
    FILE *file = fopen(argv[1], "w");
    const bool written =
        argc > 2 ? clab_box2d2_export(&world, file) : clab_box2d2_export(world, file);
    if (file)
        (void)fclose(file);
    (void)setlocale(LC_ALL, "C");
    play(world);
    for (const b2Body *body : clab2::oldest_first(world.GetBodyList()))
        printf("%.9g %.9g %.9g\n", body->GetWorldCenter().x, body->GetWorldCenter().y,
               body->GetAngle());
    return !written;
}
