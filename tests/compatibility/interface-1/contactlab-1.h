/* The public headers of interface 1 in one file, without their comments. It never changes. */
#ifndef CONTACTLAB_1_H
#define CONTACTLAB_1_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CLAB_API extern "C" __attribute__((visibility("default")))
#else
#define CLAB_API extern __attribute__((visibility("default")))
#endif
typedef enum clab_status {
    CLAB_OK = 0,
    CLAB_INVALID,
    CLAB_LIMIT,
    CLAB_UNSUPPORTED,
    CLAB_NO_MEMORY,
    CLAB_IO,
    CLAB_DIVERGED
} clab_status;
enum { CLAB_MESSAGE_SIZE = 512 };
typedef struct clab_error {
    clab_status status;
    char message[CLAB_MESSAGE_SIZE];
} clab_error;
CLAB_API void clab_error_set(clab_error *error, clab_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
CLAB_API void clab_error_prefix(clab_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define CLAB_FAIL(error, status, ...) (clab_error_set(error, status, __VA_ARGS__), status)
#define CLAB_TRY(call)                                                                             \
    do {                                                                                           \
        const clab_status clab_try_status = (call);                                                \
        if (clab_try_status != CLAB_OK)                                                            \
            return clab_try_status;                                                                \
    } while (0)
CLAB_API const char *clab_version(void);

enum { CLAB_MAX_THREADS = 256 };
typedef enum clab_precision { CLAB_F32, CLAB_F64 } clab_precision;
typedef enum clab_isa { CLAB_ISA_AUTO, CLAB_ISA_BASELINE, CLAB_ISA_AVX2, CLAB_ISA_AVX512 } clab_isa;
typedef struct clab_execution {
    int threads;
    clab_precision precision;
    clab_isa isa;
} clab_execution;
CLAB_API bool clab_isa_available(clab_isa isa);
CLAB_API clab_isa clab_isa_best(void);
CLAB_API const char *clab_isa_name(clab_isa isa);
typedef enum clab_phase {
    CLAB_PHASE_BROADPHASE,
    CLAB_PHASE_NARROWPHASE,
    CLAB_PHASE_PREPARE,
    CLAB_PHASE_SOLVE,
    CLAB_PHASE_INTEGRATE,
    CLAB_PHASE_COUNT
} clab_phase;

enum { CLAB_MAX_VERTICES = 16 };
typedef struct clab_vec2 {
    double x, y;
} clab_vec2;
typedef struct clab_pose {
    clab_vec2 position;
    double cosine, sine;
} clab_pose;
typedef enum clab_shape_kind {
    CLAB_SHAPE_CIRCLE,
    CLAB_SHAPE_BOX,
    CLAB_SHAPE_POLYGON
} clab_shape_kind;
typedef struct clab_shape {
    clab_shape_kind kind;
    int32_t vertex_count;
    const clab_vec2 *vertices;
    const clab_vec2 *normals;
    clab_vec2 center;
    double radius;
    double density;
    double friction, restitution;
    int32_t body;
} clab_shape;

typedef struct clab_bodies {
    size_t count;
    double *x, *y, *angle;
    double *vx, *vy, *omega;
    const double *ax, *ay, *alpha;
    const double *inverse_mass, *inverse_inertia;
    unsigned char *carry;
} clab_bodies;
typedef struct clab_contacts {
    size_t count;
    const int32_t *body_a, *body_b, *shape_a, *shape_b;
    const double *normal_x, *normal_y;
    const double *friction, *restitution;
    const int32_t *first_point;
    size_t color_count;
    const int32_t *first_of_color;
    size_t point_count;
    const double *anchor_ax, *anchor_ay;
    const double *anchor_bx, *anchor_by;
    const double *depth;
    const uint16_t *feature;
    double *normal_impulse, *tangent_impulse;
    double *target;
    unsigned char *carry;
} clab_contacts;

#define CLAB_UNKNOWN_COUNT SIZE_MAX
typedef struct clab_engine_report {
    size_t manifolds;
    double phase_seconds[CLAB_PHASE_COUNT];
} clab_engine_report;
typedef struct clab_engine {
    uint32_t size;
    clab_precision precision;
    int max_threads;
    void (*apply_force)(void *state, size_t body, clab_vec2 force, double torque);
    void (*read)(void *state, const clab_bodies *bodies, clab_engine_report *report);
} clab_engine;

#define CLAB_INTERFACE_VERSION 1
typedef struct clab_shape_pair {
    const clab_shape *a, *b;
    clab_pose pose_a, pose_b;
} clab_shape_pair;
typedef struct clab_manifold_point {
    clab_vec2 position;
    double depth;
    uint16_t feature;
} clab_manifold_point;
typedef struct clab_manifold {
    clab_vec2 normal;
    int32_t point_count;
    clab_manifold_point points[2];
} clab_manifold;
typedef struct clab_narrowphase {
    uint32_t interface_version;
    uint32_t size;
    const char *name, *summary;
    void (*collide)(const clab_shape_pair *pairs, size_t count, double margin,
                    clab_manifold *manifolds);
    const struct clab_collide_kernels *kernels;
    const void *reserved[4];
} clab_narrowphase;
CLAB_API const clab_narrowphase clab_narrowphase_sat;
CLAB_API const clab_narrowphase clab_narrowphase_gjk_epa;

enum { CLAB_MAX_PARAMETERS = 32 };
typedef enum clab_parameter_type {
    CLAB_PARAMETER_REAL,
    CLAB_PARAMETER_INTEGER,
    CLAB_PARAMETER_BOOLEAN,
    CLAB_PARAMETER_CHOICE
} clab_parameter_type;
typedef struct clab_parameter {
    const char *name;
    clab_parameter_type type;
    double default_value;
    double minimum, maximum;
    const char *help;
    const char *choices;
} clab_parameter;

#define CLAB_MAX_BODIES 4000000
#define CLAB_MAX_SHAPES 8000000
#define CLAB_MAX_COORDINATE 1e9
#define CLAB_MAX_SPEED 1e6
typedef struct clab_scene clab_scene;
typedef enum clab_body_type {
    CLAB_BODY_DYNAMIC,
    CLAB_BODY_KINEMATIC,
    CLAB_BODY_STATIC
} clab_body_type;
typedef struct clab_body_def {
    clab_body_type type;
    clab_vec2 position;
    double angle;
    clab_vec2 velocity;
    double angular_velocity;
} clab_body_def;
typedef struct clab_shape_def {
    clab_shape_kind kind;
    double radius;
    clab_vec2 size;
    const clab_vec2 *vertices;
    size_t vertex_count;
    clab_vec2 offset;
    double angle;
    double density;
    double friction;
    double restitution;
} clab_shape_def;
typedef struct clab_body {
    clab_body_type type;
    int32_t first_shape, shape_count;
    clab_vec2 center;
    double angle;
    clab_vec2 velocity;
    double angular_velocity;
    double mass;
    double inertia;
} clab_body;
CLAB_API clab_shape_def clab_circle(double radius);
CLAB_API clab_shape_def clab_box(double width, double height);
CLAB_API clab_shape_def clab_polygon(const clab_vec2 *vertices, size_t count);
CLAB_API clab_status clab_scene_create(clab_scene **scene, clab_error *error);
CLAB_API void clab_scene_destroy(clab_scene *scene);
CLAB_API clab_status clab_scene_set_gravity(clab_scene *scene, clab_vec2 gravity,
                                            clab_error *error);
CLAB_API clab_vec2 clab_scene_gravity(const clab_scene *scene);
CLAB_API clab_status clab_shape_def_check(const clab_shape_def *shape, clab_error *error);
CLAB_API clab_status clab_scene_add_body(clab_scene *scene, const clab_body_def *body,
                                         const clab_shape_def *shapes, size_t shape_count,
                                         clab_error *error);
CLAB_API size_t clab_scene_body_count(const clab_scene *scene);
CLAB_API size_t clab_scene_shape_count(const clab_scene *scene);
CLAB_API const clab_body *clab_scene_body(const clab_scene *scene, size_t index);
CLAB_API const clab_shape *clab_scene_shape(const clab_scene *scene, size_t index);
CLAB_API uint64_t clab_scene_hash(const clab_scene *scene);

typedef struct clab_step clab_step;
typedef struct clab_solve clab_solve;
typedef struct clab_problem clab_problem;
typedef struct clab_solver_setup {
    const double *values;
    clab_execution execution;
    uint64_t seed;
    const clab_scene *scene;
} clab_solver_setup;
enum { CLAB_MAX_CARRY = 256 };
typedef struct clab_solver_needs {
    double margin;
    size_t point_carry;
    size_t body_carry;
    bool rigid;
    double keep;
} clab_solver_needs;
typedef struct clab_solver {
    uint32_t interface_version;
    uint32_t size;
    const char *name, *summary;
    const struct clab_solver *base;
    const char *preset;
    const clab_parameter *parameters;
    size_t parameter_count;
    clab_status (*create)(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error);
    void (*destroy)(void *state);
    void (*advance)(void *state, clab_step *step);
    clab_status (*step)(void *state, clab_step *step, clab_error *error);
    clab_status (*solve)(void *state, clab_solve *solve, clab_error *error);
    const clab_engine *engine;
} clab_solver;
CLAB_API const clab_engine *clab_solver_engine(const clab_solver *solver);
typedef struct clab_solver_config {
    const char *name;
    const clab_solver *solver;
    double values[CLAB_MAX_PARAMETERS];
} clab_solver_config;
CLAB_API clab_status clab_solver_configure(const clab_solver *solver, const char *parameters,
                                           clab_solver_config *config, clab_error *error);
CLAB_API size_t clab_solver_spec(const clab_solver_config *config, char *text, size_t capacity);
CLAB_API double clab_step_dt(const clab_step *step);
CLAB_API const clab_bodies *clab_step_bodies(clab_step *step);
CLAB_API clab_status clab_step_contacts(clab_step *step, const clab_contacts **contacts,
                                        clab_error *error);
CLAB_API void clab_step_phase(clab_step *step, clab_phase phase);
typedef void clab_range_function(void *context, size_t begin, size_t end);
CLAB_API void clab_step_parallel_for(clab_step *step, size_t begin, size_t end, size_t grain,
                                     clab_range_function *work, void *context);
CLAB_API const clab_problem *clab_solve_problem(const clab_solve *solve);
CLAB_API double *clab_solve_impulses(clab_solve *solve);
CLAB_API void clab_solve_pause(clab_solve *solve);
CLAB_API bool clab_solve_continue(clab_solve *solve);
CLAB_API bool clab_solve_continue_at(clab_solve *solve, int iteration, double seconds);
CLAB_API int clab_solve_max_iterations(const clab_solve *solve);

#define CLAB_MAX_PAIRS_BASE 1000000
#define CLAB_MAX_PAIRS_PER_SHAPE 24
typedef struct clab_world clab_world;
typedef struct clab_world_options {
    size_t size;
    clab_execution execution;
    uint64_t seed;
    const clab_narrowphase *narrowphase;
} clab_world_options;
#define CLAB_WORLD_DEFAULTS                                                                        \
    { sizeof(clab_world_options), {1, CLAB_F32, CLAB_ISA_AUTO}, 1, NULL }
typedef struct clab_world_stats {
    uint64_t steps;
    size_t pairs;
    size_t manifolds;
    size_t points;
    size_t matched_points;
    double phase_seconds[CLAB_PHASE_COUNT];
    double time;
    double seconds;
} clab_world_stats;
CLAB_API clab_status clab_world_create(const clab_scene *scene, const clab_solver_config *solver,
                                       const clab_world_options *options, clab_world **world,
                                       clab_error *error);
CLAB_API void clab_world_destroy(clab_world *world);
CLAB_API clab_status clab_world_apply_force(clab_world *world, size_t body, clab_vec2 force,
                                            double torque, clab_error *error);
CLAB_API clab_status clab_world_step(clab_world *world, double dt, clab_error *error);
CLAB_API const clab_bodies *clab_world_bodies(const clab_world *world);
CLAB_API clab_status clab_world_contacts(clab_world *world, const clab_contacts **contacts,
                                         clab_error *error);
CLAB_API clab_status clab_world_collide(clab_world *world, clab_error *error);
CLAB_API const clab_world_stats *clab_world_statistics(const clab_world *world);
CLAB_API void clab_world_audit(clab_world *world, bool on);
CLAB_API clab_status clab_world_residual(clab_world *world, double *residual, double *per_point,
                                         clab_error *error);
CLAB_API uint64_t clab_world_hash(const clab_world *world);
CLAB_API size_t clab_world_save_size(const clab_world *world);
CLAB_API clab_status clab_world_save(const clab_world *world, void *bytes, size_t capacity,
                                     clab_error *error);
CLAB_API clab_status clab_world_restore(clab_world *world, const void *bytes, size_t size,
                                        clab_error *error);

#define CLAB_MAX_BLOCKS 100000000
typedef struct clab_matrix {
    size_t point_count;
    const size_t *first_block;
    const int32_t *columns;
    const double *blocks;
} clab_matrix;
CLAB_API clab_status clab_problem_create(const clab_matrix *matrix, const double *q,
                                         const double *friction, const double *warm_impulses,
                                         clab_problem **problem, clab_error *error);
CLAB_API clab_status clab_world_freeze(clab_world *world, double dt, bool push_out,
                                       clab_problem **problem, clab_error *error);
CLAB_API void clab_problem_destroy(clab_problem *problem);
CLAB_API size_t clab_problem_point_count(const clab_problem *problem);
CLAB_API const double *clab_problem_q(const clab_problem *problem);
CLAB_API const double *clab_problem_friction(const clab_problem *problem);
CLAB_API const double *clab_problem_warm_impulses(const clab_problem *problem);
CLAB_API clab_status clab_problem_velocities(const clab_problem *problem, const double *impulses,
                                             double *velocities, clab_error *error);
CLAB_API clab_status clab_problem_residual(const clab_problem *problem, const double *impulses,
                                           double *residual, clab_error *error);
CLAB_API clab_status clab_problem_fclib_error(const clab_problem *problem, const double *impulses,
                                              double *fclib_error, clab_error *error);
CLAB_API clab_status clab_solve_matrix(clab_solve *solve, const clab_matrix **matrix,
                                       clab_error *error);
typedef struct clab_iterate {
    int iteration;
    double seconds;
    double residual;
    const double *impulses;
} clab_iterate;
typedef bool clab_observer(void *context, const clab_iterate *iterate);
typedef struct clab_solve_options {
    size_t size;
    clab_execution execution;
    uint64_t seed;
    double tolerance;
    int max_iterations;
    clab_observer *observer;
    void *context;
} clab_solve_options;
#define CLAB_SOLVE_DEFAULTS                                                                        \
    { sizeof(clab_solve_options), {1, CLAB_F64, CLAB_ISA_AUTO}, 1, 1e-8, 10000, NULL, NULL }
typedef struct clab_solve_result {
    int iterations;
    double seconds, residual;
    bool converged;
} clab_solve_result;
CLAB_API clab_status clab_problem_solve(const clab_problem *problem,
                                        const clab_solver_config *solver,
                                        const clab_solve_options *options, double *impulses,
                                        clab_solve_result *result, clab_error *error);

typedef struct clab_plugin {
    uint32_t interface_version;
    uint32_t size;
    const clab_solver *const *solvers;
    size_t solver_count;
    const clab_narrowphase *const *narrowphases;
    size_t narrowphase_count;
} clab_plugin;
CLAB_API const clab_plugin *clab_plugin_entry(void);

typedef struct clab_registry clab_registry;
CLAB_API clab_status clab_registry_create(clab_registry **registry, clab_error *error);
CLAB_API void clab_registry_destroy(clab_registry *registry);
CLAB_API clab_status clab_registry_add_solver(clab_registry *registry, const clab_solver *solver,
                                              clab_error *error);
CLAB_API clab_status clab_registry_add_narrowphase(clab_registry *registry,
                                                   const clab_narrowphase *narrowphase,
                                                   clab_error *error);
CLAB_API const clab_solver *clab_registry_solver(const clab_registry *registry, size_t index);
CLAB_API const clab_narrowphase *clab_registry_narrowphase(const clab_registry *registry,
                                                           size_t index);
CLAB_API clab_status clab_registry_find_solver(const clab_registry *registry, const char *spec,
                                               clab_solver_config *config, clab_error *error);
CLAB_API clab_status clab_registry_find_narrowphase(const clab_registry *registry, const char *name,
                                                    const clab_narrowphase **narrowphase,
                                                    clab_error *error);

#endif
