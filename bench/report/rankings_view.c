/* The rankings, and their sum. */
#include "common/memory.h"
#include "report/cells.h"
#include "report/verdicts.h"
#include "report/views.h"

#include <math.h>

enum {
    MOST_RANKINGS = 40,
    MOST_ON_TERMINAL = 8, /* with so many rows each, about two screens */
    TERMINAL_ROWS = 20,
    INDENT = 2,
    SAMPLES_FOR_CONFIDENCE = 6 /* the range of fewer holds their median less than 95% of the time */
};

/* s. In less, a body cannot even fall 5 m, so errors say little of a solver. */
static const double TELLING_DURATION = 1;

static bool is_too_short(const void *row) {
    const run_keys *keys = row;
    return keys->steps * keys->dt < TELLING_DURATION;
}

static plain_text heading_of(const char *subject, const run_keys *keys, key_set varied) {
    const plain_text time =
        keys->budget[0] ? keys_words(keys, KEY_BUDGET) : plain_line("times not equal");
    return wording_join(wording_join(subject, keys_words(keys, varied).text).text, time.text);
}

static void show_verdict(view *out, const char *heading, const char *verdict, bool is_finding) {
    view_say(out, VIEW_HEADING, "%s", heading);
    view_say(out, VIEW_VERDICT, "%s", verdict);
    if (is_finding && verdict[0])
        view_say(out, VIEW_FINDING, "%s \u2014 %s", heading, verdict);
}

static bool is_of_set(const void *item) {
    return ((const ranking *)item)->is_set;
}

static void show_sum(view *out, const overall_ranking *self, const report_source *source) {
    const plain_text heading = heading_of(plain_format("Over %zu rankings", self->rankings).text,
                                          &self->keys, keys_varied(source->rankings, KEY_MACHINE));
    show_verdict(out, heading.text, verdict_of_overall(self).text,
                 !list_find(source->rankings, is_of_set) &&
                     !list_find(source->rankings, is_too_short));
    text_table table = table_start(&out->memory);
    table.indent = INDENT;
    table.digits = 2;
    FOR_EACH(const overall_standing, each, self->standings) {
        table_row(&table);
        cell_solver(&table, &each->keys);
        table_number(&table, "mean place", each->mean_place);
        table_whole(&table, "first", (double)each->first);
        table_whole(&table, "clearly first", (double)each->clearly_first);
        table_whole(&table, "no place", (double)each->unplaced);
        table_whole(&table, "rankings", (double)each->rankings)->traits |= COLUMN_IF_VARIED;
        cell_share(&table, "stood", each->stood, each->samples);
        table_text(&table, "in some ranking", each->disqualified)->traits = COLUMN_REMARK;
    }
    view_table(out, &table, TERMINAL_ROWS);
}

void show_overall(view *out, const report_source *source) {
    const list shown = list_head(source->overall, MOST_RANKINGS);
    for (size_t i = 0; i < shown.count; i++) {
        out->page_only |= i >= MOST_ON_TERMINAL;
        show_sum(out, shown.items[i], source);
    }
    view_left_out(out, source->overall.count - shown.count, "more tables");
}

/* Speaks for the placed entry with the fewest samples, of those that have an interval. */
static plain_text describe_confidence(list standings) {
    const solver_entry *weakest = NULL;
    FOR_EACH(const standing, each, standings) {
        const double confidence = each->entry->error.confidence;
        if (isfinite(each->error) && confidence > 0 &&
            (!weakest || confidence < weakest->error.confidence))
            weakest = each->entry;
    }
    if (!weakest || weakest->error.confidence >= STATISTICS_CONFIDENCE)
        return plain_line("");
    return plain_format(" Few samples: the range of %zu holds the true median with only %.0f%% "
                        "confidence. It takes %d to reach 95%%.",
                        weakest->samples, 100 * weakest->error.confidence, SAMPLES_FOR_CONFIDENCE);
}

static bool has_fit(const void *item) {
    return ((const standing *)item)->entry->record->fit.outcome[0];
}

static plain_text describe_tuning(const ranking *self) {
    const standing *fitted = list_find(self->standings, has_fit);
    const double scenes = fitted ? fitted->entry->record->fit.tuned_for : NAN;
    if (isnan(scenes))
        return plain_line(fitted ? " Only the work is fitted to the budget." : "");
    if (scenes == 1)
        return plain_line(" Each solver is tuned for this scene alone.");
    return plain_format(" Each solver is tuned once for all %.0f scenes, and meets the budget on "
                        "its slowest.%s",
                        scenes, self->is_set ? " A seed's error is that of its worst scene." : "");
}

static plain_text remarks_of(const standing *self) {
    const solver_entry *entry = self->entry;
    plain_text text = plain_format("%s%s", entry->mishap,
                                   entry->mishap[0] && entry->stood > 0 ? " in some seeds" : "");
    if (entry->disqualified[0])
        text =
            wording_join(same_text(entry->mishap, "escaped") ? "" : text.text, entry->disqualified);
    if (!isfinite(self->error) && !text.text[0])
        text = plain_line("has no such figure");
    if (self->timing == TIMING_UNKNOWN || self->timing == TIMING_WITHIN)
        return text;
    return wording_join(text.text,
                        plain_format("%s budget%s", timing_name(self->timing),
                                     self->blames_machine ? ", perhaps on a busy machine" : "")
                            .text);
}

static void add_fit(text_table *table, const run_record *record) {
    const record_fit *fit = &record->fit;
    const bool tuned = !isnan(fit->tuned_for);
    plain_text detail = plain_line(same_text(fit->outcome, "over")    ? "its least"
                                   : same_text(fit->outcome, "under") ? "its most"
                                                                      : "");
    if (tuned)
        detail = setting_words(record->solver);
    if (fit->edges.count > 0)
        detail = plain_format("%s; at an end of its range: %s", detail.text,
                              wording_list(fit->edges, SIZE_MAX).text);
    table_text(table, "fitted",
               fit->parameter[0] ? plain_format("%s=%.0f", fit->parameter, fit->value).text
               : tuned           ? "tuned"
                                 : "");
    table_detail(table, detail.text)->traits = COLUMN_PAGE_ONLY;
}

static void add_standing(text_table *table, const standing *self, const char *figure_key) {
    const solver_entry *entry = self->entry;
    table_row(table)->leads = self->place == 1;
    table_whole(table, "place", self->place);
    if (self->place_low < self->place_high)
        table_detail(table,
                     plain_format("tie: %.0f to %.0f", self->place_low, self->place_high).text);
    cell_solver(table, &self->keys);
    cell_estimate(table, figure_words(figure_key).text, entry->error)->meaning =
        figure_named(figure_key) ? figure_named(figure_key)->meaning : NULL;
    cell_share(table, "stood", entry->stood, entry->samples)->traits |= COLUMN_TERSE;
    if (entry->samples > 1)
        table_detail(table, plain_format("%.0f to %.0f%%", 100 * entry->stood_share.low,
                                         100 * entry->stood_share.high)
                                .text);
    cell_estimate(table, "step (ms)", entry->step_ms)->traits |= COLUMN_TERSE;
    table_number(table, "on its slowest scene (ms)",
                 entry->budgeted != entry ? entry->budgeted->step_ms.value : NAN);
    table_whole(table, "of budget (%)", 100 * self->budget_share);
    cell_path(table, entry->record->path);
    cells_of_keys(table, &self->keys, KEY_PRECISION | KEY_THREADS);
    table_text(table, "remarks", remarks_of(self).text)->traits = COLUMN_REMARK;
    add_fit(table, entry->record);
}

static void add_offer(text_table *table, const time_limit *limit, const char *family) {
    const standing *best = NULL;
    FOR_EACH(const standing, offer, limit->best)
        best = same_text(offer->keys.family, family) ? offer : best;
    table_number(table, plain_format("≤ %g ms", limit->step_ms).text, best ? best->error : NAN);
    if (best)
        table_detail(table,
                     wording_join(best == limit->best.items[0] ? "lowest" : "",
                                  same_text(best->keys.label, family) ? "" : best->keys.label)
                         .text);
}

/* A row for each family, and a column for each limit of time. The last limit has them all. */
static void show_limits(view *out, list limits) {
    if (limits.count < 2)
        return;
    text_table table = table_start(&out->memory);
    FOR_EACH(const standing, best, ((time_limit *)limits.items[limits.count - 1])->best) {
        run_keys family = best->keys;
        family.label = family.family;
        table_row(&table);
        cell_solver(&table, &family);
        FOR_EACH(const time_limit, limit, limits)
            add_offer(&table, limit, family.family);
    }
    view_say(out, VIEW_ASIDE,
             "The lowest error that each solver reaches within a time for a step:");
    view_table(out, &table, 0);
}

static void show_ranking(view *out, const ranking *self, const report_source *source) {
    const key_set varied =
        keys_varied(source->rankings, (KEYS_OF_CONDITIONS & ~KEY_STEPS) | KEY_MACHINE);
    const bool headline = self->is_set || source->overall.count == 0;
    show_verdict(out, heading_of(self->keys.scene, &self->keys, varied).text,
                 verdict_of_ranking(self).text, headline && !is_too_short(&self->keys));
    if (is_too_short(&self->keys))
        view_say(out, VIEW_LINE, "The runs last only %s s, so their errors say little.",
                 wording_digits(self->keys.steps * self->keys.dt, 2).text);
    if (!isnan(self->budget_ms))
        view_say(out, VIEW_LINE, "The budget is %s ms a step.",
                 wording_number(self->budget_ms).text);
    view_say(out, VIEW_ASIDE, "%s.%s%s", keys_words(&self->keys, KEYS_OF_CONDITIONS).text,
             describe_tuning(self).text, describe_confidence(self->standings).text);
    text_table table = table_start(&out->memory);
    table.indent = INDENT;
    FOR_EACH(const standing, each, self->standings)
        add_standing(&table, each, self->keys.figure);
    view_table(out, &table, TERMINAL_ROWS);
    if (self == source->rankings.items[0])
        warn_of_paths(out, &table);
    show_limits(out, self->limits);
}

void show_rankings(view *out, const report_source *source) {
    const list shown = list_head(source->rankings, MOST_RANKINGS);
    const bool silent = out->page_only;
    for (size_t i = 0; i < shown.count; i++) {
        out->page_only = silent || i >= MOST_ON_TERMINAL;
        show_ranking(out, shown.items[i], source);
    }
    view_left_out(out, source->rankings.count - shown.count,
                  "more rankings; report --json prints them all");
    out->page_only = silent;
    if (source->rankings.count > MOST_ON_TERMINAL)
        view_say(out, VIEW_TERMINAL, "%zu more rankings are on the page, or in --json.",
                 source->rankings.count - MOST_ON_TERMINAL);
}
