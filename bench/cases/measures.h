/* The measures and tolerances that cases share. A tolerance follows from the step, from f32 or from
 * what a viewer would notice, and leaves room for any first-order integrator, with or without
 * substeps. */
#ifndef CLAB_CASES_MEASURES_H
#define CLAB_CASES_MEASURES_H

#include "cases/case_run.h"

/* A steady force or speed has no error from the step. One per cent leaves room for a start that
 * takes a few steps, and for lever arms that an overlap of 1 cm shortens. */
#define STEADY(answer) .expected = (answer), .tolerance = 0.01 * (answer)

/* A share of the answer: a thousand roundings of f32, all the same way. */
#define ROUNDING 1e-4

#define VISIBLE_TURN 0.05    /* rad */
#define VISIBLE_CREEP 0.01   /* m; more than a few steps' slip before friction takes hold */
#define VISIBLE_SAG 0.05     /* m; a twentieth of a box, and more than any usual slop */
#define VISIBLE_HOP 0.001    /* m */
#define VISIBLE_SWERVE 0.001 /* m/s */

/* Shares of a run. Steady figures come from its second half, when a soft contact has settled. */
#define HALFWAY 0.5
#define THE_END 1.0

size_t last_body(const case_run *run);
clab_vec2 position_of(const case_run *run, size_t body);

/* Each measure steps a case to its end and returns one figure. "The body" is the scene's last. */

double measure_steps_taken(case_run *run);
double measure_drop(case_run *run);
double measure_falling_speed(case_run *run);
double measure_forward_speed(case_run *run);

/* What a built-in scene with a known answer reports. */
double measure_scene_answer(case_run *run);

/* Along body 0. */
double measure_slip(case_run *run);

/* The body's steady speed along x, from its poses. */
double measure_steady_travel(case_run *run);

/* The body's greatest rise over its height halfway through the run. */
double measure_hop(case_run *run);

/* The greatest horizontal speed of any body in any step. */
double measure_deflection(case_run *run);

/* The greatest change of the totals; angular momentum is about the common centre of mass. */
double measure_momentum_change(case_run *run);
double measure_angular_momentum_change(case_run *run);

/* The momentum that bodies gained or lost beyond gravity and their contacts' impulses, summed over
 * bodies and steps, as a share of those impulses. */
double measure_unreported_impulse(case_run *run);

/* From the steady impulses of body 0: the normal one per 1/60 s, and the tangent one over it. */
double measure_ground_impulse(case_run *run);
double measure_friction_ratio(case_run *run);

#endif
