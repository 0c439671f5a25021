/* What was run, where, and what is missing. */
#include "page/html_table.h"
#include "page/rows.h"
#include "page/sections.h"
#include "page/wording.h"

enum { MOST_ROWS = 50 };

static const html_column MACHINE_COLUMNS[] = {{"machine", "machine", CELL_IF_VARIED},
                                              {"cpu", "processor", CELL_VALUE},
                                              {"cores", "logical cores", CELL_VALUE},
                                              {"isa", "instruction set", CELL_VALUE},
                                              {"compiler", "compiler", CELL_VALUE},
                                              {"flags", "flags", CELL_VALUE},
                                              {0}};

static const html_column SKIPPED_COLUMNS[] = {
    {"solver", "solver", CELL_VALUE}, {"reason", "reason", CELL_VALUE}, {0}};

static const html_column FAILURE_COLUMNS[] = {{"scene", "scene", CELL_VALUE},
                                              {"problem", "problem", CELL_VALUE},
                                              {"label", "solver", CELL_SOLVER},
                                              {"status", "status", CELL_VALUE},
                                              {"runs", "runs", CELL_VALUE},
                                              {"failure", "cause", CELL_VALUE},
                                              {0}};

static void write_fact(const sheet *page, const char *name, const char *text, bool literal) {
    if (!text[0])
        return;
    sheet_element(page, "dt", name);
    sheet_element(page, literal ? "dd class=\"literal\"" : "dd", text);
}

/* Adds "N things" to a list, for the different values of a key. */
static plain_text add_count(plain_text list, const json_t *records, const char *key,
                            const char *thing) {
    json_t *groups = results_group(records, KEYS(key));
    const size_t count = json_array_size(groups);
    json_decref(groups);
    if (count == 0)
        return list;
    return wording_join(list.text,
                        plain_format("%zu %s%s", count, thing, count == 1 ? "" : "s").text);
}

static plain_text describe_plugins(const json_t *plugins) {
    plain_text list = {""};
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const json_t *plugin = json_array_get(plugins, i);
        list = wording_join(
            list.text,
            plain_format("%s (%s)", field_text(plugin, "file"), field_text(plugin, "hash")).text);
    }
    return list;
}

static void write_facts(const sheet *page, const json_t *records) {
    const json_t *study = page->set->study;
    plain_text counts = add_count(plain_line(""), page->set->runs, "scene", "scene");
    counts = add_count(counts, page->set->solves, "problem", "frozen problem");
    counts = add_count(counts, records, "label", "solver");
    counts = add_count(counts, records, "seed", "seed");
    counts = add_count(counts, records, "repeat", "repeat");
    fputs("<dl>\n", page->stream);
    write_fact(
        page, "Runs",
        plain_format("%zu%s%s", json_array_size(records), counts.text[0] ? ": " : "", counts.text)
            .text,
        false);
    write_fact(page, "Command", field_text(study, "command"), true);
    write_fact(page, "Version", field_text(study, "version"), true);
    write_fact(page, "Build", field_text(study, "build"), true);
    write_fact(page, "Study", field_text(study, "study"), true);
    write_fact(page, "Plug-ins", describe_plugins(json_object_get(study, "plugins")).text, true);
    fputs("</dl>\n", page->stream);
}

static bool has_failed(const json_t *record) {
    return !results_finished(record);
}

static void write_failures(const sheet *page, const json_t *records) {
    const char *const *keys = KEYS("scene", "problem", "label", "family", "status", "failure");
    json_t *failed = rows_where(records, has_failed);
    json_t *groups = results_group(failed, keys);
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *row = json_object();
        row_copy(row, json_array_get(json_array_get(groups, i), 0), keys);
        row_set_count(row, "runs", json_array_size(json_array_get(groups, i)));
        json_array_append_new(rows, row);
    }
    if (json_array_size(rows) > 0)
        sheet_element(page, "h3",
                      plain_format("Runs that did not finish: %zu", json_array_size(failed)).text);
    html_table_write(page, FAILURE_COLUMNS, rows, MOST_ROWS);
    json_decref(rows);
    json_decref(groups);
    json_decref(failed);
}

void section_overview(sheet *page) {
    json_t *records = json_array();
    json_array_extend(records, page->set->runs);
    json_array_extend(records, page->set->solves);
    write_facts(page, records);
    html_table_write(page, MACHINE_COLUMNS, page->machines, MOST_ROWS);
    const json_t *skipped = json_object_get(page->set->study, "skipped");
    if (json_array_size(skipped) > 0)
        sheet_element(page, "h3", "Skipped solvers");
    html_table_write(page, SKIPPED_COLUMNS, skipped, MOST_ROWS);
    write_failures(page, records);
    json_decref(records);
}
