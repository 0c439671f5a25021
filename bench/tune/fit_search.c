/* A secant search over whole numbers. Time is nearly linear in the work, so it takes few trials,
 * and it only ever chooses a value that it has measured. */
#include "tune/fit.h"

#include <math.h>

/* From one trial to the next. The time of a solver that stops early hardly rises with its limit. */
static const double MOST_GROWTH = 16;

/* The trials nearest to the budget: those that keep to it, and those that do not. */
typedef struct bracket {
    const fit_trial *below, *second_below, *above, *second_above;
} bracket;

/* Each trial lies between the nearest before it, so the latest are the nearest. */
static bracket bracket_of(const fit_search *search) {
    bracket found = {0};
    for (const fit_trial *trial = search->trials; trial < search->trials + search->count; trial++)
        if (trial->share <= 1 + FIT_SLACK) {
            found.second_below = found.below;
            found.below = trial;
        } else {
            found.second_above = found.above;
            found.above = trial;
        }
    return found;
}

/* Where the line through two trials, or through one and the origin, meets the budget. */
static double secant(const fit_trial *near, const fit_trial *far) {
    const double slope = far ? (far->share - near->share) / (far->value - near->value)
                             : near->share / fmax(near->value, 1);
    if (!(slope > 0))
        return near->share > 1 ? 0 : INFINITY;
    return round(near->value + (1 - near->share) / slope);
}

/* NaN if there is nothing left to try. */
static double next_value(const fit_range *range, const bracket *known) {
    const fit_trial *below = known->below;
    const fit_trial *above = known->above;
    if (below ? below->share >= 1 - FIT_SLACK : !above)
        return NAN;
    if (range->saturates && !above && known->second_below &&
        below->share < (1 + 2 * FIT_SLACK) * known->second_below->share)
        return NAN;
    const double least = below ? below->value + 1 : range->least;
    const double most = above ? above->value - 1 : fmin(range->most, least * MOST_GROWTH);
    const double aim = below ? secant(below, above ? above : known->second_below)
                             : secant(above, known->second_above);
    return least <= most ? fmin(fmax(aim, least), most) : NAN;
}

clab_status fit_find(const fit_range *range, fit_cost *cost, void *context, fit_search *search,
                     clab_error *error) {
    *search = (fit_search){0};
    bracket known = {0};
    double value = fmin(fmax(range->start, range->least), range->most);
    do {
        fit_trial *trial = &search->trials[search->count++];
        trial->value = value;
        CLAB_TRY(cost(context, value, &trial->share, error));
        known = bracket_of(search);
        value = next_value(range, &known);
    } while (!isnan(value) && search->count < FIT_MOST_TRIALS);
    search->chosen = (int)((known.below ? known.below : known.above) - search->trials);
    search->outcome = "within";
    if (!known.below)
        search->outcome = "over";
    else if (!known.above && known.below->share < 1 - FIT_SLACK)
        search->outcome = "under";
    return CLAB_OK;
}
