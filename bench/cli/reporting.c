#include "cli/reporting.h"

#include "base/fields.h"
#include "cli/settings.h"
#include "ranking/ranking.h"
#include "results/records_csv.h"

enum { MOST_DAMAGE_NAMED = 10, TITLE_WIDTH = 70 };

void reporting_open_page(invocation *call) {
    progress_clear(&call->progress);
    call->view.plots = call->out.path ? &call->out : NULL;
}

clab_status reporting_write_page(invocation *call, clab_error *error) {
    if (!call->view.plots)
        return CLAB_OK;
    const command *chosen = call->arguments->command;
    plain_text title = plain_format("contactlab %s", chosen->name);
    for (size_t i = 0; i < call->arguments->operand_count; i++)
        title = plain_format("%s %s", title.text, call->arguments->operands[i]);
    call->page = plain_format("%s.html", chosen->name);
    return view_write_page(&call->view, report_path(&call->out, call->page.text).text,
                           plain_shorten(title.text, TITLE_WIDTH).text, "", error);
}

clab_status reporting_show(invocation *call, report_kind kind, clab_status status,
                           clab_error *error) {
    results_complete(&call->results);
    if (status == CLAB_OK)
        reporting_open_page(call);
    const report_source source = report_prepare(kind, &call->results, call->registry);
    report_show(&call->view, &source);
    return status == CLAB_OK ? reporting_write_page(call, error) : status;
}

static json_t *name_damaged_series(view *out, results *set) {
    json_t *messages = json_array();
    FOR_EACH(const char, message, results_drop_damaged_series(set)) {
        json_array_append_new(messages, json_string(message));
        if (json_array_size(messages) > MOST_DAMAGE_NAMED)
            continue;
        const plain_text warning =
            plain_format("%s. No plot shows it until its command is run again", message);
        fprintf(stderr, "contactlab: warning: %s\n", warning.text);
        view_say(out, VIEW_WARNING, "A series is left out: %s.", warning.text);
    }
    if (json_array_size(messages) > MOST_DAMAGE_NAMED)
        fprintf(stderr, "contactlab: warning: so it is with %zu series in all\n",
                json_array_size(messages));
    return messages;
}

static const char *status_of(const list *alike) {
    return ((const run_record *)alike->items[0])->status;
}

static json_t *count_statuses(list records) {
    json_t *counts = json_object();
    FOR_EACH(list, alike, list_group(records, list_hash_text, RECORD_AT(status)))
        json_object_set_new(counts, status_of(alike), json_integer((json_int_t)alike->count));
    return counts;
}

/* A solve that is `ok` came to its end, which does not mean that it converged. */
static void tell_counts(view *out, const char *title, list records) {
    const size_t converged = list_where(records, record_converged).count;
    plain_text counts = converged > 0 ? plain_format("%zu converged", converged) : plain_line("");
    FOR_EACH(
        list, alike,
        list_group(list_without(records, record_converged), list_hash_text, RECORD_AT(status))) {
        const bool stalled = record_is_solve(alike->items[0]) && same_text(status_of(alike), "ok");
        counts =
            wording_join(counts.text, plain_format("%zu %s", alike->count,
                                                   stalled ? "did not converge" : status_of(alike))
                                          .text);
    }
    if (records.count > 0)
        view_say(out, VIEW_LINE, "%s: %s.", title, counts.text);
}

static void tell_totals(view *out, const results *set, const char *page) {
    view_gap(out);
    tell_counts(out, "Runs", set->runs);
    tell_counts(out, "Solves of frozen problems", set->solves);
    if (set->missing > 0)
        view_say(out, VIEW_LINE, "The study is incomplete: %zu not yet taken.", set->missing);
    if (set->repeats > 0)
        view_say(out, VIEW_LINE, "%zu left out, since an earlier folder has those runs.",
                 set->repeats);
    view_say(out, VIEW_LINE, "The report is %s", page);
}

clab_status reporting_write(invocation *call, clab_error *error) {
    results *set = &call->results;
    CLAB_TRY(report_write(&call->out, "runs.csv", records_csv_write, &set->runs, error));
    if (set->solves.count > 0)
        CLAB_TRY(report_write(&call->out, "solves.csv", records_csv_write, &set->solves, error));
    const plain_text plots_path = report_path(&call->out, "plots");
    const plain_text page = plain_line(report_path(&call->out, "index.html").text);
    report_folder plots = {.path = plots_path.text};
    call->view.plots = &plots;
    call->view.page_only = true;
    json_t *damaged = name_damaged_series(&call->view, set);
    const report_source source = report_prepare(REPORT_STUDY, set, call->registry);
    const char *name = field_text(set->study, "name");
    report_show(&call->view, &source);
    const clab_status status =
        view_write_page(&call->view, report_path(&call->out, "index.html").text,
                        name[0] ? name : "Results", field_text(set->study, "about"), error);
    call->view.plots = NULL;
    call->out.gnuplot_missing |= plots.gnuplot_missing;
    tell_totals(&call->view, set, page.text);
    if (status == CLAB_OK)
        call->document = settings_new_document(
            json_pack("{sO so sI sI sI sO ss so}", "study", set->study, "statuses",
                      count_statuses(set->records), "converged",
                      (json_int_t)list_where(set->solves, record_converged).count, "missing",
                      (json_int_t)set->missing, "duplicates", (json_int_t)set->repeats,
                      "damaged_series", damaged, "page", page.text, "summary",
                      ranking_describe(set, source.rankings, source.overall)));
    json_decref(damaged);
    return status;
}
