/* The step of a mechanism, of length h.
 *
 * Its impulses act along the Jacobian at the start, and aim at C(q + h v) = C(q), as in SHAKE
 * (Ryckaert, Ciccotti and Berendsen, 1977). So a pendulum keeps its energy, and an old gap gives no
 * speed. The part of that which is not linear is a coordinate's arc, which further solves with the
 * same factors follow. Newton's method then closes what gap is left, and moves only the poses.
 *
 * A force f on an arm r resists turning with the stiffness |r.f|. Explicit steps are unstable once
 * h^2 sum |r.f| is some times a link's inertia, so the inertia is raised to that (Andrews,
 * Teichmann and Kry, "Geometric stiffness for real-time constrained multibody dynamics", 2017). The
 * forces are the last step's, unless this step's prove much larger: then it factorises again. */
#include "common/rotation.h"
#include "common/vec2.h"
#include "direct/drives.h"

#include <math.h>

/* Of one solve: how often it factorises again for stiffness, and for released drives. */
enum { MOST_STIFFENINGS = 4, MOST_RELEASE_ROUNDS = 8 };

/* A stiffness may grow to this many times the inertia before the step has to allow for it. */
#define STIFFNESS_ALLOWANCE 2

/* With an error e, redundant rows differ by about e, and then brake the mechanism unless e^2 is far
 * below the regularity. So loops work to this share of the tolerance. */
#define LOOP_TOLERANCE 1e-3

/* m. The stiffness f / length of a distance joint stops growing here. */
#define SHORTEST_SPAN 1e-3

/* rad. No link turns farther in one pass of Newton's method, whose tangent would not hold. */
#define LONGEST_TURN 0.5

/* rad. Up to here, rotation_by's series is out by under 1e-16. */
#define SMALL_TURN 0.06

/* m/s. What an arc may be out by at most, however short the step. */
#define NEGLIGIBLE_SPEED 1e-3

/* Of a joint whose links have been placed. */
KERNEL joint_frame frame_at(const clab_mechanism *self, const clab_coupling *c) {
    const clab_joint *joint = c->definition;
    const clab_link *a = &self->links[c->links[0]], *b = &self->links[c->links[1]];
    const lanes2 turn_a = {a->turn.x, a->turn.y}, turn_b = {b->turn.x, b->turn.y};
    joint_pose pose = {rotate2(turn_a, (lanes2){joint->anchor_a.x, joint->anchor_a.y}),
                       rotate2(turn_b, (lanes2){joint->anchor_b.x, joint->anchor_b.y}),
                       .axis = {1, 0}, .slides = (c->features & CLAB_SLIDES) != 0,
                       .spans = (c->features & CLAB_SPANS) != 0};
    const lanes2 apart = {(b->start.x - a->start.x) + (b->move[0] - a->move[0]),
                          (b->start.y - a->start.y) + (b->move[1] - a->move[1])};
    pose.gap = add2(apart, sub2(pose.arm_b, pose.arm_a));
    pose.angle =
        (b->start_angle - a->start_angle - joint->reference_angle) + (b->move[2] - a->move[2]);
    pose.length = pose.spans ? joint->length : 0;
    if (pose.slides)
        pose.axis = rotate2(turn_a, (lanes2){joint->axis.x, joint->axis.y});
    return frame_of(&pose, c->features);
}

KERNEL void take_position(clab_coupling *c, const joint_frame *frame) {
    c->coordinates[CLAB_ALONG].position = frame->position.along;
    c->coordinates[CLAB_ACROSS].position = frame->position.across;
    c->coordinates[CLAB_ANGLE].position = frame->position.angle;
}

KERNEL void linearize(const clab_mechanism *self, clab_coupling *c) {
    const joint_frame frame = frame_at(self, c);
    c->axis = (clab_vec2){frame.axis.x, frame.axis.y};
    c->levers[0] = (clab_vec2){frame.lever_a.x, frame.lever_a.y};
    c->levers[1] = (clab_vec2){frame.lever_b.x, frame.lever_b.y};
    take_position(c, &frame);
}

/* Cosine and sine. A link seldom turns far in a step, and then a short series is exact. */
KERNEL lanes2 rotation_by(double angle) {
    lanes2 turn;
    const double z = angle * angle;
    if (z > SMALL_TURN * SMALL_TURN) {
        clab_sine_cosine(angle, &turn.y, &turn.x);
        return turn;
    }
    turn.x = 1 + z * (-1.0 / 2 + z * (1.0 / 24)) + (z * z * z) * (-1.0 / 720 + z * (1.0 / 40320));
    turn.y = angle + (angle * z) * (-1.0 / 6 + z * (1.0 / 120) - (z * z) * (1.0 / 5040));
    return turn;
}

static unsigned char *carry_of(const clab_mechanism *self, const clab_coupling *c) {
    return self->rule.system->joint_carry + (size_t)(c->joint + 1) * sizeof(clab_joint_memory);
}

/* Where the links get to from their shifts in this time. */
static void place_links(const clab_mechanism *self, double seconds) {
    for (clab_link *link = self->links; link < self->links + self->link_count; link++) {
        for (int k = 0; k < 3; k++)
            link->move[k] = link->shift[k] + seconds * link->velocity[k];
        const lanes2 turn =
            rotate2((lanes2){link->start_turn.x, link->start_turn.y}, rotation_by(link->move[2]));
        link->turn = (clab_vec2){turn.x, turn.y};
    }
}

static void place(const clab_mechanism *self, double seconds) {
    place_links(self, seconds);
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        const joint_frame frame = frame_at(self, c);
        take_position(c, &frame);
    }
}

KERNEL bool is_locked(const clab_coupling *c, int coordinate) {
    return c->owners[coordinate] == coordinate &&
           !(coordinate == CLAB_ACROSS && (c->features & CLAB_SPANS));
}

/* All of a joint's impulses, on each coordinate. */
KERNEL void sum_impulses(const clab_coupling *c, double sums[CLAB_COORDINATES]) {
    const double *p = c->impulses;
    const double held = p[CLAB_SPRING] + p[CLAB_LIMIT_STOP];
    const bool along = c->features & CLAB_FREE_ALONG, motor_along = c->features & CLAB_MOTOR_ALONG;
    sums[CLAB_ALONG] = p[CLAB_ALONG] + (along ? held : 0) + (motor_along ? p[CLAB_MOTOR] : 0);
    sums[CLAB_ACROSS] = p[CLAB_ACROSS];
    sums[CLAB_ANGLE] = p[CLAB_ANGLE] + (along ? 0 : held) + (motor_along ? 0 : p[CLAB_MOTOR]);
}

/* A distance joint has no body to take its stiffness f / length, and takes it in its row across.
 * `kept` is the share of the present velocity that the added mass has too. */
static bool stiffen_span(const clab_mechanism *self, clab_coupling *c, double impulse,
                         double allowance, double kept) {
    clab_coordinate *row = &c->coordinates[CLAB_ACROSS];
    const double span = c->definition->length + c->coordinates[CLAB_ALONG].start;
    const double wanted = 2 * self->h * absolute(impulse) / maximum(span, SHORTEST_SPAN);
    const double mass = 1 / coupling_response(self, c, CLAB_ACROSS);
    const double added = c->owners[CLAB_ACROSS] == CLAB_NO_OWNER ? 0 : 1 / row->compliance;
    if (!(wanted > allowance * (mass + added)))
        return false;
    double v[CLAB_COORDINATES];
    coupling_velocity(self, c, v);
    c->owners[CLAB_ACROSS] = CLAB_ACROSS;
    row->compliance = 1 / (wanted - mass);
    row->target = row->target * added * row->compliance + kept * v[CLAB_ACROSS];
    return true;
}

/* A link that is pinned to the world turns about the pin, and so has the inertia m r^2 to spare. */
KERNEL void add_stiffness(const clab_mechanism *self, const clab_coupling *c, int side,
                          const double p[CLAB_COORDINATES]) {
    clab_link *link = &self->links[c->links[side]];
    const clab_vec2 lever = c->levers[side];
    double own = absolute(lever.y * p[CLAB_ALONG] - lever.x * p[CLAB_ACROSS]);
    if (c->links[1 - side] >= self->dynamic_count && !has_axis(c->features))
        own = maximum(own - vec2_dot(lever, lever) / (self->h * link->inverse_mass), 0);
    link->stiffness += own;
}

static bool stiffen(clab_mechanism *self, double allowance, double kept) {
    bool raised = false;
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        double p[CLAB_COORDINATES];
        sum_impulses(c, p);
        add_stiffness(self, c, 0, p);
        add_stiffness(self, c, 1, p);
        if (c->features & CLAB_SPANS)
            raised |= stiffen_span(self, c, p[CLAB_ALONG], allowance, kept);
    }
    for (clab_link *link = self->links; link < self->links + self->dynamic_count; link++)
        raised |= self->h * link->stiffness * link->inverse_inertia > allowance;
    for (clab_link *link = self->links; link < self->links + self->link_count; link++) {
        const double ratio = self->h * link->stiffness * link->inverse_inertia;
        link->stiffness = 0;
        if (raised && ratio > 1) {
            link->inverse_inertia /= ratio;
            link->velocity[2] *= kept + (1 - kept) / ratio;
        }
    }
    self->stale |= raised;
    return raised;
}

static void solve(clab_mechanism *self) {
    for (int round = 0; round <= MOST_STIFFENINGS; round++) {
        int releases = 0;
        do
            clab_equations_solve(self);
        while (self->driven && clab_drives_release(self, ++releases >= MOST_RELEASE_ROUNDS));
        clab_equations_apply(self);
        self->fresh = false;
        if (round == MOST_STIFFENINGS || !stiffen(self, STIFFNESS_ALLOWANCE, 0))
            break;
    }
    self->disturbed = self->arcs_known = false;
}

static void load_link(const clab_bodies *bodies, clab_link *link) {
    const int32_t i = link->body;
    link->velocity[0] = bodies->vx[i];
    link->velocity[1] = bodies->vy[i];
    link->velocity[2] = bodies->omega[i];
    link->inverse_mass = bodies->inverse_mass[i];
    link->inverse_inertia = bodies->inverse_inertia[i];
    link->start = (clab_vec2){bodies->x[i], bodies->y[i]};
    link->start_angle = bodies->angle[i];
    clab_sine_cosine(link->start_angle, &link->start_turn.y, &link->start_turn.x);
    link->turn = link->start_turn;
    for (int k = 0; k < 3; k++)
        link->shift[k] = link->move[k] = 0;
}

static void own_locks(const clab_mechanism *self, clab_coupling *c) {
    const bool turns =
        (c->features & CLAB_LOCKS_ANGLE) && coupling_response(self, c, CLAB_ANGLE) > 0;
    c->owners[CLAB_ALONG] = c->features & CLAB_FREE_ALONG ? CLAB_NO_OWNER : CLAB_ALONG;
    c->owners[CLAB_ACROSS] = c->features & CLAB_SPANS ? CLAB_NO_OWNER : CLAB_ACROSS;
    c->owners[CLAB_ANGLE] = turns ? CLAB_ANGLE : CLAB_NO_OWNER;
}

/* m. An arc that is out by less needs no further solve. */
static double arc_tolerance(const clab_mechanism *self) {
    return minimum(self->rule.tolerance, NEGLIGIBLE_SPEED * self->h);
}

/* The gap that the last step's arc left counts as part of this one, so that gaps do not add up
 * until Newton's method is needed. Not so in a loop, whose gaps may contradict each other. */
KERNEL void guess_arc(const clab_mechanism *self, clab_coupling *c, int coordinate, double bend) {
    clab_coordinate *row = &c->coordinates[coordinate];
    const bool small = !self->loops && absolute(row->position) <= arc_tolerance(self);
    row->absorbed = small && is_locked(c, coordinate) ? row->position / self->h : 0;
    row->start = row->absorbed != 0 ? 0 : row->position;
    row->arc = bend * self->h + row->absorbed;
    row->target = -row->arc;
}

static void load_coupling(clab_mechanism *self, clab_coupling *c) {
    linearize(self, c);
    own_locks(self, c);
    for (clab_coordinate *row = c->coordinates; row < c->coordinates + CLAB_COORDINATES; row++)
        *row = (clab_coordinate){.position = row->position, .start = row->position};
    clab_joint_memory last = {0};
    if (self->rule.warm_start)
        memcpy(&last, carry_of(self, c), sizeof last);
    for (int i = 0; i < CLAB_JOINT_IMPULSES; i++)
        c->impulses[i] = self->h * last.forces[i];
    for (int k = CLAB_ALONG; k <= CLAB_ACROSS; k++)
        guess_arc(self, c, k, last.bends[k]);
    if (c->features & CLAB_HAS_DRIVES)
        clab_drives_begin(self, c);
}

void clab_mechanism_begin(clab_mechanism *self, const clab_mechanism_rule *rule) {
    const clab_bodies *bodies = rule->system->bodies;
    self->rule = *rule;
    self->rule.tolerance *= self->loops ? LOOP_TOLERANCE : 1;
    self->h = rule->system->dt;
    self->stale = self->disturbed = self->fresh = true;
    self->closing = false;
    for (clab_link *link = self->links; link < self->links + self->link_count; link++)
        load_link(bodies, link);
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++)
        load_coupling(self, c);
    stiffen(self, 1, 1 - rule->damping);
    for (clab_link *link = self->links; link < self->links + self->dynamic_count; link++) {
        link->velocity[0] += self->h * bodies->ax[link->body];
        link->velocity[1] += self->h * bodies->ay[link->body];
        if (link->inverse_inertia > 0)
            link->velocity[2] += self->h * bodies->alpha[link->body] *
                                 (link->inverse_inertia / bodies->inverse_inertia[link->body]);
    }
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        double sums[CLAB_COORDINATES];
        sum_impulses(c, sums);
        coupling_push(self, c, sums);
    }
}

/* Before the first solve, the velocities say nothing of the drives. */
bool clab_mechanism_answer(clab_mechanism *self) {
    if (self->driven && !self->fresh)
        clab_drives_sweep(self);
    if (!self->disturbed)
        return false;
    solve(self);
    return true;
}

/* Takes this share of each arc where the links are placed. Returns the largest change, in m, of one
 * that counts. An angle has no arc. */
static double find_arcs(const clab_mechanism *self, bool taking, double share) {
    const double inverse_h = 1 / self->h;
    double largest = 0;
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        double v[CLAB_COORDINATES];
        coupling_velocity(self, c, v);
        for (int k = CLAB_ALONG; k <= (c->features & CLAB_SPANS ? CLAB_ALONG : CLAB_ACROSS); k++) {
            clab_coordinate *row = &c->coordinates[k];
            const double arc = share * ((row->position - row->start) * inverse_h - v[k]);
            if (c->owners[k] != CLAB_NO_OWNER)
                largest = maximum(largest, absolute(arc - row->arc));
            if (!taking)
                continue;
            row->arc = arc;
            row->target = -arc;
        }
        if (taking && (c->features & CLAB_HAS_DRIVES))
            clab_drives_aim(self, c);
    }
    return self->h * largest;
}

/* Arcs that do not converge are dropped. That loses energy, where following them might add some. */
void clab_mechanism_follow_arcs(clab_mechanism *self) {
    double last = INFINITY;
    for (int pass = 0; !self->arcs_known; pass++) {
        place(self, self->h);
        self->arcs_known = true;
        const double change = find_arcs(self, false, 1);
        if (last < 0 || change <= arc_tolerance(self) ||
            (pass == self->rule.passes && change < last))
            return;
        const bool converging = change < last;
        find_arcs(self, true, converging);
        solve(self);
        last = converging ? change : -1;
    }
}

static void store(const clab_mechanism *self) {
    const clab_system *system = self->rule.system;
    for (clab_link *link = self->links; link < self->links + self->dynamic_count; link++) {
        system->bodies->vx[link->body] = link->velocity[0] + 0;
        system->bodies->vy[link->body] = link->velocity[1] + 0;
        system->bodies->omega[link->body] = link->velocity[2] + 0;
    }
    const double inverse_h = 1 / self->h;
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        clab_joint_memory kept;
        if (c->features & CLAB_SPANS)
            c->impulses[CLAB_ACROSS] = 0;
        for (int i = 0; i < CLAB_JOINT_IMPULSES; i++) {
            clab_real_set(system->joint_rows, system->precision,
                          (size_t)(c->joint + 1) * CLAB_JOINT_SIZE + (size_t)clab_impulse_field(i),
                          c->impulses[i]);
            kept.forces[i] = inverse_h * c->impulses[i] + 0;
        }
        for (int k = CLAB_ALONG; k <= CLAB_ACROSS; k++)
            kept.bends[k] =
                c->coordinates[k].arc == 0
                    ? 0
                    : inverse_h * (c->coordinates[k].arc - c->coordinates[k].absorbed) + 0;
        memcpy(carry_of(self, c), &kept, sizeof kept);
    }
}

/* How far a position of a coordinate is from where the joint allows it. */
KERNEL double violation(const clab_coupling *c, int coordinate, double position) {
    if (is_locked(c, coordinate))
        return position;
    if (!(c->features & CLAB_HAS_LIMITS) || coordinate != driven_coordinate(c))
        return 0;
    return position - clamp(position, limit_at(c, 1), limit_at(c, -1));
}

/* The share of the errors at the start that this step may leave. */
static double share_left(const clab_mechanism *self) {
    double largest = 0;
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++)
        for (int k = 0; k < CLAB_COORDINATES; k++)
            largest = maximum(largest, absolute(violation(c, k, c->coordinates[k].start)));
    const double allowed = self->h * self->rule.max_push;
    return largest > allowed ? 1 - allowed / largest : 0;
}

KERNEL double error_of(const clab_coupling *c, int coordinate, double left) {
    const clab_coordinate *row = &c->coordinates[coordinate];
    return violation(c, coordinate, row->position - left * violation(c, coordinate, row->start));
}

typedef struct errors {
    double largest, squares;
} errors;

static errors measure(const clab_mechanism *self, double left) {
    errors sum = {0, 0};
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++)
        for (int k = 0; k < self->factor.size; k++) {
            const double error = error_of(c, k, left);
            sum = (errors){maximum(sum.largest, absolute(error)), sum.squares + error * error};
        }
    return sum;
}

/* Of the drives only limits count: those that are passed, and those that were held. */
static void aim_at_closing(const clab_mechanism *self, clab_coupling *c, double left) {
    const int driven = driven_coordinate(c);
    const bool held = c->owners[driven] == CLAB_LIMIT_STOP;
    const clab_coordinate sway = c->coordinates[CLAB_ACROSS];
    const int8_t swaying = c->owners[CLAB_ACROSS];
    linearize(self, c);
    own_locks(self, c);
    c->owners[CLAB_ACROSS] = swaying;
    memset(c->impulses, 0, sizeof c->impulses);
    for (int k = 0; k < CLAB_COORDINATES; k++) {
        c->coordinates[k].target = -error_of(c, k, left) / self->h;
        c->coordinates[k].compliance = k == CLAB_ACROSS ? sway.compliance : 0;
    }
    const double target = c->coordinates[driven].target;
    if ((c->features & CLAB_HAS_LIMITS) && (held || target != 0) &&
        coupling_response(self, c, driven) > 0) {
        c->owners[driven] = CLAB_LIMIT_STOP;
        if (target != 0)
            c->limit_side = target > 0 ? 1 : -1;
    }
}

/* One pass of Newton's method from where the links are placed. It returns false, and leaves them
 * there, if no part of its move lowers the errors, as when joints contradict each other. */
static bool close_gaps(clab_mechanism *self, double left, errors *found) {
    enum { MOST_TRIES = 4 };
    for (clab_link *link = self->links; link < self->links + self->link_count; link++)
        for (int k = 0; k < 3; k++) {
            link->shift[k] = link->move[k];
            link->velocity[k] = 0;
        }
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++)
        aim_at_closing(self, c, left);
    self->stale = self->closing = true;
    solve(self);
    double fastest = LONGEST_TURN / self->h;
    for (clab_link *link = self->links; link < self->links + self->dynamic_count; link++)
        fastest = maximum(fastest, absolute(link->velocity[2]));
    double seconds = LONGEST_TURN / fastest;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        place(self, seconds);
        const errors after = measure(self, left);
        if (after.squares < found->squares) {
            *found = after;
            return true;
        }
        seconds /= 3;
    }
    place_links(self, 0);
    return false;
}

void clab_mechanism_finish(clab_mechanism *self) {
    const clab_bodies *bodies = self->rule.system->bodies;
    store(self);
    const double left = share_left(self);
    errors found = measure(self, left);
    for (int pass = 0; pass < self->rule.passes && found.largest > self->rule.tolerance; pass++)
        if (!close_gaps(self, left, &found))
            break;
    for (clab_link *link = self->links; link < self->links + self->dynamic_count; link++) {
        bodies->x[link->body] = link->start.x + link->move[0];
        bodies->y[link->body] = link->start.y + link->move[1];
        bodies->angle[link->body] = link->start_angle + link->move[2];
    }
}
