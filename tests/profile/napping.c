/* A solver that does nothing but sleep, as if another process had taken its processor. */
#include <contactlab/plugin.h>
#include <contactlab/problem.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 100000, PERIOD = 5 };

/* Every fifth step sleeps. Another fifth, and no other, runs a solve phase. */
static clab_status step(void *state, clab_step *now, clab_error *error) {
    (void)state, (void)error;
    static int steps;
    if (++steps % PERIOD == 0)
        usleep(NAP_MICROSECONDS);
    if (steps % PERIOD == 2) {
        clab_step_phase(now, CLAB_PHASE_SOLVE);
        usleep(NAP_MICROSECONDS / 100);
    }
    return CLAB_OK;
}

/* Every solve sleeps in another iteration, so no whole solve is a good one. All sleep a little in
 * the last, which is the solver's own time. */
static clab_status solve(void *state, clab_solve *now, clab_error *error) {
    (void)state, (void)error;
    static int solves;
    for (int iteration = 1; clab_solve_continue(now); iteration++) {
        if (iteration == solves)
            usleep(NAP_MICROSECONDS);
        if (iteration == clab_solve_max_iterations(now))
            usleep(NAP_MICROSECONDS / 100);
    }
    solves++;
    return CLAB_OK;
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    (void)setup, (void)needs, (void)state, (void)error;
    return CLAB_OK;
}

static const clab_solver NAPPING = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "napping",
    .summary = "sleeps now and then",
    .create = create,
    .step = step,
    .solve = solve,
};

const clab_plugin *clab_plugin_entry(void) {
    static const clab_solver *const solvers[] = {&NAPPING};
    static const clab_plugin plugin = {CLAB_INTERFACE_VERSION, sizeof plugin, solvers, 1, NULL, 0};
    return &plugin;
}
