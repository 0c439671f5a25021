/* Solvers for rankings and tunings to judge, all made from si. None declares anything to tune. */
#include <contactlab/plugin.h>
#include <contactlab/registry.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BEST_MOOD 0.3
#define SLIP_PER_MOOD 1e-3 /* m */

static clab_solver si, still, damped, moody;
static clab_parameter moody_parameters[CLAB_MAX_PARAMETERS];
static double mood; /* a test runs one such world at a time, but for timing */
static bool has_slipped;

static clab_status move_nothing(void *state, clab_step *step, clab_error *error) {
    (void)state, (void)step, (void)error;
    return CLAB_OK;
}

static clab_status damp_everything(void *state, clab_step *step, clab_error *error) {
    CLAB_TRY(si.step(state, step, error));
    const clab_bodies *bodies = clab_step_bodies(step);
    for (size_t i = 0; i < bodies->count; i++) {
        bodies->vx[i] *= 0.01;
        bodies->vy[i] *= 0.01;
        bodies->omega[i] *= 0.01;
    }
    return CLAB_OK;
}

/* Past a mood of 1 it crashes, past 2 it hangs, and past 3 it diverges. */
static clab_status create_moody(const clab_solver_setup *setup, clab_solver_needs *needs,
                                void **state, clab_error *error) {
    mood = setup->values[si.parameter_count];
    has_slipped = false;
    if (mood > 1 && mood <= 2)
        abort();
    while (mood > 2 && mood <= 3)
        pause();
    return si.create(setup, needs, state, error);
}

/* In its first step the last body slips sideways, by more the farther the mood is from the best. */
static clab_status step_moody(void *state, clab_step *step, clab_error *error) {
    CLAB_TRY(si.step(state, step, error));
    const clab_bodies *bodies = clab_step_bodies(step);
    if (!has_slipped)
        bodies->x[bodies->count - 1] += mood > 3 ? NAN : SLIP_PER_MOOD * fabs(mood - BEST_MOOD);
    has_slipped = true;
    return CLAB_OK;
}

static clab_solver like_si(const char *name, const char *summary) {
    clab_solver made = si;
    made.name = name;
    made.summary = summary;
    made.solve = NULL;
    made.work = NULL;
    made.tunable_count = 0;
    return made;
}

const clab_plugin *clab_plugin_entry(void) {
    static const clab_solver *const solvers[] = {&still, &damped, &moody};
    static const clab_plugin plugin = {CLAB_INTERFACE_VERSION, sizeof plugin, solvers, 3, NULL, 0};
    clab_registry *registry = NULL;
    if (clab_registry_create(&registry, NULL) != CLAB_OK)
        return NULL;
    si = *clab_registry_solver(registry, 0);
    clab_registry_destroy(registry);

    still = like_si("still", "moves nothing");
    still.advance = NULL;
    still.step = move_nothing;
    damped = like_si("damped", "damps everything");
    damped.step = damp_everything;
    moody = like_si("moody", "has one best mood, and some fatal ones");
    memcpy(moody_parameters, si.parameters, si.parameter_count * sizeof *si.parameters);
    moody_parameters[moody.parameter_count++] =
        (clab_parameter){"mood", CLAB_PARAMETER_REAL, 0.9, 0, 4, "see the summary", NULL};
    moody.parameters = moody_parameters;
    moody.create = create_moody;
    moody.step = step_moody;
    return &plugin;
}
