/* The solver interface. A solver is a constant descriptor; all its state is made by `create`. */
#ifndef CONTACTLAB_SOLVER_H
#define CONTACTLAB_SOLVER_H

#include <contactlab/engine.h>
#include <contactlab/execution.h>
#include <contactlab/narrowphase.h>
#include <contactlab/parameter.h>
#include <contactlab/scene.h>
#include <contactlab/views.h>

typedef struct clab_step clab_step;       /* a step in progress */
typedef struct clab_solve clab_solve;     /* a frozen problem being solved */
typedef struct clab_problem clab_problem; /* see problem.h */

/* What `create` is told. It is valid during that call only. */
typedef struct clab_solver_setup {
    const double *values;     /* the parameters, checked, in the order of the solver's table */
    clab_execution execution; /* never CLAB_ISA_AUTO */
    uint64_t seed;
    const clab_scene *scene; /* outlives the solver; NULL when it is to solve a frozen problem */
} clab_solver_setup;

enum { CLAB_MAX_CARRY = 256 };

/* What `create` asks of the core. It starts as zeros. */
typedef struct clab_solver_needs {
    double margin;      /* m; points across a gap up to this wide are contacts too */
    size_t point_carry; /* bytes kept from step to step, and saved, for each contact point */
    size_t body_carry;  /* and for each body; both at most CLAB_MAX_CARRY */
    bool rigid;  /* the impulses are meant to meet the targets, so that a residual has a meaning */
    double keep; /* m; a manifold is kept, with new depths, until its bodies have moved this far */

    /* Keeps only manifolds of two points, and measures `keep` between the two sides of each point.
     * Bodies may then lean together by up to 0.2 rad, and the normal does not follow them. */
    bool keep_faces;

    size_t joint_carry; /* as body_carry, for each joint */
    double joint_push;  /* the share of a joint's error that a rigid solver takes out in a step */
} clab_solver_needs;

/* What a solver can do, as bits, besides the CLAB_TAKES_ bits of scene.h. Later versions may add
 * some. */
enum {
    /* These follow from the descriptor's functions, and need not be declared. */
    CLAB_STEPS_SCENES = 1 << 0,
    CLAB_SOLVES_PROBLEMS = 1 << 1,

    CLAB_STOPS_AT_TOLERANCE = 1 << 2, /* its work is a cap, so more of it need not take longer */
    CLAB_TAKES_3D = 1 << 6            /* frozen problems: see problem.h */
};

/* The `work` of a solver whose time no parameter sets. */
#define CLAB_NO_WORK ""

typedef struct clab_solver {
    uint32_t interface_version; /* CLAB_INTERFACE_VERSION */
    uint32_t size;              /* sizeof(clab_solver) */
    const char *name, *summary;

    /* A preset has other defaults than its base, as in "warm_start=false", and nothing below. */
    const struct clab_solver *base;
    const char *preset;

    const clab_parameter *parameters;
    size_t parameter_count;

    clab_status (*create)(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error);
    void (*destroy)(void *state);

    /* Optional. Runs before collision detection, may move bodies, and adds this step's
     * accelerations to the velocities. Without it, `step` adds them. */
    void (*advance)(void *state, clab_step *step);

    /* Leaves new velocities and poses, of kinematic bodies too, and each point's target and
     * impulses. It is called on one thread. The impulses come in as the last step left them.
     * A solver for frozen problems only leaves it NULL. */
    clab_status (*step)(void *state, clab_step *step, clab_error *error);

    /* Optional. Iterates on a frozen problem for as long as clab_solve_continue says. */
    clab_status (*solve)(void *state, clab_solve *solve, clab_error *error);

    /* NULL, unless the solver is a whole engine: see engine.h. */
    const clab_engine *engine;

    /* The rest may be left as zeros. */
    uint64_t capabilities;

    /* The name of the whole-number parameter that buys accuracy with time, and that a budget sets.
     * NULL means the first whole number, and CLAB_NO_WORK none. */
    const char *work;

    /* The other parameters that `tune` searches. One whose name begins with "joint_" is left alone
     * in scenes without joints. */
    const clab_tunable *tunables;
    size_t tunable_count;

    const char *why_no_joints; /* for the refusal, without CLAB_TAKES_JOINTS */
} clab_solver;

/* What a solver or a preset's base declares, and what follows from its functions. */
CLAB_API uint64_t clab_solver_capabilities(const clab_solver *solver);

/* The engine of a solver or of a preset's base; NULL if it is none. */
CLAB_API const clab_engine *clab_solver_engine(const clab_solver *solver);

/* A solver with a value for each parameter. */
typedef struct clab_solver_config {
    const char *name;          /* the solver's or the preset's */
    const clab_solver *solver; /* never a preset */
    double values[CLAB_MAX_PARAMETERS];
} clab_solver_config;

/* Applies "name=value,name=value" (or NULL) to the defaults of a solver or a preset. */
CLAB_API clab_status clab_solver_configure(const clab_solver *solver, const char *parameters,
                                           clab_solver_config *config, clab_error *error);

/* Writes the spec with every parameter filled in. Like snprintf, it returns the whole length. */
CLAB_API size_t clab_solver_spec(const clab_solver_config *config, char *text, size_t capacity);

/* For `advance` and `step`. */

CLAB_API double clab_step_dt(const clab_step *step);
CLAB_API const clab_bodies *clab_step_bodies(clab_step *step);

/* For `step` only. The core reads impulses, targets and carry back when `step` returns. */
CLAB_API clab_status clab_step_contacts(clab_step *step, const clab_contacts **contacts,
                                        clab_error *error);

/* Likewise, for a solver that declares CLAB_TAKES_JOINTS. */
CLAB_API clab_status clab_step_joints(clab_step *step, const clab_joint_rows **joints,
                                      clab_error *error);

/* Counts the time from now on towards a phase. `step` starts in CLAB_PHASE_PREPARE. */
CLAB_API void clab_step_phase(clab_step *step, clab_phase phase);

/* Calls `work` on ranges that together cover [begin, end), on the world's threads. A range has
 * about `grain` items; a loop no longer than that stays on the calling thread. */
typedef void clab_range_function(void *context, size_t begin, size_t end);
CLAB_API void clab_step_parallel_for(clab_step *step, size_t begin, size_t end, size_t grain,
                                     clab_range_function *work, void *context);

/* For `solve`:
 *
 *     set up, and write the starting impulses;
 *     while (clab_solve_continue(solve)) { iterate once; write the impulses; }
 */

CLAB_API const clab_problem *clab_solve_problem(const clab_solve *solve);

/* Normal and tangent impulse of each point in turn; zeros at first. */
CLAB_API double *clab_solve_impulses(clab_solve *solve);

/* Stops the clock until clab_solve_continue returns, for work done only to show the impulses. */
CLAB_API void clab_solve_pause(clab_solve *solve);

/* Measures the impulses, off the clock, and says whether to iterate again. */
CLAB_API bool clab_solve_continue(clab_solve *solve);

/* The same for an adapter that cannot stop its solver after each iteration, and so counts and times
 * it itself. `iteration` must rise from call to call, and not pass clab_solve_max_iterations. */
CLAB_API bool clab_solve_continue_at(clab_solve *solve, int iteration, double seconds);
CLAB_API int clab_solve_max_iterations(const clab_solve *solve);
CLAB_API double clab_solve_tolerance(const clab_solve *solve);
CLAB_API double clab_solve_most_seconds(const clab_solve *solve); /* infinite without a limit */

#endif
