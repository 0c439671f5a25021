/* What the peers' adapters share, in C and C++. Each gives its engine a body's centre of mass as
 * the body's origin, and the scene's own mass and inertia. */
#ifndef CLAB_PEERS_ADAPTER_H
#define CLAB_PEERS_ADAPTER_H

#include <contactlab/plugin.h>
#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SECONDS_PER_MS 1e-3

/* A macro's value as a string, such as the PEER_VERSION that CMake found. */
#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

/* Defines the entry of a module that has one solver. */
#define EXPORT_SOLVER(solver)                                                                      \
    const clab_plugin *clab_plugin_entry(void) {                                                   \
        static const clab_solver *const solvers[] = {&(solver)};                                   \
        static const clab_plugin plugin = {                                                        \
            CLAB_INTERFACE_VERSION, sizeof(clab_plugin), solvers, 1, NULL, 0};                     \
        return &plugin;                                                                            \
    }

#define TAKES_EVERYTHING (CLAB_TAKES_JOINTS | CLAB_TAKES_ROUND_SHAPES | CLAB_TAKES_TRAITS)

/* Defines the entry of a module that is a whole engine. The adapter has PARAMETERS, TUNABLES and
 * ENGINE, and the functions create, destroy and take_step. C++17 cannot name the fields. */
#define EXPORT_ENGINE(name, summary, work)                                                         \
    static const clab_solver SOLVER = {CLAB_INTERFACE_VERSION,                                     \
                                       sizeof(clab_solver),                                        \
                                       name,                                                       \
                                       summary,                                                    \
                                       NULL,                                                       \
                                       NULL,                                                       \
                                       PARAMETERS,                                                 \
                                       COUNT_OF(PARAMETERS),                                       \
                                       create,                                                     \
                                       destroy,                                                    \
                                       NULL,                                                       \
                                       take_step,                                                  \
                                       NULL,                                                       \
                                       &ENGINE,                                                    \
                                       TAKES_EVERYTHING,                                           \
                                       work,                                                       \
                                       TUNABLES,                                                   \
                                       COUNT_OF(TUNABLES),                                         \
                                       NULL};                                                      \
    EXPORT_SOLVER(SOLVER)

static inline clab_status out_of_memory(clab_error *error) {
    return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory: could not build the engine's world");
}

/* The engines keep the inverse too. */
static inline bool fits_f32(double mass) {
    return isnormal((float)mass) && isnormal((float)(1 / mass));
}

/* Refuses a scene that either version of Box2D cannot hold. */
static inline clab_status check_box2d_scene(const clab_scene *scene, int max_vertices,
                                            clab_error *error) {
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        const clab_body *body = clab_scene_body(scene, (size_t)shape->body);
        if (shape->vertex_count > max_vertices)
            return CLAB_FAIL(error, CLAB_LIMIT,
                             "body %d has a polygon of %d vertices, and Box2D takes at most %d",
                             shape->body, shape->vertex_count, max_vertices);
        if (body->type == CLAB_BODY_DYNAMIC && !(fits_f32(body->mass) && fits_f32(body->inertia)))
            return CLAB_FAIL(error, CLAB_LIMIT,
                             "the mass or inertia of body %d is beyond Box2D's single precision",
                             shape->body);
    }
    return CLAB_OK;
}

static inline clab_vec2 moved_along(clab_vec2 point, double distance, clab_vec2 direction) {
    const clab_vec2 moved = {point.x + distance * direction.x, point.y + distance * direction.y};
    return moved;
}

/* Box2D's ghost vertex before (0) or after (1) a link of a chain. It would leave an open end to a
 * link that is not there, so there the chain turns away at a right angle, which makes a corner. */
static inline clab_vec2 ghost_vertex(const clab_shape *link, int end) {
    const clab_vec2 vertex = link->vertices[end], neighbour = link->neighbours[end];
    const bool open = vertex.x == neighbour.x && vertex.y == neighbour.y;
    return open ? moved_along(vertex, -link->radius, link->normals[0]) : neighbour;
}

/* Only a dynamic body's rotation can be fixed. */
static inline bool has_fixed_rotation(const clab_scene *scene, size_t body) {
    return clab_scene_traits(scene, body)->fixed_rotation &&
           clab_scene_body(scene, body)->type == CLAB_BODY_DYNAMIC;
}

/* A static body is not read back, so that it stays exactly where the scene has it. */
static inline bool can_move(const clab_scene *scene, size_t body) {
    return clab_scene_body(scene, body)->type != CLAB_BODY_STATIC;
}

typedef struct body_state {
    double x, y, angle, vx, vy, omega;
} body_state;

static inline void write_body(const clab_bodies *bodies, size_t i, body_state state) {
    bodies->x[i] = state.x;
    bodies->y[i] = state.y;
    bodies->angle[i] = state.angle;
    bodies->vx[i] = state.vx;
    bodies->vy[i] = state.vy;
    bodies->omega[i] = state.omega;
}

#endif
