/* The work of a setting. */
#include "tune/search.h"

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

void work_judge(const search *self, int first, int count, double bound, tuned *who) {
    double errors[SEARCH_SEEDS + SELECTION_SEEDS + FRESH_SEEDS];
    for (int i = 0; i < count; i++) {
        const trial seen = trials_run(self->lab, &who->setting, first + i, bound);
        errors[i] = seen.worst;
        set_fault(who, seen.fault);
        memcpy(who->path, seen.path, sizeof who->path);
        if (!isfinite(seen.worst))
            return;
        who->slowest = seen.slowest;
    }
    quantile_sort(errors, (size_t)count, sizeof *errors);
    who->worst = errors[count - 1];
    who->median = quantile(errors, (size_t)count, sizeof *errors, 0.5);
    const json_t *failed = trials_check(self->lab, &who->setting);
    if (json_array_size(failed) > 0)
        set_fault(who, conformance_words(failed).text);
}

void work_reset_cap(const tune_space *space, clab_solver_config *setting) {
    if (space->work_is_cap && space->work.parameter != CLAB_NO_PARAMETER)
        setting->values[space->work.parameter] = space->start.values[space->work.parameter];
}

void work_fit(const search *self, bool as_it_is, tuned *who) {
    const dimension none = {.parameter = CLAB_NO_PARAMETER};
    if (!as_it_is)
        work_reset_cap(self->space, &who->setting);
    who->fit =
        trials_fit(self->lab, as_it_is ? &none : &self->space->work, self->goal->budget, who);
    who->step_ms = who->fit.share * who->fit.budget_ms;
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
static void descend(const search *self, int seeds, tuned *who) {
    for (double stride = 2; stride > RESOLUTION;) {
        tuned less = *who;
        if (!work_scale(self, 1 / stride, &less.setting))
            break;
        work_judge(self, 0, seeds, self->goal->target, &less);
        if (isfinite(less.worst))
            *who = less;
        else
            stride = sqrt(stride);
    }
}

/* More work that does not help may do so once the other parameters follow, so it stays. */
void work_meet_target(const search *self, int seeds, tuned *who) {
    work_judge(self, 0, seeds, INFINITY, who);
    if (who->worst > self->goal->target && work_scale(self, GROWTH, &who->setting))
        work_judge(self, 0, seeds, INFINITY, who);
    if (who->worst <= self->goal->target)
        descend(self, seeds, who);
}
