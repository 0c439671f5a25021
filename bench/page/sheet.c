#include "page/sheet.h"

#include "formats/html_text.h"
#include "page/entries.h"
#include "page/machines.h"
#include "page/ranking.h"
#include "page/rows.h"
#include "page/wording.h"

static void note_families(json_t *family_of, const json_t *records) {
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        json_object_set_new(family_of, field_text(record, "label"),
                            json_string(field_text(record, "family")));
    }
}

static void number_family(json_t *families, const json_t *family) {
    if (json_is_string(family) && !json_object_get(families, json_string_value(family)))
        row_set_count(families, json_string_value(family), json_object_size(families));
}

/* In the study's order, and then in that of the records. */
static json_t *number_families(const results *set) {
    json_t *family_of = json_object();
    note_families(family_of, set->runs);
    note_families(family_of, set->solves);
    json_t *families = json_object();
    const json_t *labels = json_object_get(set->study, "solvers");
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        number_family(families, json_object_get(family_of, label ? label : ""));
    }
    for (void *at = json_object_iter(family_of); at; at = json_object_iter_next(family_of, at))
        number_family(families, json_object_iter_value(at));
    json_decref(family_of);
    return families;
}

static json_t *summarise(const sheet *self) {
    json_t *machines = json_array();
    for (size_t i = 0; i < json_array_size(self->machines); i++) {
        json_t *machine = json_object();
        row_copy(machine, json_array_get(self->machines, i),
                 KEYS("machine", "cpu", "cores", "compiler", "flags", "isa"));
        json_array_append_new(machines, machine);
    }
    json_t *summary = json_pack("{s:o}", "machines", machines);
    json_t *rankings = ranking_of_entries(self->entries);
    json_object_set_new(summary, "overall", ranking_overall(rankings));
    json_object_set_new(summary, "rankings", rankings);
    return summary;
}

void sheet_open(sheet *self, const results *set, const char *plots_path) {
    *self = (sheet){.set = set, .plots = {.path = plots_path}};
    self->machines = machines_split(set);
    self->entries = entries_collect(set, self->machines);
    self->summary = summarise(self);
    self->families = number_families(set);
    self->stems = json_object();
}

void sheet_close(sheet *self) {
    json_decref(self->machines);
    json_decref(self->entries);
    json_decref(self->summary);
    json_decref(self->families);
    json_decref(self->stems);
}

size_t sheet_family(const sheet *self, const json_t *row) {
    return (size_t)json_integer_value(json_object_get(self->families, field_text(row, "family")));
}

void sheet_element(const sheet *self, const char *tag, const char *text) {
    fprintf(self->stream, "<%s>", tag);
    html_write_text(self->stream, text);
    fprintf(self->stream, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void sheet_left_out(const sheet *self, size_t count, const char *things) {
    if (count > 0)
        sheet_element(self, "p class=\"note\"",
                      plain_format("Left out to keep the page small: %zu %s.", count, things).text);
}

plain_text sheet_machine(const sheet *self, const json_t *row) {
    return json_array_size(self->machines) > 1 ? wording_conditions(row, KEYS("machine"), NULL)
                                               : plain_line("");
}
