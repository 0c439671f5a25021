#include "dynamics/jacobian.h"

#include "dynamics/problem_internal.h"

#include <string.h>

void clab_jacobian_destroy(clab_jacobian *self) {
    clab_free(self->sides);
    clab_free(self->first_side);
    clab_free(self->inverse_masses);
}

/* Gives a row of a point its entries at a body. Points come in their order. */
static void add_entries(clab_jacobian *self, size_t point, size_t row, int32_t body,
                        clab_vec2 direction, double arm) {
    size_t at = self->first_side[point];
    while (at < self->side_count && self->sides[at].body != body)
        at++;
    if (self->inverse_masses[body][0] > 0) {
        if (at == self->side_count)
            self->sides[self->side_count++] = (clab_side){.point = (int32_t)point, .body = body};
        memcpy(self->sides[at].rows[row], (double[]){direction.x, direction.y, arm},
               CLAB_FREEDOMS * sizeof(double));
    }
    self->first_side[point + 1] = self->side_count;
}

static void add_contact_side(clab_jacobian *self, size_t point, int32_t body, clab_vec2 normal,
                             clab_vec2 anchor) {
    add_entries(self, point, 0, body, normal, vec2_cross(anchor, normal));
    add_entries(self, point, 1, body, (clab_vec2){-normal.y, normal.x}, vec2_dot(anchor, normal));
}

static void list_sides(clab_jacobian *self, const clab_problem *problem) {
    size_t p = self->side_count = self->first_side[0] = 0;
    for (size_t i = 0; i < problem->contact_count; i++) {
        const clab_contact *c = &problem->contacts[i];
        for (int k = 0; k < c->point_count; k++, p++) {
            add_contact_side(self, p, c->pair.body_a, vec2_scale(-1, c->normal),
                             c->points[k].anchor_a);
            add_contact_side(self, p, c->pair.body_b, c->normal, c->points[k].anchor_b);
        }
    }
    for (size_t i = 0; i < problem->joints.row_count; i++) {
        const clab_joint_row *row = &problem->joints.rows[i].jacobian;
        add_entries(self, p + i / 2, i % 2, row->body_a, vec2_scale(-1, row->direction),
                    -row->lever_a);
        add_entries(self, p + i / 2, i % 2, row->body_b, row->direction, row->lever_b);
    }
}

clab_status clab_jacobian_fill(clab_jacobian *self, const clab_problem *problem,
                               clab_error *error) {
    const clab_bodies *bodies = &problem->bodies.view;
    CLAB_TRY(
        CLAB_RESERVE(self->sides, 2 * (problem->cone_count + problem->joints.row_count), error));
    CLAB_TRY(CLAB_RESERVE(self->first_side, problem->point_count + 1, error));
    CLAB_TRY(CLAB_RESERVE(self->inverse_masses, bodies->count, error));
    for (size_t i = 0; i < bodies->count; i++) {
        const double linear = bodies->inverse_mass[i];
        memcpy(self->inverse_masses[i], (double[]){linear, linear, bodies->inverse_inertia[i], 0},
               sizeof *self->inverse_masses);
    }
    list_sides(self, problem);
    return CLAB_OK;
}
