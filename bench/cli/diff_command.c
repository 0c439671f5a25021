#include "cli/arguments.h"
#include "diff/diff.h"

clab_status diff_execute(invocation *call, clab_error *error) {
    const arguments *given = call->arguments;
    CLAB_TRY(diff_folders(given->operands[0], given->operands[1],
                          arguments_number(given, FLAG_THRESHOLD), &call->view, &call->document,
                          error));
    call->found_fault = !json_is_true(json_object_get(call->document, "passed"));
    return CLAB_OK;
}
