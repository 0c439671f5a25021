#include "study/store.h"

#include "base/fields.h"
#include "base/interruption.h"
#include "common/memory.h"
#include "formats/output_file.h"
#include "formats/report_folder.h"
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

clab_status peer_module_of(const clab_solver_config *solver, peer_module *module,
                           clab_error *error) {
    module->hash[0] = '\0';
    return solver->solver && peer_find_module(solver->name, module->path)
               ? file_hash(module->path, module->hash, error)
               : CLAB_OK;
}

static clab_status add_peer(json_t *code, const clab_solver_config *solver, clab_error *error) {
    peer_module module;
    CLAB_TRY(peer_module_of(solver, &module, error));
    bool wanted = module.hash[0];
    for (size_t i = 0; wanted && i < json_array_size(code); i++) {
        const json_t *listed = json_array_get(code, i);
        wanted = json_object_get(listed, "path") ||
                 !same_text(field_text(listed, "file"), without_folder(module.path));
    }
    if (wanted)
        json_array_append_new(
            code, json_pack("{ss ss}", "file", without_folder(module.path), "hash", module.hash));
    return CLAB_OK;
}

static clab_status list_solvers(json_t *description, const study *source, const json_t *plugins,
                                clab_error *error) {
    list solvers = {.memory = source->memory};
    list_extend(&solvers, source->solvers);
    list_extend(&solvers, source->convergence.solvers);
    FOR_EACH(const study_solver, solver,
             list_firsts(list_group(solvers, list_hash_text, offsetof(study_solver, label))))
        json_array_append_new(json_object_get(description, "solvers"), json_string(solver->label));
    FOR_EACH(const study_skipped, each, source->skipped)
        json_array_append_new(json_object_get(description, "skipped"),
                              json_pack("{ss ss}", "solver", each->solver, "reason", each->reason));
    json_t *code = json_object_get(description, "plugins");
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const json_t *plugin = json_array_get(plugins, i);
        json_array_append_new(code, json_pack("{ss ss ss}", "path", field_text(plugin, "file"),
                                              "file", without_folder(field_text(plugin, "file")),
                                              "hash", field_text(plugin, "hash")));
    }
    FOR_EACH(const study_solver, solver, solvers)
        CLAB_TRY(add_peer(code, &solver->config, error));
    FOR_EACH(const study_budget, budget, source->budgets)
        CLAB_TRY(add_peer(code, &budget->time.reference, error));
    return CLAB_OK;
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
        "{si ss ss ss? ss ss s[] sn sI ss? s[] s[]}", "format", RESULTS_FORMAT, "version",
        clab_version(), "name", source->name, "about", source->about, "study", whole->hash, "build",
        record_build().text, "plugins", "command", "runs", (json_int_t)whole->runs.count, "rank_by",
        source->rank_by ? source->rank_by->key : NULL, "solvers", "skipped");
    json_object_set_new(self->description, "tune",
                        source->tunes ? json_pack("{sI sI}", "trials", (json_int_t)source->trials,
                                                  "seed", (json_int_t)source->search_seed)
                                      : json_null());
    CLAB_TRY(list_solvers(self->description, source, plugins, error));
    return path ? check_description(self, error) : CLAB_OK;
}

/* A file within the study's folder keeps its place, so that the copy of the study runs as it is. */
static clab_status copy_inputs(const store *self, list scenes, clab_error *error) {
    FOR_EACH(const study_scene, scene, scenes) {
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
    CLAB_TRY(copy_inputs(self, source->scenes, error));
    return copy_inputs(self, source->convergence.problems, error);
}

clab_status store_open(store *self, const study *source, const char *command, clab_error *error) {
    json_object_set_new(self->description, "command", json_string(plain_line(command).text));
    interruption_catch();
    CLAB_TRY(folder_enter(self->path, error));
    CLAB_TRY(folder_lock(FOLDER_REPORT_LOCK, error));
    const clab_status status = fill(self, source, error);
    folder_unlock(FOLDER_REPORT_LOCK);
    return status;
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
