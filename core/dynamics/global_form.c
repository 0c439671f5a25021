/* A problem with bodies in FCLIB's global form. Its freedoms are those of each dynamic body that
 * have a mass, and then one for each row with a compliance c, of mass 1 / c and at rest. */
#include "dynamics/jacobian.h"
#include "dynamics/problem_internal.h"

#include <string.h>

typedef struct builder {
    const clab_problem *problem;
    clab_jacobian jacobian;
    int64_t *first_freedom; /* of each body */
    clab_global_form *form;
} builder;

static size_t carve(clab_global_form *form, const builder *self, size_t rows, void *memory) {
    const size_t freedoms = CLAB_FREEDOMS * self->problem->bodies.view.count + rows;
    const size_t entries = 2 * CLAB_FREEDOMS * self->jacobian.side_count + rows;
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, form->masses, freedoms);
    CLAB_CARVE(carver, form->f, freedoms);
    CLAB_CARVE(carver, form->w, 2 * rows); /* the rest is room for mu */
    CLAB_CARVE(carver, form->starts, rows + 1);
    CLAB_CARVE(carver, form->freedoms, entries);
    CLAB_CARVE(carver, form->entries, entries);
    return carver.used;
}

static void add_bodies(const builder *self) {
    const clab_bodies *bodies = &self->problem->bodies.view;
    clab_global_form *form = self->form;
    for (size_t body = 0; body < bodies->count; body++) {
        const double *inverse = self->jacobian.inverse_masses[body];
        const double velocity[] = {bodies->vx[body], bodies->vy[body], bodies->omega[body]};
        self->first_freedom[body] = (int64_t)form->size;
        for (size_t k = 0; k < CLAB_FREEDOMS && inverse[k] > 0; k++) {
            form->masses[form->size] = 1 / inverse[k];
            form->f[form->size++] = velocity[k] / inverse[k];
        }
    }
}

static void add_entry(clab_global_form *form, size_t row, int64_t freedom, double value) {
    const int64_t at = form->starts[row + 1]++;
    form->freedoms[at] = freedom;
    form->entries[at] = value;
    form->w[row] -= value * form->f[freedom] / form->masses[freedom];
}

static void add_row(const builder *self, size_t row) {
    const clab_jacobian *j = &self->jacobian;
    clab_global_form *form = self->form;
    form->starts[row + 1] = form->starts[row];
    for (size_t i = j->first_side[row / 2]; i < j->first_side[row / 2 + 1]; i++) {
        const clab_side *side = &j->sides[i];
        for (int64_t k = 0; k < CLAB_FREEDOMS && j->inverse_masses[side->body][k] > 0; k++)
            if (side->rows[row % 2][k] != 0)
                add_entry(form, row, self->first_freedom[side->body] + k, side->rows[row % 2][k]);
    }
    const double compliance = clab_problem_compliance(self->problem, row);
    if (compliance > 0) {
        form->masses[form->size] = 1 / compliance;
        add_entry(form, row, (int64_t)form->size++, 1);
    }
}

static clab_status build(builder *self, clab_error *error) {
    const size_t rows = clab_mixed_rows(clab_problem_mixed_size(self->problem));
    unsigned char *memory = NULL;
    CLAB_TRY(clab_jacobian_fill(&self->jacobian, self->problem, error));
    CLAB_TRY(CLAB_ALLOCATE(self->first_freedom, self->problem->bodies.view.count, error));
    CLAB_TRY(CLAB_ALLOCATE(memory, carve(self->form, self, rows, NULL), error));
    carve(self->form, self, rows, self->form->memory = memory);
    clab_problem_mixed_vectors(self->problem, self->form->w, self->form->w + rows);
    add_bodies(self);
    for (size_t row = 0; row < rows; row++)
        add_row(self, row);
    return CLAB_OK;
}

clab_status clab_problem_global_form(const clab_problem *problem, clab_global_form *form,
                                     clab_error *error) {
    *form = (clab_global_form){0};
    if (!clab_problem_has_bodies(problem))
        return CLAB_OK;
    builder self = {problem, .form = form};
    const clab_status status = build(&self, error);
    clab_jacobian_destroy(&self.jacobian);
    clab_free(self.first_freedom);
    return status;
}
