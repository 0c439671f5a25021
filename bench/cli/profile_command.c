/* `profile`: where the time of a step goes. */
#include "base/interruption.h"
#include "cli/progress.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "profile/profile.h"

static clab_status read_request(const invocation *call, profile_request *request,
                                clab_error *error) {
    const arguments *given = call->arguments;
    *request = (profile_request){.run = {.steps = (long)arguments_number(given, FLAG_STEPS),
                                         .dt = arguments_number(given, FLAG_DT)},
                                 .skip = (long)arguments_number(given, FLAG_SKIP),
                                 .timeline = arguments_text(given, FLAG_TIMELINE, 0)};
    CLAB_TRY(settings_solver(call, FLAG_SOLVER, 0, &request->run.solver, error));
    return settings_world(call, 0, &request->run.options, error);
}

static clab_status measure(profile_request request, json_t **document, clab_error *error) {
    progress shown;
    progress_start(&shown, 1);
    progress_next_task(&shown, request.run.scenario->name, 1);
    request.run.progress = progress_update;
    request.run.progress_context = &shown;
    const clab_status status = profile_measure(&request, document, error);
    progress_clear(&shown);
    CLAB_TRY(interruption_check(error));
    return status;
}

static clab_status measure_and_store(invocation *call, const profile_request *request,
                                     json_t **document, clab_error *error) {
    CLAB_TRY(settings_prepare_out(call, error));
    CLAB_TRY(measure(*request, document, error));
    reporting_open_page(call);
    report_show_profile(&call->view, *document);
    if (!call->out.path)
        return CLAB_OK;
    const plain_text name =
        plain_format("profile-%s-%s.json", report_scene_stem(request->run.scenario->name).text,
                     plain_file_stem(arguments_text(call->arguments, FLAG_SOLVER, 0)).text);
    CLAB_TRY(report_write(&call->out, name.text, report_json, *document, error));
    return reporting_write_page(call, error);
}

clab_status profile_execute(invocation *call, json_t **document, clab_error *error) {
    profile_request request;
    scenario scene = {0};
    CLAB_TRY(read_request(call, &request, error));
    CLAB_TRY(scenario_open(call->arguments->operands[0], request.run.options.seed, &scene, error));
    request.run.scenario = &scene;
    const clab_status status = measure_and_store(call, &request, document, error);
    scenario_close(&scene);
    return status;
}
