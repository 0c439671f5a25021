/* The vector path: what the library does for a solver whose kernel runs in vector lanes and on all
 * threads. A kernel is best written with the headers of kit/, which are built on this one.
 *
 * The library sorts the bodies into groups that no contact or joint connects, and each group's
 * contacts and joints into blocks, one in each lane. The kernel takes one group through a step.
 * Unless said otherwise the library owns these structs, and may add fields to those that it hands
 * out by pointer. */
#ifndef CONTACTLAB_VECTOR_H
#define CONTACTLAB_VECTOR_H

#include <contactlab/solver.h>
#include <contactlab/tables.h>

enum {
    CLAB_MAX_LANES = 16,
    CLAB_VARIANT_COUNT = 8,
    CLAB_MAX_STAGES = 32,
    CLAB_SCRATCH_BUFFERS = 8
};

/* Where a body is among the groups. A zone is the bodies of a group that one thread works on. */
enum { CLAB_NO_ZONE = -1 };
typedef struct clab_place {
    int32_t zone;  /* CLAB_NO_ZONE for a body that is not dynamic */
    int32_t local; /* its number within its group, from 1; or else 0 */
} clab_place;

/* What a kernel works on, in a step and in a frozen problem alike. tables.h has the rows. */
typedef struct clab_system {
    const clab_bodies *bodies;
    const clab_place *places; /* of each body */
    const int32_t *dynamic;   /* every dynamic body once, neighbours near each other */
    size_t dynamic_count;
    double dt;
    clab_precision precision;
    int lanes;
    uint64_t version; /* changes whenever the groups or their blocks do */

    /* By slot. Only the slots that a block names hold a contact. */
    const clab_edge *contacts;
    void *contact_rows;
    unsigned char *point_carry; /* of two points */
    size_t point_carry_bytes;   /* of one */

    /* Two for each slot. A frozen problem gives them. A step leaves them here, unless it is NULL.
     */
    double *targets;

    /* The kind of pair, for each CLAB_MAX_LANES slots; and a bit for each kind whose two shapes are
     * polygons with sharp corners. */
    const uint8_t *kinds;
    uint32_t sharp_kinds;

    /* By slot; NULL if there are no joints. */
    const clab_edge *joints;
    void *joint_rows;
    unsigned char *joint_carry;
    size_t joint_count, joint_carry_bytes;
    double joint_push; /* as in clab_solver_needs, or as the frozen problem has it */

    clab_solve *frozen; /* NULL in a step */
} clab_system;

/* A block is three runs of `lanes` indices. Padding comes last. Local bodies are multiplied by the
 * reals of a body's row, which spares the sweeps a shift for each. */
enum { CLAB_BODY_ROW = 4 };
enum { CLAB_BLOCK_SLOTS, CLAB_BLOCK_BODIES_A, CLAB_BLOCK_BODIES_B, CLAB_BLOCK_RUNS };

/* A group's edges of one set. A stage is the blocks of one colour, which share no body. After the
 * last stage come the serial blocks, of one edge each: the colours' overflow, or all in an order
 * that is not coloured. */
typedef struct clab_schedule {
    int32_t *blocks;
    int32_t block_count, edge_count, stage_count;
    int32_t stage_starts[CLAB_MAX_STAGES + 1];
    int32_t *zone_starts; /* for each zone of the group, where its blocks start in each stage */
} clab_schedule;

/* A group numbers its own bodies. Local body 0 is nobody, and pads the lanes. Then come its
 * members, and then a ghost for each edge to a static or kinematic body: a private copy, so that
 * every lane can write both its bodies back without a test and without a race. */
typedef struct clab_group {
    const int32_t *members;
    const int32_t *ascending; /* the members again, zone by zone in the order of their numbers */
    int32_t *ghosts;          /* their bodies */
    int32_t member_count, ghost_count;
    size_t index;
    int32_t first_zone, zone_count;
    bool shared; /* by all threads */
    clab_schedule sets[CLAB_EDGE_SETS];
} clab_group;

/* One of the threads that work on a group: all of them for a large group, and otherwise one. */
typedef struct clab_crew {
    const clab_system *system;
    const double *values; /* the solver's parameters */
    void *context;        /* that of clab_host_run, or NULL */
    const clab_group *group;
    const clab_group *next; /* which this thread will probably take after it, or NULL */
    int rank, size;
    bool profiled;
    clab_error *error; /* for the kernel to fill if it fails */

    struct clab_worker *worker; /* these two are private */
    void **scratch;
} clab_crew;

/* Each thread of the crew calls it. It must fail on all of them or on none. */
typedef clab_status clab_group_work(const clab_crew *crew);

/* Every thread of the crew must make these three calls together. */
CLAB_API void clab_crew_barrier(const clab_crew *crew);
CLAB_API bool clab_crew_any(const clab_crew *crew, bool vote);

/* Gives the whole crew the same uninitialised memory, aligned to 64 bytes, until that buffer is
 * asked for again. The kit takes buffers 0 and 3. */
CLAB_API clab_status clab_crew_scratch(const clab_crew *crew, int buffer, size_t bytes,
                                       void **memory);

/* Counts this thread's time from now on towards a part of the step. */
typedef enum clab_part {
    CLAB_PART_CONSTRAINTS,
    CLAB_PART_WARM_START,
    CLAB_PART_SWEEPS,
    CLAB_PART_STORE
} clab_part;
CLAB_API void clab_crew_mark(const clab_crew *crew, clab_part part);

/* Tells the profile of a sweep that goes through so many bytes. Call it if `profiled`. */
CLAB_API void clab_crew_count_sweep(const clab_crew *crew, const clab_schedule *swept,
                                    size_t bytes);

/* clab_solve_continue, for a solver that keeps its impulses in the rows. */
CLAB_API bool clab_solve_continue_from_rows(clab_solve *solve);

/* One compiled variant of a solver. */
typedef struct clab_solver_kernel {
    int lanes;
    clab_group_work *solve_group;
} clab_solver_kernel;

typedef enum clab_order {
    CLAB_ORDER_COLORED,
    CLAB_ORDER_SEQUENTIAL, /* by their shapes */
    CLAB_ORDER_SHUFFLED    /* anew in each step */
} clab_order;

/* Solves a problem that has no bodies. */
typedef clab_status clab_matrix_solver(const double *values, clab_solve *solve, clab_error *error);

/* What a solver tells its host. All but the first two fields may be left as zeros. */
typedef struct clab_method {
    size_t size; /* sizeof(clab_method) */

    /* In f32 and then in f64: of one lane, and of 128, 256 and 512 bits. Where one is NULL, the
     * next narrower runs. */
    const clab_solver_kernel *variants[CLAB_VARIANT_COUNT];

    clab_order order; /* any but the coloured one runs in one lane */

    /* The kernel takes some decision for all contacts at once. Groups vary with the threads, so it
     * then gets the whole world as one. */
    bool whole;

    bool moves_bodies; /* the solver has no `advance`, so the host moves the kinematic bodies */
    clab_matrix_solver *solve_matrix; /* without it, a problem that has no bodies is refused */
} clab_method;

/* A host is the state of a solver on the vector path. These are that solver's functions: `create`
 * calls the first with the setup that it got, and the other three go in the descriptor. */
CLAB_API clab_status clab_host_create(const clab_solver_setup *setup, const clab_method *method,
                                      void **host, clab_error *error);
CLAB_API void clab_host_destroy(void *host);
CLAB_API clab_status clab_host_step(void *host, clab_step *step, clab_error *error);
CLAB_API clab_status clab_host_solve(void *host, clab_solve *solve, clab_error *error);

/* The two halves of clab_host_step, for a solver that has more state, or work to do between them.
 * After the first, clab_host_group gives the groups in turn, and then NULL. */
CLAB_API clab_status clab_host_plan(void *host, clab_step *step, const clab_system **system,
                                    clab_error *error);
CLAB_API clab_status clab_host_run(void *host, void *context, clab_error *error);
CLAB_API const clab_group *clab_host_group(const void *host, size_t index);

/* Explicit Euler, as an `advance`: x += v dt with the old v, then v += a dt. */
CLAB_API void clab_explicit_euler(void *state, clab_step *step);

#endif
