#include "metrics/figures.h"

#include "common/memory.h"
#include "common/text.h"

#include <string.h>

#define AT(member) .offset = offsetof(metrics_summary, member)

/* Rows may be added; none may go or change its meaning. */
/* clang-format off */
static const figure FIGURES[] = {
    {"drift_peak", "m", "peak drift", "the largest distance of any body from its start, at any step",
     AT(drift_peak), FIGURE_ERROR | FIGURE_IN_BRIEF | FIGURE_RISES, 1e-7, {3e-4, 0.25}, {1e-3, 0.25}},
    {"drift_max", "m", "final drift", "the largest distance of a body from its start, at the last step",
     AT(drift.max), FIGURE_ERROR, 1e-7, {3e-4, 0.25}, {1e-3, 0.25}},
    {"drift_sag", "m", "sag", "the largest move along gravity, at the last step",
     AT(drift.sag), FIGURE_ERROR, 1e-7},
    {"drift_lateral", "m", "lateral drift", "the largest move across gravity, at the last step",
     AT(drift.lateral), FIGURE_ERROR, 1e-7},
    {"drift_tilt", "rad", "tilt", "the largest turn, at the last step",
     AT(drift.tilt), FIGURE_ERROR, 1e-7},
    {"creep", "m/s", "creep", "the bodies' net speed over the last fifth of the run",
     AT(creep), FIGURE_ERROR, 1e-9},
    {"jitter_linear", "m/s", "jitter", "the bodies' speed from step to step, in the last fifth",
     AT(jitter.linear), FIGURE_ERROR | FIGURE_IN_BRIEF, 1e-9, {3e-4, 0.3}, {1e-3, 1.2}},
    {"jitter_angular", "rad/s", "angular jitter", "the bodies' rate of turning from step to step, in the last fifth",
     AT(jitter.angular), FIGURE_ERROR, 1e-9, {3e-4, 0.3}, {1e-3, 1.5}},
    {"penetration_max", "m", "deepest overlap", "the deepest overlap of two shapes, in the last fifth",
     AT(penetration_max), FIGURE_ERROR | FIGURE_IN_BRIEF, 1e-7, {3e-4, 0.2}, {1e-3, 0.6}},
    {"penetration_mean", "m", "mean overlap", "the mean depth over the shapes that overlap",
     AT(penetration_mean), FIGURE_ERROR, 1e-7, {3e-4, 0.2}, {1e-3, 0.15}},
    {"escaped", "bodies", "escaped", "the bodies that passed through a static or kinematic shape",
     AT(escaped), FIGURE_WHOLE, 1, {1, 0.1}, {1, 0.2}},
    {"energy_gain", "J/kg", "energy gain", "the largest rise of energy above its running minimum",
     AT(energy_gain), FIGURE_ERROR, 1e-9, {3e-3, 0.2}, {1e-2, 0.4}},
    {"energy_change", "J/kg", "energy change", "the energy at the end less that at the start",
     AT(energy_change), FIGURE_ERROR, 1e-9, {3e-3, 0.25}, {1e-2, 0.4}},
    {"answer_error", "", "error of the answer", "the distance from the scene's known answer, in its unit",
     AT(answer_error), FIGURE_ERROR, 1e-9, {1e-2, 0.1}, {1e-2, 0.1}},
    {"residual", "m/s", "residual", "how far the last step's impulses are from the contact law",
     AT(residual), FIGURE_ERROR | FIGURE_IN_BRIEF, 1e-16, {3e-4, 0.3}, {1e-3, 0.8}},
    {"warm_hit_rate", "", "warm hits", "the share of contact points that found their predecessor",
     AT(warm_hit_rate)},
    {"joint_gap_peak", "m", "peak joint gap", "the farthest that any joint has come apart, at any step",
     AT(joints.gap_peak), FIGURE_ERROR | FIGURE_IN_BRIEF | FIGURE_RISES | FIGURE_OF_JOINTS, 1e-7, {1e-4, 0.25}, {1e-4, 0.4}},
    {"joint_gap_mean", "m", "mean joint gap", "how far a joint is apart, on average over all joints and steps",
     AT(joints.gap_mean), FIGURE_ERROR | FIGURE_IN_BRIEF | FIGURE_OF_JOINTS, 1e-7, {1e-5, 0.2}, {1e-5, 0.2}},
    {"joint_angle_peak", "rad", "peak joint angle", "the farthest that any joint has turned from a locked angle or past a limit",
     AT(joints.angle_peak), FIGURE_ERROR | FIGURE_RISES | FIGURE_OF_JOINTS, 1e-7, {1e-3, 0.25}, {1e-3, 0.4}},
};
/* clang-format on */

_Static_assert(CLAB_COUNT_OF(FIGURES) <= FIGURE_MOST, "raise FIGURE_MOST");

const figure *figure_at(size_t index) {
    return index < CLAB_COUNT_OF(FIGURES) ? &FIGURES[index] : NULL;
}

const figure *figure_named(const char *key) {
    for (const figure *at = FIGURES; at < FIGURES + CLAB_COUNT_OF(FIGURES); at++)
        if (strcmp(at->key, key) == 0)
            return at;
    return NULL;
}

size_t figure_index(const char *key) {
    return (size_t)(figure_named(key) - FIGURES);
}

static const char *error_key_at(const void *unused, size_t index) {
    (void)unused;
    for (size_t i = 0; figure_at(i); i++)
        if ((FIGURES[i].traits & FIGURE_ERROR) && index-- == 0)
            return FIGURES[i].key;
    return NULL;
}

clab_status figure_find_error(const char *key, const figure **found, clab_error *error) {
    size_t index = 0;
    CLAB_TRY(clab_find_name("figure", key, error_key_at, NULL, &index, error));
    *found = figure_named(error_key_at(NULL, index));
    return CLAB_OK;
}

const figure *figure_suited(bool stands, bool has_answer, bool has_joints) {
    if (stands || has_answer)
        return figure_named(stands ? "drift_peak" : "answer_error");
    return figure_named(has_joints ? "joint_gap_peak" : "penetration_max");
}

double figure_value(const figure *self, const metrics_summary *summary) {
    const void *field = (const char *)summary + self->offset;
    return self->traits & FIGURE_WHOLE ? (double)*(const size_t *)field : *(const double *)field;
}
