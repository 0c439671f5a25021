#include "dynamics/capture.h"

#include "common/vec2.h"

static clab_status list_joints(clab_problem *problem, const clab_world *world, clab_error *error) {
    clab_frozen_joints *joints = &problem->joints;
    CLAB_TRY(CLAB_ALLOCATE(joints->definitions, world->joints.count, error));
    for (; joints->count < world->joints.count; joints->count++)
        joints->definitions[joints->count] = world->joints.definitions[joints->count];
    return clab_frozen_joints_list(joints, &world->bodies.view, problem->dt, error);
}

static clab_status allocate(clab_problem *problem, const clab_world *world, clab_error *error) {
    problem->contact_count = world->view.order.count;
    CLAB_TRY(clab_problem_allocate(problem, 2, world->stats.points, problem->joints.row_count / 2,
                                   error));
    CLAB_TRY(CLAB_ALLOCATE(problem->contacts, problem->contact_count, error));
    return clab_body_store_copy(&problem->bodies, &world->bodies, error);
}

static void copy_contacts(clab_problem *problem, const clab_world *world) {
    size_t p = 0;
    for (size_t i = 0; i < problem->contact_count; i++) {
        clab_contact *contact = &problem->contacts[i];
        *contact = clab_contact_at(&world->pairs, clab_captured_slot(world, i));
        /* A normal from f32 is unit only to its own precision, and the kernels rely on it. */
        contact->normal = vec2_scale(1 / vec2_length(contact->normal), contact->normal);
        for (int k = 0; k < contact->point_count; k++, p++) {
            clab_contact_velocity(contact, k, world->audit.free_velocities, problem->q + 2 * p);
            clab_contact_diagonal(contact, k, &problem->bodies.view, problem->diagonal + 2 * p);
            memcpy(problem->warm_impulses + 2 * p, contact->points[k].impulse, 2 * sizeof(double));
            problem->friction[p] = contact->friction;
        }
    }
}

static void copy_joints(clab_problem *problem, const clab_world *world) {
    const clab_frozen_joints *joints = &problem->joints;
    const size_t first = 2 * problem->cone_count;
    clab_problem_take_joint_laws(problem);
    clab_frozen_joints_read(joints, &world->joints, problem->warm_impulses + first);
    for (size_t i = 0; i < joints->row_count; i++)
        problem->q[first + i] =
            clab_joint_row_velocity(&joints->rows[i].jacobian, world->audit.free_velocities);
}

clab_status clab_capture(clab_problem *problem, const clab_step *step, clab_error *error) {
    clab_world *world = step->world;
    CLAB_TRY(clab_contact_view_sort(&world->view, &world->pairs, error));
    problem->dt = step->stores.dt;
    problem->step = step->stores.step;
    CLAB_TRY(list_joints(problem, world, error));
    CLAB_TRY(allocate(problem, world, error));
    const clab_bodies *bodies = &problem->bodies.view;
    for (size_t i = 0; i < bodies->count; i++) {
        bodies->vx[i] = world->audit.free_velocities[i].linear.x;
        bodies->vy[i] = world->audit.free_velocities[i].linear.y;
        bodies->omega[i] = world->audit.free_velocities[i].angular;
    }
    copy_contacts(problem, world);
    copy_joints(problem, world);
    return CLAB_OK;
}

static target_point target_point_of(const clab_problem *problem, const clab_contact *contact,
                                    int point, double velocity, double touch) {
    const clab_bodies *bodies = &problem->bodies.view;
    const int32_t a = contact->pair.body_a;
    const int32_t b = contact->pair.body_b;
    const double gain = problem->dt * (contact->normal.x * (bodies->ax[b] - bodies->ax[a]) +
                                       contact->normal.y * (bodies->ay[b] - bodies->ay[a]));
    const double depth = contact->points[point].depth;
    return (target_point){depth < -touch || depth > 0 ? depth : 0, contact->restitution, velocity,
                          gain, 0};
}

void clab_capture_targets(clab_problem *problem, const clab_world *world, target_rule rule,
                          bool carrying) {
    const double touch = world->pairs.precision == CLAB_F32 ? CLAB_TOUCH_F32 : CLAB_TOUCH_F64;
    size_t p = 0;
    for (size_t i = 0; i < problem->contact_count; i++) {
        const clab_contact *contact = &problem->contacts[i];
        for (int k = 0; k < contact->point_count; k++, p++) {
            target_point point = target_point_of(problem, contact, k, problem->q[2 * p], touch);
            double *carry =
                (double *)clab_pair_carry(&world->pairs, clab_captured_slot(world, i), k);
            if (carrying && contact->points[k].impulse[0] > 0)
                point.approach = *carry;
            problem->targets[p] = target_velocity(&rule, point);
            if (carrying)
                *carry = next_approach(point, problem->targets[p]);
        }
    }
}

void clab_subtract_targets(clab_problem *problem) {
    for (size_t p = 0; p < problem->cone_count; p++)
        problem->q[2 * p] -= problem->targets[p];
    for (size_t i = 0; i < problem->joints.row_count; i++)
        problem->q[2 * problem->cone_count + i] -= problem->joints.rows[i].target;
}
