/* A problem in FCLIB's mixed form, which has contacts and equalities only. A limit is a contact
 * without friction. A motor is the tangent row of a contact with a friction of 1, whose normal row
 * is coupled with no other, and has the q that holds its impulse at the motor's bound. */
#include "dynamics/problem_internal.h"

#include <string.h>

clab_mixed_size clab_problem_mixed_size(const clab_problem *problem) {
    const size_t equalities = problem->equality_count, rows = problem->dimension;
    return (clab_mixed_size){rows, problem->point_count - (equalities + rows - 1) / rows,
                             equalities};
}

clab_stand_in clab_problem_stand_in(const clab_problem *problem, size_t point) {
    const clab_row_bounds *box = problem->bounds + 2 * (point - problem->cone_count);
    return box[0].upper == 0 ? (clab_stand_in){1, box[1].upper} : (clab_stand_in){0, 0};
}

void clab_problem_mixed_vectors(const clab_problem *problem, double *q, double *friction) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    memcpy(q, problem->q, clab_mixed_rows(size) * sizeof *q);
    memcpy(friction, problem->friction, size.contacts * sizeof *friction);
    for (size_t p = problem->cone_count; p < size.contacts; p++) {
        const clab_stand_in contact = clab_problem_stand_in(problem, p);
        friction[p] = contact.friction;
        q[2 * p] -= problem->diagonal[2 * p] * contact.held;
    }
}

void clab_problem_mixed_impulses(const clab_problem *problem, const double *impulses,
                                 double *mixed) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    memmove(mixed, impulses, clab_mixed_rows(size) * sizeof *mixed);
    for (size_t p = problem->cone_count; p < size.contacts; p++)
        mixed[2 * p] += clab_problem_stand_in(problem, p).held;
}

void clab_problem_own_impulses(const clab_problem *problem, const double *mixed, double *impulses) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    memset(impulses, 0, clab_problem_rows(problem) * sizeof *impulses);
    memcpy(impulses, mixed, clab_mixed_rows(size) * sizeof *mixed);
    for (size_t p = problem->cone_count; p < size.contacts; p++)
        impulses[2 * p] -= clab_problem_stand_in(problem, p).held;
}

size_t clab_problem_joint_row_count(const clab_problem *problem) {
    return problem->joints.bounded_count + problem->equality_count;
}
