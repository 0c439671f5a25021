#include "diff/diff.h"

#include "base/fields.h"
#include "diff/accuracy.h"
#include "diff/notes.h"
#include "diff/speed.h"

#define PERCENT 100.0

enum { DIFF_FORMAT = 1 };

static clab_status examine_solver(const json_t *cases, evidence *found, clab_error *error) {
    CLAB_TRY(speed_examine(cases, found, error));
    for (size_t i = 0; i < json_array_size(cases); i++)
        CLAB_TRY(accuracy_examine(json_array_get(cases, i), found, error));
    return CLAB_OK;
}

/* Threads part the pools, since the times of a team are far noisier than those of one thread. */
static clab_status examine(const json_t *cases, evidence *found, clab_error *error) {
    json_t *solvers =
        results_group(cases, (const char *const[]){"kind", "label", "budget", "threads", NULL});
    clab_status status = solvers ? CLAB_OK : CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory");
    for (; found->solver < json_array_size(solvers) && status == CLAB_OK; found->solver++)
        status = examine_solver(json_array_get(solvers, found->solver), found, error);
    json_decref(solvers);
    return status;
}

/* The conditions that tell cases apart. One that is null does not apply to that case. */
static json_t *varied_conditions(const matching *matched) {
    const json_t *lists[] = {matched->cases, matched->unmatched[OLD], matched->unmatched[NEW]};
    json_t *varied = json_array();
    for (const char *const *key = case_keys + FIRST_CONDITION; *key; key++) {
        json_t *applying = json_array();
        for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
            for (size_t i = 0; i < json_array_size(lists[list]); i++) {
                json_t *subject = json_array_get(lists[list], i);
                if (!json_is_null(json_object_get(subject, *key)))
                    json_array_append(applying, subject);
            }
        }
        if (field_varies(applying, *key))
            json_array_append_new(varied, json_string(*key));
        json_decref(applying);
    }
    return varied;
}

static clab_status compare(const results sets[SIDES], const matching *matched,
                           double threshold_percent, json_t **document, clab_error *error) {
    evidence found = {.changes = json_array()};
    clab_status status = examine(matched->cases, &found, error);
    if (status == CLAB_OK) {
        const double resolution = evidence_judge(&found, threshold_percent / PERCENT);
        const bool passed =
            json_array_size(found.changes) + json_array_size(matched->unmatched[OLD]) == 0;
        *document =
            json_pack("{si ss sb sf so sI so sO sO sO so}",                                  //
                      "format", DIFF_FORMAT, "version", clab_version(), "passed", passed,    //
                      "threshold_percent", threshold_percent,                                //
                      "resolution_percent", field_from_number(PERCENT * resolution),         //
                      "cases", (json_int_t)json_array_size(matched->cases),                  //
                      "varied", varied_conditions(matched), "changes", found.changes,        //
                      "vanished", matched->unmatched[OLD], "added", matched->unmatched[NEW], //
                      "notes", notes_create(sets, matched->cases));
        if (!*document)
            status = CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory");
    }
    json_decref(found.changes);
    evidence_release(&found);
    return status;
}

clab_status diff_folders(const char *old_folder, const char *new_folder, double threshold_percent,
                         json_t **document, clab_error *error) {
    results sets[SIDES] = {0};
    matching matched = {0};
    clab_status status = results_open(&sets[OLD], &old_folder, 1, error);
    if (status == CLAB_OK)
        status = results_open(&sets[NEW], &new_folder, 1, error);
    if (status == CLAB_OK) {
        matched = matching_create(sets);
        status = json_array_size(matched.cases) > 0
                     ? compare(sets, &matched, threshold_percent, document, error)
                     : CLAB_FAIL(error, CLAB_INVALID,
                                 "'%s' and '%s' have no run in common: runs match by scene, "
                                 "solver's label, budget, seed and conditions such as steps and dt",
                                 old_folder, new_folder);
    }
    matching_release(&matched);
    for (int side = 0; side < SIDES; side++)
        results_close(&sets[side]);
    return status;
}
