/* A frozen problem is one step's frictional contact problem as a value: find impulses r such that
 * v = W r + q and r obey Signorini's condition and Coulomb's law at every point. Vectors hold the
 * normal and the tangent entry of each point in turn. Threads may share a problem.
 *
 * A 3D problem has two tangent entries and a round cone, so read "three" for every "two" below,
 * and 3x3 for 2x2. Only a solver with CLAB_TAKES_3D is given one.
 *
 * The rows of joints come after those of the contacts, and every two of them count as one more
 * point. Each has bounds on its impulse in place of a friction cone: v = 0 between them, v >= 0 at
 * the lower one and v <= 0 at the upper. A spring's compliance is on the diagonal of W. */
#ifndef CONTACTLAB_PROBLEM_H
#define CONTACTLAB_PROBLEM_H

#include <contactlab/world.h>

/* A matrix with more blocks fails with CLAB_LIMIT. */
#define CLAB_MAX_BLOCKS 100000000

/* W in compressed rows of 2x2 blocks, a row and a column for each point. */
typedef struct clab_matrix {
    size_t point_count;
    const size_t *first_block; /* row i has blocks first_block[i] to first_block[i + 1] - 1 */
    const int32_t *columns;    /* ascending in each row, with the diagonal among them */
    const double *blocks;      /* row by row: nn, nt, tn, tt */
} clab_matrix;

/* A point's own block, in 2D; and in any dimension. */
CLAB_API const double *clab_matrix_diagonal(const clab_matrix *matrix, size_t point);
CLAB_API const double *clab_matrix_own_block(const clab_matrix *matrix, int dimension,
                                             size_t point);

/* Checks and copies a 2D problem that comes without bodies. `warm_impulses` may be NULL for zeros.
 */
CLAB_API clab_status clab_problem_create(const clab_matrix *matrix, const double *q,
                                         const double *friction, const double *warm_impulses,
                                         clab_problem **problem, clab_error *error);

/* The same for any problem. Start as zeros but for `size`. */
typedef struct clab_problem_def {
    size_t size;   /* sizeof(clab_problem_def) */
    int dimension; /* 2 or 3 */
    const clab_matrix *matrix;

    /* The last rows are bilateral: v = 0, with any impulse. They fill points of the matrix in turn.
     * Rows left over in the last need a positive diagonal and no other entry, and have no q. */
    size_t equality_count;

    const double *q, *friction, *warm_impulses; /* `friction` is of the contacts only */
    bool from_masses; /* the matrix is known to be J M^-1 J^T, as the solver convex requires */
} clab_problem_def;

CLAB_API clab_status clab_problem_define(const clab_problem_def *definition, clab_problem **problem,
                                         clab_error *error);

/* Takes the world's next step and keeps that step's problem. Pushing overlap out can make a
 * problem unsolvable, so the targets leave it out, and the joints' errors too; with `push_out` they
 * are the solver's own. */
CLAB_API clab_status clab_world_freeze(clab_world *world, double dt, bool push_out,
                                       clab_problem **problem, clab_error *error);
CLAB_API void clab_problem_destroy(clab_problem *problem);

CLAB_API int clab_problem_dimension(const clab_problem *problem);
CLAB_API size_t clab_problem_point_count(const clab_problem *problem);
CLAB_API const double *clab_problem_q(const clab_problem *problem);
CLAB_API const double *clab_problem_friction(const clab_problem *problem); /* one for each point */

/* The first so many points are contacts. Without joints, all are. */
CLAB_API size_t clab_problem_contact_point_count(const clab_problem *problem);

/* The lower and the upper bound of each row after those of the contacts. They are infinite for an
 * equality. A row that only fills its point up is coupled with none, and has both at 0. */
CLAB_API const double *clab_problem_bounds(const clab_problem *problem);

/* The impulses that the step before left, for a warm start. */
CLAB_API const double *clab_problem_warm_impulses(const clab_problem *problem);

/* v = W r + q. */
CLAB_API clab_status clab_problem_velocities(const clab_problem *problem, const double *impulses,
                                             double *velocities, clab_error *error);

/* The largest violation of the law at any point, in m/s, or in rad/s for a joint's angle; NaN if
 * any input is. */
CLAB_API clab_status clab_problem_residual(const clab_problem *problem, const double *impulses,
                                           double *residual, clab_error *error);

/* FCLIB's measure: |r - P(r - v')| / |q|, with v' = (vn + mu |vt|, vt) and P the projection on the
 * friction cones; in a joint's row v' = v, and P holds to the bounds. If q is zero it is not
 * divided. */
CLAB_API clab_status clab_problem_fclib_error(const clab_problem *problem, const double *impulses,
                                              double *fclib_error, clab_error *error);

/* For a solver's `solve`. A problem from a scene is assembled on the first call, on the solver's
 * clock. The matrix holds until `solve` returns. */
CLAB_API clab_status clab_solve_matrix(clab_solve *solve, const clab_matrix **matrix,
                                       clab_error *error);

/* Where a solve stands. The library owns it, and later versions may add fields. */
typedef struct clab_iterate {
    int iteration;  /* 0 is the start */
    double seconds; /* the solver's own time so far: with set-up, without measuring */
    double residual;
    const double *impulses;
    double fclib_error;
} clab_iterate;

/* Sees every iterate, and returns false to stop early. */
typedef bool clab_observer(void *context, const clab_iterate *iterate);

typedef enum clab_measure { CLAB_MEASURE_RESIDUAL, CLAB_MEASURE_FCLIB_ERROR } clab_measure;

/* Start from CLAB_SOLVE_DEFAULTS. */
typedef struct clab_solve_options {
    size_t size;
    clab_execution execution;
    uint64_t seed;
    double tolerance; /* on the measure */
    int max_iterations;
    clab_observer *observer; /* may be NULL */
    void *context;
    double seconds; /* of the solver's own time, after which it stops; 0 for no limit */
    clab_measure measure;
} clab_solve_options;

#define CLAB_SOLVE_DEFAULTS                                                                        \
    {                                                                                              \
        sizeof(clab_solve_options), {1, CLAB_F64, CLAB_ISA_AUTO}, 1, 1e-8, 10000, NULL, NULL, 0,   \
            CLAB_MEASURE_RESIDUAL                                                                  \
    }

typedef struct clab_solve_result {
    int iterations;
    double seconds, residual;
    bool converged;
} clab_solve_result;

/* Iterates until the tolerance, a limit or a non-finite residual; none of them is a
 * failure. `impulses` gets the last iterate, and may be NULL. Fails with CLAB_UNSUPPORTED if the
 * solver takes no frozen problems, or lacks the CLAB_TAKES_ bit of its joints or its dimension. */
CLAB_API clab_status clab_problem_solve(const clab_problem *problem,
                                        const clab_solver_config *solver,
                                        const clab_solve_options *options, double *impulses,
                                        clab_solve_result *result, clab_error *error);

#endif
