/* Checks of the core's own data, which every step makes in a build with CLAB_VALIDATE. They are
 * always compiled, so that the tests can plant faults. Each returns CLAB_INCONSISTENT and names the
 * first fault that it finds. */
#ifndef CLAB_COLLISION_VALIDATION_H
#define CLAB_COLLISION_VALIDATION_H

#include "collision/pairs.h"
#include "collision/tree.h"

#include <contactlab/views.h>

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

/* The slots agree with the scene, the count and the free lists, and hold exactly the pairs whose
 * boxes overlap, each once. */
clab_status clab_validate_cache(clab_validator *validator, const clab_pairs *pairs,
                                const clab_scene *scene, const clab_proxies *proxies,
                                clab_error *error);

/* In a valid cache, exactly the pairs with points have a colour, no two of one colour share a
 * dynamic body, and each body's mask holds the colours of its contacts. */
clab_status clab_validate_colors(clab_validator *validator, const clab_pairs *pairs,
                                 const clab_bodies *bodies, clab_error *error);

#endif
