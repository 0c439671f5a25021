/* `run` and `compare`: a batch of one run, and of many. */
#include "base/fields.h"
#include "cli/arguments.h"
#include "cli/batch.h"

static clab_status check_files(const arguments *given, clab_error *error) {
    if (arguments_given(given, FLAG_TRACE_EVERY) && !arguments_given(given, FLAG_TRACE))
        return CLAB_FAIL(error, CLAB_INVALID, "--trace-every needs --trace FILE");
    if (arguments_given(given, FLAG_SERIES) && arguments_given(given, FLAG_OUT))
        return CLAB_FAIL(error, CLAB_INVALID, "--out writes the series too, so leave out --series");
    return CLAB_OK;
}

static clab_status refuse_divergence(const json_t *divergence, clab_error *error) {
    const double body = field_number(divergence, "body");
    return CLAB_FAIL(error, CLAB_DIVERGED,
                     "the run diverged in step %.0f: %s%s; its figures cover the steps before",
                     field_number(divergence, "step"),
                     isnan(body) ? "" : plain_format("body %.0f ", body).text,
                     field_text(divergence, "cause"));
}

clab_status run_execute(invocation *call, json_t **document, clab_error *error) {
    CLAB_TRY(check_files(call->arguments, error));
    json_t *records = json_array();
    const clab_status status = batch_execute(call, records, error);
    *document = json_incref(json_array_get(records, 0));
    json_decref(records);
    const json_t *divergence = json_object_get(*document, "divergence");
    if (status == CLAB_OK && json_is_object(divergence))
        return refuse_divergence(divergence, error);
    return status;
}

clab_status compare_execute(invocation *call, json_t **document, clab_error *error) {
    json_t *records = json_array();
    const clab_status status = batch_execute(call, records, error);
    if (json_array_size(records) > 0)
        *document = json_pack("{sO}", "runs", records);
    json_decref(records);
    return status;
}
