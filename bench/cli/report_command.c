/* `report`: merges stored results, and writes their tables and their page. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/arguments.h"
#include "cli/reporting.h"
#include "common/memory.h"
#include "formats/whole_file.h"
#include "page/page.h"
#include "results/gathering.h"
#include "results/records_csv.h"

#include <string.h>

enum { DOCUMENT_FORMAT = 1 };

static json_t *count_statuses(const results *set) {
    json_t *counts = json_object();
    const size_t steps = json_array_size(set->runs);
    for (size_t i = 0; i < steps + json_array_size(set->solves); i++) {
        const char *status = field_text(i < steps ? json_array_get(set->runs, i)
                                                  : json_array_get(set->solves, i - steps),
                                        "status");
        const json_int_t before = json_integer_value(json_object_get(counts, status));
        json_object_set_new(counts, status, json_integer(before + 1));
    }
    return counts;
}

clab_status reporting_write(const results *set, report_folder *out, json_t **document,
                            clab_error *error) {
    CLAB_TRY(report_write(out, "runs.csv", records_csv_write, set->runs, error));
    if (json_array_size(set->solves) > 0)
        CLAB_TRY(report_write(out, "solves.csv", records_csv_write, set->solves, error));
    json_t *summary = NULL;
    CLAB_TRY(page_write(set, out, &summary, error));
    *document =
        json_pack("{si ss sO so sI sI ss so?}", "format", DOCUMENT_FORMAT, "version",
                  clab_version(), "study", set->study, "statuses", count_statuses(set), "missing",
                  (json_int_t)set->missing, "duplicates", (json_int_t)set->repeats, "page",
                  plain_line(report_path(out, "index.html").text).text, "summary", summary);
    return CLAB_OK;
}

static clab_status report(invocation *call, const char *const *folders, size_t count, results *set,
                          json_t **document, clab_error *error) {
    CLAB_TRY(results_open(set, folders, count, error));
    if (json_array_size(set->runs) + json_array_size(set->solves) == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "'%s' holds no finished run yet", folders[0]);
    const bool gather = call->out.path && json_object_get(set->study, "study");
    if (!call->out.path)
        call->out.path = folders[0];
    CLAB_TRY(report_folder_prepare(&call->out, error));
    interruption_catch();
    if (gather)
        CLAB_TRY(results_gather(set, folders, count, call->out.path, error));
    return reporting_write(set, &call->out, document, error);
}

/* A study that --out holds already is merged with the rest, and so never written over. */
clab_status report_execute(invocation *call, json_t **document, clab_error *error) {
    const arguments *given = call->arguments;
    const char **folders = NULL;
    size_t count = 0;
    CLAB_TRY(CLAB_ALLOCATE(folders, given->operand_count + 1, error));
    if (call->out.path && file_exists(report_path(&call->out, "study.json").text))
        folders[count++] = call->out.path;
    for (size_t i = 0; i < given->operand_count; i++)
        if (count == 0 || strcmp(given->operands[i], folders[0]) != 0)
            folders[count++] = given->operands[i];
    results set = {0};
    const clab_status status = report(call, folders, count, &set, document, error);
    results_close(&set);
    clab_free((void *)folders);
    return status;
}

static void print_counts(FILE *stream, const json_t *document) {
    const char *separator = "Runs: ";
    const char *status = NULL;
    json_t *count = NULL;
    json_object_foreach(json_object_get(document, "statuses"), status, count) {
        fprintf(stream, "%s%lld %s", separator, json_integer_value(count), plain_line(status).text);
        separator = ", ";
    }
    if (field_number(document, "missing") > 0)
        fprintf(stream, "%s%.0f not yet taken", separator, field_number(document, "missing"));
    if (field_number(document, "duplicates") > 0)
        fprintf(stream, "; %.0f left out, since an earlier folder has those runs",
                field_number(document, "duplicates"));
    fputs(".\n", stream);
}

void report_print(FILE *stream, const json_t *document) {
    page_print_summary(stream, json_object_get(document, "summary"));
    fputc('\n', stream);
    print_counts(stream, document);
    fprintf(stream, "The report is %s\n", field_text(document, "page"));
}
