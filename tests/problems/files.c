#include "problems/files.h"

#include "common/random.h"

#include <stdio.h>
#include <stdlib.h>

static void draw_mass(example *self, int block_size, clab_random *random) {
    for (int i = 0; i < FREEDOMS; i++) {
        self->mass[i * FREEDOMS + i] = clab_random_uniform(random, FREEDOMS, 5 * FREEDOMS);
        for (int j = i - i % block_size; j < i; j++)
            self->mass[i * FREEDOMS + j] = self->mass[j * FREEDOMS + i] =
                clab_random_uniform(random, -1, 1);
    }
}

/* With H = M X, W is X^T H and q is X^T f + w: the answer needs no inverse. */
example make_example(int block_size, uint64_t seed) {
    clab_random random = {seed};
    example self = {.friction = {0, 0.3, 1.5}};
    draw_mass(&self, block_size, &random);
    double x[FREEDOMS][ROWS] = {{0}};
    for (int i = 0; i < FREEDOMS; i++) {
        self.f[i] = clab_random_uniform(&random, -1, 1);
        for (int j = 0; j < ROWS; j++)
            x[i][j] = (i + j) % 3 ? clab_random_uniform(&random, -1, 1) : 0;
    }
    for (int i = 0; i < FREEDOMS * ROWS; i++)
        for (int k = 0; k < FREEDOMS; k++)
            self.jacobian[i] += self.mass[i / ROWS * FREEDOMS + k] * x[k][i % ROWS];
    for (int i = 0; i < ROWS; i++) {
        self.q[i] = self.w[i] = clab_random_uniform(&random, -1, 1);
        for (int k = 0; k < FREEDOMS; k++) {
            self.q[i] += x[k][i] * self.f[k];
            for (int j = 0; j < ROWS; j++)
                self.delassus[i * ROWS + j] += x[k][i] * self.jacobian[k * ROWS + j];
        }
    }
    return self;
}

hid_t open_file(void) {
    const hid_t file = H5Fopen(PROBLEM, H5F_ACC_RDWR, H5P_DEFAULT);
    assert_true(file >= 0);
    return file;
}

void remove_entry(const char *name) {
    const hid_t file = open_file();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5Ldelete(file, name, H5P_DEFAULT);
    H5Fclose(file);
}

void put(const char *name, hid_t type, const double *values, size_t count) {
    remove_entry(name);
    const hid_t file = open_file();
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    const hid_t space = H5Screate_simple(1, &(hsize_t){count}, NULL);
    const hid_t data = H5Dcreate2(file, name, type, space, links, H5P_DEFAULT, H5P_DEFAULT);
    assert_true(data >= 0);
    if (values)
        assert_true(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(data);
    H5Sclose(space);
    H5Pclose(links);
    H5Fclose(file);
}

static void alter(const char *name, size_t index, double factor, double amount) {
    const hid_t file = open_file();
    const hid_t data = H5Dopen2(file, name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(data);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    assert_true((hssize_t)index < count);
    double *values = calloc((size_t)count, sizeof *values);
    assert_true(H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    values[index] = factor * values[index] + amount;
    assert_true(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    free(values);
    H5Sclose(space);
    H5Dclose(data);
    H5Fclose(file);
}

void add_to(const char *name, size_t index, double amount) {
    alter(name, index, 1, amount);
}

void set(const char *name, size_t index, double value) {
    alter(name, index, 0, value);
}

static void put_member(const char *group, const char *name, const double *values, int count) {
    char path[64];
    snprintf(path, sizeof path, "%s/%s", group, name);
    put(path, name[0] == 'x' ? H5T_IEEE_F64LE : H5T_STD_I32LE, values, (size_t)count);
}

static void put_matrix(const char *group, const double *dense, int m, int n, storage kind) {
    enum { MOST = 2 * FREEDOMS * FREEDOMS };
    const bool by_rows = kind == COMPRESSED_ROWS || kind == TRIPLETS_ROWS_FIRST;
    const bool compressed = kind < TRIPLETS;
    const int lines = by_rows ? m : n;
    double starts[FREEDOMS + 1] = {0}, outer[MOST], inner[MOST], x[MOST];
    int count = 0;
    for (int line = 0; line < lines; line++) {
        for (int half = 2 * (by_rows ? n : m) - 1; half >= 0; half--) {
            outer[count] = line;
            inner[count] = half >> 1;
            x[count] = dense[by_rows ? line * n + half / 2 : half / 2 * n + line] / 2;
            count += x[count] != 0;
        }
        starts[line + 1] = count;
    }
    put_member(group, "m", &(double){m}, 1);
    put_member(group, "n", &(double){n}, 1);
    put_member(group, "nz", &(double){compressed ? -1 - by_rows : count}, 1);
    put_member(group, "nzmax", &(double){count}, 1);
    put_member(group, "p", compressed ? starts : outer, compressed ? lines + 1 : count);
    put_member(group, "i", inner, count);
    put_member(group, "x", x, count);
}

static void start_file(const char *form) {
    H5Fclose(H5Fcreate(PROBLEM, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    put_member(form, "spacedim", &(double){2}, 1);
}

void write_local(const example *self, storage kind) {
    start_file("/fclib_local");
    put_matrix("/fclib_local/W", self->delassus, ROWS, ROWS, kind);
    put("/fclib_local/vectors/q", H5T_IEEE_F64LE, self->q, ROWS);
    put("/fclib_local/vectors/mu", H5T_IEEE_F64LE, self->friction, POINTS);
}

void write_global(const example *self, storage kind) {
    start_file("/fclib_global");
    put_matrix("/fclib_global/M", self->mass, FREEDOMS, FREEDOMS, kind);
    put_matrix("/fclib_global/H", self->jacobian, FREEDOMS, ROWS, kind);
    put("/fclib_global/vectors/f", H5T_IEEE_F64LE, self->f, FREEDOMS);
    put("/fclib_global/vectors/w", H5T_IEEE_F64LE, self->w, ROWS);
    put("/fclib_global/vectors/mu", H5T_IEEE_F64LE, self->friction, POINTS);
}

/* The m by n entries from `first` on, of a matrix that is ROWS wide. */
static void put_part(const char *group, const double *first, int m, int n, storage kind) {
    double dense[FREEDOMS * ROWS] = {0};
    for (int i = 0; i < m * n; i++)
        dense[i] = first[i / n * ROWS + i % n];
    put_matrix(group, dense, m, n, kind);
}

void write_mixed_local(const example *self, int contacts, int equalities, storage kind) {
    const int rows = 2 * contacts, corner = rows * ROWS + rows;
    start_file("/fclib_local");
    put_part("/fclib_local/W", self->delassus, rows, rows, kind);
    put_part("/fclib_local/V", self->delassus + rows, rows, equalities, kind);
    put_part("/fclib_local/R", self->delassus + corner, equalities, equalities, kind);
    put("/fclib_local/vectors/q", H5T_IEEE_F64LE, self->q, (size_t)rows);
    put("/fclib_local/vectors/s", H5T_IEEE_F64LE, self->q + rows, (size_t)equalities);
    put("/fclib_local/vectors/mu", H5T_IEEE_F64LE, self->friction, (size_t)contacts);
}

void write_mixed_global(const example *self, int contacts, int equalities, storage kind) {
    const int rows = 2 * contacts;
    start_file("/fclib_global");
    put_matrix("/fclib_global/M", self->mass, FREEDOMS, FREEDOMS, kind);
    put_part("/fclib_global/H", self->jacobian, FREEDOMS, rows, kind);
    put_part("/fclib_global/G", self->jacobian + rows, FREEDOMS, equalities, kind);
    put("/fclib_global/vectors/f", H5T_IEEE_F64LE, self->f, FREEDOMS);
    put("/fclib_global/vectors/w", H5T_IEEE_F64LE, self->w, (size_t)rows);
    put("/fclib_global/vectors/b", H5T_IEEE_F64LE, self->w + rows, (size_t)equalities);
    put("/fclib_global/vectors/mu", H5T_IEEE_F64LE, self->friction, (size_t)contacts);
}

clab_problem *write_frozen(setup wanted, int steps, bool push_out) {
    simulation run = start(wanted);
    advance(&run, steps);
    clab_problem *problem = freeze(&run, push_out);
    finish(&run);
    assert_ok(problem_file_write(PROBLEM, problem, "frozen", NULL, &error));
    return problem;
}

clab_problem *read_back(void) {
    clab_problem *problem = NULL;
    assert_ok(problem_file_read(PROBLEM, &problem, &error));
    return problem;
}

void assert_reads_as_mixed(const example *self, int contacts, int equalities) {
    const int rows = 2 * contacts + equalities;
    clab_problem *problem = read_back();
    assert_int_equal(clab_problem_contact_point_count(problem), contacts);
    assert_int_equal(clab_problem_point_count(problem), (rows + 1) / 2);
    assert_memory_equal(clab_problem_friction(problem), self->friction,
                        (size_t)contacts * sizeof(double));
    for (int bound = 0; bound < 2 * equalities; bound++)
        assert_true(clab_problem_bounds(problem)[bound] == (bound % 2 ? INFINITY : -INFINITY));
    for (int column = 0; column < rows; column++) {
        double unit[ROWS] = {0}, velocities[ROWS];
        unit[column] = 1;
        assert_ok(clab_problem_velocities(problem, unit, velocities, &error));
        assert_near(clab_problem_q(problem)[column], self->q[column], 1e-12);
        for (int row = 0; row < rows; row++)
            assert_near(velocities[row], self->delassus[row * ROWS + column] + self->q[row], 1e-12);
    }
    clab_problem_destroy(problem);
}

void assert_reads_as(const example *self) {
    assert_reads_as_mixed(self, POINTS, 0);
}
