/* What differs between Box2D 3.1.1 and 3.2 (commit 617d32a), under the names of 3.2. */
#ifndef CLAB_PEERS_BOX2D3_VERSIONS_H
#define CLAB_PEERS_BOX2D3_VERSIONS_H

#include "adapter.h"

#include <box2d/box2d.h>

static inline b2Vec2 vector(clab_vec2 v) {
    return (b2Vec2){(float)v.x, (float)v.y};
}

/* b2MakeRot only approximates these. */
static inline b2Rot rotation_by(double angle) {
    return (b2Rot){(float)cos(angle), (float)sin(angle)};
}

static const b2QueryFilter ALL_SHAPES = {UINT64_MAX, UINT64_MAX};

/* A step cuts its bodies, and its vectors of contacts, into so many blocks for each thread. */
enum { BLOCKS_PER_THREAD = 4 };

#if BOX2D_MINOR >= 2

#include <box2d/constants.h>

#define HAS_RECYCLING 1
#define SPRING_KNOWS_REFERENCE 1

/* A block counts its items in a uint16_t. */
enum { MOST_THREADS = B2_MAX_WORKERS, MOST_ITEMS_PER_THREAD = BLOCKS_PER_THREAD * UINT16_MAX };

#define PUSH_SPEED(definition) ((definition).contactSpeed)
#define SETUP_MS(ms) ((ms).solverSetup)
#define CONSTRAINTS_MS(ms) ((ms).constraints)
#define FIXED_ROTATION(definition) ((definition).motionLocks.angularZ)

/* A joint has a frame in each body. The x axis of a's is the joint's axis. */
#define JOINT_BASE(definition) ((definition).base)
#define SET_ANCHORS(definition, a, b)                                                              \
    ((definition).base.localFrameA.p = (a), (definition).base.localFrameB.p = (b))
#define SET_AXIS(definition, axis)                                                                 \
    ((definition).base.localFrameA.q = (b2Rot){(float)(axis).x, (float)(axis).y})
#define SET_REFERENCE(definition, angle)                                                           \
    ((definition).base.localFrameB.q =                                                             \
         b2MulRot((definition).base.localFrameA.q, rotation_by(-(angle))))

static inline void find_overlaps(b2WorldId world, b2AABB box, b2OverlapResultFcn *found,
                                 void *context) {
    b2World_OverlapAABB(world, (b2Pos){0, 0}, box, ALL_SHAPES, found, context);
}

#else

#define HAS_RECYCLING 0

/* A revolute joint's spring has its target from body a itself. */
#define SPRING_KNOWS_REFERENCE 0

/* It has no threads of its own. A block counts in an int16_t, and the last takes the remainder too:
 * 131,063 items are the fewest that give it 32,768. */
enum { MOST_THREADS = 1, MOST_ITEMS_PER_THREAD = 131062 };

typedef b2Transform b2WorldTransform;

#define PUSH_SPEED(definition) ((definition).maxContactPushSpeed)
#define SETUP_MS(ms) ((ms).mergeIslands + (ms).prepareStages)
#define CONSTRAINTS_MS(ms) ((ms).solveConstraints)
#define FIXED_ROTATION(definition) ((definition).fixedRotation)

#define JOINT_BASE(definition) (definition)
#define SET_ANCHORS(definition, a, b)                                                              \
    ((definition).localAnchorA = (a), (definition).localAnchorB = (b))
#define SET_AXIS(definition, axis) ((definition).localAxisA = vector(axis))
#define SET_REFERENCE(definition, angle)                                                           \
    ((definition).referenceAngle = (float)remainder(angle, 2 * M_PI))

static inline void find_overlaps(b2WorldId world, b2AABB box, b2OverlapResultFcn *found,
                                 void *context) {
    b2World_OverlapAABB(world, box, ALL_SHAPES, found, context);
}

#endif

#endif
