/* How a world keeps its contacts and joints, for solvers on the vector path: see vector.h. Each has
 * a slot, and in it an edge, a row of reals and the solver's carry. A real is a float or a double,
 * as the precision says. No result may depend on a slot's number. */
#ifndef CONTACTLAB_TABLES_H
#define CONTACTLAB_TABLES_H

#include <contactlab/execution.h>
#include <contactlab/scene.h>
#include <stddef.h>
#include <stdint.h>

typedef struct clab_edge {
    int32_t shape_a, shape_b; /* they order the edges. A joint has 0 and its number */
    int32_t body_a, body_b;
    uint32_t features; /* a joint's are below; a contact has 16 bits for each point */
    uint8_t color;     /* the library's */
} clab_edge;

enum { CLAB_SHAPE_BITS = 24 };

/* Orders pairs by their lower and then their higher shape. */
static inline uint64_t clab_shapes_key(int32_t a, int32_t b) {
    return (uint64_t)(a < b ? a : b) << CLAB_SHAPE_BITS | (uint64_t)(a < b ? b : a);
}

static inline uint64_t clab_edge_key(const clab_edge *edge) {
    return clab_shapes_key(edge->shape_a, edge->shape_b);
}

/* This slot is vacant, and pads the solvers' lanes. Joint i is in slot i + 1. */
enum { CLAB_BLANK_SLOT = 0 };

/* Each set has colours and stages of its own, so neither changes the order of the other. */
enum { CLAB_CONTACT_SET, CLAB_JOINT_SET, CLAB_EDGE_SETS };

/* The depth of a point that is not there. */
#define CLAB_NO_DEPTH (-1e30)

/* A manifold is a row of reals: one cache line in f32. */
enum {
    CLAB_ROW_NORMAL = 0,
    CLAB_ROW_OFFSET = 2,  /* from body a's centre to body b's */
    CLAB_ROW_ANCHORS = 4, /* from body b's centre to each point */
    CLAB_ROW_DEPTHS = 8,
    CLAB_ROW_FRICTION = 10,
    CLAB_ROW_RESTITUTION = 11,
    CLAB_ROW_IMPULSES = 12, /* normal and tangent of each point */
    CLAB_ROW_SIZE = 16
};

/* m. A world takes a gap this small for touching. It covers the rounding of the narrowphase, and
 * that of positions, which is 1e-10 m at 1000 km from the origin. */
#define CLAB_TOUCH_F32 1e-6
#define CLAB_TOUCH_F64 1e-9

/* Every joint has three coordinates: b's anchor from a's along an axis and across it, and the
 * angle. It locks some, and its drives act on one of the others. Each of these six has an impulse.
 * A limit's is positive at the lower end and negative at the upper. */
enum {
    CLAB_ALONG,
    CLAB_ACROSS,
    CLAB_ANGLE,
    CLAB_SPRING,
    CLAB_MOTOR,
    CLAB_LIMIT_STOP,
    CLAB_JOINT_IMPULSES
};

/* The features of a joint's edge, which are all that the solvers know of its type. With none it is
 * a pin: it locks the first two coordinates, and its axis is that of x. */
enum {
    CLAB_SLIDES = 1 << 0, /* the axis is fixed in body a */
    CLAB_SPANS = 1 << 1,  /* the axis runs from anchor to anchor, and nothing is locked across */
    CLAB_FREE_ALONG = 1 << 2,  /* the spring and the limits act along the axis, not on the angle */
    CLAB_MOTOR_ALONG = 1 << 3, /* and so does the motor */
    CLAB_LOCKS_ANGLE = 1 << 4,
    CLAB_HAS_SPRING = 1 << 5,
    CLAB_HAS_MOTOR = 1 << 6,
    CLAB_HAS_LIMITS = 1 << 7,
    CLAB_HAS_DRIVES = CLAB_HAS_SPRING | CLAB_HAS_MOTOR | CLAB_HAS_LIMITS,
    CLAB_JOINT_FEATURES = (1 << 8) - 1
};

static inline uint32_t clab_joint_features(const clab_joint *joint) {
    const uint32_t drives = (joint->hertz > 0 ? CLAB_HAS_SPRING : 0) |
                            (joint->motor_max > 0 ? CLAB_HAS_MOTOR : 0) |
                            (joint->limited ? CLAB_HAS_LIMITS : 0);
    const uint32_t driven_along = CLAB_FREE_ALONG | CLAB_MOTOR_ALONG;
    switch (joint->type) {
    case CLAB_JOINT_WELD:
        return drives ? drives : (uint32_t)CLAB_LOCKS_ANGLE;
    case CLAB_JOINT_PRISMATIC:
        return drives | CLAB_SLIDES | driven_along | CLAB_LOCKS_ANGLE;
    case CLAB_JOINT_WHEEL:
        return drives | CLAB_SLIDES | CLAB_FREE_ALONG;
    case CLAB_JOINT_DISTANCE:
        return drives | CLAB_SPANS | (drives ? driven_along : 0);
    default:
        return drives;
    }
}

/* The quads of a row. The first three follow the poses, and are in the world's axes. */
enum {
    CLAB_JOINT_ARMS = 0, /* from each body's centre to its anchor */
    CLAB_JOINT_GAP = 4,  /* b's anchor from a's; the angle; the length, which `along` counts from */
    CLAB_JOINT_LOCKS = 8,   /* three impulses */
    CLAB_JOINT_DRIVES = 12, /* and the other three */
    CLAB_JOINT_AXIS = 16,
    CLAB_JOINT_BOUNDS = 20, /* the two limits; the motor's speed and its most force */
    CLAB_JOINT_COIL = 24,   /* the spring's angular frequency, its damping ratio and its rest */
    CLAB_JOINT_SIZE = 32
};

/* The limit of a joint that has none. */
#define CLAB_NO_LIMIT 1e18

/* The field of one of the six impulses. */
static inline int clab_impulse_field(int impulse) {
    return impulse < CLAB_SPRING ? CLAB_JOINT_LOCKS + impulse
                                 : CLAB_JOINT_DRIVES + impulse - CLAB_SPRING;
}

static inline size_t clab_real_size(clab_precision precision) {
    return precision == CLAB_F64 ? sizeof(double) : sizeof(float);
}

/* Entry `index` of an array of floats or doubles, for code that is compiled only once. */
static inline double clab_real_get(const void *array, clab_precision precision, size_t index) {
    return precision == CLAB_F64 ? ((const double *)array)[index] : ((const float *)array)[index];
}

static inline void clab_real_set(void *array, clab_precision precision, size_t index,
                                 double value) {
    if (precision == CLAB_F64)
        ((double *)array)[index] = value;
    else
        ((float *)array)[index] = (float)value;
}

#endif
