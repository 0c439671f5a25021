/* A world as a test asks for it. Whatever is left as zero has the program's default. */
#ifndef CLAB_TESTS_DYNAMICS_SIMULATION_H
#define CLAB_TESTS_DYNAMICS_SIMULATION_H

#include "common/memory.h"
#include "scenes/builder.h"
#include "testing.h"

#include <contactlab/contactlab.h>

#define DT (1.0 / 60)

typedef struct setup {
    const char *scene;
    void (*build)(scene_builder *builder); /* in place of a scene */
    double shift;                          /* of what `build` makes */
    double gravity;                        /* downwards */
    const char *solver;
    const clab_solver *plug_in; /* added to the registry first */
    const clab_narrowphase *narrowphase;
    int threads;
    clab_precision precision;
    clab_isa isa;
    uint64_t seed; /* the solver's */
    bool nudged;   /* whether a built-in scene starts with small random velocities */
} setup;

typedef struct simulation {
    scenario opened;
    clab_registry *registry;
    clab_world *world;
    const clab_bodies *bodies;
} simulation;

typedef struct snapshot {
    unsigned char *bytes; /* for free() */
    size_t size;
} snapshot;

simulation start(setup wanted);
void advance(const simulation *self, int steps);
void finish(simulation *self);

/* Starts, advances and finishes. */
uint64_t hash_after(setup wanted, int steps);

/* Likewise, for the largest distance of a body from its start. */
double drift_after(setup wanted, int steps);

const clab_contacts *contacts_of(const simulation *self);
clab_solver_config config_of(const simulation *self, const char *spec);

/* Takes a step, and keeps its problem. */
clab_problem *freeze(const simulation *self, bool push_out);

snapshot save(const simulation *self);
void restore(const simulation *self, snapshot saved);

/* The name of each built-in solver in turn, then NULL. */
const char *solver_name_at(size_t index);

/* Compound bodies, polygons and discs of unequal masses that drop on a turning kinematic bar. */
void build_medley(scene_builder *builder);

/* A plank on the ground, as body 1, with a row of `count` boxes on it. */
void add_loaded_plank(scene_builder *builder, int count);

#endif
