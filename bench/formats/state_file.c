#include "formats/state_file.h"

#include "common/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

clab_status state_write(FILE *stream, const clab_world *world, clab_error *error) {
    const size_t size = clab_world_save_size(world);
    unsigned char *bytes = NULL;
    CLAB_TRY(CLAB_ALLOCATE(bytes, size, error));
    const clab_status status = clab_world_save(world, bytes, size, error);
    if (status == CLAB_OK)
        (void)fwrite(bytes, 1, size, stream);
    clab_free(bytes);
    return status;
}

/* The file is mapped, so that a huge wrong one is refused without being read. */
static clab_status restore_from(int descriptor, clab_world *world, clab_error *error) {
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return CLAB_FAIL(error, CLAB_IO, "%s", strerror(errno));
    if (!S_ISREG(file.st_mode))
        return CLAB_FAIL(error, CLAB_INVALID, "it is not a regular file");
    const size_t size = (size_t)file.st_size;
    if (size == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "the file is empty");
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return CLAB_FAIL(error, CLAB_IO, "%s", strerror(errno));
    const clab_status status = clab_world_restore(world, bytes, size, error);
    (void)munmap(bytes, size);
    return status;
}

clab_status state_restore(const char *path, clab_world *world, clab_error *error) {
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const clab_status status = restore_from(descriptor, world, error);
    if (descriptor >= 0)
        (void)close(descriptor);
    if (status != CLAB_OK)
        clab_error_prefix(error, "cannot restore the state in '%s'", path);
    return status;
}
