#include "ranking/ranking.h"

#include "common/random.h"

static uint64_t hash_tie(const void *item, size_t unused) {
    (void)unused;
    return clab_hash_double(list_hash_number(item, offsetof(standing, place)),
                            ((const standing *)item)->failed_cases);
}

/* Equals share the mean of their places, and those without a place the mean of the last ones, so
 * that no one gains by a tie or by failing. Those that fail `check` come last of all. */
static void count_places(const ranking *self) {
    size_t ahead = 0;
    FOR_EACH(list, tie, list_group(self->standings, hash_tie, 0)) {
        FOR_EACH(standing, each, *tie)
            each->counts_as = (double)ahead + 0.5 * (double)(tie->count + 1);
        ahead += tie->count;
    }
}

static overall_standing sum_up_solver(list standings) {
    overall_standing sum = {*(run_keys *)standings.items[0], .rankings = standings.count,
                            .disqualified = ""};
    FOR_EACH(const standing, each, standings) {
        sum.mean_place += each->counts_as;
        sum.first += each->place == 1;
        sum.clearly_first += each->place_high == 1 && each->entry->samples > 1;
        sum.unplaced += !(each->place > 0);
        sum.stood += each->entry->stood;
        sum.samples += each->entry->samples;
        sum.disqualified = sum.disqualified[0] ? sum.disqualified : each->entry->disqualified;
    }
    sum.mean_place /= (double)standings.count;
    return sum;
}

static overall_ranking sum_up(list rankings) {
    list standings = {.memory = rankings.memory};
    overall_ranking sum = {*(run_keys *)rankings.items[0], rankings.count, standings};
    FOR_EACH(const ranking, each, rankings) {
        count_places(each);
        list_extend(&standings, each->standings);
    }
    FOR_EACH(list, solver, keys_group(standings, KEY_LABEL))
        *LIST_NEW(&sum.standings, overall_standing) = sum_up_solver(*solver);
    list_sort(sum.standings, offsetof(overall_standing, mean_place));
    return sum;
}

static bool is_of_set(const void *item) {
    return ((const ranking *)item)->is_set;
}

list ranking_overall(list rankings) {
    list overall = {.memory = rankings.memory};
    FOR_EACH(list, alike, keys_group(list_without(rankings, is_of_set), KEY_MACHINE | KEY_BUDGET))
        if (alike->count > 1)
            *LIST_NEW(&overall, overall_ranking) = sum_up(*alike);
    return overall;
}
