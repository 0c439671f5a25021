#include "dynamics/abilities.h"

#include "common/memory.h"

#include <math.h>
#include <string.h>

/* A descriptor of an earlier release ends sooner. The copy has zeros for what it lacks. */
static clab_solver whole_descriptor(const clab_solver *solver) {
    const clab_solver *base = solver->base ? solver->base : solver;
    clab_solver whole = {0};
    memcpy(&whole, base, clab_min_size(base->size, sizeof whole));
    return whole;
}

const clab_engine *clab_solver_engine(const clab_solver *solver) {
    return whole_descriptor(solver).engine;
}

uint64_t clab_solver_capabilities(const clab_solver *solver) {
    const clab_solver *base = solver->base ? solver->base : solver;
    const uint64_t implied = CLAB_STEPS_SCENES | CLAB_SOLVES_PROBLEMS;
    return (whole_descriptor(solver).capabilities & ~implied) |
           (base->step ? CLAB_STEPS_SCENES : 0) | (base->solve ? CLAB_SOLVES_PROBLEMS : 0);
}

uint64_t clab_solver_lacks(const clab_solver *solver, uint64_t capabilities) {
    const uint64_t by_core =
        clab_solver_engine(solver) ? 0 : CLAB_TAKES_ROUND_SHAPES | CLAB_TAKES_TRAITS;
    return capabilities & ~(clab_solver_capabilities(solver) | by_core);
}

clab_status clab_solver_require(const clab_solver_config *config, uint64_t capabilities,
                                clab_error *error) {
    static const struct {
        uint64_t capability;
        const char *without;
    } LACKS[] = {
        {CLAB_STEPS_SCENES, "only solves frozen problems, and cannot step a scene"},
        {CLAB_SOLVES_PROBLEMS, "does not solve frozen problems"},
        {CLAB_TAKES_3D,
         "does not take 3D problems; newton and nncg do, and a plug-in with CLAB_TAKES_3D"},
        {CLAB_TAKES_JOINTS, "does not take joints: it does not declare CLAB_TAKES_JOINTS"},
        {CLAB_TAKES_ROUND_SHAPES, "does not take capsules, segments, chains or rounded shapes: it "
                                  "does not declare CLAB_TAKES_ROUND_SHAPES"},
        {CLAB_TAKES_TRAITS, "does not take filters, damping, a gravity scale or a fixed rotation: "
                            "it does not declare CLAB_TAKES_TRAITS"},
    };
    const uint64_t lacking = clab_solver_lacks(config->solver, capabilities);
    const char *reason = whole_descriptor(config->solver).why_no_joints;
    if (lacking == CLAB_TAKES_JOINTS && reason)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "%s does not take joints: %s", config->name,
                         reason);
    for (size_t i = 0; i < CLAB_COUNT_OF(LACKS); i++)
        if (lacking & LACKS[i].capability)
            return CLAB_FAIL(error, CLAB_UNSUPPORTED, "%s %s", config->name, LACKS[i].without);
    return CLAB_OK;
}

int clab_solver_parameter(const clab_solver *solver, const char *name) {
    const clab_solver whole = whole_descriptor(solver);
    for (size_t i = 0; i < whole.parameter_count; i++)
        if (strcmp(whole.parameters[i].name, name) == 0)
            return (int)i;
    return CLAB_NO_PARAMETER;
}

int clab_solver_work(const clab_solver *solver) {
    const clab_solver whole = whole_descriptor(solver);
    for (size_t i = 0; i < whole.parameter_count; i++)
        if (whole.parameters[i].type == CLAB_PARAMETER_INTEGER &&
            (!whole.work || strcmp(whole.parameters[i].name, whole.work) == 0))
            return (int)i;
    return CLAB_NO_PARAMETER;
}

const clab_tunable *clab_solver_tunable(const clab_solver *solver, size_t index) {
    const clab_solver whole = whole_descriptor(solver);
    return whole.tunables && index < whole.tunable_count ? &whole.tunables[index] : NULL;
}

/* A boolean and a choice leave their minimum and maximum unsaid. */
static clab_parameter with_range(clab_parameter parameter) {
    if (parameter.type == CLAB_PARAMETER_BOOLEAN || parameter.type == CLAB_PARAMETER_CHOICE) {
        parameter.minimum = 0;
        parameter.maximum = parameter.type == CLAB_PARAMETER_BOOLEAN;
    }
    if (parameter.type == CLAB_PARAMETER_CHOICE)
        for (const char *letter = parameter.choices; *letter; letter++)
            parameter.maximum += *letter == '|';
    return parameter;
}

clab_status clab_solver_check_tunable(const clab_solver *solver, const clab_tunable *tunable,
                                      clab_error *error) {
    const char *name = tunable->parameter ? tunable->parameter : "";
    const int index = clab_solver_parameter(solver, name);
    if (index == CLAB_NO_PARAMETER)
        return CLAB_FAIL(error, CLAB_INVALID, "solver %s has no parameter '%s' to tune",
                         solver->name, name);
    const clab_parameter parameter = with_range(whole_descriptor(solver).parameters[index]);
    const double low = tunable->low, high = tunable->high;
    if (!(parameter.minimum <= low && low < high && high <= parameter.maximum) ||
        !isfinite(high - low))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "solver %s cannot tune %s from %g to %g: the range must rise, within %g "
                         "to %g",
                         solver->name, name, low, high, parameter.minimum, parameter.maximum);
    if (parameter.type != CLAB_PARAMETER_REAL && (low != floor(low) || high != floor(high)))
        return CLAB_FAIL(error, CLAB_INVALID, "solver %s can tune %s between whole numbers only",
                         solver->name, name);
    if ((unsigned)tunable->scale > CLAB_SCALE_LOG || (tunable->scale == CLAB_SCALE_LOG && low < 0))
        return CLAB_FAIL(error, CLAB_INVALID, "solver %s cannot tune %s on that scale",
                         solver->name, name);
    return CLAB_OK;
}

clab_status clab_solver_check_abilities(const clab_solver *solver, clab_error *error) {
    const char *work = whole_descriptor(solver).work;
    if (work && work[0] && clab_solver_work(solver) == CLAB_NO_PARAMETER)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "the work of solver %s, '%s', is none of its whole-number parameters",
                         solver->name, work);
    for (size_t i = 0; clab_solver_tunable(solver, i); i++)
        CLAB_TRY(clab_solver_check_tunable(solver, clab_solver_tunable(solver, i), error));
    return CLAB_OK;
}
