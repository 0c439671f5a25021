/* From a body's definition to the body that a scene holds. */
#ifndef CLAB_GEOMETRY_BODY_H
#define CLAB_GEOMETRY_BODY_H

#include <contactlab/mass.h>

/* Checks a body and its shapes, and fills in all of `body` but the numbers of its shapes.
 * `stated` may be NULL. */
clab_status clab_body_from_def(const clab_body_def *def, const clab_shape_def *shapes,
                               size_t shape_count, const clab_mass_data *stated, clab_body *body,
                               clab_error *error);

#endif
