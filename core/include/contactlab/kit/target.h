/* The normal velocity that a rigid solver aims at, after roodni's sequential impulses:
 *
 *     u = max(0, -e vn + ug, min((depth - slop) / dt, max_push)),   ug = min(0, n.(a2 - a1) dt)
 *
 * ug takes back what gravity added in this step, so that bounces die out and resting bodies stay
 * still. Across a gap u = depth / dt, which lets the gap close. */
#ifndef CONTACTLAB_KIT_TARGET_H
#define CONTACTLAB_KIT_TARGET_H

#include <contactlab/kit/lanes.h>

typedef struct target_rule {
    real inverse_dt, slop, max_push;
    bool gravity_correction;
} target_rule;

typedef struct target_point {
    lanes depth, restitution;
    lanes velocity; /* vn, before any impulse */
    lanes gain;     /* n.(a2 - a1) dt */
    lanes approach; /* vn before the last step slowed it to close the gap, or 0 */
} target_point;

/* A point that is not there has a depth so low that no velocity falls short of its target. */
KERNEL lanes target_velocity(const target_rule *rule, target_point point) {
    const lanes zero = splat(0);
    const lanes correction = rule->gravity_correction ? minimum(point.gain, zero) : zero;
    const mask arrived = point.approach < 0;
    const lanes impact = choose(arrived, minimum(point.approach, point.velocity), point.velocity);
    const lanes bounce = correction - point.restitution * impact;
    const lanes push =
        minimum((point.depth - rule->slop) * rule->inverse_dt, splat(rule->max_push));
    const real touch = (real)BY_PRECISION(CLAB_TOUCH_F32, CLAB_TOUCH_F64);
    const mask open = (point.depth < -touch) & invert(arrived & (bounce > 0));
    const lanes closing = maximum(point.depth * rule->inverse_dt, splat((real)CLAB_NO_DEPTH));
    return choose(open, closing, maximum(maximum(bounce, push), zero));
}

/* The next step's `approach`. */
KERNEL lanes next_approach(target_point point, lanes target) {
    return only((target < 0) & (point.velocity < target), point.velocity);
}

#endif
