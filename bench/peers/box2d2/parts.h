/* A scene's shapes and joints in Box2D 2.4. What it lacks is composed of what it has. */
#ifndef CLAB_PEERS_BOX2D2_PARTS_H
#define CLAB_PEERS_BOX2D2_PARTS_H

#include "adapter.h"

/* Not box2d.h, which an installed Box2D 3 could stand in for. */
#include <box2d/b2_body.h>
#include <box2d/b2_fixture.h>
#include <box2d/b2_world.h>

inline b2Vec2 vector(clab_vec2 v) {
    return {float(v.x), float(v.y)};
}

/* Adds one fixture or several, each with the material and the user data of `definition`. */
void add_fixtures(b2Body &body, const b2FixtureDef &definition, const clab_shape &shape);

/* Refuses the joints that cannot be composed. */
clab_status check_joints(const clab_scene *scene, clab_error *error);

void add_joint(b2Body &a, b2Body &b, const clab_scene *scene, const clab_joint &joint);

#endif
