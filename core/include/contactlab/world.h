/* A world simulates a scene with one solver and one narrowphase. Worlds share nothing, so several
 * can run side by side; each takes calls from one thread at a time. */
#ifndef CONTACTLAB_WORLD_H
#define CONTACTLAB_WORLD_H

#include <contactlab/solver.h>

/* Making a world or stepping it fails with CLAB_LIMIT past this many pairs of nearby shapes: a
 * base, so that a small scene may be a single heap, and an allowance for each shape. */
#define CLAB_MAX_PAIRS_BASE 1000000
#define CLAB_MAX_PAIRS_PER_SHAPE 24

typedef struct clab_world clab_world;

/* Start from CLAB_WORLD_DEFAULTS. */
typedef struct clab_world_options {
    size_t size;
    clab_execution execution;
    uint64_t seed;                       /* for solvers that draw random numbers */
    const clab_narrowphase *narrowphase; /* NULL means sat */
} clab_world_options;

#define CLAB_WORLD_DEFAULTS                                                                        \
    { sizeof(clab_world_options), {1, CLAB_F32, CLAB_ISA_AUTO}, 1, NULL }

/* What the last step did. The world owns it, and later versions may add fields. For an engine,
 * `manifolds` and the phases are as in its clab_engine_report, and the other counts are 0. */
typedef struct clab_world_stats {
    uint64_t steps;   /* taken so far, those before a restored state included */
    size_t pairs;     /* handed to the narrowphase */
    size_t manifolds; /* pairs with at least one point */
    size_t points;
    size_t matched_points; /* that found their predecessor in the step before */
    double phase_seconds[CLAB_PHASE_COUNT];
    double time;    /* seconds simulated, those before a restored state included */
    double seconds; /* that the step took; for an engine, without passing forces and bodies */
} clab_world_stats;

/* The scene and the descriptors must outlive the world. `options` may be NULL. */
CLAB_API clab_status clab_world_create(const clab_scene *scene, const clab_solver_config *solver,
                                       const clab_world_options *options, clab_world **world,
                                       clab_error *error);
CLAB_API void clab_world_destroy(clab_world *world);

/* Adds a force at the centre of mass (N) and a torque (N m) to a dynamic body, for one step. */
CLAB_API clab_status clab_world_apply_force(clab_world *world, size_t body, clab_vec2 force,
                                            double torque, clab_error *error);

/* Advances by dt seconds. CLAB_DIVERGED says that the step left a non-finite or absurd state,
 * which can still be read. After any failure but a bad dt, only a restore lets it step again. */
CLAB_API clab_status clab_world_step(clab_world *world, double dt, clab_error *error);

/* The live state. Between steps, poses and velocities may be written too, but not an engine's. */
CLAB_API const clab_bodies *clab_world_bodies(const clab_world *world);

/* A copy of the last step's contacts, valid until the next call that takes a mutable world.
 * Targets are NaN unless that step was audited. */
CLAB_API clab_status clab_world_contacts(clab_world *world, const clab_contacts **contacts,
                                         clab_error *error);

/* Likewise its joints. Before the first step they are at the scene's poses. */
CLAB_API clab_status clab_world_joints(clab_world *world, const clab_joint_rows **joints,
                                       clab_error *error);

/* Finds the contacts of the present poses without stepping. They replace the last step's. */
CLAB_API clab_status clab_world_collide(clab_world *world, clab_error *error);

CLAB_API const clab_world_stats *clab_world_statistics(const clab_world *world);

/* While on, steps keep their targets and their velocities before any impulse. It is off at first,
 * changes no result, and costs a few per cent of a step. */
CLAB_API void clab_world_audit(clab_world *world, bool on);

/* The residual of the last step's contacts in m/s, recomputed in double from its impulses.
 * `per_point` is NULL, or gets each point's, in the order of clab_world_contacts. Fails with
 * CLAB_UNSUPPORTED if the step was not audited or the solver is not rigid. */
CLAB_API clab_status clab_world_residual(clab_world *world, double *residual, double *per_point,
                                         clab_error *error);

/* A hash of every pose and velocity. It does not depend on threads or instruction set. */
CLAB_API uint64_t clab_world_hash(const clab_world *world);

/* Saves the time, poses, velocities, contacts and all impulses into clab_world_save_size bytes. */
CLAB_API size_t clab_world_save_size(const clab_world *world);
CLAB_API clab_status clab_world_save(const clab_world *world, void *bytes, size_t capacity,
                                     clab_error *error);

/* Restores a state of the same scene. With the same solver, narrowphase, precision and seed, the
 * world goes on exactly as the saved one would have. Bad bytes leave the world unchanged. */
CLAB_API clab_status clab_world_restore(clab_world *world, const void *bytes, size_t size,
                                        clab_error *error);

#endif
