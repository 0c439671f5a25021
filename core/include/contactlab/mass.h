/* A body whose mass does not come from its shapes, as when another engine states it. */
#ifndef CONTACTLAB_MASS_H
#define CONTACTLAB_MASS_H

#include <contactlab/scene.h>

typedef struct clab_mass_data {
    double mass;      /* kg */
    double inertia;   /* kg m^2, about the centre of mass */
    clab_vec2 center; /* from the body's origin, in its axes */
} clab_mass_data;

/* clab_scene_add_body, with `mass` in place of what the shapes' densities give. Only a dynamic body
 * takes one. It may be NULL. */
CLAB_API clab_status clab_scene_add_body_with_mass(clab_scene *scene, const clab_body_def *body,
                                                   const clab_shape_def *shapes, size_t shape_count,
                                                   const clab_mass_data *mass, clab_error *error);

#endif
