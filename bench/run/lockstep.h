/* Two settings that start every step from the same state, and where they first differ. */
#ifndef CLAB_RUN_LOCKSTEP_H
#define CLAB_RUN_LOCKSTEP_H

#include "metrics/contact_points.h"
#include "run/run.h"

/* In each pair, the leader's comes first. */
typedef struct lockstep_finding {
    long step;         /* 0 if they never differ */
    size_t body;       /* that differs most in that step */
    double difference; /* m/s, at the body's farthest point; a pose counts over dt */
    double values[2][3];

    /* The body's point whose impulses differ most. One side may lack it. */
    bool has_point[2];
    contact_point points[2];
    long joint; /* likewise, or -1 */
} lockstep_finding;

typedef struct lockstep_outcome {
    lockstep_finding velocity, pose;
    long steps_done;
    double largest; /* difference of velocities in any step */
} lockstep_outcome;

/* It ends at the first difference of velocities, or with a leader that diverges. Solvers that
 * integrate in another order differ in their poses at once, so it goes on past those. */
clab_status lockstep_run(const run_request *leader, const run_request *follower, double tolerance,
                         lockstep_outcome *outcome, clab_error *error);

#endif
