/* Checks of the contact cache, in the manner of support/validator.h. */
#ifndef CLAB_COLLISION_VALIDATION_H
#define CLAB_COLLISION_VALIDATION_H

#include "collision/pairs.h"
#include "collision/tree.h"
#include "support/validator.h"

#include <contactlab/views.h>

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
