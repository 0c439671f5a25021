#include "cases/measures.h"

#include "common/vec2.h"

double measure_steps_taken(case_run *run) {
    case_advance(run, THE_END);
    return (double)run->steps_done;
}

double measure_scene_answer(case_run *run) {
    case_advance(run, THE_END);
    return run->watch.answer.measured;
}

size_t last_body(const case_run *run) {
    return run->bodies->count - 1;
}

clab_vec2 position_of(const case_run *run, size_t body) {
    return (clab_vec2){run->bodies->x[body], run->bodies->y[body]};
}

static clab_vec2 final_move(case_run *run) {
    const clab_vec2 start = position_of(run, last_body(run));
    case_advance(run, THE_END);
    return vec2_sub(position_of(run, last_body(run)), start);
}

double measure_drop(case_run *run) {
    return -final_move(run).y;
}

double measure_slip(case_run *run) {
    const double slope = run->bodies->angle[0];
    return vec2_dot(final_move(run), (clab_vec2){cos(slope), sin(slope)});
}

double measure_falling_speed(case_run *run) {
    case_advance(run, THE_END);
    return -run->bodies->vy[last_body(run)];
}

double measure_forward_speed(case_run *run) {
    case_advance(run, THE_END);
    return run->bodies->vx[last_body(run)];
}

double measure_steady_travel(case_run *run) {
    case_advance(run, HALFWAY);
    const double seconds = (double)(run->steps - run->steps_done) * run->dt;
    return final_move(run).x / seconds;
}

double measure_hop(case_run *run) {
    case_advance(run, HALFWAY);
    const double level = position_of(run, last_body(run)).y;
    double hop = 0;
    while (case_step(run))
        hop = fmax(hop, position_of(run, last_body(run)).y - level);
    return hop;
}

double measure_deflection(case_run *run) {
    double fastest = 0;
    while (case_step(run))
        for (size_t i = 0; i < run->bodies->count; i++)
            fastest = fmax(fastest, fabs(run->bodies->vx[i]));
    return fastest;
}

typedef struct momenta {
    clab_vec2 linear;
    double angular;
} momenta;

static momenta momenta_of(const case_run *run) {
    const clab_bodies *bodies = run->bodies;
    momenta total = {{0, 0}, 0};
    clab_vec2 moment = {0, 0};
    double mass = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        const clab_body *body = clab_scene_body(run->opened.scene, i);
        const clab_vec2 linear = vec2_scale(body->mass, (clab_vec2){bodies->vx[i], bodies->vy[i]});
        total.linear = vec2_add(total.linear, linear);
        total.angular += body->inertia * bodies->omega[i] + vec2_cross(position_of(run, i), linear);
        moment = vec2_add(moment, vec2_scale(body->mass, position_of(run, i)));
        mass += body->mass;
    }
    total.angular -= vec2_cross(moment, total.linear) / mass;
    return total;
}

double measure_momentum_change(case_run *run) {
    const clab_vec2 start = momenta_of(run).linear;
    double change = 0;
    while (case_step(run))
        change = fmax(change, vec2_length(vec2_sub(momenta_of(run).linear, start)));
    return change;
}

double measure_angular_momentum_change(case_run *run) {
    const double start = momenta_of(run).angular;
    double change = 0;
    while (case_step(run))
        change = fmax(change, fabs(momenta_of(run).angular - start));
    return change;
}

static clab_vec2 impulse_on(const clab_contacts *contacts, int32_t body) {
    clab_vec2 sum = {0, 0};
    for (size_t i = 0; i < contacts->count; i++) {
        const double sign = (contacts->body_b[i] == body) - (contacts->body_a[i] == body);
        const clab_pose axes = {{0, 0}, sign * contacts->normal_x[i], sign * contacts->normal_y[i]};
        for (int32_t p = contacts->first_point[i]; p < contacts->first_point[i + 1]; p++)
            sum = vec2_add(sum, pose_rotate(&axes, (clab_vec2){contacts->normal_impulse[p],
                                                               contacts->tangent_impulse[p]}));
    }
    return sum;
}

double measure_unreported_impulse(case_run *run) {
    enum { BODIES = 3 };
    const clab_bodies *bodies = run->bodies;
    double unreported = 0, all = 0;
    for (;;) {
        clab_vec2 unpushed[BODIES];
        for (size_t i = 1; i < BODIES; i++)
            unpushed[i] = (clab_vec2){bodies->vx[i] + run->dt * bodies->ax[i],
                                      bodies->vy[i] + run->dt * bodies->ay[i]};
        const clab_contacts *contacts = NULL;
        if (case_step(run))
            run->status = clab_world_contacts(run->world, &contacts, &run->error);
        if (!contacts)
            return unreported / all;
        for (int32_t i = 1; i < BODIES; i++) {
            const clab_vec2 gained =
                vec2_scale(1 / bodies->inverse_mass[i],
                           vec2_sub((clab_vec2){bodies->vx[i], bodies->vy[i]}, unpushed[i]));
            unreported += vec2_length(vec2_sub(gained, impulse_on(contacts, i)));
            all += vec2_length(gained);
        }
    }
}

typedef struct impulses {
    double normal, tangent;
} impulses;

static void add_ground_impulses(const clab_contacts *contacts, impulses *sum) {
    for (size_t i = 0; i < contacts->count; i++) {
        if (contacts->body_a[i] != 0 && contacts->body_b[i] != 0)
            continue;
        for (int32_t p = contacts->first_point[i]; p < contacts->first_point[i + 1]; p++) {
            sum->normal += contacts->normal_impulse[p];
            sum->tangent += contacts->tangent_impulse[p];
        }
    }
}

static impulses steady_ground_impulses(case_run *run) {
    case_advance(run, HALFWAY);
    const double steps = (double)(run->steps - run->steps_done) * (run->dt / CASE_DT);
    impulses sum = {0, 0};
    while (case_step(run)) {
        const clab_contacts *contacts = NULL;
        run->status = clab_world_contacts(run->world, &contacts, &run->error);
        if (run->status == CLAB_OK)
            add_ground_impulses(contacts, &sum);
    }
    return (impulses){sum.normal / steps, sum.tangent / steps};
}

double measure_ground_impulse(case_run *run) {
    return steady_ground_impulses(run).normal;
}

double measure_friction_ratio(case_run *run) {
    const impulses mean = steady_ground_impulses(run);
    return fabs(mean.tangent) / mean.normal;
}
