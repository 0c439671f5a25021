#include "base/plain_text.h"
#include "formats/problem_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool problem_folder_named_by(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* A link to a folder is not followed, since it may lead in a circle. */
static clab_status add_entries(const char *folder, list *folders, list *files, clab_error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        return CLAB_FAIL(error, CLAB_IO, "cannot read '%s': %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *path =
            arena_format(files->memory, "%s%s%s", folder,
                         folder[strlen(folder) - 1] == '/' ? "" : "/", entries[i]->d_name);
        struct stat found;
        if (lstat(path, &found) == 0 && S_ISDIR(found.st_mode))
            list_add(folders, path);
        else if (problem_file_named_by(path))
            list_add(files, path);
        free(entries[i]);
    }
    free((void *)entries);
    return CLAB_OK;
}

clab_status problem_folder_list(const char *path, list *files, clab_error *error) {
    const size_t before = files->count;
    list folders = {.memory = files->memory};
    list_add(&folders, path);
    for (size_t i = 0; i < folders.count; i++)
        CLAB_TRY(add_entries(folders.items[i], &folders, files, error));
    if (files->count == before)
        return CLAB_FAIL(error, CLAB_INVALID, "the folder '%s' has no problem files (.hdf5, .h5)",
                         path);
    return CLAB_OK;
}
