/* Checks of the core's own data, which every step makes in a build with CLAB_VALIDATE. They are
 * always compiled, so that the tests can plant faults. Each returns CLAB_INCONSISTENT and names the
 * first fault that it finds. */
#ifndef CLAB_SUPPORT_VALIDATOR_H
#define CLAB_SUPPORT_VALIDATOR_H

#include "common/sort.h"

#ifndef CLAB_VALIDATE
#define CLAB_VALIDATE 0
#endif

/* Returns the fault from the calling function, which has an `error`, unless the condition holds. */
#define CLAB_VERIFY(condition, ...)                                                                \
    CLAB_TRY((condition) ? CLAB_OK                                                                 \
                         : CLAB_FAIL(error, CLAB_INCONSISTENT, "validation failed: " __VA_ARGS__))

/* The checks' memory, kept so that a steady step still allocates nothing. Start as zeros. */
typedef struct clab_validator {
    clab_sorter keys, shapes;
    uint32_t *marks;
} clab_validator;

/* Leaves `count` marks at zero. */
clab_status clab_validator_clear(clab_validator *validator, size_t count, clab_error *error);
void clab_validator_destroy(clab_validator *validator);

#endif
