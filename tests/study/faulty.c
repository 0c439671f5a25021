/* A solver that fails in a way of your choice, and otherwise leaves the bodies where they are.
 * On a frozen problem it diverges. */
#include <contactlab/plugin.h>
#include <contactlab/problem.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CRASH, EXIT, HANG, HOG, REFUSE, PRINT, WAIT, DIVERGE, STALL };
enum { HOGGED_BYTES = 300000000, NAP_MICROSECONDS = 1000 };

static const clab_parameter PARAMETERS[] = {
    {"fault", CLAB_PARAMETER_CHOICE, PRINT, 0, 0, "wait lasts while there is a file named wait",
     "crash|exit|hang|hog|refuse|print|wait|diverge|stall"},
    {"work", CLAB_PARAMETER_INTEGER, 1, 1, 100, "changes nothing", NULL},
};

/* Hangs, and tells a test so by a file named after its process. */
static void stall(void) {
    char name[FILENAME_MAX];
    (void)snprintf(name, sizeof name, "stalled-%ld", (long)getpid());
    (void)close(creat(name, S_IRUSR));
    for (;;)
        (void)pause();
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    (void)needs;
    const int fault = (int)setup->values[0];
    if (fault == CRASH)
        abort();
    if (fault == STALL)
        stall();
    if (fault == EXIT)
        _exit(0);
    if (fault == REFUSE)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "not today");
    if (fault == PRINT)
        puts("this is not JSON");
    while (fault == HANG || (fault == WAIT && access("wait", F_OK) == 0))
        usleep(NAP_MICROSECONDS);
    *state = fault == HOG ? malloc(HOGGED_BYTES) : NULL;
    if (*state)
        memset(*state, 1, HOGGED_BYTES);
    return CLAB_OK;
}

static clab_status step(void *state, clab_step *now, clab_error *error) {
    (void)state, (void)now, (void)error;
    return CLAB_OK;
}

static clab_status diverge(void *state, clab_solve *solve, clab_error *error) {
    (void)state, (void)error;
    while (clab_solve_continue(solve))
        clab_solve_impulses(solve)[0] = NAN;
    return CLAB_OK;
}

static const clab_solver FAULTY = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "faulty",
    .summary = "fails on request",
    .parameters = PARAMETERS,
    .parameter_count = sizeof PARAMETERS / sizeof *PARAMETERS,
    .create = create,
    .destroy = free,
    .step = step,
    .solve = diverge,
};

const clab_plugin *clab_plugin_entry(void) {
    static const clab_solver *const solvers[] = {&FAULTY};
    static const clab_plugin plugin = {CLAB_INTERFACE_VERSION, sizeof plugin, solvers, 1, NULL, 0};
    return &plugin;
}
