#include <contactlab/registry.h>

#include "common/memory.h"
#include "common/parameters.h"
#include "common/text.h"
#include "dynamics/abilities.h"

#include <string.h>

#ifdef CLAB_HAS_NEWTON
#define WITH_SUITESPARSE(entry) entry
#else
#define WITH_SUITESPARSE(entry)
#endif

/* clang-format off */
#define BUILTIN_SOLVERS(each) \
    each(si) \
    each(si_cold) \
    each(pgs) \
    each(jacobi) \
    each(nncg) \
    each(apgd) \
    each(soft) \
    each(soft_stiff) \
    each(ngs) \
    each(xpbd) \
    each(avbd) \
    each(direct) \
    WITH_SUITESPARSE(each(newton)) \
    WITH_SUITESPARSE(each(admm)) \
    WITH_SUITESPARSE(each(convex)) \
    each(lemke) \
    /* end */
/* clang-format on */

#define DECLARE(name) extern const clab_solver clab_solver_##name;
#define ADDRESS(name) &clab_solver_##name,
BUILTIN_SOLVERS(DECLARE)
static const clab_solver *const builtin_solvers[] = {BUILTIN_SOLVERS(ADDRESS)};

static const clab_narrowphase *const builtin_narrowphases[] = {&clab_narrowphase_sat,
                                                               &clab_narrowphase_gjk_epa};

enum { MOST_ENTRIES = 256, LONGEST_NAME = 63 };

/* The descriptors are copies, so that one from an older version has zeros in the newer fields. */
struct clab_registry {
    clab_solver solvers[MOST_ENTRIES];
    clab_narrowphase narrowphases[MOST_ENTRIES];
    size_t solver_count, narrowphase_count;
};

const clab_solver *clab_registry_solver(const clab_registry *registry, size_t index) {
    return index < registry->solver_count ? &registry->solvers[index] : NULL;
}

const clab_narrowphase *clab_registry_narrowphase(const clab_registry *registry, size_t index) {
    return index < registry->narrowphase_count ? &registry->narrowphases[index] : NULL;
}

static const char *solver_name(const void *registry, size_t index) {
    const clab_solver *solver = clab_registry_solver(registry, index);
    return solver ? solver->name : NULL;
}

static const char *narrowphase_name(const void *registry, size_t index) {
    const clab_narrowphase *narrowphase = clab_registry_narrowphase(registry, index);
    return narrowphase ? narrowphase->name : NULL;
}

/* `least_size` is that of the descriptor in the first release. */
static clab_status check_version(const char *what, uint32_t version, size_t size, size_t least_size,
                                 clab_error *error) {
    if (version != CLAB_INTERFACE_VERSION)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "the %s has interface version %u, and this library has %d; compile it "
                         "against this library's headers",
                         what, version, CLAB_INTERFACE_VERSION);
    if (size < least_size)
        return CLAB_FAIL(error, CLAB_INVALID, "the %s's size must be sizeof(clab_%s)", what, what);
    return CLAB_OK;
}

static bool is_name(const char *name) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    return name && name[0] && strlen(name) <= LONGEST_NAME && !name[strspn(name, letters)];
}

static clab_status check_entry(const clab_registry *registry, clab_name_at *name_at, size_t count,
                               const char *name, const char *summary, clab_error *error) {
    size_t index = 0;
    if (!is_name(name))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a name has from 1 to %d letters, digits, hyphens, underscores and dots",
                         LONGEST_NAME);
    if (!summary)
        return CLAB_FAIL(error, CLAB_INVALID, "%s has no summary", name);
    if (clab_find_name("name", name, name_at, registry, &index, NULL) == CLAB_OK)
        return CLAB_FAIL(error, CLAB_INVALID, "the name %s is taken", name);
    if (count == MOST_ENTRIES)
        return CLAB_FAIL(error, CLAB_LIMIT, "a registry holds at most %d of a kind", MOST_ENTRIES);
    return CLAB_OK;
}

/* A default must be a value that a user could have written. */
static clab_status check_default(const char *name, const clab_parameter *parameter,
                                 clab_error *error) {
    char text[CLAB_MESSAGE_SIZE];
    double value = 0;
    clab_parameter_format(parameter, parameter->default_value, text, sizeof text);
    if (clab_parameter_parse(parameter, text, &value, NULL) != CLAB_OK ||
        value != parameter->default_value)
        return CLAB_FAIL(error, CLAB_INVALID, "the default of %s in solver %s is out of its range",
                         parameter->name, name);
    return CLAB_OK;
}

static clab_status check_engine(const clab_solver *solver, clab_error *error) {
    const clab_engine *engine = clab_solver_engine(solver);
    if (!engine)
        return CLAB_OK;
    if (engine->size < offsetof(clab_engine, read) + sizeof engine->read || !engine->read ||
        !engine->apply_force || engine->max_threads < 1 || (unsigned)engine->precision > CLAB_F64)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "engine %s lacks its size, precision, max_threads, apply_force or read",
                         solver->name);
    if (solver->advance || solver->solve)
        return CLAB_FAIL(error, CLAB_INVALID, "engine %s must have neither advance nor solve",
                         solver->name);
    return CLAB_OK;
}

static clab_status check_solver(const clab_solver *solver, clab_error *error) {
    const clab_solver *base = solver->base ? solver->base : solver;
    if (!base->step && !base->solve)
        return CLAB_FAIL(error, CLAB_INVALID, "solver %s has no step function, and no solve",
                         solver->name);
    CLAB_TRY(check_engine(base, error));
    for (size_t i = 0; i < base->parameter_count; i++) {
        const clab_parameter *parameter = base->parameters ? &base->parameters[i] : NULL;
        if (!parameter || !is_name(parameter->name) || !parameter->help ||
            (unsigned)parameter->type > CLAB_PARAMETER_CHOICE ||
            (parameter->type == CLAB_PARAMETER_CHOICE && !parameter->choices))
            return CLAB_FAIL(error, CLAB_INVALID,
                             "parameter %zu of solver %s lacks its name, type, help or choices", i,
                             solver->name);
        CLAB_TRY(check_default(solver->name, parameter, error));
    }
    CLAB_TRY(clab_solver_check_abilities(solver, error));
    clab_solver_config config;
    return clab_solver_configure(solver, NULL, &config, error);
}

clab_status clab_registry_add_solver(clab_registry *registry, const clab_solver *solver,
                                     clab_error *error) {
    CLAB_TRY(check_version("solver", solver->interface_version, solver->size,
                           offsetof(clab_solver, solve) + sizeof solver->solve, error));
    CLAB_TRY(check_entry(registry, solver_name, registry->solver_count, solver->name,
                         solver->summary, error));
    CLAB_TRY(check_solver(solver, error));
    memcpy(&registry->solvers[registry->solver_count++], solver,
           clab_min_size(solver->size, sizeof *solver));
    return CLAB_OK;
}

clab_status clab_registry_add_narrowphase(clab_registry *registry,
                                          const clab_narrowphase *narrowphase, clab_error *error) {
    CLAB_TRY(check_version("narrowphase", narrowphase->interface_version, narrowphase->size,
                           offsetof(clab_narrowphase, kernels) + sizeof(void *), error));
    CLAB_TRY(check_entry(registry, narrowphase_name, registry->narrowphase_count, narrowphase->name,
                         narrowphase->summary, error));
    if (!narrowphase->collide)
        return CLAB_FAIL(error, CLAB_INVALID, "narrowphase %s has no collide function",
                         narrowphase->name);
    memcpy(&registry->narrowphases[registry->narrowphase_count++], narrowphase,
           clab_min_size(narrowphase->size, sizeof *narrowphase));
    return CLAB_OK;
}

static clab_status add_builtins(clab_registry *registry, clab_error *error) {
    for (size_t i = 0; i < CLAB_COUNT_OF(builtin_solvers); i++)
        CLAB_TRY(clab_registry_add_solver(registry, builtin_solvers[i], error));
    for (size_t i = 0; i < CLAB_COUNT_OF(builtin_narrowphases); i++)
        CLAB_TRY(clab_registry_add_narrowphase(registry, builtin_narrowphases[i], error));
    return CLAB_OK;
}

clab_status clab_registry_create(clab_registry **registry, clab_error *error) {
    clab_registry *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    const clab_status status = add_builtins(made, error);
    if (status == CLAB_OK)
        *registry = made;
    else
        clab_free(made);
    return status;
}

void clab_registry_destroy(clab_registry *registry) {
    clab_free(registry);
}

clab_status clab_registry_find_solver(const clab_registry *registry, const char *spec,
                                      clab_solver_config *config, clab_error *error) {
    const size_t length = strcspn(spec, ":");
    char name[LONGEST_NAME + 2] = ""; /* a name cut to this length is still too long to match */
    memcpy(name, spec, clab_min_size(length, sizeof name - 1));
    size_t index = 0;
    CLAB_TRY(clab_find_name("solver", name, solver_name, registry, &index, error));
    return clab_solver_configure(&registry->solvers[index], spec[length] ? spec + length + 1 : NULL,
                                 config, error);
}

clab_status clab_registry_find_narrowphase(const clab_registry *registry, const char *name,
                                           const clab_narrowphase **narrowphase,
                                           clab_error *error) {
    size_t index = 0;
    CLAB_TRY(clab_find_name("narrowphase", name, narrowphase_name, registry, &index, error));
    *narrowphase = &registry->narrowphases[index];
    return CLAB_OK;
}
