#include "shared/bare.h"

#include <contactlab/kit/rigid_parameters.h>

static void prepare(const clab_bare *bare, size_t point) {
    bare->diagonal[point] = definite_block(clab_matrix_diagonal(&bare->matrix, point));
    bare->points[point] = point_of_block(bare->diagonal[point], bare->friction[point]);
}

static void prepare_boxes(const clab_bare *bare, const double *bounds) {
    for (size_t point = bare->point_count; point < bare->matrix.point_count; point++, bounds += 4)
        bare->boxes[point - bare->point_count] =
            box_of_block(clab_matrix_diagonal(&bare->matrix, point), (axes){bounds[0], bounds[2]},
                         (axes){bounds[1], bounds[3]});
}

static size_t carve(clab_bare *bare, void *memory, size_t point_bytes) {
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, bare->points, bare->point_count);
    CLAB_CARVE(carver, bare->diagonal, bare->point_count);
    CLAB_CARVE(carver, bare->boxes, bare->matrix.point_count - bare->point_count);
    bare->own = clab_carve(&carver, bare->point_count * point_bytes);
    return carver.used;
}

clab_status clab_bare_solve(clab_solve *solve, const double *values,
                            void (*loop)(const clab_bare *bare), size_t point_bytes,
                            clab_error *error) {
    const clab_problem *problem = clab_solve_problem(solve);
    const clab_matrix *matrix = NULL;
    CLAB_TRY(clab_solve_matrix(solve, &matrix, error));
    clab_bare bare = {.solve = solve,
                      .values = values,
                      .matrix = *matrix,
                      .point_count = clab_problem_contact_point_count(problem),
                      .q = clab_problem_q(problem),
                      .friction = clab_problem_friction(problem),
                      .impulses = clab_solve_impulses(solve)};
    unsigned char *memory = NULL;
    CLAB_TRY(CLAB_ALLOCATE(memory, carve(&bare, NULL, point_bytes), error));
    carve(&bare, memory, point_bytes);
    for (size_t point = 0; point < bare.point_count; point++)
        prepare(&bare, point);
    prepare_boxes(&bare, clab_problem_bounds(problem));
    if (values[WARM_START] != 0)
        memcpy(bare.impulses, clab_problem_warm_impulses(problem),
               2 * matrix->point_count * sizeof *bare.impulses);
    loop(&bare);
    clab_free(memory);
    return CLAB_OK;
}

static void sweep_boxes(const clab_bare *bare, double omega) {
    for (size_t point = bare->point_count; point < bare->matrix.point_count; point++)
        bare_set_impulse(bare, point,
                         boxed_impulse(&bare->boxes[point - bare->point_count], omega,
                                       bare_impulse(bare, point), bare_velocity(bare, point)));
}

void clab_bare_sweep(const clab_bare *bare) {
    const clab_bare local = *bare; /* which no store of an impulse can alias */
    for (size_t point = 0; point < local.point_count; point++)
        bare_set_impulse(&local, point,
                         coupled_impulse(&local.points[point], local.friction[point],
                                         bare_impulse(&local, point),
                                         bare_velocity(&local, point)));
    sweep_boxes(bare, 1);
}

void clab_bare_sweep_rows(const clab_bare *bare, double omega) {
    const clab_bare local = *bare;
    for (size_t point = 0; point < local.point_count; point++) {
        const response w = local.diagonal[point];
        const axes old = bare_impulse(&local, point);
        const axes velocity = bare_velocity(&local, point);
        const double normal = maximum(old.normal - omega / w.normal * velocity.normal, 0);
        const double slip = velocity.tangent + w.cross * (normal - old.normal);
        const double bound = local.friction[point] * normal;
        const double tangent = clamp(old.tangent - omega / w.tangent * slip, -bound, bound);
        bare_set_impulse(&local, point, (axes){normal, tangent});
    }
    sweep_boxes(bare, omega);
}
