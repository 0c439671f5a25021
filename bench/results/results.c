#include "results/results.h"

#include "base/fields.h"
#include "common/random.h"

void results_start(results *self) {
    *self = (results){.documents = json_array()};
    self->records = self->machines = (list){.memory = &self->memory};
}

void results_close(results *self) {
    json_decref(self->study);
    json_decref(self->documents);
    arena_release(&self->memory);
    *self = (results){0};
}

clab_status results_add(results *self, json_t *stored, const char *folder, clab_error *error) {
    json_t *copy = json_copy(stored);
    json_array_append_new(self->documents, copy);
    const char *label = field_text(stored, json_object_get(stored, "label") ? "label" : "solver");
    const char *scene = field_text(stored, "scene");
    json_object_update_missing_new(copy, json_pack("{ss ss ss ss% si sI}", "kind", "step", "label",
                                                   label, "family", label, "scene_family", scene,
                                                   strcspn(scene, ":"), "repeat", 1, "run",
                                                   (json_int_t)self->records.count + 1));
    run_record *read = ARENA_NEW(&self->memory, run_record);
    CLAB_TRY(record_read(copy, &self->memory, read, error));
    read->folder = folder;
    list_add(&self->records, read);
    return CLAB_OK;
}

static uint64_t hash_machine(const void *item, size_t unused) {
    (void)unused;
    const machine_facts *machine = &((const run_record *)item)->machine;
    uint64_t hash = list_hash_number(item, RECORD_AT(machine.cores));
    hash = clab_hash_text(clab_hash_text(hash, machine->cpu), machine->compiler);
    return clab_hash_text(hash, machine->flags);
}

static bool names_isa(const void *record) {
    return ((const run_record *)record)->isa[0];
}

/* Engines and crashed runs name no instruction set. They join the first that their machine has. */
static void number_machines(results *self) {
    FOR_EACH(list, host, list_group(self->records, hash_machine, 0)) {
        FOR_EACH(run_record, record, *host)
            record->keys.machine = (double)self->machines.count + 1;
        FOR_EACH(list, alike,
                 list_group(list_where(*host, names_isa), list_hash_text, RECORD_AT(isa))) {
            list_add(&self->machines, alike->items[0]);
            FOR_EACH(run_record, record, *alike)
                record->keys.machine = (double)self->machines.count;
        }
        if (!list_find(*host, names_isa))
            list_add(&self->machines, host->items[0]);
    }
}

/* Keeps the first record of each run on each machine. */
static void drop_repeats(results *self) {
    const list runs = list_group(self->records, list_hash_number, RECORD_AT(run));
    const double planned = field_number(self->study, "runs");
    const size_t found = self->records.count;
    self->records = (list){.memory = &self->memory};
    FOR_EACH(list, run, runs)
        list_extend(&self->records, list_firsts(keys_group(*run, KEY_MACHINE)));
    self->missing =
        planned > (double)runs.count ? (size_t)fmin(planned, RESULTS_MOST_RUNS) - runs.count : 0;
    self->repeats = found - self->records.count;
}

static bool has_state(const void *record) {
    return ((const run_record *)record)->state_hash[0];
}

/* Only a scene that stands can collapse. Records from before drift_peak rank by their last step. */
static const char *suited_figure(const run_record *record) {
    const bool stands = record->stands || same_text(record->status, "collapsed");
    if (stands && !json_object_get(record->stored, "drift_peak"))
        return "drift_max";
    const bool has_answer = !isnan(record->answer.error) || record->answer.quantity[0];
    return figure_suited(stands, has_answer, record_has_joints(record))->key;
}

/* The record of a run that failed does not tell what kind of scene it had. */
static void choose_figure(list scene, const char *chosen) {
    const run_record *telling = list_find(scene, has_state);
    const char *key = chosen[0] ? chosen : suited_figure(telling ? telling : scene.items[0]);
    FOR_EACH(run_record, record, scene) {
        record->keys.figure = key;
        record->error = fabs(record_figure(record, key));
        FOR_EACH(run_record, neighbour, record->neighbours)
            neighbour->error = fabs(record_figure(neighbour, key));
    }
}

/* Families are numbered in the study's order, and then in that of the records. */
static void give_colors(const results *self) {
    typedef struct family {
        double place;
        list *records;
    } family;
    json_t *places = json_object();
    const json_t *labels = json_object_get(self->study, "solvers");
    for (size_t i = json_array_size(labels); i-- > 0;)
        json_object_set_new(places, json_string_value(json_array_get(labels, i)),
                            json_real((double)i));
    list families = {.memory = self->records.memory};
    FOR_EACH(list, records, keys_group(self->records, KEY_FAMILY)) {
        family *added = LIST_NEW(&families, family);
        *added = (family){NAN, records};
        FOR_EACH(const run_record, record, *records)
            added->place = fmin(added->place, field_number(places, record->keys.label));
    }
    json_decref(places);
    list_sort(families, offsetof(family, place));
    for (size_t i = 0; i < families.count; i++)
        FOR_EACH(run_record, record, *((family *)families.items[i])->records)
            record->keys.color = i;
}

void results_complete(results *self) {
    list_sort(self->records, RECORD_AT(run));
    number_machines(self);
    drop_repeats(self);
    self->runs = list_without(self->records, record_is_solve);
    self->solves = list_where(self->records, record_is_solve);
    FOR_EACH(list, scene, keys_group(self->runs, KEY_SCENE))
        choose_figure(*scene, field_text(self->study, "rank_by"));
    give_colors(self);
}

list results_drop_damaged_series(results *self) {
    list messages = {.memory = &self->memory};
    FOR_EACH(run_record, record, self->runs) {
        clab_error damage;
        if (record_check_series(record, &damage) == CLAB_OK)
            continue;
        list_add(&messages, arena_format(&self->memory, "%s", plain_line(damage.message).text));
        record->series = "";
    }
    return messages;
}
