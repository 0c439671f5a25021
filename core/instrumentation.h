/* What the programs of bench/ need of the library beyond its public headers. They include no other
 * header of it. This one is not installed, and is free to change. */
#ifndef CLAB_INSTRUMENTATION_H
#define CLAB_INSTRUMENTATION_H

#include "common/memory.h"

#include <contactlab/problem.h>

/* What a descriptor says that its solver can do, and what may be tuned. Each of these takes a
 * preset too, and a descriptor of any earlier release. */

enum { CLAB_NO_PARAMETER = -1 };

/* Those of the capabilities that neither the solver has, nor the core has for it. */
uint64_t clab_solver_lacks(const clab_solver *solver, uint64_t capabilities);

/* Fails with CLAB_UNSUPPORTED, naming the first of the capabilities that the solver lacks. */
clab_status clab_solver_require(const clab_solver_config *config, uint64_t capabilities,
                                clab_error *error);

/* Indices in the table of parameters, or CLAB_NO_PARAMETER. */
int clab_solver_parameter(const clab_solver *solver, const char *name);
int clab_solver_work(const clab_solver *solver);

/* The tunables in turn, then NULL. */
const clab_tunable *clab_solver_tunable(const clab_solver *solver, size_t index);

/* Whether the solver has this parameter, and it can take every value of the range. */
clab_status clab_solver_check_tunable(const clab_solver *solver, const clab_tunable *tunable,
                                      clab_error *error);

/* What runs when `asked` is asked for: an engine has its own precision and limit on threads. */
clab_execution clab_solver_execution(const clab_solver *solver, clab_execution asked);

/* Fails for an engine, saying that it cannot do `what`. */
clab_status clab_refuse_engine(const clab_solver_config *config, const char *what,
                               clab_error *error);

/* The threads of a step meet hundreds of times, and each meeting would wait for the scheduler if
 * they had to share processors. So no more run than this: one for each processor that the caller
 * may use, unless OMP_NUM_THREADS asks for more or OMP_THREAD_LIMIT for fewer. */
int clab_most_threads(void);

/* How many run when so many are asked for. */
int clab_threads_used(int asked);

typedef struct clab_divergence {
    uint64_t step; /* counted from 1 */
    size_t body;
    const char *cause; /* constant text, which follows "body 3"; NULL if nothing diverged */
} clab_divergence;

/* Of the last step, if that gave CLAB_DIVERGED. A solver that returns it itself names no body. */
clab_divergence clab_world_divergence(const clab_world *world);

/* How its solver has run so far: "vector" or "scalar" for a kernel in several lanes or in one,
 * "plain" for its own loops, or "engine". */
const char *clab_world_path(const clab_world *world);

/* Gives a world the poses and velocities of another of the same scene. Unless that is an engine's,
 * it also gets the impulses of the joints, and of the points that both have. Its carry stays. */
clab_status clab_world_follow(clab_world *world, const clab_world *leader, clab_error *error);

/* How far apart, in m, the world's solver has asked for contacts to begin. */
double clab_world_margin(const clab_world *world);

/* Leaves only a polygon's corners, counter-clockwise from the lowest. It refuses what a scene does.
 */
clab_status clab_polygon_normalize(clab_vec2 *vertices, size_t *count, clab_error *error);

/* Where the time of a step goes. None of this is for the world of an engine. */

/* The parts of the phases. */
typedef enum clab_section {
    CLAB_SECTION_FRAMES,
    CLAB_SECTION_BOUNDS,
    CLAB_SECTION_TREE,
    CLAB_SECTION_SEARCH,
    CLAB_SECTION_PAIRS,
    CLAB_SECTION_COLLIDE,
    CLAB_SECTION_COLORING,
    CLAB_SECTION_LAYOUT,
    CLAB_SECTION_CONSTRAINTS,
    CLAB_SECTION_WARM_START,
    CLAB_SECTION_SWEEPS,
    CLAB_SECTION_STORE,
    CLAB_SECTION_MOVE,
    CLAB_SECTION_COUNT
} clab_section;

typedef struct clab_section_info {
    const char *name;
    clab_phase phase;
} clab_section_info;

extern const clab_section_info clab_sections[CLAB_SECTION_COUNT];

/* Thread 0 is the caller. */
int clab_world_threads(const clab_world *world);

/* Of the parallel loops so far, those that one thread ran because the machine was busy. */
double clab_world_share_alone(const clab_world *world);

/* The seconds that a thread spent in each section of the last step or clab_world_collide. */
const double *clab_world_section_seconds(const clab_world *world, int thread);

typedef enum clab_wait {
    CLAB_WAIT_START, /* from the call of a parallel region until this thread works in it */
    CLAB_WAIT_BARRIER,
    CLAB_WAIT_END, /* from the end of its work until the end of the region */
    CLAB_WAIT_COUNT
} clab_wait;

typedef enum clab_activity {
    CLAB_IN_STEP,
    CLAB_IN_SECTION,
    CLAB_IN_WAIT,
    CLAB_ACTIVITY_COUNT
} clab_activity;

typedef struct clab_interval {
    double begin, end; /* s, of clab_now */
    clab_activity activity;
    int which; /* step, section or wait */
} clab_interval;

/* Sums over the sweeps of a group. Each thread of a crew counts an equal share. */
typedef struct clab_sweep_tally {
    double contacts, blocks, bytes;
    double squared_bytes; /* for the mean size of a sweep, weighted by its bytes */
} clab_sweep_tally;

/* What one thread records while it is profiled. Start as zeros, with room for intervals if they are
 * wanted. */
typedef struct clab_probe {
    _Alignas(CLAB_CACHE_LINE) double wait_seconds[CLAB_WAIT_COUNT];
    uint64_t wait_counts[CLAB_WAIT_COUNT];
    double waited_in[CLAB_SECTION_COUNT]; /* s; the part of each section's clock spent waiting */
    double finished; /* private: when its work in the running region ended, or 0 */
    clab_sweep_tally swept;
    const struct clab_layout *layout; /* private: the last that it ran a solver on */

    clab_interval *intervals;
    size_t interval_count, interval_capacity;
} clab_probe;

static inline void clab_probe_record(clab_probe *probe, clab_interval interval) {
    if (probe->interval_count < probe->interval_capacity)
        probe->intervals[probe->interval_count++] = interval;
}

/* One for each thread. They must outlive the world's steps. */
void clab_world_attach_probes(clab_world *world, clab_probe *probes);

/* The colours, and last their overflow. */
enum { CLAB_CENSUS_COLORS = 25 };

typedef struct clab_color_census {
    long contacts, blocks;
} clab_color_census;

/* How the contacts fell into groups, colours and lanes. Start as zeros. */
typedef struct clab_layout_census {
    int lanes; /* 0 if the solver has no layout */
    bool colored;
    double groups, shared_groups, colors, contacts, serial_contacts, blocks; /* sums over steps */
    clab_color_census by_color[CLAB_CENSUS_COLORS];                          /* of one step */
} clab_layout_census;

/* Each adds the last step of a world with probes. Counting colours reads every block and so
 * disturbs the caches: do it after the last step. */
void clab_census_add_step(clab_layout_census *census, const clab_world *world);
void clab_census_count_colors(clab_layout_census *census, const clab_world *world);

/* Bytes per second of one thread, while all the threads read an array of `bytes` each, over and
 * over. NaN if there is no memory for that. */
double clab_read_bandwidth(clab_execution execution, size_t bytes);

/* What a file keeps of a frozen problem. */

/* The blocks of one point in W, as a clab_matrix has them. */
typedef struct clab_matrix_row {
    size_t dimension, point, count;
    const int32_t *columns;
    const double *blocks;
} clab_matrix_row;

typedef clab_status clab_row_visitor(void *context, const clab_matrix_row *row, clab_error *error);

/* Shows the rows in turn, until the visitor fails. It takes memory for one row only. */
clab_status clab_problem_visit_rows(const clab_problem *problem, clab_row_visitor *visit,
                                    void *context, clab_error *error);

/* The rows of FCLIB's mixed form are the problem's own: those of each contact, among which limits
 * and motors count, and then the equalities. The problem has blank rows besides, to fill its last
 * point. */
typedef struct clab_mixed_size {
    size_t dimension, contacts, equalities;
} clab_mixed_size;

static inline size_t clab_mixed_rows(clab_mixed_size size) {
    return size.dimension * size.contacts + size.equalities;
}

/* The length of the problem's own vectors. */
static inline size_t clab_vector_length(const clab_problem *problem) {
    return (size_t)clab_problem_dimension(problem) * clab_problem_point_count(problem);
}

static inline double clab_iterate_error(const clab_iterate *iterate, clab_measure measure) {
    return measure == CLAB_MEASURE_FCLIB_ERROR ? iterate->fclib_error : iterate->residual;
}

clab_mixed_size clab_problem_mixed_size(const clab_problem *problem);

/* Give that form's q with s after it, its mu, and its r with lambda after it. */
void clab_problem_mixed_vectors(const clab_problem *problem, double *q, double *friction);
void clab_problem_mixed_impulses(const clab_problem *problem, const double *impulses,
                                 double *mixed);

void clab_problem_own_impulses(const clab_problem *problem, const double *mixed, double *impulses);

/* clab_problem_define, for a sound definition. Without a matrix the problem must adopt factors
 * next. */
clab_status clab_problem_start(const clab_problem_def *definition, size_t contact_count,
                               clab_problem **problem, clab_error *error);

/* M v = H r + f and u = H^T v + w, with the columns of G after those of H, and b after w. */
typedef struct clab_global_form {
    size_t size; /* of M, which is diagonal */
    double *masses, *f, *w;
    int64_t *starts, *freedoms; /* H in compressed columns */
    double *entries;
    void *memory;
} clab_global_form;

/* Gives zeros for a problem without bodies. Pass `memory` to clab_free. */
clab_status clab_problem_global_form(const clab_problem *problem, clab_global_form *form,
                                     clab_error *error);

/* The largest entry of W - W^T, over that of W. */
double clab_problem_asymmetry(const clab_problem *problem);

/* The largest eigenvalue of W's symmetric part over its least positive one, estimated from below.
 */
clab_status clab_problem_condition(const clab_problem *problem, double *condition,
                                   clab_error *error);

bool clab_problem_is_from_masses(const clab_problem *problem);

/* The rows that are neither a contact's nor blank. */
size_t clab_problem_joint_row_count(const clab_problem *problem);

enum {
    CLAB_BODY_COLUMNS = 11,
    CLAB_PAIR_COLUMNS = 6,
    CLAB_MANIFOLD_COLUMNS = 3,
    CLAB_POINT_COLUMNS = 6,
    CLAB_JOINT_COLUMNS = 4,
    CLAB_JOINT_SETTING_COLUMNS = 15
};

/* The bodies, contacts and joints that W and q are made of, as the tables of docs/problems.md. */
typedef struct clab_factors {
    double dt, joint_push;
    uint64_t step;
    size_t body_count, dynamic_count, contact_count, point_count, joint_count;
    const double *bodies, *manifolds, *points, *joint_settings;
    const int64_t *body_order, *pairs, *joints;
    void *memory; /* of the tables, if the library made them */
} clab_factors;

/* Gives zeros for a problem without bodies. Pass `memory` to clab_free. */
clab_status clab_problem_factors(const clab_problem *problem, clab_factors *factors,
                                 clab_error *error);

/* Puts finite tables in the place of a problem's matrix, if the kernels can run on them and they
 * give the same W and q. After a failure the problem can only be destroyed. */
clab_status clab_problem_adopt_factors(clab_problem *problem, const clab_factors *factors,
                                       clab_error *error);

#endif
