#include "replay/replay.h"

clab_status replay_capture(const run_request *request, long frames, json_t **replay,
                           clab_error *error) {
    (void)request, (void)frames, (void)error;
    *replay = json_object();
    return CLAB_OK;
}
