#include "diff/diff.h"

#include "diff/accuracy.h"
#include "diff/diff_view.h"
#include "diff/notes.h"
#include "diff/speed.h"

static diff_outcome compare(const results sets[SIDES], matching matched, double threshold_percent) {
    const list empty = {.memory = matched.all.memory};
    evidence found = {empty, empty, 0};
    /* Threads part the pools, since the times of a team are far noisier than those of one thread.
     */
    FOR_EACH(list, cases,
             keys_group(matched.cases, KEY_KIND | KEY_LABEL | KEY_BUDGET | KEY_THREADS)) {
        speed_examine(*cases, &found);
        FOR_EACH(const diff_case, each, *cases)
            accuracy_examine(each, &found);
        found.solver++;
    }
    const double resolution = evidence_judge(&found, threshold_percent / 100);
    return (diff_outcome){matched, found.changes, notes_create(sets, matched.cases),
                          threshold_percent, 100 * resolution};
}

static clab_status read_and_compare(results sets[SIDES], const char *const folders[SIDES],
                                    double threshold_percent, view *out, json_t **document,
                                    clab_error *error) {
    for (int side = 0; side < SIDES; side++)
        CLAB_TRY(results_read(&sets[side], &folders[side], 1, error));
    const matching matched = matching_create(sets, &out->memory);
    if (matched.cases.count == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' and '%s' have no run in common: runs match by scene, solver's "
                         "label, budget, seed and conditions such as steps and dt",
                         folders[OLD], folders[NEW]);
    const diff_outcome outcome = compare(sets, matched, threshold_percent);
    diff_show(out, &outcome);
    *document = diff_describe(&outcome);
    return CLAB_OK;
}

clab_status diff_folders(const char *old_folder, const char *new_folder, double threshold_percent,
                         view *out, json_t **document, clab_error *error) {
    results sets[SIDES];
    for (int side = 0; side < SIDES; side++)
        results_start(&sets[side]);
    const clab_status status = read_and_compare(sets, (const char *const[]){old_folder, new_folder},
                                                threshold_percent, out, document, error);
    for (int side = 0; side < SIDES; side++)
        results_close(&sets[side]);
    return status;
}
