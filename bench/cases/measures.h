/* Each of these steps a case to its end and returns one figure. "The body" is the scene's last.
 * Steady figures come from the second half of the run, when a soft contact has settled. */
#ifndef CLAB_CASES_MEASURES_H
#define CLAB_CASES_MEASURES_H

#include "cases/cases.h"

double measure_steps_taken(case_run *run);

/* What a built-in scene with a known answer reports. */
double measure_scene_answer(case_run *run);

/* Of the body, at the end. */
double measure_drop(case_run *run);
double measure_falling_speed(case_run *run);
double measure_forward_speed(case_run *run);
double measure_slip(case_run *run); /* along body 0 */

/* The body's steady speed along x, from its poses. */
double measure_steady_travel(case_run *run);

/* The body's greatest rise over its height halfway through the run. */
double measure_hop(case_run *run);

/* The greatest horizontal speed of any body in any step. */
double measure_deflection(case_run *run);

/* The greatest change of the totals; angular momentum is about the common centre of mass. */
double measure_momentum_change(case_run *run);
double measure_angular_momentum_change(case_run *run);

/* From the steady impulses of body 0: the normal one per 1/60 s, and the tangent one over it. */
double measure_ground_impulse(case_run *run);
double measure_friction_ratio(case_run *run);

#endif
