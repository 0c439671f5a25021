/* Each shows one section of a report, or nothing if the records do not support it. */
#ifndef CLAB_REPORT_VIEWS_H
#define CLAB_REPORT_VIEWS_H

#include "ranking/ranking.h"
#include "report/report.h"

typedef void report_view(view *out, const report_source *source);

report_view show_scaling, show_narrowphases, show_fronts, show_overall, show_rankings, show_sweeps,
    show_replay, show_over_time, show_convergence, show_entries, show_run, show_runs, show_terms,
    show_origin;

/* The plot of error against time, of entries on one scene, under a name of the caller's. */
void show_front(view *out, list entries, const char *name, const char *note);

/* The command that takes a run or a solve again; empty if no command can. */
plain_text repeat_command(const results *set, const run_record *record);

/* What follows the table of one run or of many: known answers, warnings and failed checks. */
void show_remarks(view *out, list records);

extern const char TUNE_NOTE[];

#endif
