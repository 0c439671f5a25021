#include "report/views.h"

#include "common/memory.h"

enum {
    OF_RUNS = REPORT_RUN | REPORT_COMPARISON | REPORT_STUDY,
    OF_RANKINGS = REPORT_COMPARISON | REPORT_STUDY,
    OF_ALL = OF_RUNS | REPORT_CONVERGENCE
};

/* A study that varies sizes, threads or narrowphases asks about time, so those come first. */
static const struct section {
    view_section text;
    report_view *show;
    unsigned pages, terminals; /* the kinds of report that have it */
} SECTIONS[] = {
    {{"outcome", "Outcome", "What the run measured. The terms are explained further down."},
     show_run,
     REPORT_RUN,
     REPORT_RUN},
    {{"scaling", "Scaling",
      "The time of a whole step, collision included. Against size, a slope of one on logarithmic "
      "axes is linear cost; against threads, the line should fall."},
     show_scaling,
     REPORT_STUDY,
     REPORT_STUDY},
    {{"narrowphases", "Narrowphases",
      "A narrowphase finds the points at which two shapes touch. Neighbouring rows differ only in "
      "it; the ratio is its time over that of the first one."},
     show_narrowphases,
     OF_RANKINGS,
     REPORT_STUDY},
    {{"fronts", "Error against time",
      "Down and to the left is better. A line joins one solver's settings or budgets; those that "
      "failed in half of their seeds have no point. A bar that runs off the top reaches seeds that "
      "failed."},
     show_fronts,
     REPORT_STUDY,
     0},
    {{"overall", "Overall",
      "Each solver's places in the rankings below; a lower mean is better. Those without a place "
      "share the last ones. Clearly first counts the wins without a tie."},
     show_overall,
     OF_RANKINGS,
     REPORT_STUDY},
    {{"ranking", "Ranking",
      "A lower error is better. It is the median over the seeds, with its interval under it. "
      "Solvers whose intervals overlap tie. A solver gets no place if it fails in half of its "
      "seeds, loses a body in any, fails a case of check, or takes well over the budget."},
     show_rankings,
     OF_RANKINGS,
     REPORT_STUDY},
    {{"sweeps", "Sweeps",
      "How the error grows as one setting changes. A line has no point where the solver failed in "
      "half of its seeds."},
     show_sweeps,
     REPORT_STUDY,
     0},
    {{"replay", "Replay",
      "The same scene under each solver, with the contact impulses. Drag the slider through time."},
     show_replay,
     REPORT_STUDY,
     0},
    {{"over-time", "Drift and jitter",
      "Drift is the largest distance of a body from its start, and jitter the root mean square of "
      "the bodies' speeds. In a scene at rest, drift should level off and jitter should die away. "
      "A collapsed heap lies still too, so read the legend."},
     show_over_time,
     OF_RUNS,
     0},
    {{"convergence", "Convergence",
      "Every solver starts on the same frozen problem: the contacts of one step. The residual says "
      "how far its impulses still are from the contact law, so a line that falls sooner is better. "
      "Iterations differ in cost, so judge by time."},
     show_convergence,
     REPORT_CONVERGENCE | REPORT_STUDY,
     REPORT_CONVERGENCE | REPORT_STUDY},
    {{"figures", "All figures",
      "Medians: of times over the runs that finished, and of accuracy over the seeds that stood. "
      "Select a heading of any table to sort by it."},
     show_entries,
     REPORT_STUDY,
     0},
    {{"runs", "Single runs",
      "Each command takes its run again. With the same build it ends in the same state, and prints "
      "the same state_hash. Its paths start from the folder in which this report was made."},
     show_runs,
     OF_RUNS,
     REPORT_COMPARISON},
    {{"terms", "Solvers and terms", "What the names on this page stand for."},
     show_terms,
     OF_ALL,
     0},
    {{"run", "What was run", "Where every figure here comes from."}, show_origin, OF_ALL, 0},
};

report_source report_prepare(report_kind kind, const results *set, clab_registry *registry) {
    const list entries = entries_collect(set);
    const list rankings = ranking_of_entries(entries);
    return (report_source){kind, set, registry, entries, rankings, ranking_overall(rankings)};
}

void report_show(view *out, const report_source *source) {
    out->is_summary = source->kind == REPORT_STUDY;
    for (const struct section *at = SECTIONS; at < SECTIONS + CLAB_COUNT_OF(SECTIONS); at++) {
        out->page_only = !(at->terminals & source->kind);
        view_begin(out, &at->text);
        if ((at->pages & source->kind) && (out->plots || !out->page_only))
            at->show(out, source);
    }
    view_begin(out, NULL);
    out->page_only = false;
}
