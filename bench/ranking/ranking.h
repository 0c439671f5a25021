/* Who is best for the time. docs/reports.md has the rules and the keys. */
#ifndef CLAB_RANKING_RANKING_H
#define CLAB_RANKING_RANKING_H

#include "ranking/entries.h"

typedef enum budget_timing {
    TIMING_UNKNOWN,
    TIMING_UNDER,
    TIMING_WITHIN,
    TIMING_OVER,
    TIMING_WELL_OVER
} budget_timing;

/* An entry in one ranking. */
typedef struct standing {
    run_keys keys;
    const solver_entry *entry;
    double error, step_ms, failed_cases; /* the entry's, to sort by */
    double place, place_low, place_high; /* NaN without a place; the last two differ in a tie */
    double counts_as;                    /* in the mean over rankings */
    double budget_share;                 /* its time over the ranking's budget_ms */
    bool blames_machine;                 /* it is over, but not when the machine is allowed for */
    budget_timing timing;
} standing;

/* Without a budget: the best of each family within a limit of time. */
typedef struct time_limit {
    double step_ms;
    list best; /* of standing, by rising error */
} time_limit;

/* Of one scene, budget, machine and set of conditions. */
typedef struct ranking {
    run_keys keys;
    bool is_set;
    double budget_ms; /* NaN without a budget */
    list standings;   /* by place */
    list limits;      /* of time_limit */
} ranking;

typedef struct overall_standing {
    run_keys keys;
    double mean_place;
    size_t rankings, first, clearly_first, unplaced, stood, samples;
    const char *disqualified; /* in some ranking, or empty */
} overall_standing;

/* Sums up the rankings of one machine and budget, if there are several. */
typedef struct overall_ranking {
    run_keys keys;
    size_t rankings;
    list standings; /* of overall_standing, best first */
} overall_ranking;

/* Lists of ranking and of overall_ranking. */
list ranking_of_entries(list entries);
list ranking_overall(list rankings);

/* Sets the budget, and how each standing keeps to it. */
void ranking_judge_times(ranking *self);

/* "under", "within", "over" or "well over"; empty if unknown. */
const char *timing_name(budget_timing timing);

/* A new object: `summary` of the document of `report`. */
json_t *ranking_describe(const results *set, list rankings, list overall);

#endif
