#include "study/store.h"

#include "base/fields.h"
#include "base/interruption.h"
#include "common/memory.h"
#include "formats/folder_lock.h"
#include "formats/output_file.h"
#include "plugins/peers.h"
#include "results/results.h"
#include "run/record.h"

#include <string.h>

static const char *const FOLDERS[] = {"runs", "series", "replays", "fits", "checks", "inputs"};

plain_text store_path(const store *self, const char *name) {
    return plain_format("%s/%s", self->path, name);
}

plain_text store_name(const char *folder, size_t number, const char *extension) {
    return plain_format("%s/%06zu.%s", folder, number, extension);
}

static const char *without_folder(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static clab_status add_peer(json_t *modules, const clab_solver_config *solver, clab_error *error) {
    char path[PATH_MAX];
    char hash[FILE_HASH_SIZE];
    if (!solver->solver || !peer_find_module(solver->name, path) ||
        json_object_get(modules, without_folder(path)))
        return CLAB_OK;
    CLAB_TRY(file_hash(path, hash, error));
    json_object_set_new(modules, without_folder(path), json_string(hash));
    return CLAB_OK;
}

static clab_status add_solvers(json_t *description, json_t *peers, const study_solvers *solvers,
                               json_t *listed, clab_error *error) {
    for (const study_solver *at = solvers->items; at && at < solvers->items + solvers->count;
         at++) {
        if (!json_object_get(listed, at->label))
            json_array_append_new(json_object_get(description, "solvers"), json_string(at->label));
        json_object_set(listed, at->label, json_true());
        CLAB_TRY(add_peer(peers, &at->config, error));
    }
    return CLAB_OK;
}

/* A peer's module is as much part of the build as a plug-in is. */
static clab_status list_code(json_t *description, const study *source, const json_t *plugins,
                             clab_error *error) {
    json_t *code = json_object_get(description, "plugins");
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const json_t *plugin = json_array_get(plugins, i);
        json_array_append_new(code, json_pack("{ss ss ss}", "path", field_text(plugin, "file"),
                                              "file", without_folder(field_text(plugin, "file")),
                                              "hash", field_text(plugin, "hash")));
    }
    json_t *peers = json_object();
    json_t *listed = json_object();
    clab_status status = add_solvers(description, peers, &source->solvers, listed, error);
    if (status == CLAB_OK)
        status = add_solvers(description, peers, &source->convergence.solvers, listed, error);
    for (size_t i = 0; status == CLAB_OK && i < source->budgets.count; i++)
        status = add_peer(peers, &source->budgets.items[i].time.reference, error);
    const char *file = NULL;
    json_t *hash = NULL;
    json_object_foreach(peers, file, hash)
        json_array_append_new(code, json_pack("{ss sO}", "file", file, "hash", hash));
    json_decref(peers);
    json_decref(listed);
    return status;
}

static clab_status check_origin(const store *self, const json_t *found, const char *where,
                                clab_error *error) {
    if (results_check_origin(self->description, "this one", found, where, error) == CLAB_OK)
        return CLAB_OK;
    const clab_error cause = *error;
    return CLAB_FAIL(error, CLAB_INVALID, "%s. Choose another --out, or remove it", cause.message);
}

static clab_status check_description(const store *self, clab_error *error) {
    const plain_text path = store_path(self, "study.json");
    if (!file_exists(path.text)) {
        if (file_exists(store_path(self, "runs.csv").text) ||
            file_exists(store_path(self, "runs.json").text) ||
            file_exists(store_path(self, "index.html").text))
            return CLAB_FAIL(
                error, CLAB_INVALID,
                "'%s' holds results or a page, but no study.json. Choose another --out",
                self->path);
        return CLAB_OK;
    }
    json_t *found = NULL;
    CLAB_TRY(file_read_json(path.text, RESULTS_FORMAT, &found, error));
    const clab_status status = check_origin(self, found, self->path, error);
    json_decref(found);
    return status;
}

clab_status store_check(store *self, const char *path, const plan *whole, const json_t *plugins,
                        clab_error *error) {
    const study *source = whole->study;
    self->path = path;
    self->description = json_pack(
        "{si ss ss ss? ss ss s[] sn sI ss? s[] sO}", "format", RESULTS_FORMAT, "version",
        clab_version(), "name", source->name, "about", source->about, "study", whole->hash, "build",
        record_build().text, "plugins", "command", "runs", (json_int_t)whole->runs.count, "rank_by",
        source->rank_by ? source->rank_by->key : NULL, "solvers", "skipped", source->skipped);
    json_object_set_new(self->description, "tune",
                        source->tunes ? json_pack("{sI sI}", "trials", (json_int_t)source->trials,
                                                  "seed", (json_int_t)source->search_seed)
                                      : json_null());
    CLAB_TRY(list_code(self->description, source, plugins, error));
    return path ? check_description(self, error) : CLAB_OK;
}

static size_t lock_number(store_lock kind, size_t number) {
    return kind == LOCK_FOLDER ? FOLDER_REPORT_LOCK
                               : FOLDER_FIRST_FREE_LOCK + number * LOCK_FOLDER + kind;
}

clab_status store_take(const store *self, store_lock kind, size_t number, clab_error *error) {
    (void)self;
    return folder_lock(lock_number(kind, number), error);
}

void store_give_back(const store *self, store_lock kind, size_t number) {
    (void)self;
    folder_unlock(lock_number(kind, number));
}

/* A file within the study's folder keeps its place, so that the copy of the study runs as it is. */
static clab_status copy_inputs(const store *self, const study_scenes *scenes, clab_error *error) {
    for (size_t i = 0; i < scenes->count; i++) {
        const study_scene *scene = &scenes->items[i];
        const bool outside =
            scene->family[0] == '/' || strstr(plain_format("/%s", scene->family).text, "/../");
        const plain_text copy = outside
                                    ? plain_format("%s/inputs/%s-%s", self->path, scene->file_hash,
                                                   without_folder(scene->family))
                                    : plain_format("%s/inputs/%s", self->path, scene->family);
        if (scene->path && !file_exists(copy.text))
            CLAB_TRY(file_copy(scene->path, copy.text, error));
    }
    return CLAB_OK;
}

static clab_status fill(store *self, const study *source, clab_error *error) {
    CLAB_TRY(check_description(self, error));
    CLAB_TRY(file_write_json(store_path(self, "study.json").text, self->description, error));
    for (size_t i = 0; i < CLAB_COUNT_OF(FOLDERS); i++)
        CLAB_TRY(output_make_folder(store_path(self, FOLDERS[i]).text, error));
    const plain_text copy = plain_format("%s/inputs/%s", self->path, without_folder(source->path));
    CLAB_TRY(file_copy(source->path, copy.text, error));
    CLAB_TRY(copy_inputs(self, &source->scenes, error));
    return copy_inputs(self, &source->convergence.problems, error);
}

clab_status store_open(store *self, const study *source, const char *command, clab_error *error) {
    json_object_set_new(self->description, "command", json_string(plain_line(command).text));
    interruption_catch();
    CLAB_TRY(folder_enter(self->path, error));
    CLAB_TRY(store_take(self, LOCK_FOLDER, 0, error));
    const clab_status status = fill(self, source, error);
    store_give_back(self, LOCK_FOLDER, 0);
    return status;
}

void store_close(store *self) {
    json_decref(self->description);
    *self = (store){0};
}

clab_status store_read(const store *self, const char *name, json_t **document, clab_error *error) {
    const plain_text path = store_path(self, name);
    *document = NULL;
    if (!self->path || !file_exists(path.text))
        return CLAB_OK;
    clab_status status = file_read_json(path.text, RESULTS_FORMAT, document, error);
    if (status != CLAB_OK)
        return status == CLAB_INVALID ? CLAB_OK : status;
    status = check_origin(self, *document, path.text, error);
    if (status != CLAB_OK) {
        json_decref(*document);
        *document = NULL;
    }
    return status;
}

clab_status store_write(const store *self, const char *name, json_t *document, clab_error *error) {
    static const char *const SHARED_KEYS[] = {"format", "version", "study", "build", "plugins"};
    for (size_t i = 0; i < CLAB_COUNT_OF(SHARED_KEYS); i++)
        json_object_set(document, SHARED_KEYS[i],
                        json_object_get(self->description, SHARED_KEYS[i]));
    return file_write_json(store_path(self, name).text, document, error);
}
