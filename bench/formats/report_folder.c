#include "formats/report_folder.h"

#include "formats/output_file.h"

#include <ctype.h>
#include <string.h>

clab_status report_folder_prepare(const report_folder *folder, clab_error *error) {
    if (folder_is_entered())
        return output_make_folder(folder->path, error);
    CLAB_TRY(folder_enter(folder->path, error));
    if (!folder_try_lock(FOLDER_REPORT_LOCK))
        return CLAB_FAIL(error, CLAB_IO,
                         "the folder '%s' is in use by another contactlab command. Wait for it to "
                         "end, or choose another --out",
                         folder->path);
    return CLAB_OK;
}

plain_text report_path(const report_folder *folder, const char *name) {
    return plain_format("%s/%s", folder->path, name);
}

clab_status report_write(const report_folder *folder, const char *name, report_writer *write,
                         const void *content, clab_error *error) {
    output_file file;
    CLAB_TRY(output_open(&file, report_path(folder, name).text, error));
    write(file.stream, content);
    return output_commit(&file, error);
}

/* A failed write stays in the stream's error flag, which its owner checks. */
void report_json(FILE *stream, const void *document) {
    (void)json_dumpf(document, stream, JSON_INDENT(2));
    fputc('\n', stream);
}

plain_text report_scene_stem(const char *scene) {
    const char *slash = strrchr(scene, '/');
    /* In "incline:friction=1/2" the slash belongs to a number. */
    const bool in_folder = slash && !memchr(scene, '=', (size_t)(slash - scene));
    plain_text name = plain_line(in_folder ? slash + 1 : scene);
    char *extension = strrchr(name.text, '.');
    if (extension && isalpha((unsigned char)extension[1])) {
        const char *rest = extension + strcspn(extension, " ");
        memmove(extension, rest, strlen(rest) + 1);
    }
    return plain_file_stem(name.text);
}

static plain_text lower_case(plain_text name) {
    for (char *letter = name.text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

plain_text report_unique_stem(json_t *taken, const char *stem) {
    plain_text unique = plain_format("%s", stem);
    /* A stem holds no '_', so a numbered one is never another text's own. */
    for (int number = 2; json_object_get(taken, lower_case(unique).text); number++)
        unique = plain_format("%s_%d", stem, number);
    json_object_set_new(taken, lower_case(unique).text, json_true());
    return unique;
}
