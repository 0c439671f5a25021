#include "formats/hdf5_file.h"

#include "base/plain_text.h"
#include "common/memory.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_COMPRESSION = 1100 }; /* deflate shrinks nothing more than 1032 times */

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *entry, void *cause) {
    if (depth == 0 && entry->desc)
        (void)snprintf(cause, CLAB_MESSAGE_SIZE, "%s", entry->desc);
    return 0;
}

/* Call it right after the failure: the library's next call forgets the cause. */
static clab_status damaged(const char *what, clab_error *error) {
    char cause[CLAB_MESSAGE_SIZE] = "no cause given";
    (void)H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, cause);
    return CLAB_FAIL(error, CLAB_INVALID, "%s is damaged or unreadable (HDF5: %s)", what, cause);
}

clab_status hdf5_open(hdf5_input *self, const char *path, clab_error *error) {
    *self = (hdf5_input){.file = H5I_INVALID_HID, .error = error};
    struct stat found;
    if (stat(path, &found) != 0 || access(path, R_OK) != 0)
        return CLAB_FAIL(error, CLAB_IO, "%s", strerror(errno));
    if (!S_ISREG(found.st_mode))
        return CLAB_FAIL(error, CLAB_INVALID, "it is not a regular file");
    self->file_size = (size_t)found.st_size;
    (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    (void)H5PLset_loading_state(0); /* a file must not choose code to load */
    if (H5Fis_hdf5(path) <= 0)
        return CLAB_FAIL(error, CLAB_INVALID, "it is not an HDF5 file");
    self->file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    return self->file < 0 ? damaged("the file", error) : CLAB_OK;
}

void hdf5_close(hdf5_input *self) {
    if (self->file >= 0)
        (void)H5Fclose(self->file);
    for (size_t i = 0; i < self->array_count; i++)
        clab_free(self->arrays[i]);
    clab_free(self->arrays);
}

/* Each part of the name is looked at before the library passes through it. */
static clab_status check_links(const hdf5_input *self, const char *name, bool *missing,
                               clab_error *error) {
    for (size_t length = 0; name[length];) {
        length += 1 + strcspn(name + length + 1, "/");
        const plain_text start = plain_format("%.*s", (int)length, name);
        const char *part = start.text;
        const htri_t exists = H5Lexists(self->file, part, H5P_DEFAULT);
        *missing = exists == 0;
        if (*missing)
            return CLAB_FAIL(error, CLAB_INVALID, "%s is missing", part);
        H5L_info_t link;
        if (exists < 0 || H5Lget_info(self->file, part, &link, H5P_DEFAULT) < 0)
            return damaged(part, error);
        if (link.type != H5L_TYPE_HARD)
            return CLAB_FAIL(error, CLAB_INVALID, "%s is a link, and links are not followed", part);
    }
    return CLAB_OK;
}

bool hdf5_has(const hdf5_input *self, const char *name) {
    bool missing = false;
    (void)check_links(self, name, &missing, NULL);
    return !missing;
}

typedef struct dataset {
    const char *name;
    hid_t id;
    bool integral;
    size_t number_size, rows;
} dataset;

static clab_status check_storage(const dataset *set, clab_error *error) {
    const hid_t properties = H5Dget_create_plist(set->id);
    if (properties < 0)
        return damaged(set->name, error);
    const bool inside =
        H5Pget_layout(properties) != H5D_VIRTUAL && H5Pget_external_count(properties) == 0;
    (void)H5Pclose(properties);
    if (!inside)
        return CLAB_FAIL(error, CLAB_INVALID, "%s is stored in other files, which are not read",
                         set->name);
    return CLAB_OK;
}

/* Only standard types pass: the library trusts the bit fields of any other. */
static clab_status find_type(dataset *set, clab_error *error) {
    const hid_t standard[] = {H5T_IEEE_F64LE, H5T_IEEE_F64BE, H5T_IEEE_F32LE, H5T_IEEE_F32BE,
                              H5T_STD_I64LE,  H5T_STD_I64BE,  H5T_STD_U64LE,  H5T_STD_U64BE,
                              H5T_STD_I32LE,  H5T_STD_I32BE,  H5T_STD_U32LE,  H5T_STD_U32BE,
                              H5T_STD_I16LE,  H5T_STD_I16BE,  H5T_STD_U16LE,  H5T_STD_U16BE,
                              H5T_STD_I8LE,   H5T_STD_I8BE,   H5T_STD_U8LE,   H5T_STD_U8BE};
    const hid_t type = H5Dget_type(set->id);
    if (type < 0)
        return damaged(set->name, error);
    bool known = false;
    for (size_t i = 0; i < CLAB_COUNT_OF(standard); i++)
        known |= H5Tequal(type, standard[i]) > 0;
    set->integral = H5Tget_class(type) == H5T_INTEGER;
    set->number_size = H5Tget_size(type);
    (void)H5Tclose(type);
    return known ? CLAB_OK : CLAB_FAIL(error, CLAB_INVALID, "%s does not hold numbers", set->name);
}

/* A vector may also be a scalar, one row or one column. */
static clab_status find_rows(dataset *set, size_t columns, clab_error *error) {
    const hid_t space = H5Dget_space(set->id);
    if (space < 0)
        return damaged(set->name, error);
    hsize_t extent[H5S_MAX_RANK] = {H5Sget_simple_extent_type(space) != H5S_NULL, 1};
    const int rank = H5Sget_simple_extent_dims(space, extent, NULL);
    (void)H5Sclose(space);
    const bool one_row = columns == 1 && extent[0] == 1;
    if (rank < 0 || rank > 2 || (!one_row && extent[1] != columns))
        return CLAB_FAIL(error, CLAB_INVALID, "%s must be %s", set->name,
                         columns == 1 ? "a vector" : "a table with the right number of columns");
    if (extent[one_row] > HDF5_MAX_NUMBERS / columns)
        return CLAB_FAIL(error, CLAB_LIMIT, "%s has more numbers than the limit of %d", set->name,
                         HDF5_MAX_NUMBERS);
    set->rows = (size_t)extent[one_row];
    return CLAB_OK;
}

static clab_status check_dataset(const hdf5_input *self, dataset *set, size_t columns) {
    CLAB_TRY(check_storage(set, self->error));
    CLAB_TRY(find_type(set, self->error));
    CLAB_TRY(find_rows(set, columns, self->error));
    const size_t bytes = set->rows * columns * set->number_size;
    if (bytes / MAX_COMPRESSION > self->file_size || (bytes && !H5Dget_storage_size(set->id)))
        return CLAB_FAIL(self->error, CLAB_INVALID,
                         "%s claims %zu numbers that the file does not hold", set->name,
                         set->rows * columns);
    return CLAB_OK;
}

static dataset open_dataset(hdf5_input *self, const char *name, size_t columns) {
    dataset set = {.name = name, .id = H5I_INVALID_HID};
    bool missing = false;
    if (self->status == CLAB_OK)
        self->status = check_links(self, name, &missing, self->error);
    if (self->status == CLAB_OK) {
        set.id = H5Dopen2(self->file, name, H5P_DEFAULT);
        self->status = set.id < 0 ? damaged(name, self->error) : check_dataset(self, &set, columns);
    }
    return set;
}

size_t hdf5_count_rows(hdf5_input *self, const char *name, size_t columns) {
    const dataset set = open_dataset(self, name, columns);
    (void)H5Dclose(set.id);
    return self->status == CLAB_OK ? set.rows : 0;
}

void *hdf5_take(hdf5_input *self, size_t count) {
    double *array = NULL;
    if (self->status == CLAB_OK)
        self->status = CLAB_RESERVE(self->arrays, self->array_count + 1, self->error);
    if (self->status == CLAB_OK)
        self->status = CLAB_ALLOCATE(array, count, self->error);
    if (array)
        self->arrays[self->array_count++] = array;
    return array;
}

static clab_status load(const dataset *set, hdf5_shape shape, bool integral, void *values,
                        clab_error *error) {
    if (integral && !set->integral)
        return CLAB_FAIL(error, CLAB_INVALID, "%s must hold integers", set->name);
    if (shape.longer ? set->rows < shape.rows : set->rows != shape.rows)
        return CLAB_FAIL(error, CLAB_INVALID, "%s has length %zu, but needs %zu", set->name,
                         set->rows, shape.rows);
    const hid_t type = integral ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
    if (set->rows > 0 && H5Dread(set->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0)
        return damaged(set->name, error);
    for (size_t i = 0; !integral && i < shape.rows * shape.columns; i++)
        if (!isfinite(((const double *)values)[i]))
            return CLAB_FAIL(error, CLAB_INVALID, "entry %zu of %s is not finite", i, set->name);
    return CLAB_OK;
}

static const void *read_array(hdf5_input *self, const char *name, hdf5_shape shape, bool integral) {
    const dataset set = open_dataset(self, name, shape.columns);
    void *values = hdf5_take(self, set.rows * shape.columns);
    if (values)
        self->status = load(&set, shape, integral, values, self->error);
    (void)H5Dclose(set.id);
    return self->status == CLAB_OK ? values : NULL;
}

const double *hdf5_read_reals(hdf5_input *self, const char *name, hdf5_shape shape) {
    return read_array(self, name, shape, false);
}

const int64_t *hdf5_read_integers(hdf5_input *self, const char *name, hdf5_shape shape) {
    return read_array(self, name, shape, true);
}

int64_t hdf5_read_integer(hdf5_input *self, const char *name) {
    const int64_t *values = hdf5_read_integers(self, name, hdf5_vector(1));
    return values ? values[0] : 0;
}
