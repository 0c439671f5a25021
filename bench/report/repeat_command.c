/* The command that takes a run again. */
#include "base/fields.h"
#include "formats/whole_file.h"
#include "plugins/peers.h"
#include "report/views.h"
#include "run/conditions.h"

#include <dirent.h>

static plain_text with_flag(plain_text command, const char *flag, const char *value) {
    return value[0] ? plain_format("%s %s %s", command.text, flag, plain_shell_word(value).text)
                    : command;
}

/* A file from outside the study's folder is kept under its hash and its name. */
static plain_text find_outsider(const char *inputs, const char *file) {
    const char *name = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    plain_text found = {""};
    size_t count = 0;
    DIR *listing = opendir(inputs);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strlen(entry->d_name) == FILE_HASH_SIZE + strlen(name) &&
            same_text(entry->d_name + FILE_HASH_SIZE, name) && count++ == 0)
            found = plain_format("%s/%s", inputs, entry->d_name);
    if (listing)
        (void)closedir(listing);
    return count == 1 ? found : plain_line("");
}

/* A study keeps a copy of each file. `spec` is the file's name, perhaps followed by parameters. */
static plain_text operand_of(const results *set, const run_record *record, const char *spec) {
    const plain_text inputs = plain_format("%s/inputs", record->folder);
    const char *parameters = strrchr(spec, ':');
    for (int cut = 0; json_object_get(set->study, "study") && cut <= (parameters != NULL); cut++) {
        const plain_text file =
            plain_format("%.*s", (int)(cut ? (size_t)(parameters - spec) : strlen(spec)), spec);
        const bool outside =
            file.text[0] == '/' || strstr(plain_format("/%s", file.text).text, "/../");
        const plain_text copy = outside ? find_outsider(inputs.text, file.text)
                                        : plain_format("%s/%s", inputs.text, file.text);
        if (file_exists(copy.text))
            return plain_format("%s%s%s", copy.text[0] == '-' ? "./" : "", copy.text,
                                cut ? parameters : "");
    }
    return plain_format("%s%s", spec[0] == '-' ? "./" : "", spec);
}

static bool is_peer(const char *file) {
    for (size_t i = 0; peer_name(i); i++)
        if (same_text(file, plain_format("%s.so", peer_name(i)).text))
            return true;
    return false;
}

static plain_text with_plugins(plain_text command, const json_t *plugins) {
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const json_t *plugin = json_array_get(plugins, i);
        const char *path = field_text(plugin, "path"), *file = field_text(plugin, "file");
        command = with_flag(command, "--plugin", path[0] ? path : is_peer(file) ? "" : file);
    }
    return command;
}

/* The name of a frozen step is "SCENE at STEP". */
static plain_text start_solve(const results *set, const run_record *record) {
    const char *name = record->keys.problem;
    const char *step = record->history_solver[0] ? strrchr(name, ' ') : NULL;
    const int length = step && step - name > 3 ? (int)(step - name) - 3 : (int)strlen(name);
    const plain_text operand = operand_of(set, record, plain_format("%.*s", length, name).text);
    plain_text command =
        plain_format("contactlab converge %s", plain_shell_word(operand.text).text);
    command = with_flag(with_flag(command, "--at", step ? step + 1 : ""), "--history",
                        record->history_solver);
    if (same_text(record->measure, "fclib_error"))
        command = with_flag(command, "--measure", record->measure);
    if (record->seconds > 0)
        command = with_flag(command, "--seconds", wording_exact(record->seconds).text);
    return json_is_true(json_object_get(record->stored, "push_out"))
               ? plain_format("%s --push-out", command.text)
               : command;
}

plain_text repeat_command(const results *set, const run_record *record) {
    const run_keys *keys = &record->keys;
    const bool is_solve = record_is_solve(record);
    if (record->from_step > 0 || !record->solver[0] ||
        strncmp(record->failure, "in the fit", strlen("in the fit")) == 0)
        return plain_line("");
    plain_text command =
        is_solve ? start_solve(set, record)
                 : plain_format("contactlab run %s",
                                plain_shell_word(operand_of(set, record, keys->scene).text).text);
    command = with_flag(command, "--solver", record->solver);
    key_set told = KEYS_OF_CONDITIONS | KEY_TOLERANCE | KEY_MAX_ITERATIONS | KEY_SEED;
    if (!is_solve && keys_of_engine(keys))
        told &= ~(key_set)KEY_PRECISION;
    if (keys->max_iterations > MOST_ITERATIONS)
        told &= ~(key_set)KEY_MAX_ITERATIONS;
    FOR_EACH_KEY(key, told)
        command = with_flag(command,
                            key == KEY_MAX_ITERATIONS ? "--max-iterations"
                                                      : plain_format("--%s", key_name(key)).text,
                            key_value(keys, key).text);
    return with_plugins(command, json_object_get(record->stored, "plugins"));
}
