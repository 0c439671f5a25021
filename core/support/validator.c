#include "support/validator.h"

#include <string.h>

clab_status clab_validator_clear(clab_validator *validator, size_t count, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(validator->marks, clab_max_size(count, 1), error));
    memset(validator->marks, 0, count * sizeof *validator->marks);
    return CLAB_OK;
}

void clab_validator_destroy(clab_validator *validator) {
    clab_sorter_destroy(&validator->keys);
    clab_sorter_destroy(&validator->shapes);
    clab_free(validator->marks);
}
