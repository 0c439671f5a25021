#include "tune/budget.h"

#include "base/plain_text.h"
#include "common/parameters.h"
#include "instrumentation.h"
#include "plugins/peers.h"

#include <string.h>
#include <strings.h>

static const clab_parameter TIME = {
    "a budget in ms", CLAB_PARAMETER_REAL, 0, 1e-4, 1e6, NULL, NULL};

static clab_status read_time(const char *typed, double *ms, clab_error *error) {
    size_t length = strlen(typed);
    if (length > 2 && strcasecmp(typed + length - 2, "ms") == 0)
        for (length -= 2; typed[length - 1] == ' ';)
            length--;
    const plain_text number = plain_format("%.*s", (int)length, typed);
    if (strcmp(number.text, "0") == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a budget cannot be 0; if a decimal comma follows, write a point");
    return clab_parameter_parse(&TIME, number.text, ms, error);
}

clab_status budget_read(const char *text, clab_registry *registry, step_budget *budget,
                        clab_error *error) {
    *budget = (step_budget){0};
    if (strchr("0123456789.+-", text[0]))
        return read_time(text, &budget->ms, error);
    CLAB_TRY(peers_find_solver(registry, text, &budget->reference, error));
    return clab_solver_require(&budget->reference, CLAB_STEPS_SCENES, error);
}
