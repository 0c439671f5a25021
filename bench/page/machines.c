#include "page/machines.h"

#include "page/rows.h"

static json_t *machine_for(json_t *machines, const json_t *record) {
    json_t *found = json_object();
    row_set_count(found, "machine", json_array_size(machines) + 1);
    row_copy(found, json_object_get(record, "machine"), KEYS("cpu", "cores", "compiler", "flags"));
    row_copy(found, record, KEYS("isa"));
    json_object_set_new(found, "runs", json_array());
    json_object_set_new(found, "solves", json_array());
    json_array_append_new(machines, found);
    return found;
}

/* Engines and crashed runs name no instruction set. They join the first that their machine has. */
static void split_by_isa(json_t *machines, const json_t *records) {
    const json_t *usual = rows_first_with(records, "isa");
    json_t *by_isa = json_object();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        const json_t *model = usual && !row_has(record, "isa") ? usual : record;
        const char *isa = field_text(model, "isa");
        if (!json_object_get(by_isa, isa))
            json_object_set(by_isa, isa, machine_for(machines, model));
        const char *list = row_says(record, "kind", "solve") ? "solves" : "runs";
        json_array_append(json_object_get(json_object_get(by_isa, isa), list), record);
    }
    json_decref(by_isa);
}

json_t *machines_split(const results *set) {
    json_t *records = json_array();
    json_array_extend(records, set->runs);
    json_array_extend(records, set->solves);
    json_t *groups = results_group(records, KEYS("machine"));
    json_t *machines = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++)
        split_by_isa(machines, json_array_get(groups, i));
    json_decref(groups);
    json_decref(records);
    return machines;
}
