/* A mechanism is a set of dynamic bodies that joints connect, with those joints. It has a matrix of
 * its own, and one thread takes it through a step. */
#ifndef CLAB_DIRECT_MECHANISM_H
#define CLAB_DIRECT_MECHANISM_H

#include "direct/factor.h"
#include <contactlab/vector.h>

enum { CLAB_COORDINATES = 3, CLAB_NO_NODE = -1, CLAB_NO_OWNER = -1 };

/* A body of a mechanism. One that is not dynamic has a link for each of its joints. */
typedef struct clab_link {
    double velocity[3]; /* vx, vy, omega */
    double inverse_mass;
    double inverse_inertia; /* with the geometric stiffness */
    double shown_inverse_inertia;
    double stiffness;      /* h sum |r.f|, while it is summed */
    clab_vec2 start, turn; /* its centre when the step began; cosine and sine where last placed */
    clab_vec2 start_turn;
    double start_angle;
    double shift[3], move[3]; /* since the step began: so far, and to where it was last placed */
    int32_t body, local;      /* in the scene, and in the contacts' tables */
    int32_t node;             /* only a hub has one */
} clab_link;

/* A coordinate of a joint. Its row of the matrix asks for v + compliance p = target. */
typedef struct clab_coordinate {
    double target, compliance;
    double position;
    double arc;      /* by how much it grows faster than J v over the step, as the bodies turn */
    double start;    /* its position when the step began, unless that is absorbed */
    double absorbed; /* the part of the arc that closes a small gap */
} clab_coordinate;

typedef struct clab_coupling {
    clab_vec2 axis, levers[2]; /* as in joint_frame.h, for body a and body b */
    int32_t links[2], node;
    uint32_t features;

    /* The impulse that each coordinate's row solves for. A distance joint's row across is its
     * geometric stiffness. */
    int8_t owners[CLAB_COORDINATES];
    int8_t limit_side;   /* of a held limit: 1 at the lower end, and -1 at the upper */
    uint8_t releases[2]; /* of its motor and its limit, in this step */
    double impulses[CLAB_JOINT_IMPULSES];
    clab_coordinate coordinates[CLAB_COORDINATES];
    const clab_joint *definition;
    double spring_target, spring_compliance;
    int32_t joint;
} clab_coupling;

/* Two ends of joints that meet at a link, and their block. An end is twice its coupling, plus 1 for
 * body b. The first is the block's row. At a hub, the hub itself stands for one of them. */
enum { CLAB_HUB_END = -1 };
typedef struct clab_meeting {
    int32_t ends[2], block;
} clab_meeting;

typedef struct clab_mechanism_rule {
    const clab_system *system;
    bool warm_start;
    int passes;
    double tolerance, damping, max_push;
} clab_mechanism_rule;

typedef struct clab_mechanism {
    clab_link *links; /* the dynamic ones first */
    clab_coupling *couplings;
    clab_meeting *meetings;
    int32_t link_count, dynamic_count, coupling_count, meeting_count;
    clab_factor factor;
    double *values, *spare; /* each a value for each row; the second only with loops */
    double regularity;      /* the share of its diagonal that is added to a row */
    bool loops;             /* so rows may be redundant */
    bool driven, hubs;
    double work_before; /* of the mechanisms before it */

    clab_mechanism_rule rule;
    double h;
    bool stale;      /* the factors are not those of the rows */
    bool disturbed;  /* a velocity has changed since the last solve */
    bool fresh;      /* the impulses are still the last step's */
    bool arcs_known; /* the links are placed where their velocities take them */
    bool closing;    /* the velocities are moves that close gaps */
} clab_mechanism;

/* What a joint carries from step to step: its impulses and arcs over dt, which suit any next dt. */
typedef struct clab_joint_memory {
    double forces[CLAB_JOINT_IMPULSES], bends[2];
} clab_joint_memory;

/* Reads the bodies, and adds their accelerations and the last step's impulses. */
void clab_mechanism_begin(clab_mechanism *self, const clab_mechanism_rule *rule);

/* Sweeps the drives, and solves the joints if anything has changed. Returns whether it has. */
bool clab_mechanism_answer(clab_mechanism *self);

/* Corrects the velocities for the turning of the arms over the step. */
void clab_mechanism_follow_arcs(clab_mechanism *self);

/* Leaves the impulses, the velocities and the new poses, with the gaps closed. */
void clab_mechanism_finish(clab_mechanism *self);

#endif
