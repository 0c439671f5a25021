#include "laws.h"

#include "common/memory.h"
#include "common/vec2.h"

#include <math.h>
#include <stdlib.h>

/* m/s. Errors in a velocity are judged against at least this, since overlap is pushed out so. */
static const double TYPICAL_SPEED = 1;

static bool is_near(const observed_step *step, double value, double expected, double scale) {
    return fabs(value - expected) <= step->rounding * scale;
}

static bool is_dynamic(const observed_step *step, size_t body) {
    return clab_scene_body(step->scene, body)->type == CLAB_BODY_DYNAMIC;
}

static bool all_is_finite(const observed_step *step) {
    const clab_bodies *b = step->bodies;
    double sum = 0;
    for (size_t i = 0; i < b->count; i++)
        sum += b->x[i] + b->y[i] + b->angle[i] + b->vx[i] + b->vy[i] + b->omega[i];
    for (size_t p = 0; p < step->contacts->point_count; p++)
        sum += step->contacts->normal_impulse[p] + step->contacts->tangent_impulse[p];
    for (size_t k = 0; k < step->joints->count; k++)
        sum += step->joints->impulse[k];
    return isfinite(sum);
}

static bool driven_bodies_keep_their_course(const observed_step *step) {
    const clab_bodies *now = step->bodies;
    for (size_t i = 0; i < now->count; i++) {
        const clab_body *start = clab_scene_body(step->scene, i);
        const double miss =
            fabs(now->x[i] - start->center.x - start->velocity.x * step->time) +
            fabs(now->y[i] - start->center.y - start->velocity.y * step->time) +
            fabs(now->angle[i] - start->angle - start->angular_velocity * step->time);
        const double allowed = start->type == CLAB_BODY_STATIC ? 0 : 1e-10;
        if (!is_dynamic(step, i) &&
            (miss > allowed || now->vx[i] != start->velocity.x || now->vy[i] != start->velocity.y ||
             now->omega[i] != start->angular_velocity))
            return false;
    }
    return true;
}

static bool manifolds_are_sound(const observed_step *step) {
    const clab_contacts *c = step->contacts;
    for (size_t i = 0; i < c->count; i++) {
        const clab_shape *a = clab_scene_shape(step->scene, (size_t)c->shape_a[i]);
        const clab_shape *b = clab_scene_shape(step->scene, (size_t)c->shape_b[i]);
        if (a->body != c->body_a[i] || b->body != c->body_b[i] || a->body == b->body ||
            !(is_dynamic(step, (size_t)a->body) || is_dynamic(step, (size_t)b->body)) ||
            !is_near(step, hypot(c->normal_x[i], c->normal_y[i]), 1, 1) ||
            !is_near(step, c->friction[i], sqrt(a->friction * b->friction), 1) ||
            !is_near(step, c->restitution[i], fmax(a->restitution, b->restitution), 1))
            return false;
    }
    return true;
}

static bool are_joined_apart(const observed_step *step, int32_t a, int32_t b) {
    for (size_t i = 0; i < clab_scene_joint_count(step->scene); i++) {
        const clab_joint *joint = clab_scene_joint(step->scene, i);
        if (!joint->collide && ((joint->body_a == a && joint->body_b == b) ||
                                (joint->body_a == b && joint->body_b == a)))
            return true;
    }
    return false;
}

static bool no_contact_is_filtered_out(const observed_step *step) {
    const clab_contacts *c = step->contacts;
    for (size_t i = 0; i < c->count; i++) {
        const clab_filter a = clab_scene_filter(step->scene, (size_t)c->shape_a[i]);
        const clab_filter b = clab_scene_filter(step->scene, (size_t)c->shape_b[i]);
        const bool grouped = a.group != 0 && a.group == b.group;
        if ((grouped ? a.group < 0 : !(a.mask & b.category) || !(b.mask & a.category)) ||
            are_joined_apart(step, c->body_a[i], c->body_b[i]))
            return false;
    }
    return true;
}

static bool fixed_rotations_stay(const observed_step *step) {
    for (size_t i = 0; i < step->bodies->count; i++)
        if (clab_scene_traits(step->scene, i)->fixed_rotation &&
            (step->bodies->omega[i] != 0 ||
             step->bodies->angle[i] != clab_scene_body(step->scene, i)->angle))
            return false;
    return true;
}

static bool motors_stay_within_their_force(const observed_step *step) {
    const clab_joint_rows *j = step->joints;
    for (size_t k = 0; k < j->count; k++)
        if (j->role[k] == CLAB_ROLE_MOTOR &&
            fabs(j->impulse[k]) > (1 + step->rounding) * step->dt * j->most_force[k])
            return false;
    return true;
}

/* A solver may share friction between the two points, which lie on one line. */
static bool impulses_are_in_the_cone(const observed_step *step) {
    const clab_contacts *c = step->contacts;
    for (size_t i = 0; i < c->count; i++) {
        double normal = 0;
        double tangent = 0;
        for (int32_t p = c->first_point[i]; p < c->first_point[i + 1]; p++) {
            if (c->normal_impulse[p] < 0)
                return false;
            normal += c->normal_impulse[p];
            tangent += c->tangent_impulse[p];
        }
        const bool excused = step->friction == FRICTION_BEFORE_NORMALS;
        if (!excused && fabs(tangent) > (c->friction[i] + step->rounding) * normal)
            return false;
    }
    return true;
}

/* What the contacts and the joints gave a body. */
typedef struct receipt {
    double x, y, moment;
    double size, moment_size; /* the sums of the sizes of the terms */
    bool touched;
} receipt;

static void receive(receipt *body, clab_vec2 arm, clab_vec2 impulse) {
    const double size = hypot(impulse.x, impulse.y);
    body->x += impulse.x;
    body->y += impulse.y;
    body->moment += arm.x * impulse.y - arm.y * impulse.x;
    body->size += size;
    body->moment_size += size * hypot(arm.x, arm.y);
    body->touched = true;
}

static void receive_row(receipt *body, const clab_joint_rows *j, int32_t k, double lever,
                        double impulse) {
    receive(body, (clab_vec2){0, 0},
            (clab_vec2){impulse * j->direction_x[k], impulse * j->direction_y[k]});
    body->moment += lever * impulse;
    body->moment_size += fabs(lever * impulse);
}

static void collect_joint_impulses(const clab_joint_rows *j, receipt *receipts) {
    for (size_t i = 0; i < j->joint_count; i++) {
        for (int32_t k = j->first_row[i]; k < j->first_row[i + 1]; k++) {
            receive_row(&receipts[j->body_a[i]], j, k, j->lever_a[k], -j->impulse[k]);
            receive_row(&receipts[j->body_b[i]], j, k, j->lever_b[k], j->impulse[k]);
        }
    }
}

/* For free(). */
static receipt *collect_impulses(const observed_step *step) {
    const clab_contacts *c = step->contacts;
    receipt *receipts = calloc(step->bodies->count, sizeof *receipts);
    for (size_t i = 0; receipts && i < c->count; i++) {
        for (int32_t p = c->first_point[i]; p < c->first_point[i + 1]; p++) {
            const double x =
                c->normal_impulse[p] * c->normal_x[i] - c->tangent_impulse[p] * c->normal_y[i];
            const double y =
                c->normal_impulse[p] * c->normal_y[i] + c->tangent_impulse[p] * c->normal_x[i];
            receive(&receipts[c->body_a[i]], (clab_vec2){c->anchor_ax[p], c->anchor_ay[p]},
                    (clab_vec2){-x, -y});
            receive(&receipts[c->body_b[i]], (clab_vec2){c->anchor_bx[p], c->anchor_by[p]},
                    (clab_vec2){x, y});
        }
    }
    if (receipts)
        collect_joint_impulses(step->joints, receipts);
    return receipts;
}

static double speed_of(const observed_step *step, size_t i) {
    return TYPICAL_SPEED + hypot(step->before[i].vx, step->before[i].vy) +
           hypot(step->bodies->vx[i], step->bodies->vy[i]);
}

static clab_vec2 gravity_on(const observed_step *step, size_t i) {
    return vec2_scale(clab_scene_traits(step->scene, i)->gravity_scale,
                      clab_scene_gravity(step->scene));
}

static bool obeys_newton(const observed_step *step, size_t i, const receipt *got) {
    const clab_body *body = clab_scene_body(step->scene, i);
    const clab_vec2 gravity = gravity_on(step, i);
    const motion *before = &step->before[i];
    const double speed = speed_of(step, i) + got->size / body->mass;
    const double spin = fabs(before->omega) + speed * sqrt(body->mass / body->inertia) +
                        got->moment_size / body->inertia;
    return is_near(step, step->bodies->vx[i],
                   before->vx + gravity.x * step->dt + got->x / body->mass, speed) &&
           is_near(step, step->bodies->vy[i],
                   before->vy + gravity.y * step->dt + got->y / body->mass, speed) &&
           (clab_scene_traits(step->scene, i)->fixed_rotation ||
            is_near(step, step->bodies->omega[i], before->omega + got->moment / body->inertia,
                    spin));
}

/* Under the other solvers, only for the bodies that touch nothing. */
static bool impulses_explain_the_velocities(const observed_step *step) {
    receipt *receipts = collect_impulses(step);
    bool explained = receipts != NULL;
    for (size_t i = 0; explained && i < step->bodies->count; i++)
        if (is_dynamic(step, i) && (step->rigid || !receipts[i].touched))
            explained = obeys_newton(step, i, &receipts[i]);
    free(receipts);
    return explained;
}

static bool free_bodies_keep_their_momentum(const observed_step *step) {
    clab_vec2 gain = {0, 0};
    double scale = 0;
    for (size_t i = 0; i < step->bodies->count; i++) {
        if (!is_dynamic(step, i))
            return true;
        const double mass = clab_scene_body(step->scene, i)->mass;
        const clab_vec2 gravity = gravity_on(step, i);
        gain.x += mass * (step->bodies->vx[i] - step->before[i].vx - gravity.x * step->dt);
        gain.y += mass * (step->bodies->vy[i] - step->before[i].vy - gravity.y * step->dt);
        scale += mass * speed_of(step, i);
    }
    for (size_t p = 0; p < step->contacts->point_count; p++)
        scale += step->contacts->normal_impulse[p];
    for (size_t k = 0; k < step->joints->count; k++)
        scale += fabs(step->joints->impulse[k]);
    return is_near(step, hypot(gain.x, gain.y), 0, scale);
}

#define LAW(name)                                                                                  \
    { #name, name }

const char *broken_law(const observed_step *step) {
    static const struct {
        const char *name;
        bool (*holds)(const observed_step *step);
    } LAWS[] = {LAW(all_is_finite),
                LAW(driven_bodies_keep_their_course),
                LAW(manifolds_are_sound),
                LAW(no_contact_is_filtered_out),
                LAW(fixed_rotations_stay),
                LAW(motors_stay_within_their_force),
                LAW(impulses_are_in_the_cone),
                LAW(impulses_explain_the_velocities),
                LAW(free_bodies_keep_their_momentum)};
    for (size_t i = 0; i < CLAB_COUNT_OF(LAWS); i++)
        if (!LAWS[i].holds(step))
            return LAWS[i].name;
    return NULL;
}
