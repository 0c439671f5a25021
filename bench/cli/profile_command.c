/* `profile`: where the time of a step goes. */
#include "base/interruption.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "profile/profile.h"

clab_status profile_execute(invocation *call, clab_error *error) {
    profile_request request = {.skip = (long)arguments_number(call->arguments, FLAG_SKIP),
                               .timeline = arguments_text(call->arguments, FLAG_TIMELINE, 0)};
    CLAB_TRY(settings_open_run(call, &request.run, error));
    CLAB_TRY(settings_prepare_out(call, error));
    progress_start_alone(&call->progress, call->scene.name);
    const clab_status status = profile_measure(&request, &call->document, error);
    CLAB_TRY(interruption_check(error));
    CLAB_TRY(status);
    reporting_open_page(call);
    report_show_profile(&call->view, call->document);
    if (!call->out.path)
        return CLAB_OK;
    const plain_text name =
        plain_format("profile-%s-%s.json", report_scene_stem(call->scene.name).text,
                     plain_file_stem(arguments_text(call->arguments, FLAG_SOLVER, 0)).text);
    CLAB_TRY(report_write(&call->out, name.text, report_json, call->document, error));
    return reporting_write_page(call, error);
}
