/* A scene's joints in Box2D 3, which has each type. */
#ifndef CLAB_PEERS_BOX2D3_JOINTS_H
#define CLAB_PEERS_BOX2D3_JOINTS_H

#include "versions.h"

/* Refuses a joint whose angles need more than the one turn that Box2D knows. */
clab_status check_turns(const clab_scene *scene, size_t index, clab_error *error);

b2JointId add_joint(b2WorldId world, const b2BodyId *bodies, const clab_joint *joint);

#endif
