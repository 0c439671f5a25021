/* Built-in scenes. Each is a constant descriptor beside the function that builds it, and one entry
 * in the table of builtin.c. */
#ifndef CLAB_SCENES_BUILTIN_H
#define CLAB_SCENES_BUILTIN_H

#include "scenes/builder.h"

enum { MAX_SCENE_PARAMETERS = 4 };

/* A first parameter that counts something. Its maximum is lowered to fit the body limit. */
#define SIZE_PARAMETER(name, default_value, minimum, help)                                         \
    { name, CLAB_PARAMETER_INTEGER, default_value, minimum, 1e9, help, NULL }
#define REAL_PARAMETER(name, default_value, minimum, maximum, help)                                \
    { name, CLAB_PARAMETER_REAL, default_value, minimum, maximum, help, NULL }

typedef struct builtin_scene {
    const char *name, *summary;
    bool stands;
    clab_parameter parameters[MAX_SCENE_PARAMETERS]; /* the unused ones have no name */

    /* The number of bodies, as a polynomial in the first parameter, rounded down, so that a scene
     * that is too large is refused before it is built. A random family gives the most that a draw
     * can have. */
    struct {
        double square, linear, constant;
    } bodies;

    void (*build)(scene_builder *builder, const double *values);

    /* NULL without a known answer. watch->answer.quantity is NULL in the first call of a run. */
    void (*observe)(const double *values, const clab_bodies *bodies, double time,
                    scenario_watch *watch);
} builtin_scene;

/* The parameter that every scene has, after its own. */
extern const clab_parameter shift_parameter;

clab_status builtin_find(const char *name, size_t *index, clab_error *error);

/* `parameters` is the text after the colon, or NULL. */
clab_status builtin_build(size_t index, const char *parameters, uint64_t seed, scenario *target,
                          clab_error *error);

#endif
