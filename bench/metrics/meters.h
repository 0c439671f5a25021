/* The meters that watch every step of a run, each in a file of its own. Start each as zeros. */
#ifndef CLAB_METRICS_METERS_H
#define CLAB_METRICS_METERS_H

#include "metrics/metrics.h"
#include "metrics/shape_queries.h"

/* Whether two bodies that the scene builds in contact have moved against each other by half the
 * smaller one's least width. Zeros watch no pair. */
typedef struct collapse_meter {
    const clab_scene *scene;
    placement *built;
    struct built_pair *pairs;
    size_t pair_count;
    double lever; /* m; the longest arm by which a body's turn moves a pair apart */
    double slack; /* m that every pair has left at least; they are looked at when it runs out */
} collapse_meter;

/* `tree` is working memory, as for touching_search. */
clab_status collapse_create(collapse_meter *self, const clab_scene *scene, box_tree *tree,
                            clab_error *error);
void collapse_destroy(collapse_meter *self);

/* Call it after every step, until it says so. */
bool collapse_has_happened(collapse_meter *self, const placement *now, stride longest);

/* The passages of one path through the solid, in order. */
typedef struct passage_list {
    struct solid_passage *items;
    size_t count;
} passage_list;

/* Counts the bodies whose centres have passed through static or kinematic shapes. */
typedef struct escape_meter {
    const clab_scene *scene;
    struct obstacle *obstacles; /* the static shapes, then the kinematic ones */
    box_tree still, moving;
    double travel;     /* m; no point of them went farther in the last step */
    double *clearance; /* m that each body can go untraced; infinite once it is of no interest */
    struct solid_mark *entries; /* where each went in; only those that did touch this memory */
    passage_list step, line;
    size_t escaped;
    clab_status status; /* the first failure, which ends all tracing */
    clab_error *error;
} escape_meter;

clab_status escape_create(escape_meter *self, const clab_scene *scene, const placement *start,
                          clab_error *error);
void escape_destroy(escape_meter *self);

clab_status escape_observe(escape_meter *self, const placement *before, const clab_bodies *after,
                           clab_error *error);

/* Energy, and the power of the forces that have a potential. */
typedef struct energy_share {
    double energy, power; /* J, W */
} energy_share;

/* How far the joints are from holding, and what their springs store. */
typedef struct joint_meter {
    const clab_scene *scene;
    clab_pose *poses; /* of each body; NULL without joints */
    long steps;
    double gap_sum, gap_peak, angle_peak;
    energy_share springs; /* in the latest state */
} joint_meter;

clab_status joints_create(joint_meter *self, const clab_scene *scene, const clab_bodies *start,
                          clab_error *error);
void joints_destroy(joint_meter *self);

void joints_observe(joint_meter *self, const clab_bodies *bodies);
joint_figures joints_summarise(const joint_meter *self);

enum { ENERGY_SCHEMES = 33 }; /* s in steps of 1/32, which is exact for 1, 2, 4, 8, 16 substeps */

/* Of H for one s, in J/kg. A state's level is H with what was withheld, known a step later. */
typedef struct energy_scheme {
    double latest;
    double level, lowest; /* of the states before the latest */
    double rise;
} energy_scheme;

/* The energy that contacts and joints add, apart from what the integrator does in free flight. */
typedef struct energy_meter {
    struct body_weight *weights;
    double total_mass;
    clab_vec2 gravity;
    bool driven;                   /* by a kinematic body that moves, or a motor */
    double latest;                 /* E in J/kg; NaN without dynamic bodies */
    double power;                  /* of gravity and the springs, W/kg */
    double dt, first, first_power; /* dt is 0 before the starting state */
    energy_share *of_bodies;       /* in the latest state; NULL without restitution */
    double lost;                   /* J/kg; in the latest step, by the bodies that lost */
    energy_scheme schemes[ENERGY_SCHEMES];
} energy_meter;

clab_status energy_create(energy_meter *self, const clab_scene *scene, clab_error *error);
void energy_destroy(energy_meter *self);

/* Call it with the starting state too. Each body's potential is 0 at its place in `start`. */
void energy_observe(energy_meter *self, const clab_bodies *bodies, const placement *start,
                    energy_share springs, double dt);

double energy_gain(const energy_meter *self);

/* Of H from the start to now, for the s that brings it nearest to 0. */
double energy_change(const energy_meter *self);

#endif
