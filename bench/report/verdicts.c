#include "report/verdicts.h"

#include "report/cells.h"

#include <math.h>

enum { MOST_NAMED = 4 };

static plain_text names_of(list rows) {
    list labels = {.memory = rows.memory};
    FOR_EACH(const run_keys, row, rows)
        list_add(&labels, row->label);
    return wording_list(labels, MOST_NAMED);
}

static plain_text times_words(double factor) {
    return plain_format("%s times", wording_digits(factor, factor < 1.1 ? 3 : 2).text);
}

static bool has_place(const void *item) {
    return !isnan(((const standing *)item)->place);
}

static bool may_be_first(const void *item) {
    return ((const standing *)item)->place_low == 1;
}

static plain_text describe_lead(const ranking *self, list placed) {
    const standing *best = placed.items[0], *next = list_at(placed, 1);
    const list rivals = list_where(placed, may_be_first);
    const char *key = self->keys.figure;
    const plain_text error =
        plain_format("%s %s", figure_named(key) ? figure_named(key)->heading : "worst error",
                     figure_amount(key, best->error).text);
    if (!next)
        return plain_format("Only %s has a place: %s.", best->keys.label, error.text);
    if (rivals.count > 1)
        return plain_format(
            "%s tie for first: these runs do not tell them apart. The lowest median "
            "is that of %s: %s.",
            names_of(rivals).text, best->keys.label, error.text);
    const bool alone = best->entry->samples == 1;
    return plain_format("%s %s: %s. Next is %s, with %s%s.", best->keys.label,
                        alone ? "leads, on one sample" : "wins", error.text, next->keys.label,
                        best->error > 0 ? times_words(next->error / best->error).text
                                        : figure_amount(key, next->error).text,
                        best->error > 0 ? " as much" : "");
}

plain_text verdict_of_ranking(const ranking *self) {
    const list placed = list_where(self->standings, has_place);
    const list others = list_without(self->standings, has_place);
    if (placed.count == 0)
        return plain_line("No solver has a place.");
    const plain_text lead = describe_lead(self, placed);
    return others.count == 0 || placed.count == 1
               ? lead
               : plain_format("%s %s %s no place.", lead.text, names_of(others).text,
                              others.count == 1 ? "has" : "have");
}

plain_text verdict_of_overall(const overall_ranking *self) {
    const overall_standing *best = self->standings.items[0], *next = list_at(self->standings, 1);
    list equals = {.memory = self->standings.memory};
    FOR_EACH(const overall_standing, each, self->standings)
        if (each->mean_place == best->mean_place)
            list_add(&equals, each);
    if (!next || best->unplaced == best->rankings)
        return plain_line(next ? "No solver leads." : "");
    if (equals.count > 1)
        return plain_format("%s tie, with a mean place of %.1f.", names_of(equals).text,
                            best->mean_place);
    return plain_format("%s has the best mean place, %.1f. It is first in %zu of them, and in %zu "
                        "without a tie. Next is %s, at %.1f.",
                        best->keys.label, best->mean_place, best->first, best->clearly_first,
                        next->keys.label, next->mean_place);
}

static const estimate *time_of(const void *row, size_t offset) {
    return (const estimate *)(const void *)((const char *)row + offset);
}

plain_text verdict_of_times(list rows, size_t offset) {
    list_sort(rows, offset);
    const run_keys *best = list_at(rows, 0), *next = list_at(rows, 1);
    if (!best || !(time_of(best, offset)->value > 0))
        return plain_line("");
    const estimate *least = time_of(best, offset);
    list rivals = {.memory = rows.memory};
    FOR_EACH(const run_keys, row, rows)
        if (time_of(row, offset)->low <= least->high)
            list_add(&rivals, row);
    const plain_text time = wording_number(least->value);
    if (rivals.count > 1)
        return plain_format("%s tie as the quickest, at about %s ms.", names_of(rivals).text,
                            time.text);
    if (!next || isnan(time_of(next, offset)->value))
        return plain_format("%s takes %s ms.", best->label, time.text);
    return plain_format("%s is the quickest, at %s ms. Next is %s, which takes %s as long.",
                        best->label, time.text, next->label,
                        times_words(time_of(next, offset)->value / least->value).text);
}
