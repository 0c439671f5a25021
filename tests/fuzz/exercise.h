/* Brief use of what a reader accepted. */
#ifndef CLAB_TESTS_FUZZ_EXERCISE_H
#define CLAB_TESTS_FUZZ_EXERCISE_H

#include "brief.h"
#include "scenes/scenario.h"
#include "targets.h"

#define EXERCISE_DT (1.0 / 60)
enum { EXERCISE_ITERATIONS = 4 };

/* One of the registry's solvers, made brief. */
clab_solver_config exercise_some_solver(size_t choice);

/* A mixed heap of a few bodies, in touch from the start. It lasts as long as the program. */
const scenario *exercise_heap(void);

/* Likewise a few round shapes, in a loop of joints with every kind of drive. */
const scenario *exercise_linkage(void);

/* Takes a few steps. Each must fail, or leave every body finite. */
void exercise_world(const scenario *source, clab_world *world);
void exercise_scene(const scenario *source, const clab_solver_config *solver,
                    const clab_world_options *options);

void exercise_problem(const clab_problem *problem, const clab_solver_config *solver,
                      clab_precision precision);

#endif
