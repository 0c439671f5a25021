/* A study as its file describes it, with every sweep written out. docs/studies.md has the keys. */
#ifndef CLAB_STUDY_STUDY_H
#define CLAB_STUDY_STUDY_H

#include "base/wording.h"
#include "formats/whole_file.h"
#include "metrics/figures.h"
#include "tune/fit.h"
#include "tune/space.h"

#include <contactlab/registry.h>

enum {
    STUDY_FORMAT = 1,
    STUDY_MOST_ENTRIES = 10000 /* in one list, with its sweeps written out */
};

typedef struct study_parameter {
    const char *name;
    double value;
    bool is_real;
} study_parameter;

/* Or a problem file, among the problems. */
typedef struct study_scene {
    const char *name; /* its spec, with paths relative to the study's folder */
    const char *family;
    list parameters;  /* of study_parameter: those that the name gives */
    const char *path; /* NULL for a built-in scene */
    char file_hash[FILE_HASH_SIZE];
    uint64_t hash;    /* of what it holds, however that is written */
    size_t bodies;    /* or contact points */
    uint64_t demands; /* on a solver that steps it */
    bool is_problem, replayed;
} study_scene;

typedef struct study_solver {
    const char *label, *family;
    clab_solver_config config;
    int fitted; /* the index of the parameter that a budget sets, or CLAB_NO_PARAMETER */
    bool tuned;
    tune_space space; /* of a solver that is tuned */
} study_solver;

typedef struct study_budget {
    const char *name;
    step_budget time;
} study_budget;

/* An optional solver that is not there. */
typedef struct study_skipped {
    const char *solver, *reason;
} study_skipped;

typedef struct study_numbers {
    double *items;
    size_t count;
} study_numbers;

typedef struct study_convergence {
    list problems, solvers; /* of study_scene and study_solver */
    study_numbers at;
    clab_solver_config history;
    double tolerance, max_iterations, seconds, measure, push_out;
} study_convergence;

typedef struct study {
    arena *memory;             /* of all of it, and of its plan */
    const char *path, *folder; /* the folder is empty or ends with a slash */
    const char *name, *about;
    const figure *rank_by; /* NULL for the one that suits each scene */
    list scenes, solvers, budgets, narrowphases, skipped;
    study_numbers threads, dts, precisions, seeds;
    double repeats, steps;
    double duration; /* s; unless it is 0, it sets the steps for each dt */
    bool tunes;      /* each solver, for each budget, on all the scenes at once */
    double trials, search_seed;
    double most_seconds, most_memory_mb;
    study_convergence convergence;

} study;

/* Checks all of the file, and opens each scene once.  */
clab_status study_read(study *self, const char *path, clab_registry *registry, arena *memory,
                       clab_error *error);

/* The lists whose product is the variants of a scene. The first changes fastest. */
enum { BY_SOLVER, BY_NARROWPHASE, BY_THREADS, BY_PRECISION, BY_DT, BY_BUDGET, AXIS_COUNT };

size_t study_axis_size(const study *self, size_t axis);

/* The product of those sizes, which may be past the range of size_t. */
double study_variants(const study *self);

/* Fails if so many runs are past the limit. */
clab_status study_check_runs(double count, clab_error *error);

#endif
