/* The cases of a solver's `solve`: frozen problems with known answers, from a cold start. */
#include "cases/measures.h"
#include "common/memory.h"

#include <contactlab/problem.h>
#include <contactlab/registry.h>
#include <math.h>

enum { MOST_ROWS = 12, MOST_ITERATIONS = 2000 };

static void solve(case_run *run, clab_problem *problem, double *impulses) {
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.max_iterations = MOST_ITERATIONS;
    if (run->options)
        options.execution = run->options->execution;
    clab_solve_result result;
    if (run->status == CLAB_OK)
        run->status =
            clab_problem_solve(problem, run->solver, &options, impulses, &result, &run->error);
    clab_problem_destroy(problem);
}

/* The solver may step no scenes, so si takes the step. */
static clab_status freeze_first_step(case_run *run, const clab_registry *registry,
                                     clab_problem **problem) {
    clab_solver_config history;
    clab_world *world = NULL;
    CLAB_TRY(clab_registry_find_solver(registry, "si", &history, &run->error));
    CLAB_TRY(clab_world_create(run->opened.scene, &history, NULL, &world, &run->error));
    const clab_status status = clab_world_freeze(world, run->dt, false, problem, &run->error);
    clab_world_destroy(world);
    return status;
}

/* The sum of all normal impulses as x, and that of the tangent ones' sizes as y. */
static clab_vec2 solve_first_step(case_run *run) {
    clab_registry *registry = NULL;
    clab_problem *problem = NULL;
    double impulses[MOST_ROWS] = {0};
    run->status = clab_registry_create(&registry, &run->error);
    if (run->status == CLAB_OK)
        run->status = freeze_first_step(run, registry, &problem);
    clab_registry_destroy(registry);
    solve(run, problem, impulses);
    clab_vec2 sum = {0, 0};
    for (size_t row = 0; row < MOST_ROWS; row += 2)
        sum = (clab_vec2){sum.x + impulses[row], sum.y + fabs(impulses[row + 1])};
    return sum;
}

static double measure_load(case_run *run) {
    return solve_first_step(run).x;
}

static double measure_slide(case_run *run) {
    const clab_vec2 sum = solve_first_step(run);
    return sum.y / sum.x;
}

/* Point 0 sticks, point 1 slides and point 2 is open. Each is coupled with the next. */
static double measure_matrix_error(case_run *run) {
    enum { POINTS = 3, ROWS = 2 * POINTS };
    static const double IMPULSES[ROWS] = {2, 0.3, 1, -0.4, 0, 0};
    static const double VELOCITIES[ROWS] = {0, 0, 0, 0.5, 1, 0.2};
    static const double FRICTION[POINTS] = {0.5, 0.4, 0.3};
    static const size_t FIRST_BLOCK[] = {0, 2, 5, 7};
    static const int32_t COLUMNS[] = {0, 1, 0, 1, 2, 1, 2};
    static const double BLOCKS[][4] = {
        {2, 0.3, 0.3, 3},    {-0.5, 0.1, 0.2, 0.4}, {-0.5, 0.2, 0.1, 0.4}, {2, -0.2, -0.2, 2},
        {0.4, 0, 0.1, -0.3}, {0.4, 0.1, 0, -0.3},   {1, 0, 0, 1}};
    double q[ROWS], impulses[ROWS] = {0}, largest = 0;
    for (size_t row = 0; row < ROWS; row++) {
        q[row] = VELOCITIES[row];
        for (size_t k = FIRST_BLOCK[row / 2]; k < FIRST_BLOCK[row / 2 + 1]; k++)
            for (size_t axis = 0; axis < 2; axis++)
                q[row] -= BLOCKS[k][2 * (row % 2) + axis] * IMPULSES[2 * (size_t)COLUMNS[k] + axis];
    }
    const clab_matrix matrix = {POINTS, FIRST_BLOCK, COLUMNS, (const double *)BLOCKS};
    clab_problem *problem = NULL;
    run->status = clab_problem_create(&matrix, q, FRICTION, NULL, &problem, &run->error);
    solve(run, problem, impulses);
    for (size_t row = 0; row < ROWS; row++)
        largest = fabs(impulses[row] - IMPULSES[row]) <= largest
                      ? largest
                      : fabs(impulses[row] - IMPULSES[row]);
    return largest;
}

#define FROZEN .demands = CLAB_SOLVES_PROBLEMS

/* clang-format off */
static const physics_case cases[] = {
    {"solve-stack", "the frozen contacts of a stack of three boxes bear 1 + 2 + 3 weights", "N s",
     NULL, STEADY(6 * 10 * CASE_DT), "stack", "3", .measure = measure_load, FROZEN},
    {"solve-slide", "a frozen box that slides has mu times as much tangent impulse", "", NULL,
     STEADY(0.2), "incline", "angle=30,friction=0.2", .measure = measure_slide, FROZEN},
    {"solve-matrix", "a bare matrix gives the impulses that it was made from", "N s", NULL,
     0, 0.001, .measure = measure_matrix_error, FROZEN},
};
/* clang-format on */

const physics_case *problem_case_at(size_t index) {
    return index < CLAB_COUNT_OF(cases) ? &cases[index] : NULL;
}
