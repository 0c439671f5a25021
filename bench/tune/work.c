#include "tune/work.h"

#include "base/quantile.h"
#include "run/conformance.h"

#include <math.h>

/* In search of a target the work grows by this much in a round, and by the second in all, unless
 * the user gave its range: a target out of reach must not take for ever. */
static const double GROWTH = 3, MOST_GROWTH = 64;
/* Values of the work that lie closer than this factor are not told apart. */
static const double RESOLUTION = 1.04;

static void set_fault(tuned *who, const char *fault) {
    (void)snprintf(who->fault, sizeof who->fault, "%.*s", FAULT_SIZE - 1, fault);
    who->worst = who->median = INFINITY;
}

clab_status work_judge(const search *self, int first, int count, double bound, tuned *who,
                       clab_error *error) {
    double errors[SEARCH_SEEDS + SELECTION_SEEDS + FRESH_SEEDS];
    for (int i = 0; i < count; i++) {
        trial seen;
        CLAB_TRY(trials_run(self->lab, &who->setting, search_scene_seed(self->goal, first + i),
                            bound, &seen, error));
        errors[i] = seen.worst;
        set_fault(who, seen.fault);
        if (!isfinite(seen.worst))
            return CLAB_OK;
        who->slowest = seen.slowest;
    }
    quantile_sort(errors, (size_t)count, sizeof *errors);
    who->worst = errors[count - 1];
    who->median = quantile(errors, (size_t)count, sizeof *errors, 0.5);
    const json_t *failed = NULL;
    CLAB_TRY(trials_check(self->lab, &who->setting, &failed, error));
    if (json_array_size(failed) > 0)
        set_fault(who, conformance_words(failed).text);
    return CLAB_OK;
}

void work_reset_cap(const tune_space *space, clab_solver_config *setting) {
    if (space->work_is_cap && space->work.parameter != CLAB_NO_PARAMETER)
        setting->values[space->work.parameter] = space->start.values[space->work.parameter];
}

clab_status work_fit(const search *self, bool as_it_is, tuned *who, clab_error *error) {
    const dimension none = {.parameter = CLAB_NO_PARAMETER};
    if (!as_it_is)
        work_reset_cap(self->space, &who->setting);
    CLAB_TRY(trials_fit(self->lab, as_it_is ? &none : &self->space->work, self->goal->budget,
                        search_scene_seed(self->goal, 0), who->slowest, &who->setting, &who->fit,
                        error));
    who->step_ms = who->fit.share * who->fit.budget_ms;
    return CLAB_OK;
}

bool work_scale(const search *self, double factor, clab_solver_config *setting) {
    const dimension *work = &self->space->work;
    if (work->parameter == CLAB_NO_PARAMETER)
        return false;
    const bool capped = !self->goal->budget && !self->space->work_varied;
    const double most =
        capped ? MOST_GROWTH * fmax(self->space->start.values[work->parameter], 1) : INFINITY;
    const double old = setting->values[work->parameter];
    const double wanted =
        factor > 1 ? fmax(round(old * factor), old + 1) : fmin(round(old * factor), old - 1);
    setting->values[work->parameter] = fmax(fmin(wanted, fmin(work->high, most)), work->low);
    return setting->values[work->parameter] != old;
}

/* Each success keeps the stride, and each failure halves its logarithm. */
static clab_status descend(const search *self, int seeds, tuned *who, clab_error *error) {
    for (double stride = 2; stride > RESOLUTION;) {
        tuned less = *who;
        if (!work_scale(self, 1 / stride, &less.setting))
            break;
        CLAB_TRY(work_judge(self, 0, seeds, self->goal->target, &less, error));
        if (isfinite(less.worst))
            *who = less;
        else
            stride = sqrt(stride);
    }
    return CLAB_OK;
}

/* More work that does not help may do so once the other parameters follow, so it stays. */
clab_status work_meet_target(const search *self, int seeds, tuned *who, clab_error *error) {
    CLAB_TRY(work_judge(self, 0, seeds, INFINITY, who, error));
    if (who->worst > self->goal->target && work_scale(self, GROWTH, &who->setting))
        CLAB_TRY(work_judge(self, 0, seeds, INFINITY, who, error));
    return who->worst <= self->goal->target ? descend(self, seeds, who, error) : CLAB_OK;
}
