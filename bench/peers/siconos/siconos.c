/* The frictional contact solvers of Siconos Numerics 4.4 or 4.5 (INRIA), on frozen problems.
 *
 * None of them calls back between iterations, so the history is made from separate calls, and the
 * adapter keeps the clock: each entry shows what one call that stopped there would have taken. */
#include "adapter.h"
#include "siconos_problem.h"

#include <Friction_cst.h>
#include <NonSmoothDrivers.h>
#include <SolverOptions.h>
#include <fc2d_Solvers.h>
#include <fcntl.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Null unless Siconos runs on OpenBLAS, which would take every core. */
extern void openblas_set_num_threads(int count) __attribute__((weak));

enum { METHOD, WARM_START, SECONDS, LOCAL, LINE_SEARCH };

static const clab_parameter PARAMETERS[] = {
    [METHOD] = {"method", CLAB_PARAMETER_CHOICE, 0, 0, 0,
                "Gauss-Seidel; in 2D conjugate gradients or pivoting; in 3D proximal point, Newton "
                "or ADMM",
                "nsgs|cpg|lemke|prox|nsn-ac|admm"},
    [WARM_START] = {"warm_start", CLAB_PARAMETER_BOOLEAN, 1, 0, 1,
                    "start nsgs from the last step's impulses; the others start from zero", NULL},
    [SECONDS] = {"seconds", CLAB_PARAMETER_REAL, 20, 0, 1e6,
                 "give up after about this long, with repeated runs and measuring, s", NULL},
    [LOCAL] = {"local", CLAB_PARAMETER_CHOICE, 0, 0, 0, "how nsgs solves a contact in 3D",
               "hybrid|newton|projection|iterated|quartic"},
    [LINE_SEARCH] = {"line_search", CLAB_PARAMETER_BOOLEAN, 1, 0, 1, "of nsn-ac", NULL},
};

typedef struct method {
    const char *name;
    int id, id_in_3d; /* 0 where it has none */
    void (*run)(FrictionContactProblem *problem, double *impulses, double *velocities, int *info,
                SolverOptions *options);
    bool resumes;       /* it takes block-sparse storage, and goes on from the impulses given */
    size_t most_points; /* so that a dense matrix stays near 200 MB */
    int uncounted;      /* what its own count of iterations falls short by */
} method;

/* CMake defines BLOCK_NSGS, whose name differs between the versions. */
static const method METHODS[] = {
    {"nsgs", SICONOS_FRICTION_2D_NSGS, SICONOS_FRICTION_3D_NSGS, BLOCK_NSGS, true, SIZE_MAX, 0},
    {"cpg", SICONOS_FRICTION_2D_CPG, 0, fc2d_cpg, false, 2500, 1},
    {"lemke", SICONOS_FRICTION_2D_LEMKE, 0, fc2d_lexicolemke, false, 1000, 0},
    {"prox", 0, SICONOS_FRICTION_3D_PROX, NULL, false, SIZE_MAX, 0},
    {"nsn-ac", 0, SICONOS_FRICTION_3D_NSN_AC, NULL, false, SIZE_MAX, 0},
    {"admm", 0, SICONOS_FRICTION_3D_ADMM, NULL, false, SIZE_MAX, 0},
};

static const int LOCAL_SOLVERS[] = {
    SICONOS_FRICTION_3D_ONECONTACT_NSN_GP_HYBRID, SICONOS_FRICTION_3D_ONECONTACT_NSN,
    SICONOS_FRICTION_3D_ONECONTACT_ProjectionOnCone,
    SICONOS_FRICTION_3D_ONECONTACT_ProjectionOnConeWithLocalIteration,
    SICONOS_FRICTION_3D_ONECONTACT_QUARTIC};

/* Of the limit on iterations, from one run to the next. A method may thus be shown to need a fifth
 * more than it does, and all runs together take six times as long as the last. */
static const double GROWTH = 1.2;

typedef struct peer {
    const method *method;
    int local;
    bool warm_start, line_search;
    double most_seconds;

    /* During a solve. */
    clab_solve *solve;
    siconos_problem problem;
    SolverOptions *options;
    double deadline;
} peer;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Returns the seconds that Siconos took. Its verdict is not needed. */
static double run(peer *self, int most_iterations) {
    double *impulses = clab_solve_impulses(self->solve);
    int verdict = 0;
    self->options->iparam[SICONOS_IPARAM_MAX_ITER] = most_iterations;
    const double began = now();
    self->method->run(&self->problem.contact, impulses, self->problem.velocities, &verdict,
                      self->options);
    return now() - began;
}

/* The cost of a call that makes no sweep: the least of a few, so that it is not overrated. */
static double restart_seconds(peer *self) {
    enum { TRIALS = 5 };
    double least = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++)
        least = fmin(least, run(self, 0));
    return least;
}

/* In 2D this setting skips every evaluation of the error, its name notwithstanding. */
static void sweep_by_sweep(peer *self) {
    self->options->iparam[SICONOS_FRICTION_3D_IPARAM_ERROR_EVALUATION] =
        SICONOS_FRICTION_3D_NSGS_ERROR_EVALUATION_FULL;
    const double restart = restart_seconds(self);
    double seconds = restart;
    for (int sweeps = 0;
         clab_solve_continue_at(self->solve, sweeps, seconds) && now() < self->deadline; sweeps++)
        seconds += fmax(run(self, 1) - restart, 0);
}

/* A run cannot be interrupted, so its limit is what the last run's pace fits in the time left. */
static int next_limit(const peer *self, int limit, double seconds) {
    const double affordable = limit * (self->deadline - now()) / seconds;
    const double allowed = clab_solve_max_iterations(self->solve);
    return (int)fmax(0, fmin(fmin(ceil(limit * GROWTH), affordable), allowed));
}

/* Each run starts from zero. One that ends before its limit has gone as far as the method can. */
static void run_ever_longer(peer *self) {
    if (!clab_solve_continue_at(self->solve, 0, 0))
        return;
    for (int shown = 0, limit = 1; limit > shown;) {
        const double seconds = run(self, limit);
        const int done = self->options->iparam[SICONOS_IPARAM_ITER_DONE] + self->method->uncounted;
        if (done <= shown || !clab_solve_continue_at(self->solve, done, seconds) || done < limit)
            return;
        shown = done;
        limit = next_limit(self, limit, seconds);
    }
}

static void show_start(const peer *self) {
    const clab_problem *problem = clab_solve_problem(self->solve);
    const size_t rows = (size_t)clab_problem_dimension(problem) * clab_problem_point_count(problem);
    const bool warm = self->method->resumes && self->warm_start;
    for (size_t i = 0; i < rows; i++) {
        clab_solve_impulses(self->solve)[i] = warm ? clab_problem_warm_impulses(problem)[i] : 0;
        self->problem.velocities[i] = 0;
    }
}

static void delete_options(SolverOptions *options) {
    solver_options_delete(options);
    free(options);
}

/* One call of Siconos's driver, from the start, with its own test for stopping. Its options keep
 * what a run has adapted, so each run has new ones. Returns its iterations. */
static int call_driver(peer *self, double tolerance, int limit, double *seconds) {
    SolverOptions *options = solver_options_create(self->method->id_in_3d);
    if (self->method->id_in_3d == SICONOS_FRICTION_3D_NSGS)
        solver_options_update_internal(options, 0, self->local);
    if (self->method->id_in_3d == SICONOS_FRICTION_3D_NSN_AC && !self->line_search)
        options->iparam[SICONOS_FRICTION_3D_NSN_LINESEARCH] = SICONOS_FRICTION_3D_NSN_LINESEARCH_NO;
    options->dparam[SICONOS_DPARAM_TOL] = tolerance;
    options->iparam[SICONOS_IPARAM_MAX_ITER] = limit;
    show_start(self);
    const double began = now();
    (void)fc3d_driver(&self->problem.contact, clab_solve_impulses(self->solve),
                      self->problem.velocities, options);
    *seconds = now() - began;
    const int done = options->iparam[SICONOS_IPARAM_ITER_DONE];
    delete_options(options);
    return done;
}

/* Siconos scales its error otherwise than we do, so its tolerance is lowered until ours is met. A
 * call cannot be interrupted, so its limit on iterations rises only as the time left allows. */
static void call_ever_longer(peer *self) {
    static const double LEAST_TOLERANCE = 1e-17, TIGHTENING = 0.5, WIDENING = 2;
    const int allowed = clab_solve_max_iterations(self->solve);
    double tolerance = fmax(clab_solve_tolerance(self->solve), LEAST_TOLERANCE), seconds = 0;
    show_start(self);
    if (!clab_solve_continue_at(self->solve, 0, 0))
        return;
    for (int shown = 0, limit = 1; tolerance >= LEAST_TOLERANCE;) {
        const int done = call_driver(self, tolerance, limit, &seconds);
        shown = done > shown ? done : shown + 1;
        if (!clab_solve_continue_at(self->solve, shown, seconds))
            return;
        const double left =
            fmin(self->deadline - now(), GROWTH * clab_solve_most_seconds(self->solve));
        const int affordable = (int)fmin(fmax(done * left / seconds, 0), allowed);
        if (affordable <= done)
            return;
        tolerance *= done < limit ? TIGHTENING : 1;
        limit = (int)fmin(WIDENING * fmax(done, 1), affordable);
    }
}

/* Some of its solvers print at length, where the program's own output goes. */
static void call_in_silence(peer *self) {
    (void)fflush(stdout);
    const int output = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    (void)dup2(nowhere, STDOUT_FILENO);
    call_ever_longer(self);
    (void)fflush(stdout);
    (void)dup2(output, STDOUT_FILENO);
    (void)close(output);
    (void)close(nowhere);
}

/* In 2D. At such a point 4.4 abandons every sweep with an error, and 4.5 frees memory it never set.
 */
static clab_status check_diagonal(const SparseBlockStructuredMatrix *blocks, clab_error *error) {
    for (unsigned point = 0; point < blocks->blocknumber0; point++) {
        const double *block = blocks->block[blocks->diagonal_blocks[point]];
        if (block[0] * block[3] - block[1] * block[2] < DBL_EPSILON)
            return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                             "Siconos's nsgs takes the diagonal block of contact %u for singular",
                             point);
    }
    return CLAB_OK;
}

static clab_status follow(peer *self, clab_error *error) {
    if (self->method->resumes)
        CLAB_TRY(check_diagonal(&self->problem.blocks, error));
    show_start(self);
    self->options = solver_options_create(self->method->id);
    self->options->dparam[SICONOS_DPARAM_TOL] = 0; /* our residual decides when to stop */
    self->options->filterOn = false;
    (self->method->resumes ? sweep_by_sweep : run_ever_longer)(self);
    delete_options(self->options);
    return CLAB_OK;
}

static clab_status solve_problem(void *state, clab_solve *solve, clab_error *error) {
    peer *self = state;
    const clab_problem *problem = clab_solve_problem(solve);
    const size_t points = clab_problem_point_count(problem);
    const bool flat = clab_problem_dimension(problem) == 2;
    if (!(flat ? self->method->id : self->method->id_in_3d))
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "siconos:method=%s takes no %dD problems",
                         self->method->name, clab_problem_dimension(problem));
    if (points > self->method->most_points)
        return CLAB_FAIL(error, CLAB_LIMIT,
                         "siconos:method=%s takes at most %zu points, and the problem has %zu",
                         self->method->name, self->method->most_points, points);
    if (points == 0)
        return CLAB_OK;
    const clab_matrix *matrix = NULL;
    CLAB_TRY(clab_solve_matrix(solve, &matrix, error));
    self->solve = solve;
    clab_status status = siconos_problem_fill(&self->problem, problem, matrix,
                                              flat && !self->method->resumes, error);
    self->deadline = now() + self->most_seconds;
    if (status == CLAB_OK && flat)
        status = follow(self, error);
    else if (status == CLAB_OK)
        call_in_silence(self);
    siconos_problem_release(&self->problem);
    return status;
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    (void)needs;
    peer *self = malloc(sizeof *self);
    if (!self)
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory");
    *self = (peer){.method = &METHODS[(size_t)setup->values[METHOD]],
                   .local = LOCAL_SOLVERS[(size_t)setup->values[LOCAL]],
                   .line_search = setup->values[LINE_SEARCH] != 0,
                   .warm_start = setup->values[WARM_START] != 0,
                   .most_seconds = setup->values[SECONDS]};
    if (openblas_set_num_threads)
        openblas_set_num_threads(setup->execution.threads);
    *state = self;
    return CLAB_OK;
}

static const clab_solver SOLVER = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "siconos",
    .summary =
        "the solvers of Siconos Numerics " TEXT_OF(PEER_VERSION) "; for frozen problems only",
    .parameters = PARAMETERS,
    .parameter_count = COUNT_OF(PARAMETERS),
    .create = create,
    .destroy = free,
    .solve = solve_problem,
    .capabilities = CLAB_TAKES_3D,
    .why_no_joints = "its solvers take contacts only, and no bilateral rows",
};

EXPORT_SOLVER(SOLVER)
