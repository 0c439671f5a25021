#include "cli/arguments.h"

clab_status diff_execute(invocation *call, json_t **document, clab_error *error) {
    (void)call, (void)document;
    return CLAB_FAIL(error, CLAB_UNSUPPORTED, "not written yet");
}

void diff_print(FILE *stream, const json_t *document) {
    (void)stream, (void)document;
}
