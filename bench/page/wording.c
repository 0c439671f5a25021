#include "page/wording.h"

#include "common/memory.h"
#include "metrics/figures.h"
#include "page/rows.h"

#include <stdlib.h>

/* The floor of a figure that is not listed. */
static const double USUAL_FLOOR = 1e-9;

static const struct condition_words {
    const char *key, *before, *after, *after_one;
} CONDITIONS[] = {{"threads", "", " threads", " thread"},
                  {"steps", "", " steps", " step"},
                  {"dt", "dt ", " s", " s"},
                  {"machine", "machine ", "", ""},
                  {"budget", "budget ", "", ""},
                  {"seed", "seed ", "", ""}};

plain_text wording_number(double value) {
    const double size = fabs(value);
    if (size >= 999.5 && size < 1e7)
        return plain_format("%.0f", value);
    if (size == 0 || (size >= 1e-3 && size < 999.5) || !isfinite(value))
        return plain_format("%.3g", value);
    const plain_text full = plain_format("%.2e", value);
    const char *exponent = strchr(full.text, 'e');
    return plain_format("%.*se%ld", (int)(exponent - full.text), full.text,
                        strtol(exponent + 1, NULL, 10));
}

plain_text wording_value(const json_t *value) {
    if (json_is_integer(value))
        return plain_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return wording_number(json_real_value(value));
    if (json_is_boolean(value))
        return plain_line(json_is_true(value) ? "yes" : "no");
    return plain_line(json_is_string(value) ? json_string_value(value) : "");
}

plain_text wording_figure(const char *key) {
    const figure *known = figure_named(key);
    return known && known->unit[0] ? plain_format("%s (%s)", key, known->unit) : plain_line(key);
}

double wording_figure_floor(const char *key) {
    return figure_named(key) ? figure_named(key)->floor : USUAL_FLOOR;
}

plain_text wording_join(const char *first, const char *second) {
    return plain_format("%s%s%s", first, first[0] && second[0] ? ", " : "", second);
}

static plain_text condition_text(const json_t *row, const char *key) {
    const plain_text value = wording_value(json_object_get(row, key));
    for (size_t i = 0; value.text[0] && i < CLAB_COUNT_OF(CONDITIONS); i++) {
        const struct condition_words *words = &CONDITIONS[i];
        if (strcmp(words->key, key) == 0)
            return plain_format("%s%s%s", words->before, value.text,
                                field_number(row, key) == 1 ? words->after_one : words->after);
    }
    return value;
}

plain_text wording_conditions(const json_t *row, const char *const *keys, const json_t *among) {
    plain_text text = {""};
    for (; *keys; keys++)
        if (!among || rows_differ(among, *keys))
            text = wording_join(text.text, condition_text(row, *keys).text);
    return text;
}

/* Whole numbers of steps may miss a duration a little. */
plain_text wording_run_length(const json_t *rows) {
    if (!rows_differ(rows, "steps"))
        return plain_format("%s each", condition_text(json_array_get(rows, 0), "steps").text);
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const double seconds = field_number(row, "steps") * field_number(row, "dt");
        least = fmin(least, seconds);
        greatest = fmax(greatest, seconds);
    }
    const plain_text shortest = wording_number(least), longest = wording_number(greatest);
    return strcmp(shortest.text, longest.text) == 0
               ? plain_format("%s s each", longest.text)
               : plain_format("%s to %s s each", shortest.text, longest.text);
}

plain_text wording_interval(const json_t *row, const char *key) {
    const double low = field_number(row, plain_format("%s_low", key).text);
    const double high = field_number(row, plain_format("%s_high", key).text);
    if (!row_has(row, key) || isnan(low) || low == high)
        return plain_line("");
    return plain_format("%s to %s", wording_number(low).text,
                        isnan(high) ? "∞" : wording_number(high).text);
}

plain_text wording_tie(const json_t *entry) {
    const plain_text places = wording_interval(entry, "place");
    return places.text[0] ? plain_format("tie: %s", places.text) : places;
}

plain_text wording_remarks(const json_t *entry) {
    plain_text text = plain_line(field_text(entry, "mishap"));
    if (text.text[0] && field_number(entry, "stood") > 0)
        text = plain_format("%s in some seeds", text.text);
    if (row_has(entry, "disqualified"))
        text = wording_join(row_says(entry, "mishap", "escaped") ? "" : text.text,
                            field_text(entry, "disqualified"));
    if (row_has(entry, "runs") && !row_has(entry, "error") && !text.text[0])
        text = plain_line("has no such figure");
    if (row_has(entry, "error") && field_number(entry, "samples") == 1)
        text = wording_join(text.text, "one sample");
    if (!row_has(entry, "timing") || row_says(entry, "timing", "within"))
        return text;
    const double used = field_number(entry, "budget_share");
    return wording_join(
        text.text,
        plain_format("%s budget (%.0f%%)", field_text(entry, "timing"), 100 * used).text);
}
