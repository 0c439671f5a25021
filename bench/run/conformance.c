#include "run/conformance.h"

#include "base/fields.h"
#include "cases/cases.h"

/* s. A limit that suits a short run must not make an honest solver fail the cases. */
static const double LEAST_SECONDS = 60;

/* A solver that gives up on a case has failed it. */
static bool fails(const physics_case *which, const run_request *request) {
    clab_world_options options = request->options;
    options.seed = 1;
    options.execution.threads = 1;
    case_result result;
    clab_error refusal;
    return case_check(which, &request->solver, &options, &result, &refusal) != CLAB_OK ||
           result.verdict == CASE_FAILED;
}

uint64_t conformance_scope(uint64_t demands) {
    return demands & CASE_DEMANDS;
}

clab_status conformance_check(const run_request *request, uint64_t demands, json_t **failed_cases,
                              clab_error *error) {
    long count = 0;
    while (case_at((size_t)count))
        count++;
    json_t *failed = json_array();
    for (long i = 0; i < count; i++) {
        if (run_report(request, i, count, NULL) != CLAB_OK) {
            json_decref(failed);
            return CLAB_FAIL(error, CLAB_IO, "interrupted");
        }
        const physics_case *which = case_at((size_t)i);
        if (!(which->demands & ~demands) && fails(which, request))
            json_array_append_new(failed, json_string(which->name));
    }
    *failed_cases = failed;
    return CLAB_OK;
}

typedef struct check_task {
    const run_request *request;
    uint64_t demands;
} check_task;

static clab_status check_in_child(const void *task, run_progress *progress, void *context,
                                  json_t **result, clab_error *error) {
    (void)progress, (void)context;
    const check_task *given = task;
    run_request request = *given->request;
    request.progress = NULL;
    return conformance_check(&request, given->demands, result, error);
}

clab_status conformance_check_isolated(const isolation *limits, const run_request *request,
                                       uint64_t demands, json_t **failed_cases, clab_error *error) {
    json_t *result = NULL;
    isolation patient = *limits;
    patient.most_seconds = fmax(patient.most_seconds, LEAST_SECONDS);
    CLAB_TRY(isolate(&patient, check_in_child, &(check_task){request, demands}, &result, error));
    *failed_cases = json_is_array(result) ? json_incref(result)
                                          : json_pack("[s]", field_text(result, "status"));
    json_decref(result);
    return CLAB_OK;
}

plain_text conformance_words(const json_t *failed_cases) {
    enum { MOST_NAMED = 3 };
    const size_t count = json_array_size(failed_cases);
    plain_text words = {""};
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        const char *name = json_string_value(json_array_get(failed_cases, i));
        words =
            plain_format("%s%s%s", words.text, i == 0 ? "fails check: " : ", ", name ? name : "");
    }
    return count > MOST_NAMED ? plain_format("%s and %zu more", words.text, count - MOST_NAMED)
                              : words;
}
