#include "common/text.h"

#include "common/c_locale.h"
#include "common/memory.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NAME = 64,    /* characters; the rest of a name plays no part in a suggestion */
    LONGEST_LIST = 240,   /* characters; a longer list of names would bury the message */
    SHORTEST_PART = 3,    /* characters; fewer turn up inside a name by chance */
    LETTERS_PER_SLIP = 3, /* a text with more slips than one in so many is another word */
};

static const char BLANKS[] = " \t";
static const char DIGITS[] = "0123456789";

static const char *skip_sign(const char *text) {
    return text + (*text == '+' || *text == '-');
}

/* Where a decimal number ends, or NULL. strtod alone would also take "nan" and hexadecimal. */
static const char *end_of_decimal(const char *text) {
    const char *whole = skip_sign(text);
    const char *point = whole + strspn(whole, DIGITS);
    const size_t decimals = *point == '.' ? strspn(point + 1, DIGITS) : 0;
    if (point == whole && decimals == 0)
        return NULL;
    const char *end = point + (*point == '.') + decimals;
    if (*end != 'e' && *end != 'E')
        return end;
    const char *exponent = skip_sign(end + 1);
    const size_t exponent_digits = strspn(exponent, DIGITS);
    return exponent_digits ? exponent + exponent_digits : NULL;
}

/* Reads a decimal number between blanks. Returns what follows, or NULL if there is no number. */
static const char *read_decimal(const char *text, double *value) {
    const char *start = text + strspn(text, BLANKS);
    const char *end = end_of_decimal(start);
    if (!end)
        return NULL;
    const locale_t previous = clab_enter_c_locale();
    *value = strtod(start, NULL);
    clab_leave_c_locale(previous);
    return end + strspn(end, BLANKS);
}

clab_status clab_parse_number(const char *text, double *value, clab_error *error) {
    double numerator = 0;
    double denominator = 1;
    const char *rest = read_decimal(text, &numerator);
    if (rest && *rest == '/')
        rest = read_decimal(rest + 1, &denominator);
    if (rest && *rest == ',' && strspn(rest + 1, DIGITS) > 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%.80s' is not a number: write a decimal point, not a comma", text);
    if (!rest || *rest)
        return CLAB_FAIL(error, CLAB_INVALID, "'%.80s' is not a finite number", text);
    if (denominator == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "'%.80s' divides by zero", text);
    if (!isfinite(denominator) || !isfinite(numerator / denominator))
        return CLAB_FAIL(error, CLAB_INVALID, "'%.80s' is too large to be a finite number", text);
    *value = numerator / denominator;
    return CLAB_OK;
}

const char *clab_format_number(double value, char text[CLAB_NUMBER_SIZE]) {
    const locale_t previous = clab_enter_c_locale();
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, CLAB_NUMBER_SIZE, "%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == value)
            break;
    }
    clab_leave_c_locale(previous);
    return text;
}

/* By hand, since tolower follows the locale. */
static int fold(char letter) {
    if (letter == '_')
        return '-';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool same_name(const char *a, const char *b) {
    while (*a && fold(*a) == fold(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

clab_status clab_parse_boolean(const char *text, bool *value, clab_error *error) {
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < CLAB_COUNT_OF(WORDS); i++) {
        if (same_name(text, WORDS[i])) {
            *value = i % 2 == 1;
            return CLAB_OK;
        }
    }
    return CLAB_FAIL(error, CLAB_INVALID, "'%.80s' is neither true nor false", text);
}

/* The fewest insertions, deletions, changes and swaps of neighbours that turn a into b. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strnlen(a, LONGEST_NAME);
    const size_t columns = strnlen(b, LONGEST_NAME);
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= LONGEST_NAME; i++)
        cost[i][0] = cost[0][i] = (unsigned char)i;
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            size_t least = clab_min_size(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = clab_min_size(least, cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                least = clab_min_size(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)least;
        }
    }
    return cost[rows][columns];
}

static bool starts_with(const char *name, const char *text) {
    while (*text && fold(*text) == fold(*name)) {
        text++;
        name++;
    }
    return !*text;
}

/* How a text resembles a name, from the likeliest to be meant to the least. */
typedef enum likeness { PREFIX, PART, MISSPELLING, FAR_FETCHED } likeness;

typedef struct suggestion {
    const char *name;
    likeness likeness;
    size_t distance;
} suggestion;

static likeness likeness_of(const char *text, const char *name, size_t distance) {
    const size_t length = strlen(text);
    if (length > 0 && starts_with(name, text))
        return PREFIX;
    for (const char *rest = name; length >= SHORTEST_PART && *rest; rest++)
        if (starts_with(rest, text))
            return PART;
    const size_t letters = clab_min_size(clab_max_size(length, strlen(name)), LONGEST_NAME);
    return distance <= (letters + LETTERS_PER_SLIP - 1) / LETTERS_PER_SLIP ? MISSPELLING
                                                                           : FAR_FETCHED;
}

/* Its name is NULL if the list is empty. */
static suggestion suggest(const char *text, clab_name_at *name_at, const void *list) {
    suggestion best = {NULL, FAR_FETCHED, (size_t)-1};
    for (size_t i = 0; name_at(list, i); i++) {
        const char *name = name_at(list, i);
        const size_t distance = edit_distance(text, name);
        const likeness found = likeness_of(text, name, distance);
        if (found < best.likeness || (found == best.likeness && distance < best.distance))
            best = (suggestion){name, found, distance};
    }
    return best;
}

/* Writes " (valid: a, b, c)", or nothing if that is too long. */
static void list_names(clab_name_at *name_at, const void *list, char text[LONGEST_LIST]) {
    size_t length = 0;
    for (size_t i = 0; name_at(list, i) && length < LONGEST_LIST; i++)
        length += (size_t)snprintf(text + length, LONGEST_LIST - length, "%s%s%s",
                                   i == 0 ? " (valid: " : ", ", name_at(list, i),
                                   name_at(list, i + 1) ? "" : ")");
    if (length == 0 || length >= LONGEST_LIST)
        text[0] = '\0';
}

clab_status clab_find_name(const char *what, const char *name, clab_name_at *name_at,
                           const void *list, size_t *index, clab_error *error) {
    for (size_t i = 0; name_at(list, i); i++) {
        if (same_name(name, name_at(list, i))) {
            *index = i;
            return CLAB_OK;
        }
    }
    const suggestion nearest = suggest(name, name_at, list);
    if (!nearest.name)
        return CLAB_FAIL(error, CLAB_INVALID, "unknown %s '%.80s'; there are none", what, name);
    char valid[LONGEST_LIST];
    list_names(name_at, list, valid);
    if (nearest.likeness == FAR_FETCHED && valid[0])
        return CLAB_FAIL(error, CLAB_INVALID, "unknown %s '%.80s'%s", what, name, valid);
    return CLAB_FAIL(error, CLAB_INVALID, "unknown %s '%.80s'; did you mean '%s'?%s", what, name,
                     nearest.name, valid);
}
