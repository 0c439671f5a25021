#include "page/ranking.h"

#include "page/rows.h"

enum { MOST_LIMITS = 6 };

static bool is_on_offer(const json_t *entry) {
    return row_has(entry, "error") && field_number(entry, "step_ms") > 0;
}

/* Up to two significant digits. */
static double round_up(double time) {
    const double scale = pow(10, 1 - floor(log10(time)));
    return fmax(ceil(time * scale) / scale, time);
}

static json_t *best_within(const json_t *entries, double limit) {
    json_t *rows = json_array();
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *family = field_text(entry, "family");
        if (field_number(entry, "step_ms") > limit || json_object_get(seen, family))
            continue;
        json_object_set_new(seen, family, json_true());
        json_t *row = json_object();
        row_copy(row, entry, KEYS("label", "family", "error", "step_ms"));
        json_array_append_new(rows, row);
    }
    json_decref(seen);
    return rows;
}

json_t *ranking_within_times(const json_t *entries) {
    json_t *offers = rows_where(entries, is_on_offer);
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < json_array_size(offers); i++) {
        least = fmin(least, field_number(json_array_get(offers, i), "step_ms"));
        greatest = fmax(greatest, field_number(json_array_get(offers, i), "step_ms"));
    }
    json_t *limits = json_array();
    const json_t *previous = NULL;
    for (int i = 0; json_array_size(offers) > 1 && i < MOST_LIMITS; i++) {
        const double along = (double)i / (MOST_LIMITS - 1);
        const double limit = round_up(pow(least, 1 - along) * pow(greatest, along));
        json_t *best = best_within(offers, limit);
        if (isfinite(limit) && !json_equal(best, previous)) {
            json_array_append_new(limits, json_pack("{s:f, s:O}", "step_ms", limit, "best", best));
            previous = best;
        }
        json_decref(best);
    }
    json_decref(offers);
    return limits;
}
