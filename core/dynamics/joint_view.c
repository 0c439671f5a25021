#include "dynamics/joint_view.h"

/* Points the view's arrays into `memory`, and returns their size. With NULL it only measures. */
static size_t lay_out(clab_joint_rows *view, unsigned char *memory) {
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, view->body_a, view->joint_count);
    CLAB_CARVE(carver, view->body_b, view->joint_count);
    CLAB_CARVE(carver, view->first_row, view->joint_count + 1);
    CLAB_CARVE(carver, view->role, view->count);
    const double **const arrays[] = {&view->direction_x, &view->direction_y, &view->lever_a,
                                     &view->lever_b,     &view->error,       &view->speed,
                                     &view->most_force,  &view->stiffness,   &view->damping};
    for (size_t i = 0; i < CLAB_COUNT_OF(arrays); i++)
        CLAB_CARVE(carver, *arrays[i], view->count);
    CLAB_CARVE(carver, view->impulse, view->count);
    return carver.used;
}

/* The arrays are constant to their readers only. */
static void fill_row(const clab_joint_rows *view, size_t at, const clab_joint_row *row) {
    ((uint8_t *)view->role)[at] = (uint8_t)row->role;
    ((double *)view->direction_x)[at] = row->direction.x;
    ((double *)view->direction_y)[at] = row->direction.y;
    ((double *)view->lever_a)[at] = row->lever_a;
    ((double *)view->lever_b)[at] = row->lever_b;
    ((double *)view->error)[at] = row->error;
    ((double *)view->speed)[at] = row->speed;
    ((double *)view->most_force)[at] = row->most_force;
    ((double *)view->stiffness)[at] = row->stiffness;
    ((double *)view->damping)[at] = row->damping;
    view->impulse[at] = row->impulse;
}

/* A joint always has the same rows, so they are counted once. */
static clab_status make_room(clab_joint_view *view, const clab_joint_store *store,
                             const clab_bodies *bodies, clab_error *error) {
    clab_joint_row rows[CLAB_MOST_JOINT_ROWS];
    view->rows = (clab_joint_rows){.joint_count = store->count,
                                   .carry = store->count ? clab_joint_carry(store, 0) : NULL};
    for (size_t i = 0; i < store->count; i++)
        view->rows.count += clab_joint_rows_of(store, i, bodies, rows);
    CLAB_TRY(CLAB_ALLOCATE(view->memory, lay_out(&view->rows, NULL), error));
    lay_out(&view->rows, view->memory);
    return CLAB_OK;
}

clab_status clab_joint_view_fill(clab_joint_view *view, const clab_joint_store *store,
                                 const clab_bodies *bodies, clab_error *error) {
    if (!view->memory)
        CLAB_TRY(make_room(view, store, bodies, error));
    const clab_joint_rows *shown = &view->rows;
    size_t at = 0;
    for (size_t i = 0; i < store->count; i++) {
        clab_joint_row rows[CLAB_MOST_JOINT_ROWS];
        const size_t count = clab_joint_rows_of(store, i, bodies, rows);
        for (size_t k = 0; k < count; k++)
            fill_row(shown, at++, &rows[k]);
        ((int32_t *)shown->body_a)[i] = store->edges[1 + i].body_a;
        ((int32_t *)shown->body_b)[i] = store->edges[1 + i].body_b;
        ((int32_t *)shown->first_row)[i + 1] = (int32_t)at;
    }
    return CLAB_OK;
}

void clab_joint_view_return(const clab_joint_view *view, const clab_joint_store *store,
                            const clab_bodies *bodies) {
    const double *impulse = view->rows.impulse;
    for (size_t i = 0; i < store->count; i++) {
        clab_joint_row rows[CLAB_MOST_JOINT_ROWS];
        const size_t count = clab_joint_rows_of(store, i, bodies, rows);
        for (size_t k = 0; k < count; k++)
            rows[k].impulse = *impulse++;
        clab_joint_take_impulses(store, i, rows, count);
    }
}
