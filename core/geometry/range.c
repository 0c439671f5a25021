#include "geometry/range.h"

#include "common/text.h"

#include <math.h>

clab_status clab_refuse_value(const char *name, const char *requirement, double value,
                              clab_error *error) {
    char text[CLAB_NUMBER_SIZE];
    return CLAB_FAIL(error, CLAB_INVALID, "%s must be %s, not %s", name, requirement,
                     clab_format_number(value, text));
}

clab_status clab_check_limits(const char *name, double value, double low, double high,
                              clab_error *error) {
    if (value >= low && value <= high)
        return CLAB_OK;
    if (!isfinite(value))
        return clab_refuse_value(name, "finite", value, error);
    char text[CLAB_NUMBER_SIZE];
    char limit[CLAB_NUMBER_SIZE];
    return CLAB_FAIL(error, CLAB_LIMIT, "%s is %s, %s the limit of %s", name,
                     clab_format_number(value, text), value < low ? "below" : "above",
                     clab_format_number(value < low ? low : high, limit));
}

clab_status clab_check_vector(const char *name, clab_vec2 value, double limit, clab_error *error) {
    CLAB_TRY(clab_check_limits(name, value.x, -limit, limit, error));
    return clab_check_limits(name, value.y, -limit, limit, error);
}
