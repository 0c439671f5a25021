/* What each solver is, and what the figures and the other words of a report mean. */
#include "common/memory.h"
#include "plugins/peers.h"
#include "report/cells.h"
#include "report/views.h"

static const struct term {
    const char *name, *meaning;
    bool of_solves;
} TERMS[] = {
    {"seed",
     "a number that disturbs the bodies by up to 1 mm/s, so that luck shows; seed 1 does not",
     false},
    {"stood",
     "the seeds in which nothing collapsed, escaped or diverged. Seeds that end in the same state "
     "count once",
     false},
    {"collapsed", "a scene that was built to stand has fallen", false},
    {"diverged", "some body went too far or too fast for the run to go on", false},
    {"budget",
     "the time allowed for a step. A solver's work, its iterations or substeps, is fitted to it",
     false},
    {"tie",
     "the intervals overlap, so other seeds might give another order. An interval has 95% "
     "confidence from six seeds on. It allows for a little less and more work, and for a tuning "
     "that halves an error",
     false},
    {"step, p50, p99",
     "the time of one step: its mean over a run, its median, and what 99% of the steps stay under",
     false},
    {"state_hash", "a fingerprint of the final state; runs with the same one are equal bit for bit",
     false},
    {"frozen problem",
     "the contacts of one step, kept so that each solver can iterate on the same equations", true},
    {"history", "the solver that stepped the scene up to that step", true},
    {"residual (m/s)", "the largest speed by which the impulses still break the contact law", true},
    {"fclib_error", "the relative error by which the FCLIB collection judges a solution", true}};

static const char *summary_of(clab_registry *registry, const run_record *record) {
    const plain_text name = plain_format("%.*s", (int)strcspn(record->solver, ":"), record->solver);
    clab_solver_config config;
    if (registry && peers_find_solver(registry, name.text, &config, NULL) == CLAB_OK)
        for (size_t i = 0; clab_registry_solver(registry, i); i++)
            if (same_text(clab_registry_solver(registry, i)->name, config.name))
                return clab_registry_solver(registry, i)->summary;
    return NULL;
}

static void show_solvers(view *out, const report_source *source) {
    text_table table = table_start(&out->memory);
    FOR_EACH(list, records, keys_group(source->set->records, KEY_LABEL)) {
        const run_record *first = records->items[0];
        const char *summary = summary_of(source->registry, first);
        const bool one_setting = list_group(*records, list_hash_text, RECORD_AT(solver)).count == 1;
        table_row(&table);
        cell_solver(&table, &first->keys);
        table_text(&table, "what it is",
                   summary ? summary : "a solver of a plug-in or a peer that is not loaded");
        table_detail(&table, one_setting ? setting_words(first->solver).text : "");
    }
    view_table(out, &table, 0);
}

static void add_term(text_table *table, const char *name, const char *meaning) {
    table_row(table);
    table_text(table, "term", name)->traits = COLUMN_NAME;
    table_text(table, "meaning", meaning);
}

void show_terms(view *out, const report_source *source) {
    const results *set = source->set;
    show_solvers(out, source);
    text_table figures = table_start(&out->memory), terms = figures;
    const bool any_joints = list_find(set->runs, record_has_joints);
    for (size_t i = 0; set->runs.count > 0 && figure_at(i); i++)
        if (any_joints || !(figure_at(i)->traits & FIGURE_OF_JOINTS))
            add_term(&figures, figure_words(figure_at(i)->key).text, figure_at(i)->meaning);
    for (size_t i = 0; i < CLAB_COUNT_OF(TERMS); i++)
        if ((TERMS[i].of_solves ? set->solves : set->runs).count > 0)
            add_term(&terms, TERMS[i].name, TERMS[i].meaning);
    view_table(out, &figures, 0);
    view_table(out, &terms, 0);
}
