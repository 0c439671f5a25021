/* Making and altering the file PROBLEM with plain HDF5 calls, apart from the writer under test. */
#ifndef CLAB_TESTS_PROBLEMS_FILES_H
#define CLAB_TESTS_PROBLEMS_FILES_H

#include "dynamics/simulation.h"
#include "formats/problem_file.h"
#include "run/scratch.h"

#include <hdf5.h>

#define PROBLEM "problem.hdf5"

/* The example has three contacts and three bodies. */
enum { POINTS = 3, ROWS = 2 * POINTS, FREEDOMS = 9 };

typedef enum storage { COLUMNS, COMPRESSED_ROWS, TRIPLETS, TRIPLETS_ROWS_FIRST, STORAGES } storage;

/* One seeded problem in both forms, as dense rows. */
typedef struct example {
    double mass[FREEDOMS * FREEDOMS], jacobian[FREEDOMS * ROWS], f[FREEDOMS], w[ROWS];
    double delassus[ROWS * ROWS], q[ROWS], friction[POINTS];
} example;

/* M has dense blocks of this size on its diagonal. */
example make_example(int block_size, uint64_t seed);

/* Each entry is stored as two halves, and the indices descend. */
void write_local(const example *self, storage kind);
void write_global(const example *self, storage kind);

/* The same rows, of which those after `contacts` points are written as bilateral ones. With
 * `equalities` odd, the last row is left out. */
void write_mixed_local(const example *self, int contacts, int equalities, storage kind);
void write_mixed_global(const example *self, int contacts, int equalities, storage kind);

/* Returns the problem that it wrote. */
clab_problem *write_frozen(setup wanted, int steps, bool push_out);

hid_t open_file(void);
void remove_entry(const char *name);

/* Adds a vector, or replaces it. */
void put(const char *name, hid_t type, const double *values, size_t count);
void add_to(const char *name, size_t index, double amount);
void set(const char *name, size_t index, double value);

clab_problem *read_back(void);
void assert_reads_as(const example *self);
void assert_reads_as_mixed(const example *self, int contacts, int equalities);

#endif
