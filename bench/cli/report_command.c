/* `report`: merges stored results, and writes their tables and their page. */
#include "base/interruption.h"
#include "cli/arguments.h"
#include "cli/reporting.h"
#include "common/memory.h"
#include "formats/whole_file.h"
#include "results/gathering.h"

static clab_status report(invocation *call, const char *const *folders, size_t count, results *set,
                          json_t **document, clab_error *error) {
    const bool has_out = call->out.path;
    if (!has_out)
        call->out.path = folders[0];
    /* No other command may change the records between their reading and their page. */
    if (folders[0] == call->out.path && file_exists(report_path(&call->out, "study.json").text))
        CLAB_TRY(report_folder_prepare(&call->out, error));
    CLAB_TRY(results_read(set, folders, count, error));
    if (set->records.count == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "'%s' holds no finished run yet", folders[0]);
    CLAB_TRY(report_folder_prepare(&call->out, error));
    interruption_catch();
    if (has_out && json_object_get(set->study, "study"))
        CLAB_TRY(results_gather(set, folders, count, call->out.path, error));
    return reporting_write(call, set, document, error);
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
    results set;
    results_start(&set);
    const clab_status status = report(call, folders, count, &set, document, error);
    results_close(&set);
    clab_free((void *)folders);
    return status;
}
