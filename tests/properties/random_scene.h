/* Bodies of mixed shapes, sizes and materials, thrown together so that many overlap. */
#ifndef CLAB_TESTS_PROPERTIES_RANDOM_SCENE_H
#define CLAB_TESTS_PROPERTIES_RANDOM_SCENE_H

#include <contactlab/scene.h>
#include <stdbool.h>

typedef struct scene_kind {
    int most_bodies; /* there are at least half as many */
    double spread;   /* sizes differ by up to this factor, and densities by its square */
    double speed;    /* m/s */
    bool isolated;   /* without gravity, and all bodies dynamic */
    bool round;      /* with round shapes, filters and traits */
    bool joined;     /* with as many joints as bodies, so that there are loops */
} scene_kind;

clab_scene *random_scene(scene_kind kind, uint64_t seed);

#endif
