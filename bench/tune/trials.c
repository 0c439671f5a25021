/* Each question has a part that runs in the child, which frees nothing, and one that reads the
 * answer. */
#include "tune/trials.h"

#include "base/fields.h"
#include "base/units.h"
#include "cases/cases.h"
#include "common/memory.h"
#include "common/random.h"
#include "run/conformance.h"
#include "scenes/builtin.h"
#include "tune/race.h"

#include <inttypes.h>
#include <string.h>

/* A trial may take this many times as long as expected, and these seconds besides. */
static const double PATIENCE = 25, GRACE_SECONDS = 2;

typedef struct question {
    const trials *trials;
    const clab_solver_config *setting;
    uint64_t seed;
    long steps; /* 0 for all */
    double bound;
    const dimension *work;
    const step_budget *budget;
    const tuned *entrants; /* for a fit: the setting, and the solver that sets the budget */
    size_t entrant_count;
} question;

const figure *trials_figure(const figure *rank_by, const scenario *scene) {
    return rank_by ? rank_by
                   : figure_suited(scene->stands, scene->builtin && scene->builtin->observe,
                                   clab_scene_joint_count(scene->scene) > 0);
}

static clab_status open_scene(const question *asked, size_t index, scenario *scene,
                              clab_error *error) {
    return any_scene_open(asked->trials->folder, asked->trials->scenes[index], asked->seed, scene,
                          error);
}

static run_request request_for(const question *asked, const scenario *scene) {
    run_request request = asked->trials->conditions;
    request.scenario = scene;
    request.solver = *asked->setting;
    request.options.seed = asked->seed;
    request.steps = asked->steps > 0 ? asked->steps : request.steps;
    return request;
}

/* `runs` is about how many runs of the set the work takes. NULL after a failure. */
static json_t *ask(trials *self, isolated_work *work, const question *asked, double runs) {
    const double steps = (double)self->conditions.steps * (double)self->scene_count;
    isolation limits = self->limits;
    limits.most_seconds *= (double)self->scene_count;
    if (self->expected_ms > 0)
        limits.most_seconds =
            fmin(limits.most_seconds,
                 ceil(GRACE_SECONDS + PATIENCE * steps * self->expected_ms / MS_PER_SECOND));
    limits.most_seconds *= runs;
    json_t *answer = NULL;
    if (self->failure.status == CLAB_OK)
        (void)isolate(&limits, work, asked, &answer, &self->failure);
    return answer;
}

/* Returns the answer, which now belongs to the journal. */
static const json_t *note(trials *self, const char *text, json_t *answer) {
    if (answer)
        (void)journal_add(&self->journal, text, answer, &self->failure);
    return answer;
}

static const json_t *ask_once(trials *self, const char *text, isolated_work *work,
                              const question *asked, double runs) {
    const json_t *known = json_object_get(self->journal.answers, text);
    return known ? known : note(self, text, ask(self, work, asked, runs));
}

static size_t scene_number(const trials *self, const json_t *answer, const char *key) {
    return (size_t)json_integer_value(json_object_get(answer, key)) % self->scene_count;
}

/* A run of every scene. */

typedef struct watch {
    const figure *figure;
    double bound;
} watch;

static bool is_lost(const void *context, const metrics_summary *so_far) {
    const watch *self = context;
    return !isnan(so_far->collapse_time) || so_far->escaped > 0 ||
           ((self->figure->traits & FIGURE_RISES) &&
            figure_value(self->figure, so_far) > self->bound);
}

static void add_scene(trial *sum, const trials *self, size_t index, const figure *judged,
                      const json_t *record) {
    const double share = 1 / (double)self->scene_count;
    const double size = fabs(field_number(record, judged->key));
    const char *status = field_text(record, "status");
    if (!same_text(status, "ok") || isnan(size)) {
        const plain_text what =
            !same_text(status, "ok")
                ? plain_line(same_text(status, "escaped") ? "lost bodies" : status)
                : plain_format("has no %s", judged->key);
        (void)snprintf(sum->fault, sizeof sum->fault, "%.60s on %.160s", what.text,
                       field_text(record, "scene"));
    }
    (void)snprintf(sum->path, sizeof sum->path, "%s", field_text(record, "path"));
    sum->stood -= share * (1 - field_number(record, "steps_done") / field_number(record, "steps"));
    sum->rises &= (judged->traits & FIGURE_RISES) != 0;
    sum->worst = fmax(sum->worst, size);
    sum->typical *= pow(size + judged->floor, share);
    if (field_number(record, "step_ms_p50") > 0 &&
        !(field_number(record, "step_ms_ratio") <= sum->pace)) {
        sum->slowest = index;
        sum->step_ms = field_number(record, "step_ms");
        sum->pace = field_number(record, "step_ms_ratio");
    }
}

static clab_status run_scene(const question *asked, size_t index, trial *sum, clab_error *error) {
    scenario scene;
    CLAB_TRY(open_scene(asked, index, &scene, error));
    const watch watched = {trials_figure(asked->trials->rank_by, &scene), asked->bound};
    run_request request = request_for(asked, &scene);
    request.calibrate = true;
    request.enough = is_lost;
    request.enough_context = &watched;
    json_t *record = NULL;
    CLAB_TRY(run_measure(&request, &record, error));
    add_scene(sum, asked->trials, index, watched.figure, record);
    scenario_close(&scene);
    return CLAB_OK;
}

static clab_status run_in_child(const void *task, run_progress *progress, void *context,
                                json_t **result, clab_error *error) {
    (void)progress, (void)context;
    const question *asked = task;
    const size_t count = asked->trials->scene_count;
    trial sum = {.typical = 1, .stood = 1, .step_ms = NAN, .pace = NAN, .rises = true};
    for (size_t i = 0; i < count; i++) {
        const size_t index = (asked->trials->telling + i) % count;
        CLAB_TRY(run_scene(asked, index, &sum, error));
        if (sum.worst > asked->bound || (sum.fault[0] && isfinite(asked->bound))) {
            *result = json_pack("{sI ss}", "cut_at", (json_int_t)index, "fault",
                                plain_line(sum.fault).text);
            return CLAB_OK;
        }
    }
    *result = json_pack(
        "{sb so so so sI so so ss ss}", "rises", sum.rises, "worst", field_from_number(sum.worst),
        "typical", field_from_number(sum.typical), "stood", field_from_number(sum.stood), "slowest",
        (json_int_t)sum.slowest, "step_ms", field_from_number(sum.step_ms), "pace",
        field_from_number(sum.pace), "fault", plain_line(sum.fault).text, "path", sum.path);
    return CLAB_OK;
}

static trial read_trial(const trials *self, const json_t *answer, double bound) {
    trial read = {field_number(answer, "worst"),
                  field_number(answer, "typical"),
                  fmax(field_number(answer, "stood"), 0),
                  scene_number(self, answer, "slowest"),
                  field_number(answer, "step_ms"),
                  field_number(answer, "pace"),
                  json_is_true(json_object_get(answer, "rises")),
                  "",
                  ""};
    (void)snprintf(read.path, sizeof read.path, "%s", field_text(answer, "path"));
    const plain_text fault =
        json_object_get(answer, "failure")
            ? plain_format("%s: %s", field_text(answer, "status"), field_text(answer, "failure"))
            : plain_line(field_text(answer, "fault"));
    (void)snprintf(read.fault, sizeof read.fault, "%.*s", FAULT_SIZE - 1, fault.text);
    if (read.fault[0] || !(read.worst <= bound))
        read.worst = read.typical = INFINITY;
    return read;
}

/* A trial that was cut short answers only for its own bound. */
static trial run_set(trials *self, const question *asked) {
    const plain_text whole =
        plain_format("run %s with seed %" PRIu64 " for %ld steps", space_spec(asked->setting).text,
                     asked->seed, asked->steps);
    const plain_text bounded = plain_format("%s up to %.17g", whole.text, asked->bound);
    json_t *answer = json_object_get(self->journal.answers, bounded.text);
    if (!answer && !(answer = json_object_get(self->journal.answers, whole.text))) {
        answer = ask(self, run_in_child, asked, 1);
        note(self, json_object_get(answer, "cut_at") ? bounded.text : whole.text, answer);
    }
    if (json_object_get(answer, "cut_at"))
        self->telling = scene_number(self, answer, "cut_at");
    return read_trial(self, answer, asked->bound);
}

trial trials_run(trials *self, const clab_solver_config *setting, int seed, double bound) {
    return run_set(self, &(question){self, setting, self->first_seed + (uint64_t)seed,
                                     self->conditions.steps, .bound = bound});
}

trial trials_preview(trials *self, const clab_solver_config *setting, int seed) {
    enum { DIVISOR = 8, LEAST_STEPS = 48 };
    const size_t all = (size_t)self->conditions.steps;
    const size_t steps = clab_min_size(clab_max_size(all / DIVISOR, LEAST_STEPS), all);
    return run_set(self, &(question){self, setting, self->first_seed + (uint64_t)seed, (long)steps,
                                     .bound = INFINITY});
}

const json_t *trials_check(trials *self, const clab_solver_config *setting) {
    const plain_text text = plain_format("check %s", space_spec(setting).text);
    json_t *failed = json_object_get(self->journal.answers, text.text);
    if (failed || self->failure.status != CLAB_OK)
        return failed;
    const run_request request = request_for(&(question){self, setting, .seed = 1}, NULL);
    (void)conformance_check_isolated(&self->limits, &request, self->demands, &failed,
                                     &self->failure);
    return note(self, text.text, failed);
}

/* A race. */

static clab_status race_in_child(const void *task, run_progress *progress, void *context,
                                 json_t **result, clab_error *error) {
    (void)progress, (void)context;
    const question *asked = task;
    scenario scenes[RACE_MOST_RACERS];
    racer racers[RACE_MOST_RACERS];
    for (size_t i = 0; i < asked->entrant_count; i++) {
        CLAB_TRY(open_scene(asked, asked->entrants[i].slowest, &scenes[i], error));
        racers[i] = (racer){&scenes[i], asked->entrants[i].setting, 0};
    }
    const run_request request = request_for(asked, NULL);
    CLAB_TRY(race_run(&request, racers, asked->entrant_count, NULL, NULL, error));
    json_t *times = json_array();
    for (size_t i = 0; i < asked->entrant_count; i++)
        json_array_append_new(times, field_from_number(racers[i].step_ms));
    *result = json_pack("{so}", "step_ms", times);
    return CLAB_OK;
}

void trials_race(trials *self, tuned *entrants, size_t count) {
    uint64_t hash = self->first_seed;
    for (size_t i = 0; i < count; i++) {
        const plain_text spec = space_spec(&entrants[i].setting);
        hash = clab_hash_bytes(clab_hash_word(hash, entrants[i].slowest), spec.text,
                               strlen(spec.text));
    }
    const question asked = {self, &entrants[0].setting, self->first_seed, .entrants = entrants,
                            .entrant_count = count};
    const json_t *answer = ask_once(self, plain_format("race %016" PRIx64, hash).text,
                                    race_in_child, &asked, (double)count);
    for (size_t i = 0; i < count; i++) {
        const json_t *time = json_array_get(json_object_get(answer, "step_ms"), i);
        entrants[i].step_ms = json_is_number(time) ? json_number_value(time) : NAN;
    }
}

/* A fit. */

static clab_status fit_in_child(const void *task, run_progress *progress, void *context,
                                json_t **result, clab_error *error) {
    (void)progress, (void)context;
    const question *asked = task;
    scenario scenes[2];
    for (size_t i = 0; i < CLAB_COUNT_OF(scenes); i++)
        CLAB_TRY(open_scene(asked, asked->entrants[i].slowest, &scenes[i], error));
    const run_request request = request_for(asked, &scenes[0]);
    const fit_order order = {*asked->work, asked->budget, &scenes[1], true};
    return fit_to_budget(&request, &order, result, error);
}

static fitted time_against(trials *self, const step_budget *budget, tuned pair[2]) {
    trials_race(self, pair, budget->ms > 0 ? 1 : 2);
    const double budget_ms = budget->ms > 0 ? budget->ms : pair[1].step_ms;
    const double share = pair[0].step_ms / budget_ms;
    return (fitted){share, budget_ms, share <= 1 + FIT_SLACK ? "within" : "over"};
}

fitted trials_fit(trials *self, const dimension *work, const step_budget *budget, tuned *who) {
    clab_solver_config *setting = &who->setting;
    tuned pair[2] = {*who, {.setting = budget->reference}};
    if (budget->ms == 0 && self->scene_count > 1)
        pair[1].slowest = trials_run(self, &budget->reference, 0, INFINITY).slowest;
    if (work->parameter == CLAB_NO_PARAMETER)
        return time_against(self, budget, pair);
    const plain_text time =
        budget->ms > 0 ? plain_format("%.17g ms", budget->ms) : space_spec(&budget->reference);
    const plain_text text =
        plain_format("fit %s with seed %" PRIu64 " from %g to %g in %s", space_spec(setting).text,
                     self->first_seed, work->low, work->high, time.text);
    const question asked = {self,         setting,          self->first_seed,
                            .work = work, .budget = budget, .entrants = pair};
    const json_t *answer = ask_once(self, text.text, fit_in_child, &asked, FIT_MOST_TRIALS);
    const double value = field_number(answer, "value");
    if (value >= work->low && value <= work->high)
        setting->values[work->parameter] = round(value);
    const char *outcome = field_text(answer, "outcome");
    return (fitted){field_number(answer, "share"), field_number(answer, "budget_ms"),
                    same_text(outcome, "within")  ? "within"
                    : same_text(outcome, "under") ? "under"
                                                  : "over"};
}
