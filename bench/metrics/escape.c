/* A centre that enters the solid leaves a mark. When it comes out, in that step or a later one,
 * the straight line from the mark decides. After a dip the line runs along the surface, or across
 * a hollow corner. After an escape it goes through the solid, between faces that look apart. */
#include "metrics/escape.h"

#include "common/memory.h"

/* The cosine of a right angle, with room for the rounding of a scene's angles. The faces on either
 * side of the joint of two walls can be as little as a right angle apart. */
#define FACES_APART_COSINE 1e-3

/* A body looks for the solid as far as this many steps like its last would take it, and as many
 * metres as this in any case, so that one at rest need not look again. */
#define LOOK_AHEAD_STEPS 16
#define LOOK_AHEAD_METRES 0.25

clab_status escape_create(escape_meter *self, const clab_scene *scene, const placement *start,
                          clab_error *error) {
    const size_t count = clab_scene_body_count(scene);
    CLAB_TRY(CLAB_ALLOCATE(self->clearance, count, error));
    CLAB_TRY(CLAB_ALLOCATE(self->entries, count, error));
    for (size_t i = 0; i < count; i++)
        self->clearance[i] = is_dynamic(scene, i) ? 0 : INFINITY;
    return solid_create(&self->solid, scene, start, error);
}

void escape_destroy(escape_meter *self) {
    solid_destroy(&self->solid);
    clab_free(self->clearance);
    clab_free(self->entries);
    clab_free(self->step.items);
    clab_free(self->line.items);
}

/* A line starts inside only if something has moved over its mark, and so shut the way back. */
static bool goes_through(const solid_passage *passage) {
    return !passage->in.found ||
           vec2_dot(passage->in_normal, passage->out_normal) < FACES_APART_COSINE;
}

static clab_status judge_exit(escape_meter *self, size_t body, solid_mark way_out,
                              clab_error *error) {
    CLAB_TRY(solid_trace_line(&self->solid, solid_locate(&self->solid, self->entries[body]),
                              solid_locate(&self->solid, way_out), &self->line, error));
    for (size_t i = 0; i < self->line.count; i++)
        if (self->line.items[i].out.found && goes_through(&self->line.items[i]))
            self->clearance[body] = INFINITY;
    return CLAB_OK;
}

/* A body that started inside the solid has no entry, and may leave it by any side. */
static clab_status follow(escape_meter *self, size_t body, clab_vec2 from, clab_vec2 to,
                          clab_error *error) {
    CLAB_TRY(solid_trace_step(&self->solid, from, to, &self->step, error));
    for (size_t i = 0; i < self->step.count; i++) {
        const solid_passage *passage = &self->step.items[i];
        if (passage->in.found)
            self->entries[body] = passage->in;
        if (passage->out.found && self->entries[body].found)
            CLAB_TRY(judge_exit(self, body, passage->out, error));
    }
    self->escaped += self->clearance[body] == INFINITY;
    return CLAB_OK;
}

clab_status escape_observe(escape_meter *self, const placement *before, const clab_bodies *after,
                           clab_error *error) {
    solid_advance(&self->solid, after);
    for (size_t i = 0; i < after->count; i++) {
        const clab_vec2 to = placement_of(after, i).center;
        const double closing = taxicab_length(vec2_sub(to, before[i].center)) + self->solid.travel;
        self->clearance[i] -= closing;
        if (self->clearance[i] > 0)
            continue;
        const double range = LOOK_AHEAD_STEPS * closing + LOOK_AHEAD_METRES;
        self->clearance[i] = solid_clearance(&self->solid, to, range);
        if (self->clearance[i] <= closing)
            CLAB_TRY(follow(self, i, before[i].center, to, error));
    }
    return CLAB_OK;
}
