#include "cases/excuses.h"

#include "cases/case_run.h"
#include "cases/scenes.h"
#include "instrumentation.h"

#include <math.h>

enum { MORE_WORK = 8, SHORTER = 8 }; /* factors */

/* s. Short steps are followed for no longer than this, which keeps `check` cheap. */
static const double LONGEST_REFINED = 5;

static bool passes(case_trial eased) {
    return case_try(&eased, NULL) == CLAB_OK && case_is_met(&eased);
}

/* A multiple of the default, so that one sweep is excused as thirty are, and at the same cost.
 * False if the solver has no work to raise, or does as much already. */
static bool raise_work(clab_solver_config *config) {
    const int work = clab_solver_work(config->solver);
    if (work == CLAB_NO_PARAMETER)
        return false;
    const clab_parameter *parameter = &config->solver->parameters[work];
    const double given = config->values[work];
    config->values[work] =
        fmax(given, fmin(MORE_WORK * parameter->default_value, parameter->maximum));
    return config->values[work] > given;
}

static case_trial in_scene(case_trial trial, void (*build)(scene_builder *builder)) {
    trial.which.build = build;
    return trial;
}

static const char *excuse_by_more_work(const case_trial *failed) {
    case_trial eased = *failed;
    if (!raise_work(&eased.solver) || !passes(eased))
        return NULL;
    return "a limit of little work: it passes with 8 times its default work";
}

static const char *excuse_by_shorter_steps(const case_trial *failed) {
    case_trial eased = *failed;
    const bool raised = raise_work(&eased.solver);
    eased.dt /= SHORTER;
    eased.which.seconds = fmin(eased.which.seconds, LONGEST_REFINED);
    if (!passes(eased))
        return NULL;
    return raised ? "a limit of little work: it passes with 8 times its default work, in steps an "
                    "eighth as long"
                  : "a limit of little work: it passes with steps an eighth as long";
}

const char *excuse_little_work(const case_trial *failed) {
    const char *reason = excuse_by_more_work(failed);
    return reason ? reason : excuse_by_shorter_steps(failed);
}

/* Shorter steps would not do, since a manifold may be kept over a distance. A wheel 64 times as
 * large swings 8 times as slowly, so it shortens both. */
const char *excuse_fixed_arms(const case_trial *failed) {
    case_trial eased = *failed;
    eased.which.parameters = "angle=1,radius=32";
    eased.which.seconds *= SHORTER;
    if (!passes(eased))
        return NULL;
    return "a limit of lever arms that stay fixed while the wheel rolls: it passes with a wheel so "
           "large that a step turns it an eighth as far";
}

const char *excuse_push_out(const case_trial *failed) {
    if (!passes(in_scene(*failed, build_shallow_dead_ball)))
        return excuse_by_more_work(failed);
    return "it pushes a share of an overlap out by velocity, as Baumgarte's method does: it passes "
           "when the ball is found 7 cm deep, not 27";
}

static bool has_fair_margin(const case_trial *trial, double harmless) {
    return trial->margin > harmless && trial->margin <= WIDEST_MARGIN;
}

/* An engine finds its own contacts, so its margin has to be measured. */
const char *excuse_margin_at_corner(const case_trial *failed) {
    if (has_fair_margin(failed, NEAR_MISS_CLEARANCE))
        return "within its margin a point is a contact, and stops a body that would have passed; "
               "a margin of up to 5 cm is excused";
    if (clab_solver_engine(failed->solver.solver) && passes(in_scene(*failed, build_wide_miss)))
        return "the engine has a margin or a skin, and stops a body that would have passed; it "
               "lets by a ball that clears the corner by 5 cm";
    return NULL;
}

const char *excuse_margin_at_seam(const case_trial *failed) {
    if (!has_fair_margin(failed, 0))
        return excuse_by_more_work(failed);
    return "within its margin the side of the next ground box is a contact, which the box runs "
           "into; a margin of up to 5 cm is excused";
}
