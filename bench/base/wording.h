/* Numbers and lists in words, the same on the terminal, on pages and in plots. */
#ifndef CLAB_BASE_WORDING_H
#define CLAB_BASE_WORDING_H

#include "base/list.h"
#include "base/plain_text.h"

#include <string.h>

enum { USUAL_DIGITS = 3 };

static inline bool same_text(const char *first, const char *second) {
    return strcmp(first, second) == 0;
}

/* To so many significant digits, with an exponent: "3e4". */
plain_text wording_scientific(double value, int digits);

/* The same, with an exponent only where that is easier to read. */
plain_text wording_digits(double value, int digits);
plain_text wording_number(double value);

/* A text that reads back as the same double. A sixtieth is "1/60". */
plain_text wording_exact(double value);

/* "1 seed" or "6 seeds". */
plain_text wording_count(size_t count, const char *thing);

/* Joins two texts with ", ", if neither is empty. */
plain_text wording_join(const char *first, const char *second);

/* Of texts: "a, b and c", or with more than `most` of them "a, b, c and 2 more". */
plain_text wording_list(list texts, size_t most);

#endif
