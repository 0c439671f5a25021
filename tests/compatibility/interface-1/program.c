/* A program of interface 1, which prints what it finds of a box at rest. It never changes. */
#include "contactlab-1.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 50, STATE_CAPACITY = 4096 };
static const double DT = 0.01;

typedef struct session {
    clab_registry *registry;
    clab_scene *scene;
    clab_world *world;
    clab_problem *problem;
    clab_solver_config solver;
} session;

static clab_status build(session *self, clab_error *error) {
    const clab_body_def ground = {.type = CLAB_BODY_STATIC, .position = {0, -1}};
    const clab_body_def crate = {.position = {0, 0.499}};
    const clab_shape_def slab = clab_box(10, 2);
    clab_shape_def box = clab_box(2, 1);
    box.density = 3;
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.execution.precision = CLAB_F64;
    options.narrowphase = &clab_narrowphase_gjk_epa;
    CLAB_TRY(clab_registry_create(&self->registry, error));
    CLAB_TRY(clab_registry_find_solver(self->registry, "pgs:iterations=99", &self->solver, error));
    CLAB_TRY(clab_scene_create(&self->scene, error));
    CLAB_TRY(clab_scene_add_body(self->scene, &ground, &slab, 1, error));
    CLAB_TRY(clab_scene_add_body(self->scene, &crate, &box, 1, error));
    return clab_world_create(self->scene, &self->solver, &options, &self->world, error);
}

static clab_status simulate(const session *self, clab_error *error) {
    unsigned char saved[STATE_CAPACITY];
    const clab_contacts *contacts = NULL;
    for (int step = 0; step < STEPS; step++)
        CLAB_TRY(clab_world_step(self->world, DT, error));
    CLAB_TRY(clab_world_save(self->world, saved, sizeof saved, error));
    CLAB_TRY(clab_world_restore(self->world, saved, clab_world_save_size(self->world), error));
    CLAB_TRY(clab_world_apply_force(self->world, 1, (clab_vec2){0, -40}, 0, error));
    CLAB_TRY(clab_world_step(self->world, DT, error));
    CLAB_TRY(clab_world_contacts(self->world, &contacts, error));
    printf("mass %g\n", clab_scene_body(self->scene, 1)->mass);
    printf("time %g\n", clab_world_statistics(self->world)->time);
    printf("height %g\n", clab_world_bodies(self->world)->y[1]);
    printf("points %zu\n", contacts->point_count);
    printf("load %g\n", (contacts->normal_impulse[0] + contacts->normal_impulse[1]) / DT);
    return CLAB_OK;
}

static bool count_iterate(void *count, const clab_iterate *iterate) {
    *(int *)count = iterate->iteration;
    return true;
}

static clab_status solve(session *self, clab_error *error) {
    int observed = -1;
    double impulses[4];
    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.observer = count_iterate;
    options.context = &observed;
    clab_solve_result result;
    CLAB_TRY(clab_world_freeze(self->world, DT, false, &self->problem, error));
    CLAB_TRY(clab_problem_solve(self->problem, &self->solver, &options, impulses, &result, error));
    printf("weight %g\n", (impulses[0] + impulses[2]) / DT);
    printf("converged %d\n", result.converged && result.iterations == observed);
    return CLAB_OK;
}

int main(void) {
    session self = {0};
    clab_error error = {CLAB_OK, ""};
    const bool failed = build(&self, &error) || simulate(&self, &error) || solve(&self, &error);
    fputs(error.message, stderr);
    clab_problem_destroy(self.problem);
    clab_world_destroy(self.world);
    clab_scene_destroy(self.scene);
    clab_registry_destroy(self.registry);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
