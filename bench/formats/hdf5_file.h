/* Arrays of numbers in HDF5 files. */
#ifndef CLAB_FORMATS_HDF5_FILE_H
#define CLAB_FORMATS_HDF5_FILE_H

#include <contactlab/status.h>
#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

/* The most numbers in one array, and entries in one matrix. */
#define HDF5_MAX_NUMBERS 100000000

/* A file that nobody vouches for. No other file is ever opened.
 * The first failure is kept, and later calls give 0 or NULL: look at `status` before using any. */
typedef struct hdf5_input {
    hid_t file;
    size_t file_size;
    void **arrays; /* everything read so far; it lasts until the file is closed */
    size_t array_count;
    clab_status status;
    clab_error *error;
} hdf5_input;

/* Close it after a failure too. */
clab_status hdf5_open(hdf5_input *self, const char *path, clab_error *error);
void hdf5_close(hdf5_input *self);

/* A name is a path from the root, as in "/fclib_local/W". A link that is not followed counts as
 * present, so that reading it gives the cause. */
bool hdf5_has(const hdf5_input *self, const char *name);

/* A vector if `columns` is 1, and else a table. */
typedef struct hdf5_shape {
    size_t rows, columns;
    bool longer; /* it may have more rows, which are not checked */
} hdf5_shape;

size_t hdf5_count_rows(hdf5_input *self, const char *name, size_t columns);

/* The reals are finite. */
const double *hdf5_read_reals(hdf5_input *self, const char *name, hdf5_shape shape);
const int64_t *hdf5_read_integers(hdf5_input *self, const char *name, hdf5_shape shape);
int64_t hdf5_read_integer(hdf5_input *self, const char *name);

/* Zeroed room for numbers of up to 8 bytes, which lasts as those that are read do. */
void *hdf5_take(hdf5_input *self, size_t count);

static inline hdf5_shape hdf5_vector(size_t length) {
    return (hdf5_shape){length, 1, false};
}

static inline hdf5_shape hdf5_table(size_t rows, size_t columns) {
    return (hdf5_shape){rows, columns, false};
}

/* An HDF5 file that is built in memory, and then written as any output_file is. */
typedef struct hdf5_output {
    hid_t file, link_properties, dataset_properties;
    bool failed; /* hdf5_save reports it */
} hdf5_output;

hdf5_output hdf5_create(void);
clab_status hdf5_save(const hdf5_output *self, const char *path, clab_error *error);
void hdf5_discard(const hdf5_output *self);

/* The groups in a name are made as needed. Integers are stored in 32 bits, as FCLIB has them. */
void hdf5_write_reals(hdf5_output *self, const char *name, hdf5_shape shape, const double *values);
void hdf5_write_integers(hdf5_output *self, const char *name, hdf5_shape shape,
                         const int64_t *values);
void hdf5_write_integer(hdf5_output *self, const char *name, int64_t value);
void hdf5_write_text(hdf5_output *self, const char *name, const char *text);

#endif
