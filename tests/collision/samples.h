/* Seeded pairs of shapes, drawn from families that are hard for a narrowphase. */
#ifndef CLAB_TESTS_COLLISION_SAMPLES_H
#define CLAB_TESTS_COLLISION_SAMPLES_H

#include "reference.h"

#include <contactlab/scene.h>

/* m; samples whose places are this far apart do not meet. */
#define SAMPLE_SPACING 1000.0

/* From this seed on, most shapes are capsules, rounded or segments. */
enum { FIRST_ROUND_SEED = 10000000 };

/* Adds the two bodies of sample number `seed` near a place, and returns its family's name. */
const char *add_sample(clab_scene *scene, uint64_t seed, clab_vec2 place);

/* Bodies `first` and `first + 1` of a scene in which each body has one shape. */
clab_shape_pair pair_in_scene(const clab_scene *scene, size_t first);

/* m; what rounding may cost when positions are doubles and the rest has precision `epsilon`. */
double rounding_allowance(const clab_shape_pair *pair, double epsilon);

#endif
