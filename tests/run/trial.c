#include "trial.h"

#include <contactlab/registry.h>
#include <stdlib.h>

clab_status trial_try(trial wanted, json_t **record, clab_error *failure) {
    clab_registry *registry = NULL;
    scenario opened;
    run_request request = {.scenario = &opened,
                           .options = CLAB_WORLD_DEFAULTS,
                           .steps = wanted.steps,
                           .dt = 1.0 / 60,
                           .files = wanted.files,
                           .calibrate = wanted.calibrate,
                           .progress = wanted.progress};
    assert_ok(clab_registry_create(&registry, &error));
    assert_ok(
        clab_registry_find_narrowphase(registry, "sat", &request.options.narrowphase, &error));
    const char *spec = wanted.spec ? wanted.spec : "si";
    assert_ok(wanted.solver ? clab_solver_configure(wanted.solver, NULL, &request.solver, &error)
                            : clab_registry_find_solver(registry, spec, &request.solver, &error));
    assert_ok(scenario_open(wanted.scene, 1, &opened, &error));
    json_t *unwanted = NULL;
    const clab_status status = run_measure(&request, record ? record : &unwanted, failure);
    json_decref(unwanted);
    scenario_close(&opened);
    clab_registry_destroy(registry);
    return status;
}

json_t *trial_run(trial wanted) {
    json_t *record = NULL;
    assert_ok(trial_try(wanted, &record, &error));
    return record;
}

double figure_of(const json_t *record, const char *key) {
    const json_t *value = json_object_get(record, key);
    if (!json_is_number(value))
        fail_msg("%s is not a number", key);
    return json_number_value(value);
}

const char *text_of(const json_t *record, const char *key) {
    const json_t *value = json_object_get(record, key);
    if (!json_is_string(value))
        fail_msg("%s is not a text", key);
    return json_string_value(value);
}

static clab_status create_counter(const clab_solver_setup *setup, clab_solver_needs *needs,
                                  void **state, clab_error *error) {
    (void)setup, (void)needs, (void)error;
    *state = calloc(1, sizeof(int));
    return CLAB_OK;
}

static clab_status break_in_tenth_step(void *state, clab_step *step, clab_error *error) {
    (void)error;
    int *steps = state;
    const clab_bodies *bodies = clab_step_bodies(step);
    if (++*steps == 10)
        bodies->x[bodies->count - 1] = NAN;
    return CLAB_OK;
}

const clab_solver breaking_solver = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "breaking",
    .summary = "diverges in its tenth step",
    .create = create_counter,
    .destroy = free,
    .step = break_in_tenth_step,
};
