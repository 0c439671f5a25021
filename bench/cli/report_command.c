/* `report`: merges stored results, and writes their tables and their page. */
#include "base/interruption.h"
#include "cli/arguments.h"
#include "cli/reporting.h"
#include "formats/whole_file.h"
#include "results/gathering.h"

/* A study that --out holds already is merged with the rest, and so never written over. */
static list folders_to_merge(invocation *call) {
    const arguments *given = call->arguments;
    list folders = {.memory = &call->view.memory};
    if (call->out.path && file_exists(report_path(&call->out, "study.json").text))
        list_add(&folders, call->out.path);
    for (size_t i = 0; i < given->operand_count; i++)
        if (folders.count == 0 || !same_text(given->operands[i], folders.items[0]))
            list_add(&folders, given->operands[i]);
    return folders;
}

clab_status report_execute(invocation *call, clab_error *error) {
    const list merged = folders_to_merge(call);
    const char *const *folders = (const char *const *)list_items(merged);
    results *set = &call->results;
    const bool has_out = call->out.path;
    if (!has_out)
        call->out.path = folders[0];
    /* No other command may change the records between their reading and their page. */
    if (folders[0] == call->out.path && file_exists(report_path(&call->out, "study.json").text))
        CLAB_TRY(report_folder_prepare(&call->out, error));
    CLAB_TRY(results_read(set, folders, merged.count, error));
    if (set->records.count == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "'%s' holds no finished run yet", folders[0]);
    CLAB_TRY(report_folder_prepare(&call->out, error));
    interruption_catch();
    if (has_out && json_object_get(set->study, "study"))
        CLAB_TRY(results_gather(set, folders, merged.count, call->out.path, error));
    return reporting_write(call, error);
}
