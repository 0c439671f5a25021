/* From a shape's definition to its geometry. */
#ifndef CLAB_GEOMETRY_SHAPE_H
#define CLAB_GEOMETRY_SHAPE_H

#include "geometry/mass.h"

#include <contactlab/scene.h>

/* A valid shape in its body's axes. */
typedef struct clab_shape_form {
    clab_outline outline;    /* from the shape's origin; a circle has no vertices */
    clab_vec2 neighbours[2]; /* of a link, also from there */
    clab_mass mass;          /* its centre is measured from the body's origin */
    double radius, rounding; /* as in clab_shape */
} clab_shape_form;

/* The shapes that a definition becomes: the links of a chain, and otherwise one. */
size_t clab_shape_part_count(const clab_shape_def *shape);

clab_status clab_shape_form_of(const clab_shape_def *shape, size_t part, clab_shape_form *form,
                               clab_error *error);

/* Checks every part. */
clab_status clab_shape_mass(const clab_shape_def *shape, clab_mass *mass, clab_error *error);

#endif
