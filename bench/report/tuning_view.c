#include "report/tuning_view.h"

#include "report/cells.h"
#include "report/views.h"
#include "tune/search.h"

#include <math.h>

static const view_section
    WINNERS = {"ranking", "Best settings",
               "Each solver's best setting, judged on seeds that the search did not see."},
    FRONTS = {
        "fronts", "Error against time",
        "Down and to the left is better. A line joins a best setting with less and more work."};

static plain_text scene_words(const tuning_question *asked) {
    return asked->scene_count == 1 ? plain_format("one scene, %s", asked->scenes[0])
                                   : plain_format("a set of %zu scenes", asked->scene_count);
}

static plain_text goal_words(const tuning_question *asked) {
    const plain_text error = figure_words(asked->figure);
    return asked->budget[0]
               ? plain_format("The least %s in %s", error.text, asked->budget)
               : plain_format("The least time with %s at most %g", error.text, asked->target);
}

static double time_of(const tuned *point) {
    return point->step_ms > 0 ? point->step_ms : NAN;
}

static void show_edges(view *out, const tuned_solver *self) {
    json_t *edges = tuning_edges(self->space, &self->found.winner.setting);
    plain_text names = {""};
    for (size_t i = 0; i < json_array_size(edges); i++)
        names = wording_join(names.text, json_string_value(json_array_get(edges, i)));
    if (names.text[0])
        view_say(out, VIEW_LINE, "At an end of the range searched: %s. --vary moves the ends.",
                 names.text);
    json_decref(edges);
}

static void show_solver(view *out, const tuned_solver *self, const char *heading) {
    const tuning *found = &self->found;
    const int work = self->space->work.parameter;
    const plain_text effort =
        found->trials > 0
            ? plain_format("%d trials, %d of them bad", found->trials, found->bad_trials)
            : plain_line("it declares nothing to search but its work; --vary frees a parameter");
    view_say(out, VIEW_TEXT, "%s: %s. %s", self->label, effort.text,
             found->met ? "The best:" : "None meets the goal. The nearest:");
    view_say(out, VIEW_LITERAL, "--solver %s", space_spec(&found->winner.setting).text);
    if (!found->met)
        view_say(out, VIEW_LINE, "Why not: %s. More --trials may find a setting that does.",
                 self->reason);
    show_edges(out, self);
    text_table table = table_start(&out->memory);
    table.indent = 2;
    for (size_t i = 0;
         found->front_count > 1 && work != CLAB_NO_PARAMETER && i < found->front_count; i++) {
        table_row(&table);
        table_whole(&table, self->space->start.solver->parameters[work].name,
                    found->front[i].setting.values[work]);
        table_number(&table, "step (ms)", time_of(&found->front[i]));
        table_number(&table, heading, found->front[i].worst);
    }
    if (table.rows.count > 0)
        view_say(out, VIEW_LINE, "With other work:");
    view_table(out, &table, SIZE_MAX);
}

/* Each point of a front is an entry, as those of a study are. */
static void add_entries(list *entries, const tuned_solver *self, run_keys keys) {
    for (const tuned *point = self->found.front;
         point < self->found.front + self->found.front_count; point++) {
        run_record *record = ARENA_NEW(entries->memory, run_record);
        record->solver = arena_format(entries->memory, "%s", space_spec(&point->setting).text);
        *LIST_NEW(entries, solver_entry) =
            (solver_entry){keys,
                           record,
                           .mishap = "",
                           .disqualified = "",
                           .error = {point->worst, point->worst, point->worst, 0},
                           .step_ms.value = time_of(point)};
    }
}

static void show_places(view *out, const tuning_question *asked, list by_place) {
    const tuned_solver *best = by_place.items[0];
    const plain_text heading = figure_words(asked->figure);
    view_tell(
        out, plain_format("%s, tuned for %s", goal_words(asked).text, scene_words(asked).text).text,
        best->found.met
            ? plain_format("%s comes first, with an error of %s at %s ms a step.", best->label,
                           figure_amount(asked->figure, best->found.winner.worst).text,
                           wording_number(time_of(&best->found.winner)).text)
                  .text
            : "No solver meets the goal.");
    view_say(out, VIEW_LINE, "An error is the worst of %d seeds that the search did not see%s.",
             FRESH_SEEDS,
             asked->scene_count > 1 ? ", on any scene; a time is the slowest scene's" : "");
    text_table table = table_start(&out->memory);
    FOR_EACH(const tuned_solver, each, by_place) {
        const tuned *winner = &each->found.winner;
        table_row(&table)->leads = each->place == 1;
        table_whole(&table, "place", each->place);
        table_text(&table, "solver", each->label)->traits = COLUMN_NAME;
        table_number(&table, heading.text, winner->worst);
        table_number(&table, "median", winner->median);
        table_number(&table, "step (ms)", time_of(winner));
        table_number(&table, "budget (ms)", asked->budget[0] ? winner->fit.budget_ms : NAN);
        table_text(&table, "met", each->found.met ? "yes" : "no");
        cell_path(&table, winner->path);
    }
    view_table(out, &table, SIZE_MAX);
    warn_of_paths(out, &table);
    FOR_EACH(const tuned_solver, each, by_place)
        show_solver(out, each, heading.text);
}

void show_tuning(view *out, const tuning_question *asked, list solvers) {
    const list by_place = list_head(solvers, SIZE_MAX);
    list_sort(by_place, offsetof(tuned_solver, place));
    view_begin(out, &WINNERS);
    show_places(out, asked, by_place);
    list entries = {.memory = &out->memory};
    run_keys keys = keys_blank();
    keys.scene = arena_format(&out->memory, "%s", scene_words(asked).text);
    keys.figure = asked->figure;
    FOR_EACH(const tuned_solver, each, solvers) {
        keys.family = each->label;
        add_entries(&entries, each, keys);
        keys.color++;
    }
    view_begin(out, &FRONTS);
    if (entries.count > 0)
        show_front(out, entries, "front",
                   plain_format("%s; then with other work", goal_words(asked).text).text);
}
