/* Joints, judged by the poses of their bodies. This shares no code with the solvers' joints. */
#include "metrics/meters.h"

#include "common/memory.h"

/* Where a joint is, in the world's axes. */
typedef struct joint_state {
    clab_vec2 arm_a, arm_b; /* from each body's centre to its anchor */
    clab_vec2 gap;          /* from a's anchor to b's */
    clab_vec2 axis;         /* of a joint that slides */
    double angle;
} joint_state;

static joint_state state_of(const joint_meter *self, const clab_joint *joint,
                            const clab_bodies *bodies) {
    const clab_pose *a = &self->poses[joint->body_a], *b = &self->poses[joint->body_b];
    const clab_vec2 arm_a = pose_rotate(a, joint->anchor_a);
    const clab_vec2 arm_b = pose_rotate(b, joint->anchor_b);
    return (joint_state){
        arm_a, arm_b, vec2_add(vec2_sub(b->position, a->position), vec2_sub(arm_b, arm_a)),
        pose_rotate(a, joint->axis),
        bodies->angle[joint->body_b] - bodies->angle[joint->body_a] - joint->reference_angle};
}

static bool slides(const clab_joint *joint) {
    return joint->type == CLAB_JOINT_PRISMATIC || joint->type == CLAB_JOINT_WHEEL;
}

static double beyond_limits(const clab_joint *joint, double coordinate) {
    return joint->limited
               ? greater(0, greater(joint->lower - coordinate, coordinate - joint->upper))
               : 0;
}

static double gap_of(const clab_joint *joint, const joint_state *at) {
    if (slides(joint))
        return vec2_length((clab_vec2){vec2_cross(at->axis, at->gap),
                                       beyond_limits(joint, vec2_dot(at->axis, at->gap))});
    const double distance = vec2_length(at->gap);
    if (joint->type != CLAB_JOINT_DISTANCE)
        return distance;
    const bool rigid = !joint->limited && joint->motor_max == 0 && joint->hertz == 0;
    return rigid ? fabs(distance - joint->length) : beyond_limits(joint, distance);
}

static double angle_error_of(const clab_joint *joint, const joint_state *at) {
    if (joint->type == CLAB_JOINT_REVOLUTE)
        return beyond_limits(joint, at->angle);
    const bool locked = joint->type == CLAB_JOINT_PRISMATIC ||
                        (joint->type == CLAB_JOINT_WELD && joint->hertz == 0);
    return locked ? fabs(at->angle) : 0;
}

/* A spring's stretch, and how that changes with the moves and the turns of its bodies. */
typedef struct spring_row {
    double stretch;
    clab_vec2 direction;
    double levers[2];
} spring_row;

/* An axis that is fixed in a turns with it, which is as if a's arm reached to b's anchor. */
static spring_row spring_row_of(const clab_joint *joint, const joint_state *at) {
    if (slides(joint))
        return (spring_row){
            vec2_dot(at->axis, at->gap) - joint->rest,
            at->axis,
            {vec2_cross(vec2_add(at->arm_a, at->gap), at->axis), vec2_cross(at->arm_b, at->axis)}};
    if (joint->type != CLAB_JOINT_DISTANCE)
        return (spring_row){at->angle - joint->rest, {0, 0}, {1, 1}};
    const double distance = vec2_length(at->gap);
    const clab_vec2 along = distance > 0 ? vec2_scale(1 / distance, at->gap) : (clab_vec2){1, 0};
    return (spring_row){distance - joint->length,
                        along,
                        {vec2_cross(at->arm_a, along), vec2_cross(at->arm_b, along)}};
}

/* The speed that a unit impulse on the row gives one of its bodies. */
static double response_of(const clab_scene *scene, size_t index, clab_vec2 direction,
                          double lever) {
    const clab_body *body = clab_scene_body(scene, index);
    if (body->type != CLAB_BODY_DYNAMIC)
        return 0;
    return vec2_dot(direction, direction) / body->mass +
           (clab_scene_traits(scene, index)->fixed_rotation ? 0 : lever * lever / body->inertia);
}

/* Its stiffness is the one that gives the two bodies, alone, its frequency. */
static void add_spring(joint_meter *self, const clab_joint *joint, const joint_state *at,
                       const clab_bodies *bodies) {
    const spring_row row = spring_row_of(joint, at);
    double response = 0, speed = 0;
    for (int side = 0; side < 2; side++) {
        const size_t body = (size_t)(side ? joint->body_b : joint->body_a);
        const clab_vec2 velocity = {bodies->vx[body], bodies->vy[body]};
        response += response_of(self->scene, body, row.direction, row.levers[side]);
        speed += (side ? 1 : -1) *
                 (vec2_dot(row.direction, velocity) + row.levers[side] * bodies->omega[body]);
    }
    const double frequency = 2 * M_PI * joint->hertz;
    const double force = response > 0 ? frequency * frequency / response * row.stretch : 0;
    self->springs.energy += 0.5 * force * row.stretch;
    self->springs.power -= force * speed;
}

static void measure(joint_meter *self, const clab_bodies *bodies) {
    for (size_t i = 0; i < bodies->count; i++)
        self->poses[i] = placement_pose(placement_of(bodies, i));
    self->springs = (energy_share){0, 0};
    const size_t count = clab_scene_joint_count(self->scene);
    for (size_t i = 0; i < count; i++) {
        const clab_joint *joint = clab_scene_joint(self->scene, i);
        const joint_state at = state_of(self, joint, bodies);
        const double gap = gap_of(joint, &at);
        self->gap_sum += gap;
        self->gap_peak = greater(gap, self->gap_peak);
        self->angle_peak = greater(angle_error_of(joint, &at), self->angle_peak);
        if (joint->hertz > 0)
            add_spring(self, joint, &at, bodies);
    }
}

/* The gaps of the starting state are not the solver's doing, so only its springs count. */
clab_status joints_create(joint_meter *self, const clab_scene *scene, const clab_bodies *start,
                          clab_error *error) {
    self->scene = scene;
    if (clab_scene_joint_count(scene) == 0)
        return CLAB_OK;
    CLAB_TRY(CLAB_ALLOCATE(self->poses, start->count, error));
    measure(self, start);
    self->gap_sum = self->gap_peak = self->angle_peak = 0;
    return CLAB_OK;
}

void joints_destroy(joint_meter *self) {
    clab_free(self->poses);
}

void joints_observe(joint_meter *self, const clab_bodies *bodies) {
    if (!self->poses)
        return;
    measure(self, bodies);
    self->steps++;
}

joint_figures joints_summarise(const joint_meter *self) {
    if (self->steps == 0)
        return (joint_figures){NAN, NAN, NAN};
    const double samples = (double)self->steps * (double)clab_scene_joint_count(self->scene);
    return (joint_figures){self->gap_peak, self->gap_sum / samples, self->angle_peak};
}
