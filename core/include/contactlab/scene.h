/* A scene is the constant model: bodies, their shapes and joints, and how they start. Worlds
 * simulate it. Any number of threads may read a scene that is no longer being changed. */
#ifndef CONTACTLAB_SCENE_H
#define CONTACTLAB_SCENE_H

#include <contactlab/geometry.h>
#include <contactlab/status.h>
#include <stdbool.h>
#include <stddef.h>

/* Limits. Past one, a function fails with CLAB_LIMIT and names it. */
#define CLAB_MAX_BODIES 4000000
#define CLAB_MAX_SHAPES 8000000
#define CLAB_MAX_JOINTS 8000000
#define CLAB_MAX_COORDINATE 1e9 /* m; a body that gets farther has diverged */
#define CLAB_MAX_SPEED 1e6      /* m/s and rad/s; a body that gets faster has diverged */

typedef struct clab_scene clab_scene;

typedef enum clab_body_type {
    CLAB_BODY_DYNAMIC,
    CLAB_BODY_KINEMATIC, /* keeps its velocity whatever it hits */
    CLAB_BODY_STATIC
} clab_body_type;

/* All zeros is a dynamic body at rest at the origin. */
typedef struct clab_body_def {
    clab_body_type type;
    clab_vec2 position; /* of the body's origin */
    double angle;
    clab_vec2 velocity; /* of the centre of mass */
    double angular_velocity;
} clab_body_def;

/* Start from clab_circle or one of the functions beside it, which fill in the default material. */
typedef struct clab_shape_def {
    clab_shape_kind kind;
    double radius;             /* of a circle, a capsule or a rounded shape */
    clab_vec2 size;            /* a box's full width and height */
    const clab_vec2 *vertices; /* a convex polygon, in either winding, open or closed */
    size_t vertex_count;
    clab_vec2 offset;   /* of the shape's origin from the body's */
    double angle;       /* of the shape about its own origin */
    double density;     /* 1 kg/m^2 */
    double friction;    /* 0.6; two shapes mix as the geometric mean */
    double restitution; /* 0; two shapes mix as the maximum */
} clab_shape_def;

/* A body as the scene holds it. A static or kinematic body has no mass, and its centre, about
 * which it turns, is its origin. */
typedef struct clab_body {
    clab_body_type type;
    int32_t first_shape, shape_count;
    clab_vec2 center; /* the centre of mass at the start, in world coordinates */
    double angle;
    clab_vec2 velocity;
    double angular_velocity;
    double mass;            /* kg */
    double inertia;         /* kg m^2, about the centre of mass */
    clab_vec2 local_center; /* the centre of mass from the body's origin, in its axes */
} clab_body;

/* What else a body may have. Start from CLAB_BODY_TRAITS_DEFAULTS. */
typedef struct clab_body_traits {
    size_t size;
    const char *name; /* or NULL; it changes no result */

    /* 1/s. Each step begins by dividing a velocity by 1 + dt times its damping. */
    double linear_damping, angular_damping;
    double gravity_scale;
    bool fixed_rotation; /* it does not turn, whatever acts on it; its inverse inertia is 0 */
} clab_body_traits;

#define CLAB_BODY_TRAITS_DEFAULTS                                                                  \
    { sizeof(clab_body_traits), NULL, 0, 0, 1, false }

/* As in Box2D: two shapes of one group other than 0 always collide if it is positive, and never if
 * it is negative. Any others collide if each one's mask has a bit of the other's category. */
typedef struct clab_filter {
    uint64_t category, mask;
    int32_t group;
} clab_filter;

#define CLAB_FILTER_DEFAULTS                                                                       \
    { 1, UINT64_MAX, 0 }

/* A joint leaves its bodies one coordinate, on which its limits, motor and spring act. */
typedef enum clab_joint_type {
    CLAB_JOINT_REVOLUTE,  /* the anchors coincide. The coordinate is the angle */
    CLAB_JOINT_WELD,      /* and the angle is 0, unless it has a spring. No limits and no motor */
    CLAB_JOINT_PRISMATIC, /* the angle is 0. The coordinate is b's anchor from a's, along the axis
                           */
    CLAB_JOINT_WHEEL,     /* the same, but b turns freely, and that is what the motor drives */
    CLAB_JOINT_DISTANCE   /* the coordinate is the distance between the anchors. It is held at
                             `length`, unless the joint has limits, a motor or a spring */
} clab_joint_type;

/* Start from CLAB_JOINT_DEFAULTS. The angle is b's less a's less `reference_angle`, and counts
 * whole turns. */
typedef struct clab_joint {
    size_t size;
    clab_joint_type type;
    int32_t body_a, body_b;
    bool collide; /* whether the two bodies still make contacts */
    bool limited;
    clab_vec2 anchor_a, anchor_b; /* from each body's centre of mass, in its axes */
    clab_vec2 axis;               /* in a's axes; a scene makes it a unit vector */
    double reference_angle;
    double length;
    double lower, upper;           /* m or rad */
    double motor_speed, motor_max; /* m/s and N, or rad/s and N m; no motor if the second is 0 */

    /* The spring; none at 0 Hz. The frequency and the damping ratio are those that the two bodies
     * would have with no other constraint. It is slack at `rest`, or a distance joint at `length`.
     */
    double hertz, damping, rest;
} clab_joint;

#define CLAB_JOINT_DEFAULTS                                                                        \
    {                                                                                              \
        .size = sizeof(clab_joint), .axis = { 1, 0 }                                               \
    }

/* What a scene may demand of a solver, an engine or a narrowphase, as bits of their capabilities.
 * Each is asked only for what concerns it, and is refused the scene if it lacks that. */
enum {
    CLAB_TAKES_JOINTS = 1 << 3,       /* of a solver or an engine */
    CLAB_TAKES_ROUND_SHAPES = 1 << 4, /* of a narrowphase or an engine */
    CLAB_TAKES_TRAITS = 1 << 5        /* of an engine: filters, and a body's traits but its name */
};

CLAB_API clab_shape_def clab_circle(double radius);
CLAB_API clab_shape_def clab_box(double width, double height);
CLAB_API clab_shape_def clab_polygon(const clab_vec2 *vertices, size_t count);

/* These keep the pointer, as clab_polygon does. */
CLAB_API clab_shape_def clab_capsule(const clab_vec2 ends[2], double radius);
CLAB_API clab_shape_def clab_segment(const clab_vec2 ends[2]);

/* A box or a polygon, grown by the radius. With a radius of 0 it stays what it was. */
CLAB_API clab_shape_def clab_rounded(clab_shape_def core, double radius);

/* It becomes a shape for each link. As in Box2D, it is met from the right as one follows the
 * points: list ground from right to left. If the last point is the first again, it is a loop, which
 * is solid inside if it runs counter-clockwise. */
CLAB_API clab_shape_def clab_chain(const clab_vec2 *points, size_t count);

/* An empty scene with gravity (0, -10). Destroy it after its worlds; destroying NULL is allowed. */
CLAB_API clab_status clab_scene_create(clab_scene **scene, clab_error *error);
CLAB_API void clab_scene_destroy(clab_scene *scene);

CLAB_API clab_status clab_scene_set_gravity(clab_scene *scene, clab_vec2 gravity,
                                            clab_error *error);
CLAB_API clab_vec2 clab_scene_gravity(const clab_scene *scene);

/* Checks one shape as clab_scene_add_body would, so that a reader can say which one is wrong. */
CLAB_API clab_status clab_shape_def_check(const clab_shape_def *shape, clab_error *error);

/* Copies a body and its shapes. Bodies and shapes are numbered from 0 in the order added. On
 * failure the scene is unchanged. A scene must not change once it has a world. */
CLAB_API clab_status clab_scene_add_body(clab_scene *scene, const clab_body_def *body,
                                         const clab_shape_def *shapes, size_t shape_count,
                                         clab_error *error);

/* For a body or a shape that has been added. The scene copies the name. */
CLAB_API clab_status clab_scene_set_traits(clab_scene *scene, size_t body,
                                           const clab_body_traits *traits, clab_error *error);
CLAB_API clab_status clab_scene_set_filter(clab_scene *scene, size_t shape, clab_filter filter,
                                           clab_error *error);

/* Copies a joint between two bodies that have been added, of which one at least is dynamic. Joints
 * are numbered from 0 in the order added. On failure the scene is unchanged. */
CLAB_API clab_status clab_scene_add_joint(clab_scene *scene, const clab_joint *joint,
                                          clab_error *error);

CLAB_API size_t clab_scene_body_count(const clab_scene *scene);
CLAB_API size_t clab_scene_shape_count(const clab_scene *scene);
CLAB_API size_t clab_scene_joint_count(const clab_scene *scene);

/* NULL past the end. A pointer holds until the scene changes; it is not the start of an array. */
CLAB_API const clab_body *clab_scene_body(const clab_scene *scene, size_t index);
CLAB_API const clab_shape *clab_scene_shape(const clab_scene *scene, size_t index);
CLAB_API const clab_joint *clab_scene_joint(const clab_scene *scene, size_t index);

/* The defaults, unless others were set. */
CLAB_API const clab_body_traits *clab_scene_traits(const clab_scene *scene, size_t body);
CLAB_API clab_filter clab_scene_filter(const clab_scene *scene, size_t shape);

/* Whether two shapes of different bodies may make a contact, by their filters and the joints.
 * Segments and chains make none with each other. */
CLAB_API bool clab_scene_collides(const clab_scene *scene, size_t shape_a, size_t shape_b);

/* The CLAB_TAKES_ bits of what is in the scene. */
CLAB_API uint64_t clab_scene_demands(const clab_scene *scene);

/* A hash of all that can change a result. */
CLAB_API uint64_t clab_scene_hash(const clab_scene *scene);

#endif
