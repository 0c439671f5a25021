/* Configuring and starting a solver. */
#include "common/parameters.h"
#include "dynamics/world_internal.h"

clab_status clab_solver_configure(const clab_solver *solver, const char *parameters,
                                  clab_solver_config *config, clab_error *error) {
    const clab_solver *base = solver->base ? solver->base : solver;
    const clab_parameter *table = base->parameters;
    const size_t count = base->parameter_count;
    if (count > CLAB_MAX_PARAMETERS)
        return CLAB_FAIL(error, CLAB_LIMIT, "solver %s has %zu parameters; the limit is %d",
                         solver->name, count, CLAB_MAX_PARAMETERS);
    clab_solver_config made = {.name = solver->name, .solver = base};
    clab_parameters_default(table, count, made.values);
    clab_status status = clab_parameters_parse(table, count, solver->preset, made.values, error);
    if (status == CLAB_OK)
        status = clab_parameters_parse(table, count, parameters, made.values, error);
    if (status == CLAB_OK)
        *config = made;
    else
        clab_error_prefix(error, "solver %s", solver->name);
    return status;
}

size_t clab_solver_spec(const clab_solver_config *config, char *text, size_t capacity) {
    return clab_parameters_format(config->name, config->solver->parameters,
                                  config->solver->parameter_count, config->values, text, capacity);
}

static clab_status check_needs(const char *name, const clab_solver_needs *needs,
                               clab_error *error) {
    if (!(needs->margin >= 0 && needs->margin <= CLAB_MAX_COORDINATE))
        return CLAB_FAIL(error, CLAB_INVALID, "solver %s asks for a margin of %g m", name,
                         needs->margin);
    if (needs->point_carry > CLAB_MAX_CARRY || needs->body_carry > CLAB_MAX_CARRY ||
        needs->joint_carry > CLAB_MAX_CARRY)
        return CLAB_FAIL(error, CLAB_LIMIT, "solver %s asks to carry more than %d bytes", name,
                         CLAB_MAX_CARRY);
    return CLAB_OK;
}

clab_status clab_solver_start(const clab_solver_config *config, clab_solver_setup setup,
                              clab_solver_needs *needs, void **state, clab_error *error) {
    const clab_solver *solver = config->solver;
    setup.values = config->values;
    *needs = (clab_solver_needs){0};
    *state = NULL;
    if (solver->create)
        CLAB_TRY(solver->create(&setup, needs, state, error));
    const clab_status status = check_needs(config->name, needs, error);
    if (status != CLAB_OK && solver->destroy)
        solver->destroy(*state);
    return status;
}
