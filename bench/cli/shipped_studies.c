#include "cli/shipped_studies.h"

#include "base/installation.h"
#include "common/text.h"
#include "formats/yaml_file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SUFFIX ".yaml"

typedef struct shelf {
    char folder[PATH_MAX];
    struct dirent **entries; /* their names lack the suffix */
    size_t count;
} shelf;

static int is_study(const struct dirent *entry) {
    return fnmatch("*" SUFFIX, entry->d_name, FNM_PERIOD) == 0;
}

/* A program that was copied without its studies has an empty shelf. */
static void shelf_open(shelf *self) {
    *self = (shelf){0};
    if (!installation_folder(INSTALLED_STUDIES, self->folder))
        return;
    const int count = scandir(self->folder, &self->entries, is_study, alphasort);
    self->count = count > 0 ? (size_t)count : 0;
    for (size_t i = 0; i < self->count; i++)
        *strrchr(self->entries[i]->d_name, '.') = '\0';
}

static void shelf_close(shelf *self) {
    for (size_t i = 0; i < self->count; i++)
        free(self->entries[i]);
    free(self->entries);
}

static const char *shelf_name(const void *list, size_t index) {
    const shelf *self = list;
    return index < self->count ? self->entries[index]->d_name : NULL;
}

static plain_text shelf_path(const shelf *self, size_t index) {
    return plain_format("%s/%s" SUFFIX, self->folder, shelf_name(self, index));
}

/* Empty if the file is damaged, which `suite` would explain. */
static plain_text read_title(const char *path) {
    yaml_file file;
    if (yaml_file_read(path, NULL, &file, NULL) != CLAB_OK)
        return plain_line("");
    const yaml_value *name = yaml_peek_field(file.root, "name").value;
    const plain_text title = plain_line(name ? name->text : "");
    yaml_file_close(&file);
    return title;
}

bool shipped_studies_describe(size_t index, shipped_study *study) {
    shelf studies;
    shelf_open(&studies);
    const bool exists = index < studies.count;
    if (exists) {
        study->name = plain_line(shelf_name(&studies, index));
        study->path = shelf_path(&studies, index);
        study->title = read_title(study->path.text);
    }
    shelf_close(&studies);
    return exists;
}

/* A folder does not count, so that `suite quick --out quick` can go on. */
static bool means_file(const char *operand) {
    struct stat found;
    return strpbrk(operand, "./") || (stat(operand, &found) == 0 && !S_ISDIR(found.st_mode));
}

clab_status shipped_studies_resolve(const char *operand, plain_text *path, clab_error *error) {
    *path = plain_format("%s", operand);
    if (means_file(operand))
        return CLAB_OK;
    shelf studies;
    size_t index = 0;
    shelf_open(&studies);
    const clab_status status =
        clab_find_name("shipped study", operand, shelf_name, &studies, &index, error);
    if (status == CLAB_OK)
        *path = shelf_path(&studies, index);
    else
        clab_error_prefix(error, "there is no file '%.80s'", operand);
    shelf_close(&studies);
    return status;
}
