#include "puppets.h"

#include "common/memory.h"

puppets puppets_create(void) {
    puppets self = {0};
    assert_ok(clab_scene_create(&self.scene, &error));
    self.plan = (metrics_plan){.scene = self.scene, .dt = PUPPET_DT};
    return self;
}

size_t puppets_add_body(puppets *self, clab_body_def body, const clab_shape_def *shapes,
                        size_t count) {
    assert_ok(clab_scene_add_body(self->scene, &body, shapes, count, &error));
    return self->bodies.count++;
}

size_t puppets_add(puppets *self, clab_body_type type, double x, double y, clab_shape_def shape) {
    return puppets_add_body(self, (clab_body_def){.type = type, .position = {x, y}}, &shape, 1);
}

void puppets_start(puppets *self, long steps) {
    clab_bodies *bodies = &self->bodies;
    double **arrays[] = {&bodies->x,  &bodies->y,  &bodies->angle,
                         &bodies->vx, &bodies->vy, &bodies->omega};
    double *block = NULL;
    assert_ok(CLAB_ALLOCATE(block, CLAB_COUNT_OF(arrays) * bodies->count, &error));
    for (size_t i = 0; i < CLAB_COUNT_OF(arrays); i++)
        *arrays[i] = block + i * bodies->count;
    for (size_t i = 0; i < bodies->count; i++) {
        const clab_body *body = clab_scene_body(self->scene, i);
        puppets_place(self, i, body->center.x, body->center.y, body->angle);
        bodies->vx[i] = body->velocity.x;
        bodies->vy[i] = body->velocity.y;
        bodies->omega[i] = body->angular_velocity;
    }
    self->plan.steps = steps;
    assert_ok(metrics_create(&self->plan, bodies, &self->metrics, &error));
}

void puppets_place(puppets *self, size_t body, double x, double y, double angle) {
    self->bodies.x[body] = x;
    self->bodies.y[body] = y;
    self->bodies.angle[body] = angle;
}

void puppets_step(puppets *self) {
    self->steps_taken++;
    assert_ok(metrics_observe(self->metrics, &self->bodies,
                              (double)self->steps_taken * self->plan.dt, &error));
}

metrics_summary puppets_finish(puppets *self) {
    const metrics_summary summary = metrics_summarise(self->metrics);
    metrics_destroy(self->metrics);
    clab_free(self->bodies.x);
    clab_scene_destroy(self->scene);
    return summary;
}
