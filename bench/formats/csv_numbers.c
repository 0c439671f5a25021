#include "formats/csv_numbers.h"

#include "common/text.h"

#include <math.h>

void csv_append_numbers(FILE *stream, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char text[CLAB_NUMBER_SIZE];
        (void)fputc(',', stream);
        if (!isnan(values[i]))
            (void)fputs(clab_format_number(values[i], text), stream);
    }
}
