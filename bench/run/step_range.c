#include "run/step_range.h"

#include "base/plain_text.h"
#include "common/parameters.h"
#include "run/conditions.h"

#include <string.h>

clab_status step_range_parse(const char *name, const char *text, step_range *range,
                             clab_error *error) {
    enum { PARTS = 3 };
    const plain_text stride = plain_format("the stride of %s", name);
    clab_parameter rules = {name, CLAB_PARAMETER_INTEGER, 0, 1, MOST_STEPS, NULL, NULL};
    double numbers[PARTS] = {0, 0, 1};
    size_t count = 0;
    for (const char *part = text; part; count++) {
        const int length = (int)strcspn(part, ":");
        if (count == PARTS)
            return CLAB_FAIL(error, CLAB_INVALID, "%s is STEP or FIRST:LAST:STRIDE, not '%.80s'",
                             name, text);
        rules.name = count == PARTS - 1 ? stride.text : name;
        CLAB_TRY(clab_parameter_parse(&rules, plain_format("%.*s", length, part).text,
                                      &numbers[count], error));
        part = part[length] ? part + length + 1 : NULL;
    }
    *range = (step_range){(long)numbers[0], (long)numbers[count > 1], (long)numbers[2], count > 1};
    if (range->last < range->first)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "%s is FIRST:LAST:STRIDE, and '%.80s' ends before it starts", name, text);
    return CLAB_OK;
}
