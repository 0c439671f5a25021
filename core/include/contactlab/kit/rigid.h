/* What the rigid solvers on the vector path share: their descriptors, their targets, and a loop of
 * iterations that serves a step and a frozen problem alike. */
#ifndef CONTACTLAB_KIT_RIGID_H
#define CONTACTLAB_KIT_RIGID_H

#include <contactlab/kit/rigid_joints.h>
#include <contactlab/kit/target.h>

enum { ORDER = COMMON_PARAMETER_COUNT, KEEP, RIGID_PARAMETER_COUNT };

/* clang-format off */
#define RIGID_PARAMETERS(iterations)                                                               \
    RIGID_PARAMETERS_WITH(iterations, TARGET_PARAMETERS(USUAL_SLOP, USUAL_MAX_PUSH, 0))
#define RIGID_PARAMETERS_WITH(iterations, ...)                                                     \
    [ITERATIONS] = {"iterations", CLAB_PARAMETER_INTEGER, iterations, 1, 1e6,                      \
                    "iterations in a step", NULL},                                                 \
    WARM_START_PARAMETER,                                                                          \
    __VA_ARGS__,                                                                                   \
    [ORDER] = {"order", CLAB_PARAMETER_CHOICE, CLAB_ORDER_COLORED, 0, 0,                           \
               "order of the contacts; only colored is vectorised",                                \
               "colored|sequential|shuffled"},                                                     \
    [KEEP] = KEEP_PARAMETER(0)

/* All of a descriptor but its name and summary, for a solver that has the step of si. */
#define RIGID_DESCRIPTOR(table, create_function)                                                   \
    .interface_version = CLAB_INTERFACE_VERSION,                                                   \
    .size = sizeof(clab_solver),                                                                   \
    .parameters = (table),                                                                         \
    .parameter_count = CLAB_COUNT_OF(table),                                                       \
    .create = (create_function),                                                                   \
    .destroy = clab_host_destroy,                                                                  \
    .advance = clab_explicit_euler,                                                                \
    .step = clab_host_step,                                                                        \
    .solve = clab_host_solve
/* clang-format on */

/* With a margin each point carries its approach speed, and a spare real to fill a quad. */
KERNEL clab_status create_rigid(const clab_solver_setup *setup, clab_method method,
                                clab_solver_needs *needs, void **state, clab_error *error) {
    needs->rigid = true;
    needs->margin = setup->values[MARGIN];
    needs->keep = setup->values[KEEP];
    needs->point_carry = needs->margin > 0 ? 2 * clab_real_size(setup->execution.precision) : 0;
    method.order = (clab_order)setup->values[ORDER];
    return clab_host_create(setup, &method, state, error);
}

KERNEL void read_targets(const group *g, size_t block, lanes targets[2]) {
    const int32_t *slots = slots_of(g, block);
    for (size_t point = 0; point < 2; point++) {
        real given[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            given[lane] = (real)g->system->targets[2 * (size_t)slots[lane] + point];
        memcpy(&targets[point], given, sizeof given);
    }
}

KERNEL void write_targets(const group *g, size_t block, const lanes targets[2]) {
    const int32_t *slots = slots_of(g, block);
    for (size_t lane = 0; lane < LANES && slots[lane] != CLAB_BLANK_SLOT; lane++)
        for (size_t point = 0; point < 2; point++)
            g->system->targets[2 * (size_t)slots[lane] + point] = LANE(targets[point], lane);
}

/* A remembered approach counts only if the point did take an impulse to slow it. */
KERNEL void compute_targets(const group *g, size_t block, const manifold *m,
                            const manifold_details *details, lanes targets[2]) {
    const target_rule rule = {(real)(1 / g->system->dt), (real)g->values[SLOP],
                              (real)g->values[MAX_PUSH], g->values[GRAVITY_CORRECTION] != 0};
    real *carry = g->system->point_carry_bytes ? (real *)g->system->point_carry : NULL;
    const lanes zero = splat(0);
    const quad kept =
        carry ? gather(carry, 4, slots_of(g, block), 1) : (quad){zero, zero, zero, zero};
    lanes approach[2] = {kept.x, kept.z};
    const motion v = begin_motion(g, block, m, g->velocities);
    for (int k = 0; k < 2; k++) {
        const target_point point = {details->depths[k], details->restitution,
                                    velocity_at(&v, m, k).normal, details->gain,
                                    only(m->impulses[k].normal > 0, approach[k])};
        targets[k] = target_velocity(&rule, point);
        approach[k] = next_approach(point, targets[k]);
    }
    if (carry)
        scatter_by_slot(g, block, carry, 4, (quad){approach[0], zero, approach[1], zero});
}

/* Loads a block with its targets and its starting impulses. Returns the most points of any lane. */
KERNEL int load_rigid(const group *g, size_t block, manifold *m, lanes targets[2]) {
    const manifold_details details = load_manifold(g, block, m);
    if (g->system->frozen) {
        read_targets(g, block, targets);
    } else {
        compute_targets(g, block, m, &details, targets);
        if (g->system->targets)
            write_targets(g, block, targets);
    }
    if (g->values[WARM_START] == 0)
        clear_impulses(m);
    return details.point_count;
}

/* Whether to iterate again after `done` iterations. A frozen problem's observer decides, and
 * `store` shows it a block's impulses. */
KERNEL bool iterate_again(const group *g, int done, block_function *store) {
    clab_solve *frozen = g->system->frozen;
    if (!frozen)
        return done < g->values[ITERATIONS];
    const bool first = g->crew->rank == 0;
    if (first)
        clab_solve_pause(frozen);
    for_each_block(g, store);
    for_each_joint_block(g, store_rigid_joint);
    return clab_crew_any(g->crew, first && clab_solve_continue_from_rows(frozen));
}

/* A frozen problem stays as it is. */
KERNEL void finish_rigid(const group *g, block_function *store) {
    if (g->system->frozen)
        return;
    mark(g, CLAB_PART_STORE);
    for_each_block(g, store);
    for_each_joint_block(g, store_rigid_joint);
    for_each_member(g, store_velocity);
}

#endif
