/* A small game that writes its world to level.yaml: a crate falls on a bridge of planks. It is for
 * Box2D 3.2; docs/box2d.md says how to build it. */
#include <box2d3_export.h>

enum { PLANKS = 20 };

static b2BodyId add_box(b2WorldId world, float x, float y, b2Polygon box, float density) {
    b2BodyDef body = b2DefaultBodyDef();
    body.type = b2_dynamicBody;
    body.position.x = x;
    body.position.y = y;
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.density = density;
    const b2BodyId made = b2CreateBody(world, &body);
    b2CreatePolygonShape(made, &shape, &box);
    return made;
}

static void pin(b2WorldId world, b2BodyId a, b2BodyId b, b2Pos point) {
    b2RevoluteJointDef joint = b2DefaultRevoluteJointDef();
    joint.base.bodyIdA = a;
    joint.base.bodyIdB = b;
    joint.base.localFrameA.p = b2Body_GetLocalPoint(a, point);
    joint.base.localFrameB.p = b2Body_GetLocalPoint(b, point);
    b2CreateRevoluteJoint(world, &joint);
}

int main(void) {
    const b2WorldDef settings = b2DefaultWorldDef();
    const b2WorldId world = b2CreateWorld(&settings);
    const b2BodyDef fixed = b2DefaultBodyDef();
    const b2BodyId ground = b2CreateBody(world, &fixed);
    b2BodyId last = ground;
    for (int i = 0; i < PLANKS; i++) {
        const b2BodyId plank = add_box(world, (float)i + 0.5F, 0, b2MakeBox(0.5F, 0.125F), 20);
        pin(world, last, plank, (b2Pos){(float)i, 0});
        last = plank;
    }
    pin(world, last, ground, (b2Pos){PLANKS, 0});
    add_box(world, 8, 1, b2MakeBox(0.5F, 0.5F), 50);

    FILE *file = fopen("level.yaml", "w");
    const bool written = clab_box2d3_export(world, file);
    b2DestroyWorld(world);
    return file && fclose(file) == 0 && written ? 0 : 1;
}
