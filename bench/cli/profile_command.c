/* `profile`: where the time of a step goes, for one solver or for several side by side. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "profile/profile.h"

static clab_status measure(invocation *call, list runs, clab_error *error) {
    const char *timeline = arguments_text(call->arguments, FLAG_TIMELINE, 0);
    if (timeline && runs.count > 1)
        return CLAB_FAIL(error, CLAB_INVALID, "--timeline takes one solver, not %zu", runs.count);
    CLAB_TRY(settings_prepare_out(call, error));
    profile_request *requests = arena_take(runs.memory, runs.count * sizeof *requests);
    for (size_t i = 0; i < runs.count; i++)
        requests[i] =
            (profile_request){((const named_run *)runs.items[i])->request,
                              (long)arguments_number(call->arguments, FLAG_SKIP), timeline};
    progress_start_alone(&call->progress, call->scene.name);
    const clab_status status = profile_measure(requests, runs.count, call->rows, error);
    CLAB_TRY(interruption_check(error));
    return status;
}

clab_status profile_execute(invocation *call, clab_error *error) {
    list runs = {.memory = &call->view.memory}, profiles = runs;
    CLAB_TRY(settings_open_runs(call, &runs, error));
    CLAB_TRY(measure(call, runs, error));
    FOR_EACH(const named_run, run, runs)
        json_object_set_new(list_add(&profiles, json_array_get(call->rows, profiles.count)),
                            "label", json_string(plain_line(run->label).text));
    call->document = runs.count > 1
                         ? settings_new_document(json_pack("{sO}", "profiles", call->rows))
                         : json_incref(json_array_get(call->rows, 0));
    reporting_open_page(call);
    report_show_profiles(&call->view, profiles);
    if (!call->out.path)
        return CLAB_OK;
    FOR_EACH(const json_t, each, profiles) {
        const plain_text stem =
            plain_format("profile-%s-%s", report_scene_stem(call->scene.name).text,
                         plain_file_stem(field_text(each, "label")).text);
        const plain_text name =
            plain_format("%s.json", report_unique_stem(call->stems, stem.text).text);
        CLAB_TRY(report_write(&call->out, name.text, report_json, each, error));
    }
    return reporting_write_page(call, error);
}
