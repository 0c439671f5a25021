#include "formats/hdf5_file.h"

#include "common/memory.h"
#include "formats/output_file.h"

#include <string.h>

enum { GROWTH = 1 << 20 /* bytes */ };

hdf5_output hdf5_create(void) {
    (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t in_memory = H5Pcreate(H5P_FILE_ACCESS);
    hdf5_output self = {H5I_INVALID_HID, H5Pcreate(H5P_LINK_CREATE), H5Pcreate(H5P_DATASET_CREATE),
                        false};
    /* The library first tries to load the file of that name, and none is below /dev/null. */
    if (H5Pset_fapl_core(in_memory, GROWTH, false) >= 0)
        self.file = H5Fcreate("/dev/null/image", H5F_ACC_TRUNC, H5P_DEFAULT, in_memory);
    (void)H5Pclose(in_memory);
    /* Without times, the same content gives the same bytes. */
    self.failed = self.file < 0 || H5Pset_create_intermediate_group(self.link_properties, 1) < 0 ||
                  H5Pset_obj_track_times(self.dataset_properties, false) < 0;
    return self;
}

void hdf5_discard(const hdf5_output *self) {
    (void)H5Pclose(self->link_properties);
    (void)H5Pclose(self->dataset_properties);
    (void)H5Fclose(self->file);
}

clab_status hdf5_save(const hdf5_output *self, const char *path, clab_error *error) {
    const bool built = !self->failed && H5Fflush(self->file, H5F_SCOPE_LOCAL) >= 0;
    const ssize_t size = built ? H5Fget_file_image(self->file, NULL, 0) : 0;
    char *image = NULL;
    CLAB_TRY(CLAB_ALLOCATE(image, size > 0 ? (size_t)size : 0, error));
    output_file file;
    clab_status status =
        size > 0 && H5Fget_file_image(self->file, image, (size_t)size) == size
            ? output_open(&file, path, error)
            : CLAB_FAIL(error, CLAB_IO, "cannot write '%s': HDF5 could not build it", path);
    if (status == CLAB_OK) {
        (void)fwrite(image, 1, (size_t)size, file.stream);
        status = output_commit(&file, error);
    }
    clab_free(image);
    return status;
}

static hid_t space_of(hdf5_shape shape) {
    const hsize_t extent[2] = {shape.rows, shape.columns};
    return H5Screate_simple(shape.columns == 1 ? 1 : 2, extent, NULL);
}

/* Closes the space. */
static void write_dataset(hdf5_output *self, const char *name, hid_t space, hid_t stored_type,
                          hid_t given_type, const void *values) {
    const hid_t set = H5Dcreate2(self->file, name, stored_type, space, self->link_properties,
                                 self->dataset_properties, H5P_DEFAULT);
    self->failed |= H5Dwrite(set, given_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0;
    self->failed |= H5Dclose(set) < 0;
    (void)H5Sclose(space);
}

void hdf5_write_reals(hdf5_output *self, const char *name, hdf5_shape shape, const double *values) {
    write_dataset(self, name, space_of(shape), H5T_IEEE_F64LE, H5T_NATIVE_DOUBLE, values);
}

void hdf5_write_integers(hdf5_output *self, const char *name, hdf5_shape shape,
                         const int64_t *values) {
    write_dataset(self, name, space_of(shape), H5T_STD_I32LE, H5T_NATIVE_INT64, values);
}

void hdf5_write_integer(hdf5_output *self, const char *name, int64_t value) {
    hdf5_write_integers(self, name, hdf5_vector(1), &value);
}

void hdf5_write_text(hdf5_output *self, const char *name, const char *text) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    self->failed |= H5Tset_size(type, strlen(text) + 1) < 0;
    write_dataset(self, name, H5Screate(H5S_SCALAR), type, type, text);
    (void)H5Tclose(type);
}
