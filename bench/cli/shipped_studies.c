#include "cli/shipped_studies.h"

#include "base/installation.h"
#include "common/text.h"
#include "formats/yaml_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int is_study(const struct dirent *entry) {
    return fnmatch("*.yaml", entry->d_name, FNM_PERIOD) == 0;
}

plain_text shipped_study_title(const shipped_study *self) {
    yaml_file file;
    if (yaml_file_read(self->path, NULL, &file, NULL) != CLAB_OK)
        return plain_line("");
    const yaml_value *name = yaml_peek_field(file.root, "name").value;
    const plain_text title = plain_line(name ? name->text : "");
    yaml_file_close(&file);
    return title;
}

list shipped_studies(arena *memory) {
    list studies = {.memory = memory};
    char folder[PATH_MAX];
    struct dirent **entries = NULL;
    const int count = installation_folder(INSTALLED_STUDIES, folder)
                          ? scandir(folder, &entries, is_study, alphasort)
                          : 0;
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        *LIST_NEW(&studies, shipped_study) =
            (shipped_study){arena_format(memory, "%.*s", (int)(strrchr(file, '.') - file), file),
                            arena_format(memory, "%s/%s", folder, file)};
        free(entries[i]);
    }
    free((void *)entries);
    return studies;
}

static const char *name_at(const void *studies, size_t index) {
    const shipped_study *study = list_at(*(const list *)studies, index);
    return study ? study->name : NULL;
}

/* A folder does not count, so that `suite quick --out quick` can go on. */
static bool means_file(const char *operand) {
    struct stat found;
    return strpbrk(operand, "./") || (stat(operand, &found) == 0 && !S_ISDIR(found.st_mode));
}

clab_status shipped_studies_resolve(const char *operand, arena *memory, const char **path,
                                    clab_error *error) {
    *path = operand;
    if (means_file(operand))
        return CLAB_OK;
    const list studies = shipped_studies(memory);
    size_t index = 0;
    const clab_status status =
        clab_find_name("shipped study", operand, name_at, &studies, &index, error);
    if (status == CLAB_OK)
        *path = ((const shipped_study *)studies.items[index])->path;
    else
        clab_error_prefix(error, "there is no file '%.80s'", operand);
    return status;
}
