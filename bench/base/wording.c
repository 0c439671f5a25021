#include "base/wording.h"

#include "common/text.h"

#include <math.h>
#include <stdlib.h>

/* Numbers between these powers of ten are easier to read without an exponent. */
enum { LEAST_PLAIN_EXPONENT = -4, GREATEST_PLAIN_EXPONENT = 6 };

plain_text wording_scientific(double value, int digits) {
    if (value == 0 || !isfinite(value))
        return plain_format("%s", value == 0 ? "0" : isnan(value) ? "-" : "∞");
    const plain_text full = plain_format("%.*e", digits - 1, value);
    const char *mark = strchr(full.text, 'e');
    return plain_format("%.*se%ld", (int)(mark - full.text), full.text, strtol(mark + 1, NULL, 10));
}

plain_text wording_digits(double value, int digits) {
    const plain_text scientific = wording_scientific(value, digits);
    const char *mark = strchr(scientific.text, 'e');
    if (!mark)
        return scientific;
    const int exponent = (int)strtol(mark + 1, NULL, 10);
    if (exponent < LEAST_PLAIN_EXPONENT || exponent > GREATEST_PLAIN_EXPONENT)
        return scientific;
    return plain_format("%.*f", exponent < digits ? digits - 1 - exponent : 0, value);
}

plain_text wording_number(double value) {
    return wording_digits(value, USUAL_DIGITS);
}

plain_text wording_exact(double value) {
    char decimal[CLAB_NUMBER_SIZE];
    clab_format_number(value, decimal);
    const double parts = value > 0 ? round(1 / value) : 0;
    const plain_text fraction = plain_format("1/%.0f", parts);
    const bool shorter = strlen(fraction.text) + strlen("0.") < strlen(decimal);
    return shorter && parts > 0 && 1 / parts == value ? fraction : plain_format("%s", decimal);
}

plain_text wording_count(size_t count, const char *thing) {
    return plain_format("%zu %s%s", count, thing, count == 1 ? "" : "s");
}

plain_text wording_join(const char *first, const char *second) {
    return plain_format("%s%s%s", first, first[0] && second[0] ? ", " : "", second);
}

plain_text wording_list(list texts, size_t most) {
    plain_text words = {""};
    for (size_t i = 0; i < texts.count && i < most; i++) {
        const char *joint = i + 1 == texts.count ? " and " : ", ";
        words = plain_format("%s%s%s", words.text, i == 0 ? "" : joint, (char *)texts.items[i]);
    }
    return texts.count > most ? plain_format("%s and %zu more", words.text, texts.count - most)
                              : words;
}
