/* The table of cases. A tolerance follows from the step, from f32 or from what a viewer would
 * notice, and leaves room for any first-order integrator, with or without substeps. */
#include "cases/case_run.h"
#include "cases/excuses.h"
#include "cases/measures.h"
#include "cases/scenes.h"
#include "common/memory.h"

/* A steady force or speed has no error from the step. One per cent leaves room for a start that
 * takes a few steps, and for lever arms that an overlap of 1 cm shortens. */
#define STEADY(answer) .expected = (answer), .tolerance = 0.01 * (answer)

/* A share of the answer: a thousand roundings of f32, all the same way. */
#define ROUNDING 1e-4

/* m. In 1 s Euler's method falls g t dt / 2 too little or too far, depending on its order. */
#define FALL_ERROR (10 * CASE_DT / 2 + 5 * ROUNDING)

/* m. The impact, at sqrt(2 g h) = 6.325 m/s, is found up to one step's travel early or late, and
 * Euler's method adds up to half of that in flight. */
#define BOUNCE_ERROR (1.5 * 6.325 * CASE_DT)

/* kg m^2/s. Position corrections and substeps act on arms that are out by up to one step's travel:
 * the reduced mass, 3/4 kg, times 1 m/s, times that. The total is 0.525. */
#define STALE_ARM_ERROR (0.75 * CASE_DT)

/* m/s; a twentieth of the impact, and twice the usual speed of pushing out. */
#define PUSH_OUT_SPEED 1.0

#define VISIBLE_TURN 0.05    /* rad */
#define VISIBLE_CREEP 0.01   /* m; more than a few steps' slip before friction takes hold */
#define VISIBLE_SAG 0.05     /* m; a twentieth of a box, and more than any usual slop */
#define VISIBLE_HOP 0.001    /* m */
#define VISIBLE_SWERVE 0.001 /* m/s */

/* clang-format off */
static const physics_case cases[] = {
    {"finite", "coincident, wedged and crushed bodies stay finite", "steps", NULL,
     .expected = 120, .build = build_degenerate, .seconds = 2, measure_steps_taken},
    {"fall-distance", "a free body falls g t^2 / 2", "m", NULL,
     5, FALL_ERROR, .build = build_free_fall, .seconds = 1, measure_drop},
    {"fall-speed", "a free body gains g t", "m/s", NULL,
     10, 10 * ROUNDING, .build = build_free_fall, .seconds = 1, measure_falling_speed},
    {"momentum", "a collision does not change linear momentum", "kg m/s", NULL,
     0, ROUNDING, .build = build_collision, .seconds = 2, measure_momentum_change},
    {"angular-momentum", "a collision does not change angular momentum", "kg m^2/s", NULL,
     0, STALE_ARM_ERROR, .build = build_collision, .seconds = 2, measure_angular_momentum_change},

    {"slope-sticks", "a box stays on a 30 degree slope with friction 0.7 for 120 s", "m", NULL,
     0, VISIBLE_CREEP, "incline", "angle=30,friction=0.7", .seconds = 120, measure_slip},
    {"slope-slides", "with friction 0.2 it gains g (sin a - mu cos a)", "m/s^2", NULL,
     STEADY(3.26795), "incline", "angle=30,friction=0.2", .seconds = 4, measure_scene_answer},
    {"slope-barely-slides", "so it does at 45 degrees with friction 0.9", "m/s^2", NULL,
     STEADY(0.70711), "incline", "angle=45,friction=0.9", .seconds = 8, measure_scene_answer},
    {"sliding-friction", "there the tangent impulse is mu times the normal one", "", NULL,
     STEADY(0.9), "incline", "angle=45,friction=0.9", .seconds = 4, measure_friction_ratio,
     .needs_impulses = true},
    {"roll", "a disc launched sliding at 6 m/s ends rolling at 2/3 of that", "m/s", NULL,
     STEADY(4), "roll", "speed=6", .seconds = 2, measure_scene_answer},
    {"slow-roll", "a disc that rolls at 0.1 mm/s is neither damped nor frozen", "m/s", NULL,
     SLOW_ROLL_SPEED, 0.05 * SLOW_ROLL_SPEED, .build = build_slow_roll, .seconds = 4,
     measure_steady_travel},
    {"weighted-wheel", "a wheel with a weight off its centre still rocks by 1 rad after 5 s", "rad",
     excuse_fixed_arms,
     1, VISIBLE_TURN, "weighted-wheel", "angle=1,radius=0.5", .seconds = 5, measure_scene_answer},

    {"bounce-half", "a ball dropped 2 m with restitution 0.5 rises to 2 e^2", "m", NULL,
     0.5, BOUNCE_ERROR, "bounce", "height=2,restitution=0.5", .seconds = 2, measure_scene_answer},
    {"bounce-elastic", "with restitution 1 it rises to where it began", "m", NULL,
     2, BOUNCE_ERROR, "bounce", "height=2,restitution=1", .seconds = 2, measure_scene_answer},
    {"dead-ball", "with restitution 0 a ball that hits a wall at 20 m/s stays there", "m/s",
     excuse_push_out,
     0, PUSH_OUT_SPEED, .build = build_dead_ball, .seconds = 1, measure_forward_speed},

    {"heavy-load-impulse", "the ground bears a 100 kg box on a 1 kg box", "N s",
     excuse_little_work,
     STEADY(101 * 10 * CASE_DT), .build = build_heavy_load, .seconds = 20, measure_ground_impulse,
     .needs_impulses = true},
    {"heavy-load-sag", "the heavy box neither sinks nor falls off", "m",
     excuse_little_work,
     0, VISIBLE_SAG, .build = build_heavy_load, .seconds = 20, measure_drop},

    {"near-miss", "a 27 mm ball that clears a corner by 0.5 mm is not deflected", "m/s",
     excuse_margin_at_corner,
     0, VISIBLE_SWERVE, .build = build_near_miss, .seconds = 0.5, measure_deflection},
    {"seam-hop", "a box that slides over the seam of level ground does not hop", "m",
     excuse_margin_at_seam,
     0, VISIBLE_HOP, .build = build_seam, .seconds = 2, measure_hop},
    {"seam-catch", "it loses no more speed than friction takes", "m/s",
     excuse_margin_at_seam,
     STEADY(2), .build = build_seam, .seconds = 2, measure_forward_speed},
};
/* clang-format on */

const physics_case *case_at(size_t index) {
    return index < CLAB_COUNT_OF(cases) ? &cases[index] : NULL;
}
